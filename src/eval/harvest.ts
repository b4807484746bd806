import { scrubText } from '../feedback/scrub/scrub.js';
import { isShortPhrase } from '../skills/phrases.js';
import { NONE, type Skill, type SkillSet } from '../skills/types.js';
import { findModalPick } from './scoring.js';
import { createOfflineSelector } from './selectors/offline.js';
import { getNotOfferedReason } from './suite.js';
import { collectKnownPhraseKeys, computeDuplicateKey, type PhraseEntry } from './phrases/entries.js';

/** Longer requests are mostly pasted logs or code. */
const MAX_PHRASE_LENGTH = 2000;
/** The `notes` of a harvested phrase. `--only` matches either word. */
const HARVESTED_NOTE = 'real, реальная';

/** A user's request from an agent transcript. */
export interface UserRequest {
  text: string;
  /** The skill that the agent picked for it, if any. */
  skill?: string;
  source: string;
}

export type SkippedRequestCounts = Record<'repeats' | 'otherSkills' | 'tooShort' | 'tooLong' | 'overCount', number>;

/** `owner` is the skill whose file the entry belongs in. */
export type HarvestedEntries = { entry: PhraseEntry; owner: Skill }[];

/**
 * Creates unconfirmed entries for the `requests` that are in neither `set` nor `drafts`. Keeps the first `count` for
 * each expected answer.
 */
export async function convertRequestsToPhrases(
  set: SkillSet,
  requests: readonly UserRequest[],
  count: number,
  drafts: readonly { input: string }[],
): Promise<{ harvested: HarvestedEntries; leftOut: SkippedRequestCounts }> {
  const skills = set.skills.filter((skill) => !getNotOfferedReason(skill));
  const knownKeys = collectKnownPhraseKeys(set).union(new Set(drafts.map(({ input }) => computeDuplicateKey(input))));
  const { groups, leftOut } = groupNewRequests(knownKeys, skills, requests);
  const wordMatcher = createOfflineSelector(skills.map(({ name, description = '' }) => ({ name, description })));
  const counts = new Map<string, number>();
  const harvested: HarvestedEntries = [];
  for (const group of groups) {
    const expected = findModalPick(group.map(({ answer }) => answer))!;
    const { input, source } = group.find(({ answer }) => answer === expected)!;
    counts.set(expected, (counts.get(expected) ?? 0) + 1);
    if (counts.get(expected)! > count) {
      leftOut.overCount++;
      continue;
    }
    // A phrase that expects no skill is stored with the skill that it most resembles.
    const ownerName = expected === NONE ? await wordMatcher.pick(input) : expected;
    const owner = skills.find(({ name }) => name === ownerName) ?? skills[0]!;
    harvested.push({ owner, entry: { input, expected, notes: HARVESTED_NOTE, source, confirmed: false } });
  }
  return { harvested, leftOut };
}

/** The occurrences of one phrase, which agents may have answered differently. */
type PhraseOccurrences = { input: string; answer: string; source: string }[];

function groupNewRequests(
  knownKeys: ReadonlySet<string>,
  skills: readonly Skill[],
  requests: readonly UserRequest[],
): { groups: PhraseOccurrences[]; leftOut: SkippedRequestCounts } {
  const leftOut = { repeats: 0, otherSkills: 0, tooShort: 0, tooLong: 0, overCount: 0 };
  const groups = new Map<string, PhraseOccurrences>();
  for (const { text, skill: pickedSkill, source } of requests) {
    const answer =
      pickedSkill === undefined
        ? NONE
        : skills.find(({ name, directoryName }) => [name, directoryName].includes(pickedSkill))?.name;
    if (answer === undefined) leftOut.otherSkills++;
    else if (text.length > MAX_PHRASE_LENGTH) leftOut.tooLong++;
    // Short replies such as "yes" and "go on" continue a conversation and are not tasks.
    else if (text.trim() === '' || (answer === NONE && isShortPhrase(text))) leftOut.tooShort++;
    else {
      const input = scrubText(text.trim()).text;
      const key = computeDuplicateKey(input);
      if (knownKeys.has(key) || groups.has(key)) leftOut.repeats++;
      if (!knownKeys.has(key)) groups.getOrInsert(key, []).push({ input, answer, source });
    }
  }
  return { groups: [...groups.values()], leftOut };
}
