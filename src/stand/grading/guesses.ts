import path from 'node:path';
import { decodeText } from '../../core/decode.js';
import { LineIndex } from '../../core/lines.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import type { Guess } from '../../symbols/guesses.js';
import type { GuessResult } from '../results/types.js';
import { listChangedPaths, type Files } from '../files/files.js';

const DECLARED_TYPE = /\b(?:class|interface|trait|enum)\s+(\w+)/g;

/**
 * Finds the solver's guesses. `directory` contains `files`. A guess on a line that is already in `start` is ignored.
 */
export type GuessFinder = (
  directory: string,
  solutionRoot: string,
  start: Files,
  files: Files,
) => Promise<GuessResult[]>;

/**
 * Creates a `GuessFinder`. `libraryFiles` distinguish the library from the solver's code in a project that contains
 * both.
 */
export async function createGuessFinder(codeDirectories: readonly string[], libraryFiles: Files): Promise<GuessFinder> {
  const { findGuesses } = await import('../../symbols/guesses.js');
  const { openLibrary } = await import('../../symbols/languages.js');
  const library = openLibrary(codeDirectories);
  const libraryContents = new Set([...libraryFiles.values()].map((content) => content.toString('latin1')));
  return async (directory, solutionRoot, start, files) => {
    const solverFiles = new Map([...files].filter(([, content]) => !libraryContents.has(content.toString('latin1'))));
    const findGuessesInFiles = (names: readonly string[]): Promise<Guess[]> =>
      findGuesses(
        names.map((name) => ({ path: path.join(directory, name), text: decodeText(solverFiles.get(name)!).text })),
        library,
      );
    // Parsing a whole project takes seconds, so it is done only if the changed files contain a suspected guess.
    const suspected = await findGuessesInFiles(listWithDependencies(listChangedPaths(start, files), solverFiles));
    const guesses = (suspected.length > 0 ? await findGuessesInFiles([...solverFiles.keys()]) : []).flatMap(
      (guess): GuessResult[] => {
        const name = formatRelativePath(directory, guess.file);
        const text = new LineIndex(decodeText(files.get(name)!).text).getLineText(guess.line).trim();
        if (start.has(name) && decodeText(start.get(name)!).text.includes(text)) return [];
        const { kind, symbol, line, message } = guess;
        const file = name.startsWith(`${solutionRoot}/`) ? name.slice(solutionRoot.length + 1) : name;
        return [{ kind, symbol, file, line, message, skillLine: formatSkillLine(guess) }];
      },
    );
    return deduplicateGuesses(guesses);
  };
}

/** Returns the `changed` paths and, transitively, the files that declare a type that they mention. */
function listWithDependencies(changed: readonly string[], files: Files): string[] {
  const getLowercaseText = (name: string): string => files.get(name)!.toString('latin1').toLowerCase();
  const pathsByType = new Map<string, string[]>();
  for (const name of files.keys()) {
    for (const [, type = ''] of getLowercaseText(name).matchAll(DECLARED_TYPE))
      pathsByType.getOrInsert(type, []).push(name);
  }
  const requiredPaths = new Set(changed.filter((name) => files.has(name)));
  for (const name of requiredPaths) {
    for (const word of new Set(getLowercaseText(name).match(/\w+/g)))
      pathsByType.get(word)?.forEach((declaringPath) => requiredPaths.add(declaringPath));
  }
  return [...files.keys()].filter((name) => requiredPaths.has(name));
}

export function deduplicateGuesses(guesses: readonly GuessResult[]): GuessResult[] {
  return [...Map.groupBy(guesses, ({ kind, symbol }) => `${kind} ${symbol}`).values()].map(([first]) => first!);
}

/** Returns the sentence to add to a skill to prevent this guess. */
function formatSkillLine({ kind, symbol, suggestions: [nearest], signature }: Guess): string {
  if (kind === 'call-signature')
    return t('`{symbol}` is declared as `{signature}`.', { symbol, signature: signature ?? symbol });
  if (!nearest) return t('`{symbol}` does not exist.', { symbol });
  const instead = signature ? `\`${nearest}\`: \`${signature}\`` : `\`${nearest}\``;
  return t('`{symbol}` does not exist. Use {instead}.', { symbol, instead });
}
