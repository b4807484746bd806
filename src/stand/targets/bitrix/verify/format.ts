import { t } from '../../../../core/messages.js';
import { toPrintableLine, type Paint, type Style } from '../../../../output/terminal.js';
import type { FootprintChange } from '../footprint/diff.js';
import { describeChanges, collapsePaths } from '../footprint/collapse.js';
import type { VerifyResult } from './result.js';

const MAX_LISTED_ITEMS = 40;
const STYLE_BY_VERDICT: Record<VerifyResult['verdict'], Style> = {
  clean: 'green',
  defects: 'red',
  inconclusive: 'yellow',
};

export function formatVerifyResult(result: VerifyResult & { notRestored?: FootprintChange[] }, paint: Paint): string {
  const { verdict, errors, warnings, coreTouched, leftovers, notRestored = [] } = result;
  const width = Math.max('CORE-TOUCHED'.length, t('warning').length, t('not restored').length);
  const formatLabelledLines = (label: string, style: Style, texts: readonly string[]): string[] =>
    truncateList(texts).map((text) => `${paint(style, label.padEnd(width))} ${toPrintableLine(text)}`);
  const counts = t(
    '{errors, plural, one {# error} other {# errors}}, {files, plural, one {# core file} other {# core files}} touched, {leftovers, plural, one {# leftover} other {# leftovers}}',
    { errors: errors.length, files: coreTouched.length, leftovers: leftovers.length },
  );
  const [portal, verdictLabel] = [
    toPrintableLine(result.portal),
    paint(STYLE_BY_VERDICT[verdict], formatVerifyVerdict(verdict)),
  ];
  return [
    ...formatLabelledLines(t('installed'), 'dim', [
      result.installed ? t('yes: {changes}', { changes: formatCountsByKind(result.footprint) }) : t('no'),
    ]),
    ...formatLabelledLines(
      t('stand-ins'),
      'yellow',
      result.standIns ? [collapsePaths(result.standIns).join(', ')] : [],
    ),
    ...formatLabelledLines(t('error'), STYLE_BY_VERDICT[verdict], errors),
    ...formatLabelledLines(t('warning'), 'yellow', warnings),
    ...formatLabelledLines('CORE-TOUCHED', 'red', collapsePaths(coreTouched)),
    ...formatLabelledLines(t('leftover'), 'red', describeChanges(leftovers)),
    ...formatLabelledLines(
      t('not restored'),
      'dim',
      notRestored.map(({ kind, name }) => `${kind} ${name}`),
    ),
    // For an inconclusive result, these are printed to stderr instead.
    ...formatLabelledLines(t('next'), 'dim', verdict === 'defects' ? result.nextSteps : []),
    t('{module} on {portal}: {word} ({counts})', { module: result.module, portal, word: verdictLabel, counts }),
  ].join('\n');
}

export function formatVerifyVerdict(verdict: VerifyResult['verdict']): string {
  return t('{verdict, select, clean {clean} defects {defects} other {inconclusive}}', { verdict });
}

function truncateList(texts: readonly string[]): readonly string[] {
  if (texts.length <= MAX_LISTED_ITEMS) return texts;
  return [
    ...texts.slice(0, MAX_LISTED_ITEMS),
    t('and {count} more; --format json lists all', { count: texts.length - MAX_LISTED_ITEMS }),
  ];
}

function formatCountsByKind(footprint: readonly FootprintChange[]): string {
  const counts = new Map<string, number>();
  for (const { kind } of footprint) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  return (
    [...counts]
      .map(([kind, count]) => t('{count, plural, one {# {kind}} other {# {kind}s}}', { count, kind }))
      .join(', ') || t('no changes')
  );
}
