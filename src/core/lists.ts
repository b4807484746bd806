import { t } from './messages.js';

/** Joins the first `maxCount` of `items` with commas, and appends the number of omitted items. */
export function formatTruncatedList(items: readonly string[], maxCount: number = 8): string {
  const names = items.slice(0, maxCount).join(', ');
  return items.length > maxCount ? t('{names} and {rest} more', { names, rest: items.length - maxCount }) : names;
}

/** Joins `names` with a localized "or". */
export function formatAlternatives(names: readonly string[]): string {
  return names.length === 0 ? '' : names.reduce((first, second) => t('{first} or {second}', { first, second }));
}
