import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { LineIndex } from '../../src/core/lines.js';
import { createTextArbitrary } from '../support/text-arbitrary.js';

test('the line and column of every character identify that character', async () => {
  await fc.assert(
    fc.property(createTextArbitrary('a', 'я', '\n', '\r\n', '\r'), (randomText) => {
      const text = `x${randomText}`;
      const lines = new LineIndex(text);
      for (const { 0: character, index } of text.matchAll(/[xaя]/g)) {
        const { line, column } = lines.getPosition(index);
        expect([line, lines.getLineText(line)[column - 1]]).toEqual([
          text.slice(0, index).split(/\r\n?|\n/).length,
          character,
        ]);
      }
    }),
    { seed: 2 },
  );
});
