import { t } from '../../core/messages.js';
import type { Finding } from '../result.js';
import { CODE_RULES } from '../rules/index.js';

const MAX_LISTED_LOCATIONS = 3;

/** Findings with the same rule, severity and message, sorted by location. */
export type FindingGroup = [first: Finding, ...others: Finding[]];

/** Groups `findings` by rule, severity and message. Code rules come first, and errors precede warnings. */
export function groupFindings(findings: readonly Finding[]): FindingGroup[] {
  const groups = Map.groupBy(findings, ({ rule, severity, message }) => [rule, severity, message].join('\n'));
  // `Map.groupBy` creates no empty group.
  return ([...groups.values()] as FindingGroup[]).sort(([a], [b]) => getSortRank(a) - getSortRank(b));
}

function getSortRank({ rule, severity }: Finding): number {
  return (CODE_RULES.some(({ id }) => id === rule) ? 0 : 2) + (severity === 'error' ? 0 : 1);
}

/**
 * Returns a sentence with the size of a group and the locations of its other findings, or an empty string for a single
 * finding.
 */
export function formatOtherLocations([, ...others]: FindingGroup, shouldListAll: boolean = false): string {
  if (others.length === 0) return '';
  // All errors are listed, because each must be found and fixed.
  const listedFindings =
    shouldListAll || others[0]!.severity === 'error' ? others : others.slice(0, MAX_LISTED_LOCATIONS);
  const locations = listedFindings.map(({ file, line }) => `${file}:${line}`).join(', ');
  const omittedCount = others.length - listedFindings.length;
  const count = others.length + 1;
  return omittedCount > 0
    ? t('{count, plural, one {# time} other {# times}}: also {locations} and {omittedCount} more.', {
        count,
        locations,
        omittedCount,
      })
    : t('{count, plural, one {# time} other {# times}}: also {locations}.', { count, locations });
}
