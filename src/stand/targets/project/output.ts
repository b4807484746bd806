import { stripVTControlCharacters } from 'node:util';
import { t } from '../../../core/messages.js';
import type { CommandResult } from './runner.js';

const MAX_EVIDENCE_LINES = 6;
const PASSED_LINE = /^([✓✔√]|(ok|PASS)\b)/;
const FAILURE_LINE = /^\W*not ok\b|\b(fail(s|ed|ure)?|\w*error|\w*exception)\b/i;

export function combineOutput({ stdout, stderr }: Pick<CommandResult, 'stdout' | 'stderr'>): string {
  return stripVTControlCharacters([stdout, stderr].map((text) => text.trimEnd()).join('\n')).trim();
}

export function formatOutputTail(result: CommandResult): string {
  return listOutputLines(result).slice(-MAX_EVIDENCE_LINES).join(' | ') || t('it printed nothing');
}

/** Returns the output from the first failure line, since a test runner's last lines are only totals. */
export function extractFailureOutput(result: CommandResult): string {
  const lines = listOutputLines(result).filter((line) => !PASSED_LINE.test(line));
  const failureIndex = lines.findIndex((line) => FAILURE_LINE.test(line));
  return failureIndex < 0
    ? formatOutputTail(result)
    : lines.slice(failureIndex, failureIndex + MAX_EVIDENCE_LINES).join(' | ');
}

function listOutputLines(result: CommandResult): string[] {
  return combineOutput(result)
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '');
}
