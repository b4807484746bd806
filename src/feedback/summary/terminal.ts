import { t } from '../../core/messages.js';
import { toPrintableLine, type Paint } from '../../output/terminal.js';
import { formatNamedCounts, type SkillFeedbackSummary } from './summarize.js';

export function formatFeedbackForTerminal(summaries: readonly SkillFeedbackSummary[], paint: Paint): string {
  if (summaries.length === 0) return t('No tickets.');
  return summaries.map((summary) => formatSkillLines(summary, paint).join('\n')).join('\n\n');
}

function formatSkillLines(
  { skill, tickets, categories, outcomes, complaints, helped }: SkillFeedbackSummary,
  paint: Paint,
): string[] {
  const lines = [
    `${paint('bold', toPrintableLine(skill))}: ${t('{count, plural, one {# ticket} other {# tickets}}', { count: tickets })} (${formatNamedCounts(categories)})`,
  ];
  if (formatNamedCounts(outcomes)) lines.push(`  ${t('Outcomes: {counts}', { counts: formatNamedCounts(outcomes) })}`);
  if (complaints.length > 0) lines.push(`  ${t('Latest complaints')}:`);
  for (const { receivedAt, category, title, excerpt } of complaints) {
    lines.push(`    ${receivedAt.slice(0, 10)} ${paint('yellow', category)} ${toPrintableLine(title)}`);
    lines.push(`      ${paint('dim', toPrintableLine(excerpt))}`);
  }
  if (helped.length > 0) lines.push(`  ${t('What helped')}:`);
  return [...lines, ...helped.map(({ text, count }) => `    ${count} × ${toPrintableLine(text)}`)];
}
