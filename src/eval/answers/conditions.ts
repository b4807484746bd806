import type { AgentSetup } from '../../agent/endpoint.js';
import { t } from '../../core/messages.js';
import { PROVIDER_DEFAULTS } from '../../models/settings.js';
import { SYSTEM_PROMPT } from '../model-prompt.js';
import type { RecordingConditions } from '../types.js';
import { computeDigest } from './answer-file.js';

export const DEFAULT_ENDPOINT = 'default';
const DEFAULT_URLS: string[] = [PROVIDER_DEFAULTS.openai.url, PROVIDER_DEFAULTS.anthropic.url];

/** Returns `DEFAULT_ENDPOINT` or a digest of `url`, so that a private URL is not committed with the answers. */
export function getEndpointId(url: string | undefined): string {
  const normalized = url?.replace(/\/+$/, '');
  return normalized === undefined || DEFAULT_URLS.includes(normalized) ? DEFAULT_ENDPOINT : computeDigest(normalized);
}

export function getModelConditions(url: string | undefined): RecordingConditions {
  return { endpoint: getEndpointId(url), settings: { 'system prompt': computeDigest(SYSTEM_PROMPT) } };
}

export function getAgentConditions({ url, variables }: AgentSetup, version: string | undefined): RecordingConditions {
  const settings = Object.fromEntries(Object.entries(variables).map(([name, value = '']) => [name, value]));
  return { endpoint: getEndpointId(url), agentVersion: version, settings };
}

/** Lists the conditions that differ, except the endpoint. Skips the version if the agent is not installed. */
export function getChangedConditions(recorded: RecordingConditions, current: RecordingConditions): string[] {
  const changed = Object.keys(current.settings).filter((name) => recorded.settings[name] !== current.settings[name]);
  if (current.agentVersion === undefined || current.agentVersion === recorded.agentVersion) return changed;
  return [
    ...changed,
    t("the agent's version ({recorded}, now {current})", {
      recorded: recorded.agentVersion ?? '',
      current: current.agentVersion,
    }),
  ];
}
