import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readPhraseFiles } from '../../src/skills/phrases.js';
import { createTestDirectory, writeTree } from '../support/files.js';

test('each entry is either read completely, with its offset, or reported as a problem', async () => {
  const directory = createTestDirectory();
  const name = fc.constantFrom('acme-a', '<none>');
  const validEntry = fc.record({
    input: fc.string({ unit: 'grapheme', minLength: 10 }),
    expected: fc.oneof(name, fc.array(name, { minLength: 1 })),
  });
  const entry = fc.oneof(
    validEntry.map((value) => ({ value, isGood: true })),
    fc.jsonValue().map((value) => ({ value, isGood: false })),
  );
  await fc.assert(
    fc.property(fc.array(entry), fc.constantFrom('', '  ', '\t'), (entries, indent) => {
      const text = JSON.stringify(
        entries.map(({ value }) => value),
        null,
        indent,
      ).replaceAll('\n', '\r\n');
      writeTree(directory, { 'evals/selection.json': text });
      const [{ phrases, problems }] = readPhraseFiles(directory, 'acme-a');

      const expectedPhrases = entries
        .filter(({ isGood }) => isGood)
        .map(({ value }) => [value.input, [value.expected].flat()]);
      expect(phrases.map(({ input, expected }) => [input, expected])).toEqual(expectedPhrases);
      expect(problems).toHaveLength(entries.length - expectedPhrases.length);
      for (const { input, inputOffset } of phrases)
        expect(text.startsWith(JSON.stringify(input), inputOffset)).toBe(true);
    }),
    { seed: 1 },
  );
});
