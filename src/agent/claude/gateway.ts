import { existsSync } from 'node:fs';
import path from 'node:path';
import { readVariable, type Environment } from '../../core/environment.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import type { Project } from '../../core/project.js';
import { toRecordOrEmpty, toOptionalString, tryParseJson } from '../../core/records.js';
import { readTextFileLossy } from '../../core/text-file.js';
import { normalizeModelUrl } from '../../models/settings.js';
import { readCustomHeaders, readWorkspaceId, WORKSPACE_HEADER } from '../../models/workspace-header.js';
import type { AgentSetup } from '../endpoint.js';
import type { AgentChoice } from '../types.js';
import { CLOUD_SWITCHES, CREDENTIAL_VARIABLES } from './environment.js';

/** Where Claude Code's requests go. */
export interface Gateway {
  /** bxshef's environment, overridden by the gateway's variables. */
  env: Environment;
  /** The user's command that prints the key. */
  apiKeyHelper?: string;
}

const MODEL_ALIAS_VARIABLES = ['HAIKU', 'SONNET', 'OPUS'].map((alias) => `ANTHROPIC_DEFAULT_${alias}_MODEL`);
const ENDPOINT_VARIABLES = ['ANTHROPIC_BASE_URL', ...CLOUD_SWITCHES];

export function resolveGateway(env: Environment, choice: AgentChoice): Gateway {
  const gateway = selectGateway(env, choice);
  // The effort comes from bxshef's settings only, never from the shell.
  return { ...gateway, env: { ...addWorkspaceHeader(gateway.env), CLAUDE_CODE_EFFORT_LEVEL: choice.reasoningEffort } };
}

export function getClaudeSetup(project: Project, choice: AgentChoice): AgentSetup {
  const { env } = resolveGateway(project.env, choice);
  const names = [...CLOUD_SWITCHES, 'SLASH_COMMAND_TOOL_CHAR_BUDGET', ...MODEL_ALIAS_VARIABLES];
  const variables = Object.fromEntries(names.map((name) => [name, readVariable(env, name)]));
  return { url: readVariable(env, 'ANTHROPIC_BASE_URL'), variables };
}

/** With an API key, Claude Code ignores ANTHROPIC_WORKSPACE_ID and takes the header from ANTHROPIC_CUSTOM_HEADERS. */
function addWorkspaceHeader(env: Environment): Environment {
  const workspaceId = readWorkspaceId(env);
  if (!workspaceId || readCustomHeaders(env)[WORKSPACE_HEADER]) return env;
  const lines = [readVariable(env, 'ANTHROPIC_CUSTOM_HEADERS'), `${WORKSPACE_HEADER}: ${workspaceId}`];
  return { ...env, ANTHROPIC_CUSTOM_HEADERS: lines.filter(Boolean).join('\n') };
}

/**
 * Selects the gateway from the first source that sets one: `--url`, the environment, bxshef's config, the user's Claude
 * Code settings.
 */
function selectGateway(env: Environment, { url, configured }: AgentChoice): Gateway {
  const chosenUrl = url || (readVariable(env, 'ANTHROPIC_BASE_URL') ? undefined : configured?.url);
  if (chosenUrl) return { env: { ...env, ANTHROPIC_BASE_URL: normalizeModelUrl(chosenUrl, 'anthropic') } };
  return (hasEndpointVariable(env) ? undefined : readGatewayFromSettings(env)) ?? { env };
}

/**
 * Reads the gateway from the user's settings, which sessions do not load. Ignores project settings, which could send
 * the key to any host.
 */
function readGatewayFromSettings(env: Environment): Gateway | undefined {
  const settings = readUserSettings(env);
  const variables = Object.fromEntries(
    Object.entries(toRecordOrEmpty(settings.env)).map(([name, value]) => [name, String(value)]),
  );
  if (!hasEndpointVariable(variables)) return undefined;
  const apiKeyHelper = toOptionalString(settings.apiKeyHelper);
  // A gateway with a key of its own does not get the one from the environment.
  const hasOwnKey = apiKeyHelper ?? CREDENTIAL_VARIABLES.find((name) => readVariable(variables, name));
  const inheritedVariables = Object.entries(env).filter(([name]) => !hasOwnKey || !CREDENTIAL_VARIABLES.includes(name));
  return {
    env: { ANTHROPIC_MODEL: toOptionalString(settings.model), ...Object.fromEntries(inheritedVariables), ...variables },
    apiKeyHelper,
  };
}

function readUserSettings(env: Environment): Record<string, unknown> {
  const home = readVariable(env, 'HOME') ?? readVariable(env, 'USERPROFILE');
  const configDirectory = readVariable(env, 'CLAUDE_CONFIG_DIR') ?? (home && path.join(home, '.claude'));
  const file = configDirectory && path.join(configDirectory, 'settings.json');
  if (!file || !existsSync(file)) return {};
  const { text } = readTextFileLossy(file);
  const settings = tryParseJson(text);
  if (settings !== undefined || !ENDPOINT_VARIABLES.some((name) => text.includes(name)))
    return toRecordOrEmpty(settings);
  throw new CannotCheckError(t('{file} names a gateway, but is not valid JSON.', { file }), t('Correct the file.'));
}

function hasEndpointVariable(env: Environment): boolean {
  return ENDPOINT_VARIABLES.some((name) => !/^(0|false)$/.test(readVariable(env, name) ?? '0'));
}
