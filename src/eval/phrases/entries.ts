import { toPhraseKey } from '../../skills/phrases.js';
import type { SkillSet } from '../../skills/types.js';

/** An entry that bxshef adds to a `selection.json`. */
export interface PhraseEntry {
  input: string;
  expected: string;
  notes: string;
  source?: string;
  confirmed?: boolean;
}

/** Returns a key that is equal for phrases that differ only in case, whitespace or final punctuation. */
export function computeDuplicateKey(input: string): string {
  return toPhraseKey(input)
    .replace(/\s+/g, ' ')
    .replace(/ ?[.!?…]{1,3}$/, '');
}

/**
 * Returns the duplicate keys of the phrases in all files of the set, because the same phrase with a different label in
 * another file is a conflict.
 */
export function collectKnownPhraseKeys({ skills }: SkillSet): Set<string> {
  const files = skills.flatMap(({ phraseFiles }) => phraseFiles);
  return new Set(
    files.flatMap((file) => [...file.phrases, ...file.unconfirmed]).map(({ input }) => computeDuplicateKey(input)),
  );
}
