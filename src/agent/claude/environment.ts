import { readVariable, type Environment } from '../../core/environment.js';
import { CannotCheckError } from '../../core/errors.js';
import { createProxyAwareFetch } from '../../core/http.js';
import { t } from '../../core/messages.js';
import { MAX_RESPONSE_BYTES } from '../../models/settings.js';
import { readCustomHeaders } from '../../models/workspace-header.js';
import { parseEndpointUrl, readApiKey } from '../credentials.js';
import type { RelayUpstream, SessionPlan, Variables } from '../types.js';

/** In the order in which Claude Code prefers them. */
export const CREDENTIAL_VARIABLES = ['ANTHROPIC_AUTH_TOKEN', 'ANTHROPIC_API_KEY', 'CLAUDE_CODE_OAUTH_TOKEN'];
export const CLOUD_SWITCHES = ['CLAUDE_CODE_USE_BEDROCK', 'CLAUDE_CODE_USE_VERTEX', 'CLAUDE_CODE_USE_FOUNDRY'];
/** The API's URL, and the proxy and certificate settings. */
const NETWORK_VARIABLES =
  /^(ANTHROPIC_\w+|(HTTPS?|NO)_PROXY|(https?|no)_proxy|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/;
const CLOUD_VARIABLES = /^(AWS_\w+|GOOGLE_\w+|GCLOUD_\w+|CLOUD_ML_REGION|AZURE_\w+|CLAUDE_CODE_(USE|SKIP)_\w+)$/;
const LOGIN_VARIABLES = /^(HOME|USER|USERPROFILE|(LOCAL)?APPDATA|CLAUDE_CONFIG_DIR|CLAUDE_CODE_OAUTH_TOKEN)$/;
const LISTING_VARIABLES = /^SLASH_COMMAND_TOOL_CHAR_BUDGET$/;
const EFFORT_VARIABLES = /^CLAUDE_CODE_EFFORT_LEVEL$/;
const TUNING_VARIABLES = /^(ANTHROPIC_(DEFAULT_[A-Z]+_|SMALL_FAST_)?MODEL|CLAUDE_CODE_MAX_RETRIES)$/;
const SECRET_VARIABLES = /_(KEY|TOKEN|SECRET)(_|$)/;

/**
 * Selects the host variables for a session without a relay. If `env` has no credential, they include the real home
 * directory, which stores the login; command-line flags still exclude its skills and settings.
 */
export function selectLoginVariables(env: Environment): Variables {
  const usesCloud = CLOUD_SWITCHES.some((name) => readVariable(env, name));
  const loginPattern = findCredentialVariable(env) ? /^CLAUDE_CODE_OAUTH_TOKEN$/ : LOGIN_VARIABLES;
  return selectVariables(env, [
    NETWORK_VARIABLES,
    LISTING_VARIABLES,
    EFFORT_VARIABLES,
    loginPattern,
    ...(usesCloud ? [CLOUD_VARIABLES] : []),
  ]);
}

/**
 * Builds the variables for a relayed session. The relay token goes in the real credential's variable, so that Claude
 * Code sends the same kind of request.
 */
export function buildRelayVariables(env: Environment, { url, token }: NonNullable<SessionPlan['relay']>): Variables {
  return {
    ...selectVariables(env, [TUNING_VARIABLES, LISTING_VARIABLES, EFFORT_VARIABLES]),
    ANTHROPIC_BASE_URL: url,
    [findCredentialVariable(env) ?? 'ANTHROPIC_API_KEY']: token,
  };
}

export function resolveClaudeUpstream(env: Environment, apiKeyHelper: string | undefined): RelayUpstream {
  const baseUrl = readVariable(env, 'ANTHROPIC_BASE_URL');
  const variable = findCredentialVariable(env);
  if (!variable && (!baseUrl || apiKeyHelper)) {
    throw new CannotCheckError(
      t('The agent has no key, and its sandbox cannot access the claude login on this machine.'),
      t('Set ANTHROPIC_API_KEY, or CLAUDE_CODE_OAUTH_TOKEN from "claude setup-token".'),
    );
  }
  const upstream = parseEndpointUrl(baseUrl ?? 'https://api.anthropic.com', 'ANTHROPIC_BASE_URL');
  const headers = {
    ...readCustomHeaders(env),
    ...(variable && buildCredentialHeader(variable, readApiKey(env, variable))),
  };
  return { upstream, headers, fetch: createProxyAwareFetch(env, { maxBytes: MAX_RESPONSE_BYTES }) };
}

/** Returns the values to redact from messages and transcripts. */
export function collectSecrets(env: Environment): string[] {
  const keys = Object.entries(selectLoginVariables(env)).filter(([name]) => SECRET_VARIABLES.test(name));
  return [...keys, ...Object.entries(readCustomHeaders(env))].map(([, value]) => value.replace(/^Bearer /, ''));
}

function findCredentialVariable(env: Environment): string | undefined {
  return CREDENTIAL_VARIABLES.find((name) => readVariable(env, name));
}

function buildCredentialHeader(variable: string, secret: string): Variables {
  return variable === 'ANTHROPIC_API_KEY' ? { 'x-api-key': secret } : { authorization: `Bearer ${secret}` };
}

function selectVariables(env: Environment, patterns: RegExp[]): Variables {
  const names = Object.keys(env).filter(
    (name) => patterns.some((pattern) => pattern.test(name)) && readVariable(env, name),
  );
  return Object.fromEntries(names.map((name) => [name, readVariable(env, name)!]));
}
