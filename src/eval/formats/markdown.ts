import { t } from '../../core/messages.js';
import { formatMarkdownTable, escapeMarkdownText } from '../../output/markdown.js';
import { MAX_JOB_SUMMARY_BYTES, truncateMarkdown } from '../../output/truncate-markdown.js';
import { countTrialErrors } from '../gate.js';
import type { CaseResult, EvalResult } from '../types.js';
import { formatColumnLabel, buildDifferenceRows, buildRecallRows } from './selector-tables.js';
import * as labels from './labels.js';

/**
 * Formats `result` for a pull request comment or a job summary. The default `maxBytes` reserves one byte for a final
 * newline.
 */
export function formatEvalMarkdown(result: EvalResult, maxBytes: number = MAX_JOB_SUMMARY_BYTES - 1): string {
  return truncateMarkdown(formatAllSelectors(result), maxBytes);
}

function formatAllSelectors(result: EvalResult): string {
  if (!result.selectors) return formatSelectorMarkdown(result, t('Skill selection'));
  const differences = buildDifferenceRows(result);
  return [
    `## ${t('Skill selection')}`,
    ...formatSection(t('Recall by selector'), [formatMarkdownTable(buildRecallRows(result))]),
    ...formatSection(
      t('Phrases on which they differ'),
      differences.length > 0 ? [formatMarkdownTable(differences)] : [],
    ),
    ...result.selectors.map((selectorResult) =>
      formatSelectorMarkdown(selectorResult, escapeMarkdownText(formatColumnLabel(selectorResult))),
    ),
  ].join('\n\n');
}

function formatSelectorMarkdown(result: EvalResult, title: string): string {
  const { baseline } = result;
  const skills = labels.buildSkillRows(result);
  const errors = countTrialErrors(result).map(([message, trials]) =>
    t('{trials, plural, one {# trial} other {# trials}}: {message}', { trials, message }),
  );
  const misses = result.thefts.flatMap((misselection) => [
    `**${escapeMarkdownText(labels.formatMisselectionHeading(misselection))}**`,
    formatBulletList(misselection.cases.map((index) => formatMiss(result.cases[index]!))),
  ]);
  return [
    `## ${title}`,
    `**${escapeMarkdownText(labels.formatEvalSummaryLine(result))}**`,
    escapeMarkdownText(labels.formatUsageLine(result)),
    formatBulletList(labels.listEvalWarnings(result)),
    ...formatSection(t('Errors'), [formatBulletList(errors)]),
    ...formatSection(
      t('Against the baseline'),
      baseline
        ? [
            escapeMarkdownText(labels.formatBaselineSummary(baseline)),
            formatBulletList(labels.formatChangedPhrases(baseline)),
          ]
        : [],
    ),
    ...formatSection(t('Misses'), misses),
    ...formatSection(t('Skills'), skills.length > 0 ? [formatMarkdownTable(skills)] : []),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function formatMiss(miss: CaseResult): string {
  const remarks = [`${miss.file}:${miss.line}`, ...labels.listMissRemarks(miss)];
  return `"${miss.input}" (${remarks.join('; ')})`;
}

function formatSection(title: string, blocks: string[]): string[] {
  return blocks.some(Boolean) ? [`### ${title}`, ...blocks] : [];
}

function formatBulletList(items: string[]): string {
  return items.map((item) => `- ${escapeMarkdownText(item)}`).join('\n');
}
