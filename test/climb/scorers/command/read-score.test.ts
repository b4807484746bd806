import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseBar, parseMinGain } from '../../../../src/climb/state/score.js';
import { readScore } from '../../../../src/climb/scorers/command/read-score.js';

const unrelatedOutput = fc
  .array(fc.constantFrom('7 passed', '12', '', 'готово\r', '\x1b[32mok\x1b[0m'))
  .map((lines) => lines.join('\n'));

test('parses any number on the last line as the score, and gives no score after a crash', async () => {
  const number = fc.double({ noNaN: true, noDefaultInfinity: true }).map((value) => value + 0);
  await fc.assert(
    fc.property(unrelatedOutput, number, fc.constantFrom('', '\n', '\r\n\n'), (before, score, end) => {
      const output = { stdout: `${before}\n${score}${end}`, stderr: before };
      expect(readScore({ ...output, status: 0 })).toEqual({ score });
      expect(readScore({ ...output, status: 1 }).score).toBeNull();
    }),
    { seed: 1, numRuns: 500 },
  );
});

test('a pattern adds the captures of the last line that matches', async () => {
  await fc.assert(
    fc.property(unrelatedOutput, fc.nat(), fc.nat(), unrelatedOutput, (before, failed, errors, after) => {
      const stdout = `${before}\n9 failed, 9 errors\n\x1b[31m${failed} failed\x1b[0m, ${errors} errors\n${after}`;
      expect(readScore({ stdout, stderr: '', status: 1 }, String.raw`(\d+) failed, (\d+) errors`)).toEqual({
        score: failed + errors,
      });
    }),
    { seed: 2 },
  );
});

test('parses bars and gains, and rejects trailing characters', async () => {
  await fc.assert(
    fc.property(
      fc.double({ min: 1.01, max: 1e9, noNaN: true }),
      fc.constantFrom(',5', 's', ' x2', '%%'),
      (amount, suffix) => {
        expect([parseBar(`${amount}`), parseBar(`${amount}x`)]).toEqual([{ value: amount }, { times: amount }]);
        expect(parseMinGain(`${amount}%`)).toEqual({ amount, percent: true });
        for (const parse of [parseBar, parseMinGain]) expect(() => parse(`${amount}${suffix}`)).toThrow(/is not a/);
      },
    ),
    { seed: 3 },
  );
});
