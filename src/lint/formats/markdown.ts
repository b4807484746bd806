import { t } from '../../core/messages.js';
import { formatMarkdownTable, escapeMarkdownText } from '../../output/markdown.js';
import type { LintResult } from '../result.js';
import { countSkippedByCause } from './coverage.js';
import { groupFindings } from './finding-groups.js';
import { formatLintSummary } from './summary.js';

const MAX_ROWS = 200;

export function formatLintMarkdown(result: LintResult): string {
  // Errors come first, so that warnings cannot displace them.
  const { error = [], warning = [] } = Object.groupBy(groupFindings(result.findings), ([{ severity }]) => severity);
  const groups = [...error, ...warning];
  const rows = groups
    .slice(0, MAX_ROWS)
    .map(([{ severity, rule, file, line, message }, ...others]) => [
      severity,
      rule,
      others.length > 0
        ? t('{location} and {count} more', { location: `${file}:${line}`, count: others.length })
        : `${file}:${line}`,
      message,
    ]);
  const skippedRows = countSkippedByCause(result).map(({ count, reason, remedy }) => [String(count), reason, remedy]);
  return [
    '## Lint',
    `**${escapeMarkdownText(formatLintSummary(result))}**`,
    ...(rows.length > 0
      ? [formatMarkdownTable([[t('severity'), t('rule'), t('location'), t('message')], ...rows])]
      : []),
    ...(groups.length > MAX_ROWS ? [t('The log has the other {count}.', { count: groups.length - MAX_ROWS })] : []),
    ...(skippedRows.length > 0
      ? [formatMarkdownTable([[t('names not checked'), t('why'), t('what would check them')], ...skippedRows])]
      : []),
  ].join('\n\n');
}
