import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitAtDescription, replaceDescription } from '../../../../src/climb/scorers/skills/description.js';
import { readFrontmatter } from '../../../../src/skills/frontmatter/read.js';

test('replaces any description so that it parses back unchanged, and modifies no other byte', async () => {
  const sources = [
    'Old text',
    '"Old: text" # why',
    "'Old text'",
    '>-\n  Old\n  text',
    '|\n  Old text\n',
    '\n  Old\n  text',
    'Old: text',
  ];
  const pieces = fc.constantFrom(
    'да',
    'No',
    ' ',
    ': ',
    ' #',
    '"',
    "'",
    '\\',
    '---',
    '\n',
    '$&',
    '[',
    '&a',
    '«»',
    '😀',
    '1',
  );
  const texts = fc
    .array(pieces, { minLength: 1 })
    .map((parts) => parts.join(''))
    .filter((text) => text.trim() !== '');
  await fc.assert(
    fc.property(fc.constantFrom(...sources), fc.constantFrom('\n', '\r\n'), texts, (source, lineEnd, text) => {
      const file = `---\nname: a\ndescription: ${source}\nlicense: MIT\n---\n\n# Body\n`.replaceAll('\n', lineEnd);
      const edited = replaceDescription(file, text);
      expect(splitAtDescription(edited)).toEqual({
        ...splitAtDescription(file),
        description: text.replace(/\s+/g, ' ').trim(),
      });
      const { problems, fields } = readFrontmatter(edited);
      expect([problems, fields.get('description')?.altered, fields.get('license')?.value]).toEqual([
        [],
        undefined,
        'MIT',
      ]);
    }),
    { seed: 20_261_225, numRuns: 300 },
  );
});
