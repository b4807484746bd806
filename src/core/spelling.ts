import { distance } from 'fastest-levenshtein';
import { t } from './messages.js';

/** A transposition of two letters is a more likely typo than a wrong letter, so it costs less than one edit. */
const TRANSPOSITION_COST = 0.5;

/**
 * Returns the `candidates` of which `word` could be a misspelling, by ascending edit distance. Case, `-` and `_` are
 * ignored.
 */
export function findNearSpellings(word: string, candidates: Iterable<string>): string[] {
  const normalizedWord = normalizeSpelling(word);
  const maxDistance = normalizedWord.length < 4 ? 1 : Math.min(3, Math.max(2, Math.floor(normalizedWord.length / 4)));
  const matches: { candidate: string; edits: number }[] = [];
  for (const candidate of candidates) {
    const normalizedCandidate = normalizeSpelling(candidate);
    if (Math.abs(normalizedCandidate.length - normalizedWord.length) > maxDistance) continue;
    const edits = isTransposition(normalizedWord, normalizedCandidate)
      ? TRANSPOSITION_COST
      : distance(normalizedWord, normalizedCandidate);
    if (edits <= maxDistance && edits < normalizedWord.length) matches.push({ candidate, edits });
  }
  return matches.sort((a, b) => a.edits - b.edits).map(({ candidate }) => candidate);
}

/**
 * Returns a "Did you mean" sentence with a leading space, to append to a message, or an empty string if no candidate is
 * close to `word`.
 */
export function formatDidYouMean(word: string, candidates: Iterable<string>): string {
  const [nearest] = findNearSpellings(word, candidates);
  return nearest === undefined ? '' : ` ${t('Did you mean "{nearest}"?', { nearest })}`;
}

function isTransposition(a: string, b: string): boolean {
  let index = 0;
  while (index < a.length && a[index] === b[index]) index++;
  return index + 1 < a.length && b === a.slice(0, index) + a[index + 1] + a[index] + a.slice(index + 2);
}

function normalizeSpelling(word: string): string {
  return word.toLowerCase().replace(/[-_]/g, '');
}
