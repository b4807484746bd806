import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { formatMarkdownTable } from '../../output/markdown.js';
import type { JournalEntry, JournalEvent, RelockEntry } from './types.js';
import { describeBudget, describeTime, translateStoredText, formatOutcome } from './labels.js';

export function describeRelock({ changes, adopted }: RelockEntry): string[] {
  return adopted.length > 0 ? [...changes, t('adopted {list}', { list: formatTruncatedList(adopted) })] : changes;
}

export function formatJournalRow(entry: JournalEvent): [what: string, result: string, score: string, text: string] {
  switch (entry.kind) {
    case 'init':
      return ['init', '', String(entry.score), t('baseline')];
    case 'step': {
      const text = entry.reason === undefined ? entry.idea : `${entry.idea}: ${entry.reason}`;
      const annotation = (entry.fix && t(' (fix)')) || (entry.withinNoise && t(' (within the noise)')) || '';
      return [
        t('step {step}', { step: entry.step }),
        formatOutcome(entry.outcome) + annotation,
        String(entry.score ?? t('none')),
        text,
      ];
    }
    case 'relock':
      return [
        'relock',
        t('was {before}', { before: entry.before }),
        String(entry.score),
        [entry.why, ...describeRelock(entry)].join('; '),
      ];
    case 'holdout':
      return [
        'holdout',
        '',
        String(entry.score ?? t('none')),
        entry.failure ? `${entry.why}: ${entry.failure}` : entry.why,
      ];
    case 'review':
      return ['review', '', '', translateStoredText(entry.finding)];
    case 'raise':
      return [
        'raise',
        '',
        '',
        t('bar {from} → {to}: {why}', { from: entry.from ?? t('none'), to: entry.to, why: entry.why }),
      ];
    case 'budget':
      return ['budget', '', '', describeBudget(entry.budget)];
  }
}

export function formatJournalTable(log: JournalEntry[]): string {
  const rows = log.map((entry) => [describeTime(entry.at), ...formatJournalRow(entry)]);
  return formatMarkdownTable([[t('Time (UTC)'), t('Event'), t('Result'), t('Score'), t('Details')], ...rows]);
}
