import { t } from '../../core/messages.js';
import { formatTextTable } from '../../output/table.js';
import { toPrintableLine, type Paint, type Style } from '../../output/terminal.js';
import { countTrialErrors } from '../gate.js';
import { listSelectorResults, sortWorstFirst } from '../combine-results.js';
import type { TryResult } from '../try.js';
import type { CaseResult, BaselineComparison, EvalResult, Gate } from '../types.js';
import { formatColumnLabel, buildRecallRows } from './selector-tables.js';
import * as labels from './labels.js';

const PHRASE_WIDTH = 160;
const GATE_STYLES: Record<Gate, Style> = {
  passed: 'green',
  failed: 'red',
  'not-enforced': 'yellow',
  inconclusive: 'yellow',
};

/** Formats the full report. Its last line is the summary, which scripts parse. */
export function formatEvalText(result: EvalResult, paint: Paint): string {
  return `${formatEvalDetails(result, paint)}\n${formatEvalSummary(result, paint)}`;
}

/** Formats one summary line per selector, with the worst result last, since it determines the verdict. */
export function formatEvalSummary(result: EvalResult, paint: Paint): string {
  const results = sortWorstFirst(listSelectorResults(result)).reverse();
  return results
    .map((selectorResult) =>
      paint(GATE_STYLES[selectorResult.gate], toPrintableLine(labels.formatEvalSummaryLine(selectorResult))),
    )
    .join('\n');
}

export function formatEvalDetails(result: EvalResult, paint: Paint): string {
  const { selectors, differences = [] } = result;
  if (!selectors) return formatSelectorDetails(result, labels.buildSkillRows(result), paint);
  const differenceLines = differences.flatMap((phrase) => [
    `  "${toPrintableLine(phrase.input, PHRASE_WIDTH)}"  ${paint('dim', toPrintableLine(t('expects {expected}', { expected: labels.formatExpectation(phrase) })))}`,
    formatTextTable(
      selectors.map((selectorResult, index) => [
        formatColumnLabel(selectorResult),
        labels.formatPickLabel(phrase.picks[index]),
      ]),
    ).replace(/^/gm, '    '),
  ]);
  return [
    ...selectors.map(
      (selectorResult) =>
        `${paint('bold', toPrintableLine(formatColumnLabel(selectorResult)))}\n${formatSelectorDetails(selectorResult, [], paint)}`,
    ),
    ...(differences.length > 0
      ? [[paint('bold', t('Phrases on which they differ')), ...differenceLines].join('\n')]
      : []),
    `${paint('bold', t('Recall by selector'))}\n${formatTextTable(buildRecallRows(result))}\n`,
  ].join('\n\n');
}

function formatSelectorDetails(result: EvalResult, skillRows: string[][], paint: Paint): string {
  const misselectionSections = result.thefts.map((misselection) => [
    paint('red', toPrintableLine(labels.formatMisselectionHeading(misselection))),
    ...misselection.cases.flatMap((index) => formatMissLines(result.cases[index]!, paint)),
  ]);
  const sections = [
    ...misselectionSections,
    countTrialErrors(result).map(([message, trials]) =>
      toPrintableLine(t('Error in {trials, plural, one {# trial} other {# trials}}: {message}', { trials, message })),
    ),
    [formatTextTable(skillRows)],
    result.baseline ? formatBaselineLines(result.baseline) : [],
    labels.listEvalWarnings(result).map((warning) => paint('yellow', toPrintableLine(warning))),
    [paint('dim', labels.formatUsageLine(result))],
  ];
  return sections
    .map((lines) => lines.join('\n'))
    .filter(Boolean)
    .join('\n\n');
}

export function formatTryResult(result: TryResult, paint: Paint): string {
  const lines = result.answers.map(({ pick, kind, trials, words }) => {
    const share = result.picks.length > 1 && t('{count} of {total}', { count: trials, total: result.picks.length });
    const matchedWords = words?.length && t('words: {words}', { words: words.join(', ') });
    return [paint('bold', toPrintableLine(pick)) + labels.formatPickKindSuffix(kind), share, matchedWords]
      .filter(Boolean)
      .join('  ');
  });
  return [...lines, paint('dim', toPrintableLine(labels.formatSelectorAttribution(result)))].join('\n');
}

function formatMissLines(miss: CaseResult, paint: Paint): string[] {
  const location = paint('dim', toPrintableLine(`${miss.file}:${miss.line}`));
  return [
    `  "${toPrintableLine(miss.input, PHRASE_WIDTH)}"  ${location}`,
    ...labels.listMissRemarks(miss).map((remark) => `    ${toPrintableLine(remark)}`),
  ];
}

function formatBaselineLines(comparison: BaselineComparison): string[] {
  const changes = labels.formatChangedPhrases(comparison, (input) => toPrintableLine(input, PHRASE_WIDTH));
  return [labels.formatBaselineSummary(comparison), ...changes.map((change) => `  ${change}`)];
}
