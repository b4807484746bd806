import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitPhrases } from '../../../../../../src/climb/scorers/skills/objectives/eval/split.js';

const createPhrase = (input: string, skill: string, real = false) => ({ input, expected: [skill], rejected: [], real });

test('a third of each skill is held out, whatever the order of the phrases', async () => {
  const rows = fc.array(fc.tuple(fc.constantFrom('a', 'b', 'c', '<none>'), fc.boolean()), {
    maxLength: 60,
    size: 'max',
  });
  await fc.assert(
    fc.property(rows, fc.integer(), (entries, seed) => {
      const phrases = entries.map(([skill, real], index) => createPhrase(`phrase ${index} here`, skill, real));
      const { training, holdout } = splitPhrases(phrases, seed, []);
      expect(new Set([...training, ...holdout]).size).toBe(training.length + holdout.length);
      expect(training.length + holdout.length).toBe(phrases.length);
      expect(new Set(splitPhrases(phrases.toReversed(), seed, []).holdout)).toEqual(new Set(holdout));
      for (const skill of ['a', 'b', 'c', '<none>']) {
        const countPhrases = (subset: typeof phrases) => subset.filter(({ expected }) => expected[0] === skill).length;
        expect(countPhrases(holdout)).toBe(Math.round(countPhrases(phrases) / 3));
      }
    }),
    { seed: 20_261_225 },
  );
});

test('distributes real phrases over both sets, and never holds out one that a proposer would see', () => {
  const phrases = [...'abcdef'].flatMap((skill) =>
    [0, 1, 2].map((index) => createPhrase(`${skill} number ${index}`, skill, index === 0)),
  );
  phrases.push(createPhrase('Now, B number 1, please', 'g'));
  const holdouts = Array.from(
    { length: 30 },
    (_, seed) => splitPhrases(phrases, seed, ['Take it for «A number 2».']).holdout,
  );
  expect(new Set(holdouts.map((holdout) => holdout.filter(({ real }) => real).length))).toEqual(new Set([2]));
  const everHeldOut = new Set(holdouts.flat());
  expect(phrases.filter((phrase) => !everHeldOut.has(phrase)).map(({ input }) => input)).toEqual([
    'a number 2',
    'b number 1',
    'Now, B number 1, please',
  ]);
});
