import * as z from 'zod/mini';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatDidYouMean } from '../../core/spelling.js';
import { completeJson } from '../../models/json.js';
import type { Model } from '../../models/types.js';
import { isShortPhrase } from '../../skills/phrases.js';
import { NONE, type Skill, type SkillSet } from '../../skills/types.js';
import { computeDuplicateKey, type PhraseEntry } from '../phrases/entries.js';
import { getNotOfferedReason } from '../suite.js';
import { buildSuggestionRequest } from './prompt.js';

export interface DraftedPhrases {
  phrases: PhraseEntry[];
  dropped: { input: string; reason: string }[];
}

const answerSchema = z.object({
  self: z.array(z.string()),
  neighbour: z.optional(z.array(z.object({ input: z.string(), expected: z.string() }))),
  none: z.optional(z.array(z.string())),
});

export function resolveSkillToDraft(set: SkillSet, name: string): Skill {
  const skill =
    set.skills.find((otherSkill) => otherSkill.name === name) ??
    set.skills.find((otherSkill) => otherSkill.directoryName === name);
  const names = set.skills.map((otherSkill) => otherSkill.name);
  if (!skill) {
    throw new CannotCheckError(
      t('There is no skill "{name}".', { name }) + formatDidYouMean(name, names),
      t('Skills: {names}.', { names: names.join(', ') }),
    );
  }
  const reason = getNotOfferedReason(skill);
  if (reason)
    throw new CannotCheckError(
      t('No phrase can pick {name}: {reason}.', { name, reason }),
      t('Correct that first; see bxshef lint.'),
    );
  return skill;
}

/**
 * Asks `model` for `count` phrases for `skill`, and half as many each for the other skills and for no skill. Drops
 * phrases whose keys are in `known`, and adds the new keys to it.
 */
export async function draftPhrases(
  model: Model,
  { set, skill, count, known: knownKeys }: { set: SkillSet; skill: Skill; count: number; known: Set<string> },
  signal?: AbortSignal,
): Promise<DraftedPhrases> {
  const neighbours = set.skills.filter((other) => other !== skill && !getNotOfferedReason(other));
  const halfCount = Math.ceil(count / 2);
  const counts = { self: count, neighbour: neighbours.length > 0 ? halfCount : 0, none: halfCount };
  const answer = await completeJson(model, buildSuggestionRequest(skill, neighbours, counts), answerSchema, signal);
  const proposedPhrases = [
    ...answer.self.slice(0, counts.self).map((input) => ({ input, expected: skill.name })),
    ...(answer.neighbour ?? []).slice(0, counts.neighbour),
    ...(answer.none ?? []).slice(0, counts.none).map((input) => ({ input, expected: NONE })),
  ];
  const validLabels = new Set([NONE, skill.name, ...neighbours.map(({ name }) => name)]);

  function getDropReason(input: string, expected: string): string | undefined {
    if (isShortPhrase(input)) return t('it is too short');
    if (knownKeys.has(computeDuplicateKey(input))) return t('the set has it already');
    return validLabels.has(expected)
      ? undefined
      : t('it expects "{expected}", which is no skill of the set', { expected });
  }

  const draft: DraftedPhrases = { phrases: [], dropped: [] };
  for (const { input: rawInput, expected } of proposedPhrases) {
    const input = rawInput.trim();
    const reason = getDropReason(input, expected);
    if (reason) draft.dropped.push({ input, reason });
    else {
      draft.phrases.push({ input, expected, notes: `model-written (${model.name})` });
      knownKeys.add(computeDuplicateKey(input));
    }
  }
  if (draft.phrases.length > 0) return draft;
  throw new CannotCheckError(
    t('The model drafted no new phrase that can be used.'),
    t('Try again, or use another model.'),
  );
}
