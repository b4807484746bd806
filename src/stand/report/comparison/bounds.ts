import type { Sample } from '../../../core/statistics/permutation.js';
import type { AttemptResult } from '../../results/types.js';
import type { AttemptPair } from './pairs.js';

/**
 * Counts the passed items of each attempt, resolving every unverified check against a change with the sign of
 * `direction`. A gain that remains is then not caused by a timeout or an interrupted solver hiding failures on one
 * side.
 */
export function getWorstCaseCounts(pair: AttemptPair, direction: number): (Sample & { itemCount: number })[] {
  const attempts = [...pair.before, ...pair.after];
  const itemsByKey = Map.groupBy(
    attempts.flatMap(({ items }) => items),
    ({ key }) => key,
  );
  const keys = new Set(
    [...itemsByKey]
      .filter(([, items]) => items.length >= attempts.length && items.some(({ answer }) => answer !== 'unverified'))
      .filter(([, items]) => items.every(({ by }) => by !== 'nobody'))
      .map(([key]) => key),
  );
  const countPassed = ({ items }: AttemptResult, unverifiedPasses: boolean): number =>
    items.filter(
      ({ key, answer }) => keys.has(key) && (answer === 'yes' || (answer === 'unverified' && unverifiedPasses)),
    ).length;
  const before = pair.before.map((attempt) => countPassed(attempt, direction > 0));
  const after = pair.after.map((attempt) => countPassed(attempt, direction < 0));
  return keys.size > 0 ? [{ before, after, itemCount: keys.size }] : [];
}
