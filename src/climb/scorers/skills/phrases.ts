import { splitIntoWords } from '../../../core/words.js';
import type { Case } from '../../../eval/types.js';

/** A phrase with all its duplicates merged in. */
export interface MergedPhrase {
  input: string;
  /** The correct picks. If empty, every pick that is not in `rejected` is correct. */
  expected: string[];
  rejected: string[];
  /** Whether the notes mark it as a request from a real user. */
  real: boolean;
}

/** The picks for each phrase, by phrase index. Failed trials are omitted. */
export type Picks = string[][];

const REAL_NOTE_PATTERN = /(?<!\p{L}|не\s|not\s)(?:реальн\p{L}*|real)(?!\p{L})/iu;

/** Normalizes case, punctuation and spacing. */
export const normalizePhrase = (text: string): string => splitIntoWords(text.toLowerCase()).join(' ');

export function isCorrectPick({ expected, rejected }: MergedPhrase, pick: string): boolean {
  return expected.length > 0 ? expected.includes(pick) : !rejected.includes(pick);
}

export const countCorrectPicks = (phrase: MergedPhrase, picks: string[]): number =>
  picks.filter((pick) => isCorrectPick(phrase, pick)).length;

export function computeCorrectShares(phrases: MergedPhrase[], picks: Picks): (number | null)[] {
  return phrases.map((phrase, index) =>
    picks[index]?.length ? countCorrectPicks(phrase, picks[index]) / picks[index].length : null,
  );
}

/**
 * Merges cases with the same normalized text into one phrase whose correct picks satisfy every copy. Copies that
 * conflict are returned in `contradictory`.
 */
export function mergeDuplicates(cases: Case[]): { phrases: MergedPhrase[]; contradictory: Case[] } {
  const copiesByText = Map.groupBy(cases, ({ input }) => normalizePhrase(input) || input);
  const phrases: MergedPhrase[] = [];
  const contradictory: Case[] = [];
  for (const copies of copiesByText.values()) {
    const rejected = [...new Set(copies.flatMap((copy) => copy.rejected ?? []))];
    const expectedLists = copies.map(({ expected }) => expected).filter((list) => list.length > 0);
    const expected = (expectedLists[0] ?? []).filter(
      (name) => expectedLists.every((list) => list.includes(name)) && !rejected.includes(name),
    );
    const real = copies.some(({ notes = '' }) => REAL_NOTE_PATTERN.test(notes));
    if (expectedLists.length > 0 && expected.length === 0) contradictory.push(copies[0]!);
    else phrases.push({ input: copies[0]!.input, expected, rejected, real });
  }
  return { phrases, contradictory };
}
