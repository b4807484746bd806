import { stripVTControlCharacters } from 'node:util';
import { t } from '../../../core/messages.js';
import { matchWithTimeout } from '../../../core/user-pattern.js';
import { describeShellFailure, type ShellResult } from '../../shell/run.js';
import { parseNumber, roundFloat } from '../../state/score.js';
import type { ScoreResult } from '../../state/types.js';

const CHUNK_CHARACTERS = 16 * 1024;

/**
 * Parses a command's score. Returns undefined if it succeeded and printed nothing that `pattern` matches. A failure
 * message never quotes the output, which may be the holdout's.
 */
export function readScore(
  result: ShellResult,
  pattern?: string,
  { orBareNumber = false } = {},
): ScoreResult | undefined {
  if (result.describeTermination) return createFailedResult(result.describeTermination());
  const expression = pattern === undefined ? undefined : new RegExp(pattern, 'g');
  const patternResult = expression && parseLastMatch(result, expression);
  if (patternResult) return patternResult;
  const failure = describeShellFailure(result);
  if (failure)
    return createFailedResult(
      pattern === undefined ? failure : t('{failure} and no line matches --score', { failure }),
    );
  const bareNumber = pattern === undefined || orBareNumber ? parseNumber(findLastLine(result.stdout) ?? '') : undefined;
  if (bareNumber !== undefined) return { score: bareNumber };
  return pattern === undefined ? createFailedResult(t('did not print a bare number as its last line')) : undefined;
}

function parseLastMatch({ stdout, stderr }: ShellResult, pattern: RegExp): ScoreResult | undefined {
  // Some test runners print their summary on stderr.
  const line = findLastMatchingLine(stdout, pattern) ?? findLastMatchingLine(stderr, pattern);
  if (line === undefined) return undefined;
  const captures = matchWithTimeout(pattern, () => [...line.matchAll(pattern)]).flatMap((match) => match.slice(1));
  // The pattern matched, as in "time:  ms", but captured no number.
  if (captures.includes('') && !captures.some(Boolean)) return undefined;
  let sum = 0;
  for (const capture of captures.filter(Boolean)) {
    const number = parseNumber(capture);
    if (number === undefined)
      return createFailedResult(t('printed a line where --score captures something that is not a number'));
    sum += number;
  }
  return { score: roundFloat(sum) };
}

/** The timeout applies to each chunk of lines, so that a long output does not exhaust it. */
function findLastMatchingLine(output: string, pattern: RegExp): string | undefined {
  for (let end = output.length; end > 0;) {
    const start = Math.max(output.lastIndexOf('\n', end - CHUNK_CHARACTERS), 0);
    const chunk = output.slice(start, end);
    const matchingLine = matchWithTimeout(pattern, () => findLastLine(chunk, (line) => line.search(pattern) >= 0));
    if (matchingLine !== undefined) return matchingLine;
    end = start;
  }
  return undefined;
}

/**
 * Returns the last non-blank line that `isMatch` accepts, without ANSI codes. Scans backwards, since `output` can be
 * long.
 */
function findLastLine(output: string, isMatch: (line: string) => boolean = () => true): string | undefined {
  for (let end = output.length; end > 0;) {
    const start = output.lastIndexOf('\n', end - 1);
    const segments = stripVTControlCharacters(output.slice(start + 1, end)).split('\r');
    const matchingLine = segments.findLast((line) => line.trim() !== '' && isMatch(line));
    if (matchingLine !== undefined) return matchingLine;
    end = start;
  }
  return undefined;
}

function createFailedResult(failure: string): ScoreResult {
  return { score: null, failure };
}
