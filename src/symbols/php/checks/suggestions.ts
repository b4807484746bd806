import { findNearSpellings } from '../../../core/spelling.js';
import type { PhpLibrary } from '../declarations/library.js';
import { getNamespace, getShortName } from '../syntax/names.js';

const MAX_SUGGESTIONS = 5;

/**
 * Returns library classes with the same short name first, then those with a similar one. Ties are ordered by namespace
 * distance.
 */
export function suggestClasses(name: string, library: PhpLibrary): string[] {
  const segments = new Set(getNamespace(name).toLowerCase().split('\\'));
  const computeNamespaceDistance = (other: string): number =>
    getNamespace(other.toLowerCase())
      .split('\\')
      .reduce((sum, segment) => sum + (segments.has(segment) ? -2 : 1), 0);
  const lowerCaseName = getShortName(name).toLowerCase();
  const shortNames = [...library.byShortName.keys()];
  const prefixMatches = shortNames.filter(
    (shortName) => lowerCaseName.length > 5 && shortName.startsWith(lowerCaseName),
  );
  const suggestions = [...findNearSpellings(lowerCaseName, shortNames), ...prefixMatches].flatMap((shortName) =>
    library
      .findByShortName(shortName)
      .filter(({ role }) => role === 'library')
      .map((declaration) => declaration.name)
      .sort((a, b) => computeNamespaceDistance(a) - computeNamespaceDistance(b)),
  );
  return [...new Set(suggestions)].slice(0, MAX_SUGGESTIONS);
}

/**
 * Returns the `candidates` with a similar spelling, then those that extend or truncate `name`: `getItems` for `items`,
 * `send` for `sendNow`.
 */
export function suggestNames(name: string, candidates: readonly string[]): string[] {
  const others = candidates.filter((candidate) => candidate !== name);
  const overlapping = others.filter((other) => {
    const [shorter = '', longer = ''] = [name.toLowerCase(), other.toLowerCase()].sort((a, b) => a.length - b.length);
    return shorter.length >= 4 && (longer.startsWith(shorter) || longer.endsWith(shorter));
  });
  return [...new Set([...findNearSpellings(name, others), ...overlapping])].slice(0, MAX_SUGGESTIONS);
}

/**
 * Returns the `candidates` that differ from `name` by one typo. Such a match is evidence of drift by itself, so short
 * names are excluded.
 */
export function findTypoMatches(name: string, candidates: Iterable<string>): string[] {
  if (name.length < 7) return [];
  const lowerCaseName = name.toLowerCase();
  const matches: string[] = [];
  for (const candidate of candidates) {
    if (
      Math.abs(candidate.length - lowerCaseName.length) <= 1 &&
      candidate[0]?.toLowerCase() === lowerCaseName[0] &&
      isOneTypoApart(lowerCaseName, candidate.toLowerCase())
    )
      matches.push(candidate);
  }
  return matches;
}

function isOneTypoApart(first: string, second: string): boolean {
  let prefixLength = 0;
  while (prefixLength < first.length && first[prefixLength] === second[prefixLength]) prefixLength++;
  const [a, b] = [first.slice(prefixLength), second.slice(prefixLength)];
  // `get` versus `set`, a plural, a past tense or a version number is a different word, not a typo.
  if (a === b || /^[sd]$|^\d/.test(a + b) || /^\d/.test(b)) return false;
  return a.slice(1) === b || a === b.slice(1) || a.slice(1) === b.slice(1) || b === `${a[1]}${a[0]}${a.slice(2)}`;
}
