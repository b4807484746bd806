import { readVariable } from '../core/environment.js';
import { t } from '../core/messages.js';
import type { Project } from '../core/project.js';
import {
  getProviderConfig,
  getConfiguredUrl,
  KEY_VARIABLES,
  requireModel,
  requireTrustedUrl,
} from '../models/settings.js';
import type { AgentChoice, AgentConnection } from './types.js';

/** An OpenAI-compatible API and one of its models. */
export interface Endpoint extends Pick<AgentConnection, 'model' | 'keySource' | 'route'> {
  reasoningEffort: string | undefined;
  /** The URL that the settings give; undefined for the default. Unlike `route`, it needs no key. */
  url: string | undefined;
}

/** The settings, besides the model, that affect an agent's answers. Reading them needs no key and no executable. */
export interface AgentSetup {
  /** Undefined for the agent's default endpoint. */
  url: string | undefined;
  /** By name, the environment variables that change what the model is sent. */
  variables: Record<string, string | undefined>;
}

/** Returns the endpoint that eval's model selector would call. `model` is undefined if the user set none. */
export function resolveEvalEndpoint(project: Project, baseChoice: AgentChoice): Endpoint {
  const choice = { ...baseChoice, provider: 'openai' as const };
  const config = getProviderConfig(project, 'openai');
  return {
    model:
      baseChoice.model ||
      readVariable(project.env, 'BXSHEF_EVAL_MODEL') ||
      baseChoice.configured?.model ||
      config.model,
    reasoningEffort: baseChoice.reasoningEffort ?? config.reasoningEffort,
    url: getConfiguredUrl(project, choice, 'openai'),
    keySource: KEY_VARIABLES.openai,
    route() {
      const { url, key, fetch } = requireModel(project, choice, t('The agent'));
      // Even without a key: the model at this URL chooses the commands that the agent runs.
      requireTrustedUrl(project, choice, 'openai');
      const headers = key === undefined ? undefined : { authorization: `Bearer ${key}`, 'x-api-key': key };
      return { upstream: new URL(url), headers: { ...headers }, fetch };
    },
  };
}
