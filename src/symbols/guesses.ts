import { LineIndex, type Position } from '../core/lines.js';
import type { Language, SourceText } from './language.js';
import type { Drift } from './mention.js';

/** A name or a signature that a solution uses and the library does not have. */
export interface Guess extends Position, Pick<Drift, 'kind' | 'message' | 'suggestions' | 'signature'> {
  file: string;
  symbol: string;
}

/** Maps each kind of drift that counts as a guess to its reported kind. Code with other drift still runs. */
const GUESS_KIND_BY_DRIFT: Partial<Record<Drift['kind'], Drift['kind']>> = {
  'unknown-class': 'unknown-class',
  'namespace-as-class': 'unknown-class',
  'unknown-member': 'unknown-member',
  'call-signature': 'call-signature',
  'invalid-override': 'call-signature',
  'unknown-export': 'unknown-export',
  'unknown-option': 'unknown-member',
};

/** Returns the guesses in `files`, with one entry for each occurrence. */
export async function findGuesses(files: readonly SourceText[], library: Language): Promise<Guess[]> {
  const mentions = await library.findMentionsInFiles(files);
  return files.flatMap((file) => {
    const lines = new LineIndex(file.text);
    return (mentions.get(file) ?? []).flatMap((mention): Guess[] => {
      if (mention.status !== 'drift') return [];
      const { symbol, message, suggestions, signature, offset } = mention;
      const kind = GUESS_KIND_BY_DRIFT[mention.kind];
      return kind
        ? [{ kind, file: file.path, ...lines.getPosition(offset), symbol, message, suggestions, signature }]
        : [];
    });
  });
}
