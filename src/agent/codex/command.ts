import path from 'node:path';
import type { AgentCommand, SessionPlan } from '../types.js';

export interface CodexTuning {
  model: string | undefined;
  reasoningEffort: string | undefined;
  /** By default Codex lists skills by name only. */
  showsDescriptions: boolean;
}

type TomlValue = string | number | boolean | string[] | TomlTable | undefined;
interface TomlTable {
  [key: string]: TomlValue;
}

const TOKEN_VARIABLE = 'RELAY_PASS';

/** Disables all network calls except to the model, and sub-agents, whose work would be missing from the events. */
const ISOLATION_SETTINGS: TomlTable = {
  approval_policy: 'never',
  check_for_update_on_startup: false,
  web_search: 'disabled',
  project_doc_max_bytes: 0,
  'analytics.enabled': false,
  'agents.enabled': false,
  'shell_environment_policy.exclude': [TOKEN_VARIABLE],
  'features.api_key_model_discovery': false,
  'features.apps': false,
  'features.daemon_auto_start': false,
  'features.goals': false,
  'features.hooks': false,
  'features.image_generation': false,
  'features.multi_agent': false,
  'features.plugins': false,
  'features.unbounded_connection_retries': false,
};

export function buildCodexCommand(
  plan: SessionPlan,
  { model, reasoningEffort, showsDescriptions }: CodexTuning,
): AgentCommand {
  const { url, token } = plan.relay!;
  const retries = { request_max_retries: 3, stream_max_retries: 1 };
  // Passed as arguments, because the agent can rewrite a config file in its home directory between sessions.
  const settings: TomlTable = {
    ...ISOLATION_SETTINGS,
    ...buildSandboxSettings(plan),
    model,
    model_reasoning_effort: reasoningEffort,
    model_provider: 'relay',
    'model_providers.relay': {
      name: 'relay',
      base_url: url,
      env_key: TOKEN_VARIABLE,
      wire_api: 'responses',
      ...retries,
    },
    'skills.include_instructions': plan.permissions.skills,
    'features.omit_skill_descriptions': showsDescriptions ? false : undefined,
  };
  const args = [
    ...['exec', '--json', '--skip-git-repo-check'],
    ...listDefinedEntries(settings).flatMap(([key, value]) => ['-c', `${key}=${formatToml(value)}`]),
    ...(plan.resume ? ['resume', plan.resume] : []),
    '-',
  ];
  // An invisible word joiner after `$` stops Codex from loading the skill of a `$name` by itself.
  return { args, env: { [TOKEN_VARIABLE]: token }, input: plan.prompt.replace(/\$(?=[\w-])/g, '$&\u2060') };
}

/**
 * Codex reads files with its shell, so it always has one. Outside bxshef's sandbox, Codex's own sandbox confines it to
 * the workspace.
 */
function buildSandboxSettings({
  sandboxed,
  permissions,
  workspace,
  home,
  executableRoot,
  readOnly,
}: SessionPlan): TomlTable {
  if (sandboxed) return { sandbox_mode: 'danger-full-access' };
  const filesystem = {
    ':minimal': 'read',
    [executableRoot]: 'read',
    [path.join(home, '.codex/skills')]: 'read',
    [path.join(home, 'tmp')]: 'write',
    [workspace]: permissions.edit ? 'write' : 'read',
    ...Object.fromEntries(readOnly.map((relativePath) => [path.join(workspace, relativePath), 'read'])),
  };
  const network = { enabled: permissions.commands.length > 0 };
  return { default_permissions: 'room', 'permissions.room': { filesystem, network } };
}

/** Formats `value` as inline TOML. JSON strings, numbers and arrays are valid TOML. */
function formatToml(value: TomlValue): string {
  if (typeof value !== 'object' || Array.isArray(value)) return JSON.stringify(value);
  const pairs = listDefinedEntries(value).map(
    ([key, nestedValue]) => `${JSON.stringify(key)}=${formatToml(nestedValue)}`,
  );
  return `{${pairs.join(',')}}`;
}

function listDefinedEntries(settings: TomlTable): [string, TomlValue][] {
  return Object.entries(settings).filter(([, value]) => value !== undefined);
}
