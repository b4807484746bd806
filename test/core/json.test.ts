import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJsonTree } from '../../src/core/json.js';
import { createTextArbitrary } from '../support/text-arbitrary.js';

test('JSON is accepted exactly when JSON.parse accepts it', async () => {
  await fc.assert(
    fc.property(
      createTextArbitrary(
        '[',
        ']',
        '{',
        '}',
        '"a"',
        ':',
        ',',
        '1',
        '0',
        '-',
        '.',
        ' ',
        '\u00a0',
        '"',
        '\\',
        '\t',
        '//',
        'null',
      ),
      (text) => {
        let isValid = true;
        try {
          JSON.parse(text);
        } catch {
          isValid = false;
        }
        expect(parseJsonTree(text).error === undefined).toBe(isValid);
      },
    ),
    { seed: 3, numRuns: 10_000 },
  );
});

test('a duplicate key is an error at its second occurrence, and a key may recur in another object', () => {
  const text = '[{"a": 1, "b": {"a": 2}}, {"a": 3, "\\u0061": 4}]';
  expect(parseJsonTree(text).error).toEqual({
    message: 'the key "a" occurs twice in one object',
    offset: text.indexOf('"\\u0061"'),
  });
});
