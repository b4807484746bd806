import { t } from '../../../core/messages.js';
import { formatTextTable } from '../../../output/table.js';
import { toPrintableLine, type Paint } from '../../../output/terminal.js';
import type { Comparison } from './compare.js';
import type { SkillEffect } from './skill-effects.js';
import {
  formatComparisonHeading,
  formatDifferenceRow,
  formatRegression,
  formatSkillHeader,
  formatSkillNotes,
  formatSkillRow,
  filterEffectsWithTasks,
} from './labels.js';

export function formatComparison(comparison: Comparison, paint: Paint): string {
  const rows = comparison.differences.map((difference) => formatDifferenceRow(difference).toSpliced(2, 0, '->'));
  const regressionLabels = { a: t('WORSE THAN A'), 'previous-b': t('REGRESSION'), solver: t('WORSE') };
  const label = paint('red', regressionLabels[comparison.against]);
  return [
    paint('bold', formatComparisonHeading(comparison)),
    formatTextTable(rows).replace(/^/gm, '  '),
    ...comparison.regressions.map((regression) => {
      const line = toPrintableLine(formatRegression(regression));
      return `  ${regression.noise === 'beyond' ? `${label} ${line}` : paint('dim', line)}`;
    }),
  ].join('\n');
}

export function formatSkillEffects(effects: readonly SkillEffect[], paint: Paint): string {
  if (effects.length === 0) return '';
  const rows = filterEffectsWithTasks(effects).map(formatSkillRow);
  return [
    paint('bold', t('With the skills, against without')),
    ...(rows.length > 0 ? [formatTextTable([formatSkillHeader(), ...rows]).replace(/^/gm, '  ')] : []),
    ...formatSkillNotes(effects).map((note) => `  ${paint('dim', toPrintableLine(note))}`),
  ].join('\n');
}
