import { expect, test } from 'vitest';
import { matchWithTimeout, PatternTimeoutError } from '../../src/core/user-pattern.js';

test('a pattern that backtracks exponentially times out, and the next match works', () => {
  const pattern = /^(\w+\s?)+$/;
  expect(() => matchWithTimeout(pattern, () => pattern.test(`${'a'.repeat(60)}!`))).toThrow(PatternTimeoutError);
  expect(matchWithTimeout(pattern, () => pattern.test('two words'))).toBe(true);
});
