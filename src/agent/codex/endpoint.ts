import { readVariable } from '../../core/environment.js';
import { CannotCheckError } from '../../core/errors.js';
import { createProxyAwareFetch } from '../../core/http.js';
import { t } from '../../core/messages.js';
import type { Project } from '../../core/project.js';
import { getProviderConfig, MAX_RESPONSE_BYTES } from '../../models/settings.js';
import { parseEndpointUrl, readApiKey } from '../credentials.js';
import { resolveEvalEndpoint, type Endpoint } from '../endpoint.js';
import type { AgentChoice } from '../types.js';

const KEY_VARIABLES = ['CODEX_API_KEY', 'OPENAI_API_KEY'];

/**
 * Returns eval's endpoint if it has a configured URL and Codex has none, otherwise OpenAI's. Neither endpoint receives
 * the other's key.
 */
export function resolveCodexEndpoint(project: Project, baseChoice: AgentChoice): Endpoint {
  const { env } = project;
  const choice = { ...baseChoice, model: baseChoice.model || readVariable(env, 'BXSHEF_CODEX_MODEL') };
  const baseUrl = readVariable(env, 'OPENAI_BASE_URL');
  const evalUrl = readVariable(env, 'BXSHEF_EVAL_URL') ?? getProviderConfig(project, 'openai').url;
  const hasCodexEndpoint = baseUrl ?? readVariable(env, 'CODEX_API_KEY');
  if (choice.url || (evalUrl && !hasCodexEndpoint)) return resolveEvalEndpoint(project, choice);

  const keySource = KEY_VARIABLES.find((name) => readVariable(env, name));
  return {
    // A model that the config sets together with a URL applies only to that URL.
    model: choice.model ?? (choice.configured?.url ? undefined : choice.configured?.model),
    reasoningEffort: choice.reasoningEffort,
    url: baseUrl,
    keySource: keySource ?? 'CODEX_API_KEY',
    route() {
      if (!keySource && !baseUrl) {
        throw new CannotCheckError(
          t('Codex has no key, and bxshef does not use the login of codex on this machine.'),
          t(
            'Set CODEX_API_KEY, or BXSHEF_EVAL_URL for another server with the Responses API. For any other endpoint, use opencode.',
          ),
        );
      }
      const upstream = parseEndpointUrl(baseUrl ?? 'https://api.openai.com/v1', 'OPENAI_BASE_URL');
      const headers = keySource ? { authorization: `Bearer ${readApiKey(env, keySource)}` } : undefined;
      return { upstream, headers: { ...headers }, fetch: createProxyAwareFetch(env, { maxBytes: MAX_RESPONSE_BYTES }) };
    },
  };
}
