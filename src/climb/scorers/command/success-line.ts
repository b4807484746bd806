import { stripVTControlCharacters } from 'node:util';
import type { ShellResult } from '../../shell/run.js';

const SUMMARY_CHARACTERS = 4000;
const SUCCESS_WORD =
  /(?<!\p{L})(?:pass(?:e[ds]|ing)?|ok|good|green|clean|done|success\p{L}*|succeeded|(?:no|0) (?:error|fail|issue|problem|warning|violation|offense)\p{L}*|пройден\p{L}*|прошл\p{L}*|успе\p{L}*|ошибок нет|нет ошибок)(?!\p{L})/iu;
const NO_TEST_RAN = /(?<![\d.])0 (?:passed|passing)|(?:ran|running) 0 tests|no tests (?:ran|executed|found)/i;

/**
 * Whether a run that printed no failure count says that it succeeded. A runner that exits early prints a prefix of its
 * usual output, so a line that `failingOutput` also contains is no evidence.
 */
export function hasSuccessLine({ stdout, stderr }: ShellResult, failingOutput: string): boolean {
  const previousOutput = stripVTControlCharacters(failingOutput);
  return [stdout, stderr]
    .flatMap((output) => stripVTControlCharacters(output.slice(-SUMMARY_CHARACTERS)).split(/[\r\n]+/))
    .some((line) => SUCCESS_WORD.test(line) && !NO_TEST_RAN.test(line) && !hasLine(previousOutput, line));
}

const hasLine = (text: string, line: string): boolean => `\n${text}\n`.includes(`\n${line}\n`);
