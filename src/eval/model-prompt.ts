import type { ModelSettings } from '../models/types.js';
import type { Candidate } from './types.js';

export const SYSTEM_PROMPT = [
  "You are a coding agent in the user's project. Each tool loads one skill: instructions for one kind of task.",
  "If a skill fits the user's request, call its tool, and only that one.",
  'If none fits, call no tool and say so in a few words. Do not start on the task, and ask no questions.',
].join(' ');

/** Everything that a model's answer depends on, besides the phrase. Its digest is a stored file name. */
export function getModelFingerprint(
  { provider, url, model, reasoningEffort }: Pick<ModelSettings, 'provider' | 'url' | 'model' | 'reasoningEffort'>,
  candidates: readonly Candidate[],
): unknown {
  // Earlier releases hashed the plain effort for Anthropic but did not send it, so their answers must not match.
  const effort = provider === 'anthropic' && reasoningEffort ? { effort: reasoningEffort } : reasoningEffort;
  return [
    provider,
    url,
    model,
    effort,
    SYSTEM_PROMPT,
    candidates.map(({ name, description }) => ({ name, description })),
  ];
}
