import type { ScrubRule, MatchContext } from './rule.js';

/**
 * Rules for keys with no label or prefix. A commit hash looks the same, so a match is redacted but does not block
 * sending.
 */
export const RANDOM_STRING_RULES: ScrubRule[] = [
  { name: 'a long random string', pattern: /\b[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}\b/dgi },
  { name: 'a long random string', pattern: /[A-Za-z0-9+]{20,}={0,2}/dg, accepts: isRandom },
  // Base64 shares characters with path separators, so at least one segment must look random by itself.
  {
    name: 'a long random string',
    pattern: /[\w+/-]{24,}={0,2}/dg,
    accepts: (value) =>
      computeMeanRunLength(value) < 2.8 &&
      value.split(/[_+/-]/).some((part) => part.length >= 12 && /[A-Z]/.test(part) && computeMeanRunLength(part) < 2.5),
  },
  { name: 'a Bitrix licence key', pattern: /\b[A-Z\d]{3}-[A-Z]{2}-[A-Z\d]{16}\b/dg },
  { name: 'a Bitrix24 application id', pattern: /\b(?:local|app)\.[\da-f]{12,16}\.\d{6,10}\b/dg },
];

/**
 * Returns true if `value` looks random. Identifiers are long too, but switch between lower case, upper case and digits
 * only at word boundaries.
 */
function isRandom(value: string, { before, after }: MatchContext): boolean {
  if (/^[\da-f]{32,}$/i.test(value)) return true;
  if (/\w\\$|::$|->$/.test(before) || /^(?:\\\w|::|\()/.test(after)) return false;
  const digitRunCount = value.match(/\d+/g)?.length ?? 0;
  if (digitRunCount < 3) return computeMeanRunLength(value) < 2.5;
  return computeMeanRunLength(value) < 4 || !/[A-Z]/.test(value);
}

/** Returns the mean length of the runs of one character class (a capitalized word counts as one run). */
function computeMeanRunLength(value: string): number {
  return value.length / (value.match(/[A-Z][a-z]+|[a-z]+|[A-Z]+|\d+/g)?.length ?? 0);
}
