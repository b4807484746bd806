import { t } from '../../core/messages.js';
import { escapeMarkdownText } from '../../output/markdown.js';
import { formatNamedCounts, type SkillFeedbackSummary } from './summarize.js';

export function formatFeedbackMarkdown(summaries: readonly SkillFeedbackSummary[]): string {
  const blocks = summaries.length > 0 ? summaries.flatMap(formatSkillBlocks) : [t('No tickets.')];
  return `${[`# ${t('Feedback')}`, ...blocks].join('\n\n')}\n`;
}

function formatSkillBlocks({
  skill,
  tickets,
  categories,
  outcomes,
  complaints,
  helped,
}: SkillFeedbackSummary): string[] {
  const outcomeCounts = formatNamedCounts(outcomes);
  const complaintItems = complaints.map(
    ({ receivedAt, category, title, excerpt }) =>
      `${receivedAt.slice(0, 10)} ${category}: ${escapeMarkdownText(title)} — ${escapeMarkdownText(excerpt)}`,
  );
  const helpedItems = helped.map(({ text, count }) => `${count} × ${escapeMarkdownText(text)}`);
  return [
    `## ${escapeMarkdownText(skill)}`,
    `${t('{count, plural, one {# ticket} other {# tickets}}', { count: tickets })}: ${formatNamedCounts(categories)}.${outcomeCounts && ` ${t('Outcomes: {counts}', { counts: outcomeCounts })}.`}`,
    ...formatSection(t('Latest complaints'), complaintItems),
    ...formatSection(t('What helped'), helpedItems),
  ];
}

function formatSection(heading: string, items: string[]): string[] {
  return items.length > 0 ? [`### ${heading}`, items.map((item) => `- ${item}`).join('\n')] : [];
}
