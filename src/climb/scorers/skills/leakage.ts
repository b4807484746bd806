import { splitIntoWords } from '../../../core/words.js';

export const NGRAM_LENGTH = 5;

function listNgrams(text: string): string[] {
  const words = splitIntoWords(text.toLowerCase());
  return words.slice(NGRAM_LENGTH - 1).map((_, start) => words.slice(start, start + NGRAM_LENGTH).join(' '));
}

/** Returns a word n-gram from `sources` that is in `after` but not in `before`. Ignores case and punctuation. */
export function findLeakedNgram(before: string, after: string, sources: string[]): string | undefined {
  const existingNgrams = new Set(listNgrams(before));
  const sourceNgrams = new Set(sources.flatMap(listNgrams));
  return listNgrams(after).find((ngram) => sourceNgrams.has(ngram) && !existingNgrams.has(ngram));
}
