import { diffLines } from 'diff';
import { formatTruncatedList } from '../../../../../core/lists.js';
import { t } from '../../../../../core/messages.js';
import type { FileChange } from '../../../../git/snapshot.js';
import type { ScorerReport } from '../../../scorer.js';
import { readChangeSides } from '../../edit.js';
import type { StandClimbContext } from './attempts.js';
import type { TaskAttemptSummary } from '../../task-summary.js';

const MAX_DIFF_LINES = 20;

/** Returns the stand objective's part of the climb's report: the unscored items, and the changed lines of each file. */
export async function buildStandClimbReport(
  { repository, stand }: StandClimbContext,
  changes: FileChange[],
  tasks: TaskAttemptSummary[] = [],
): Promise<Pick<ScorerReport, 'rows' | 'sections'>> {
  const rows: ScorerReport['rows'] = [];
  const unverified = tasks.flatMap((task) => task.unverified);
  if (stand.leftOut.length > 0)
    rows.push([t('Left out'), t('no check answers {list}', { list: stand.leftOut.join(', ') })]);
  if (unverified.length > 0)
    rows.push([t('Unverified'), t('counted as not passed: {list}', { list: formatTruncatedList(unverified) })]);
  const sections: ScorerReport['sections'] = [];
  for (const change of changes) {
    const [before, after] = await readChangeSides(repository, change);
    sections.push([t('Changes in {path}', { path: change.path }), formatChangedLines(before.text, after.text)]);
  }
  return { rows, sections };
}

function formatChangedLines(before: string, after: string): string[] {
  const lines = diffLines(before, after).flatMap(({ added, removed, value }) => {
    const nonBlankLines = added || removed ? value.split('\n').filter((line) => line.trim()) : [];
    return nonBlankLines.map((line) => (added ? t('Added: {line}', { line }) : t('Removed: {line}', { line })));
  });
  const omittedCount = lines.length - MAX_DIFF_LINES;
  return omittedCount > 0
    ? [
        ...lines.slice(0, MAX_DIFF_LINES),
        t('and {more, plural, one {# more line} other {# more lines}}', { more: omittedCount }),
      ]
    : lines;
}
