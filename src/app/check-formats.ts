import { t } from '../core/messages.js';
import { formatEvalDetails, formatEvalSummary } from '../eval/formats/text.js';
import { toLintJson } from '../lint/formats/json.js';
import { formatLintNotices, formatLintSummary } from '../lint/formats/summary.js';
import { formatLintDetails } from '../lint/formats/text.js';
import { toPrintableLine, type Paint } from '../output/terminal.js';
import type { CheckResult } from './check.js';
import { findFilesWithSamplePhrases } from './scaffold/sample-phrases.js';

const VERDICTS = ['passed', 'failed', 'inconclusive'] as const;
const VERDICT_STYLES = ['green', 'red', 'yellow'] as const;
const REASON_WIDTH = 160;

export function formatCheckText(result: CheckResult, paint: Paint, verbose: boolean): string {
  const evalLine = result.eval
    ? formatEvalSummary(result.eval, paint)
    : t('eval: not run. {cause}', { cause: toPrintableLine(result.evalProblem?.message ?? '', REASON_WIDTH) });
  return [
    ...formatLintDetails(result.lint, paint, verbose),
    ...(result.eval ? [`${formatEvalDetails(result.eval, paint)}\n`] : []),
    `lint: ${formatLintSummary(result.lint)}`,
    evalLine,
    `check: ${paint(VERDICT_STYLES[result.status], formatCheckVerdict(result))}`,
  ].join('\n');
}

export function listCheckNotices({ lint, eval: evalResult }: CheckResult): string[] {
  return [
    ...formatLintNotices(lint),
    ...findFilesWithSamplePhrases(evalResult?.cases ?? []).map((file) =>
      t('Replace the sample phrases in {file}: they name their skill, so they inflate the score.', {
        file: toPrintableLine(file),
      }),
    ),
    ...(evalResult?.gate === 'not-enforced' && evalResult.nextStep ? [evalResult.nextStep] : []),
  ];
}

export function formatCheckVerdict({ status, eval: evalResult }: CheckResult): string {
  return status === 0 && evalResult?.gate !== 'passed' ? t('passed on lint alone') : VERDICTS[status];
}

/** Returns the JSON output of `check`. Its `lint` and `eval` fields equal the output of those commands. */
export function buildCheckJson(result: CheckResult, verbose: boolean): object {
  return {
    verdict: VERDICTS[result.status],
    lint: { version: 1, ...toLintJson(result.lint, verbose) },
    eval: result.eval ? { version: 1, ...result.eval } : null,
    evalProblem: result.evalProblem?.message,
  };
}
