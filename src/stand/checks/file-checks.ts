import { decodeText } from '../../core/decode.js';
import { createGlobMatcher } from '../../core/glob.js';
import { LineIndex } from '../../core/lines.js';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { matchWithTimeout } from '../../core/user-pattern.js';
import type { CheckFinding } from '../results/types.js';
import { compilePattern } from '../tasks/check-scanner.js';
import type { FileCheck, CheckPattern } from '../tasks/types.js';
import { listChangedPaths, type Files } from '../files/files.js';
import { followLinks } from '../files/links.js';
import { isToolCache } from '../files/tool-caches.js';
import {
  catchPatternTimeout,
  createNoFinding,
  formatEnglishList,
  createUnverifiedFinding,
  createYesFinding,
} from './findings.js';

/**
 * Evaluates a file check. `files` and `start` are keyed by path from the solution root. `solutionNoun` is the target's
 * term for a solution, used in symptoms.
 */
export function checkFiles(check: FileCheck, files: Files, solutionNoun: string, start: Files): CheckFinding {
  return catchPatternTimeout(() => evaluateFileCheck(check, followLinks(files), solutionNoun, followLinks(start)));
}

function evaluateFileCheck(check: FileCheck, files: Files, solutionNoun: string, start: Files): CheckFinding {
  const { glob } = check;
  const matchesGlob = createGlobMatcher([glob]);
  // A tool's cache matches only a glob that names it explicitly.
  const includesCaches = isToolCache(glob);
  const isMatched = (name: string): boolean => matchesGlob(name) && (includesCaches || !isToolCache(name));
  if (check.kind === 'unchanged') return checkUnchanged(glob, isMatched, start, files);
  const { wanted: isExpected } = check;
  const names = [...files.keys()].filter(isMatched);
  if (check.kind === 'file' && !isExpected) {
    if (names.length === 0) return createYesFinding(t('nothing matches {glob}', { glob }));
    return createNoFinding(
      t('found {names}', { names: formatTruncatedList(names) }),
      `The ${solutionNoun} should not have ${formatEnglishList(names)}.`,
    );
  }
  // This applies to `lacks` too, so that a misspelled path cannot pass.
  if (names.length === 0)
    return createNoFinding(t('nothing matches {glob}', { glob }), `The ${solutionNoun} has no ${glob}.`);
  if (check.kind === 'file') return createYesFinding(t('found {names}', { names: formatTruncatedList(names) }));

  const texts = names.map((name) => decodeText(files.get(name)!).text.replaceAll('\r\n', '\n'));
  const match = findFirstMatch(texts, check.pattern);
  const matchLocation = match && `${names[match.textIndex]!}:${match.number}: ${match.text}`;
  if (matchLocation)
    return isExpected
      ? createYesFinding(matchLocation)
      : createNoFinding(matchLocation, `This line was not accepted: ${matchLocation}`);
  const pattern = check.pattern.written;
  const absence =
    names.length === 1
      ? t('{pattern} is not in {file}', { pattern, file: names[0]! })
      : t('{pattern} is not in {count, plural, one {# file} other {# files}}', { pattern, count: names.length });
  return isExpected
    ? createNoFinding(absence, `Something that the task needs is missing from ${formatEnglishList(names)}.`)
    : createYesFinding(absence);
}

function checkUnchanged(glob: string, isMatched: (name: string) => boolean, start: Files, files: Files): CheckFinding {
  const startPaths = [...start.keys()].filter(isMatched);
  // A misspelled path must not pass, but it is the author's error and not the solver's.
  if (startPaths.length === 0)
    return createUnverifiedFinding(t("nothing in the task's start matches {glob}", { glob }));
  const changed = listChangedPaths(start, files).filter(isMatched);
  return changed.length > 0
    ? createNoFinding(
        t('differs from the start: {changed}', { changed: formatTruncatedList(changed) }),
        `This was to stay as it was: ${formatEnglishList(changed)}.`,
      )
    : createYesFinding(t('as at the start: {atStart}', { atStart: formatTruncatedList(startPaths) }));
}

/**
 * Returns the first match in any of `texts`, with its line. Throws a `PatternTimeoutError` on a timeout, which all
 * texts share.
 */
export function findFirstMatch(
  texts: readonly string[],
  pattern: CheckPattern,
): { textIndex: number; number: number; text: string } | undefined {
  const expression = compilePattern(pattern);
  let offset = -1;
  const textIndex = matchWithTimeout(expression, () =>
    texts.findIndex((text) => (offset = text.search(expression)) >= 0),
  );
  if (textIndex < 0) return undefined;
  const lines = new LineIndex(texts[textIndex]!);
  const { line, column } = lines.getPosition(offset);
  // A page may be a single long line, so start near the match.
  const text = lines.getLineText(line).slice(Math.max(0, column - 100));
  return { textIndex, number: line, text: text.trim() };
}
