import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { parse, stringify } from 'yaml';
import { readFrontmatter } from '../../src/skills/frontmatter/read.js';
import { readSimpleFields } from '../../src/skills/frontmatter/simple.js';
import { parseFields } from '../../src/skills/frontmatter/parse.js';
import { quoteYamlString } from '../../src/skills/frontmatter/scalars.js';

const readWithDescription = (source: string) =>
  readFrontmatter(`---\nname: a-b\ndescription: ${source}\nlicense: MIT\n---\n`);
const raw = String.raw;

describe('a description that YAML rejects', () => {
  test.each([
    ['вендор: любой', 'вендор: любой'],
    ['кончается двоеточием:', 'кончается двоеточием:'],
    ['первая строка\n  вторая: строка', 'первая строка вторая: строка'],
    ['\n  Use when: asked', 'Use when: asked'],
    ['`code` first', '`code` first'],
    ['**Bold** first', '**Bold** first'],
    ['@mention first', '@mention first'],
    ['[WIP] draft', '[WIP] draft'],
    ['[a, b]', '[a, b]'],
    ['"a" b', '"a" b'],
    ['"a" or "b"', '"a" or "b"'],
    ['"say "hi" now"', 'say "hi" now'],
    ["'it's here'", "it's here"],
    [raw`"Use \Vendor\Ns\new"`, raw`Use \Vendor\Ns\new`],
    [raw`"C:\Users\me and \"this\""`, raw`C:\Users\me and "this"`],
    ['a: b #12', 'a: b #12'],
  ])('%j is recovered, and quoting fixes it', (source, typedText) => {
    const { fields, problems, recovered } = readWithDescription(source);
    expect(recovered).toBe(true);
    expect([...fields].map(([key, { value }]) => [key, value])).toEqual([
      ['name', 'a-b'],
      ['description', typedText],
      ['license', 'MIT'],
    ]);
    expect(problems).toMatchObject([{ field: 'description' }]);
  });

  test.each([
    ['"never closed', 'never closed'],
    ['one\nat the margin', 'one at the margin'],
    ['>\n\ttabbed text', 'tabbed text'],
  ])('%j is recovered, but has no unambiguous fix', (source, typedText) => {
    const { fields, problems } = readWithDescription(source);
    expect(fields.get('description')?.value).toBe(typedText);
    expect(problems.map(({ field }) => field)).toEqual([undefined]);
  });
});

describe('a description that YAML accepts', () => {
  test.each([
    ['see issue #12 now', 'see issue #12 now'],
    ['the C # language', 'the C # language'],
    ['#1 tool', '#1 tool'],
    ['before --- after', 'before --- after'],
    ['!important text', '!important text'],
    ['&more text', '&more text'],
    [raw`"Bitrix\Loader"`, raw`Bitrix\Loader`],
    [raw`"in C:\new\table"`, raw`in C:\new\table`],
    [raw`"in local\templates\app"`, raw`in local\templates\app`],
  ])('%j is detected as altered by parsing', (source, typedText) => {
    const { fields, problems } = readWithDescription(source);
    expect(problems).toEqual([]);
    expect(fields.get('description')).toMatchObject({ value: typedText, altered: { offset: expect.any(Number) } });
  });

  test.each([
    'C# and F#',
    'A sentence. # a note to self',
    '"quoted #12" # a note',
    raw`"one\n\nUse for: two\nthree"`,
    raw`"Bitrix\\Loader \"x\" \u00e9"`,
    raw`'Bitrix\Loader isn''t'`,
    raw`Bitrix\Loader`,
    '>-\n  folded #12\n  text',
    'a -- b',
  ])('%j is read as typed', (source) => {
    const field = readWithDescription(source).fields.get('description');
    expect(field?.altered).toBeUndefined();
    expect(field?.value).toBe(parse(`description: ${source}`).description);
  });
});

test.each([
  ['an empty file', ''],
  ['no frontmatter', '# Title\n'],
  ['an unfinished list', '---\nname: [\n'],
  ['a list', '---\n- a\n- b\n---\n'],
  ['deep nesting', `---\nname: ${'['.repeat(20_000)}\n---\n`],
  ['too much text', `---\ndescription: ${'a'.repeat(40_000)}\n---\n`],
])('%s gives one problem and is not recovered', (_, text) => {
  expect(readFrontmatter(text)).toMatchObject({ recovered: false, problems: [{}] });
});

test.each([
  ['a blank line first', '\n---\nname: a-b\ndescription: text\n---\n# T', /must come first/],
  ['no closing line', '---\nname: a-b\ndescription: text\n\n# T\nmore', /never closed/],
  ['no closing line, CRLF', '---\r\nname: a-b\r\ndescription: text\r\n\r\n# T', /never closed/],
  ['a repeated key', '---\nname: a-b\ndescription: old\ndescription: text\n---\n', /given twice/],
  ['no space after the key', '---\nname: a-b\ndescription:text\n---\n', /Put a plain space/],
  ['a non-breaking space', '---\nname: a-b\ndescription:\u00a0text\n---\n', /Put a plain space/],
  ['a mistake in another field', '---\nname: a-b\nmetadata:\n\ta: b\ndescription: text\n---\n', /Tabs/],
])('%s is reported, and the fields are kept', (_, text, message) => {
  const { fields, problems } = readFrontmatter(text);
  expect(problems.map((problem) => problem.message)).toEqual([expect.stringMatching(message)]);
  expect([fields.get('name')?.value, fields.get('description')?.value]).toEqual(['a-b', 'text']);
});

test('an alias bomb is one problem, and a plain alias is none', () => {
  const levels = Array.from({ length: 12 }, (_, n) => `k${n + 1}: &k${n + 1} [${Array(9).fill(`*k${n}`).join(',')}]`);
  const bomb = readFrontmatter(`---\nname: a-b\ndescription: text\nk0: &k0 [x]\n${levels.join('\n')}\n---\n`);
  expect(bomb.problems.map(({ message }) => message)).toEqual([expect.stringMatching(/without aliases/)]);
  expect(readFrontmatter('---\nlicense: &a MIT\ncompatibility: *a\n---\n').problems).toEqual([]);
});

const SPECIAL_TOKENS = [
  ...'ab я:#"\'\\-[]{}&*!|>%@`,?\t\n',
  '\r\n',
  ': ',
  ' #',
  '---',
  '\n  ',
  'name: ',
  'description: ',
  'true',
  '1',
  '\u00a0',
  '\u2028',
];
const specialTextArbitrary = fc
  .array(fc.constantFrom(...SPECIAL_TOKENS), { maxLength: 14 })
  .map((parts) => parts.join(''));

test('input that a strict parser rejects is a problem, and input that it accepts has the same value', async () => {
  await fc.assert(
    fc.property(specialTextArbitrary, (tail) => {
      const source = `name: a-b\nlicense: ${tail}\n`;
      fc.pre(!/^---/m.test(source));
      const { fields, problems } = readFrontmatter(`---\n${source}---\n`);
      let strictResult;
      try {
        strictResult = parse(source, { logLevel: 'error' });
      } catch {
        expect(problems).not.toEqual([]);
        return;
      }
      if (problems.length === 0) expect(fields.get('license')?.value).toEqual(strictResult.license);
    }),
    { seed: 1, numRuns: 3000 },
  );
});

test('any text is unaltered after quoting by quoteYamlString or by a YAML serializer', async () => {
  await fc.assert(
    fc.property(specialTextArbitrary, (text) => {
      const sources = [
        quoteYamlString(text),
        ...(/---|\t|:\n/.test(text)
          ? []
          : [
              stringify(text, {
                blockQuote: false,
                lineWidth: 0,
                doubleQuotedMinMultiLineLength: Infinity,
                defaultStringType: 'QUOTE_DOUBLE',
              }).trimEnd(),
            ]),
      ];
      for (const source of sources) {
        const { fields, problems } = readWithDescription(source);
        expect([problems, fields.get('description')?.value, fields.get('description')?.altered]).toEqual([
          [],
          text,
          undefined,
        ]);
      }
    }),
    { seed: 2, numRuns: 2000 },
  );
});

test('readSimpleFields either returns undefined or agrees with the YAML parser', async () => {
  const piece = fc.oneof(
    { weight: 4, arbitrary: fc.constantFrom('a', 'я b', 'null') },
    fc.constantFrom(...SPECIAL_TOKENS),
  );
  const value = fc.array(piece, { minLength: 1, maxLength: 5 }).map((parts) => parts.join(''));
  let acceptedCount = 0;
  await fc.assert(
    fc.property(value, value, fc.constantFrom('\n', '\r\n'), (plain, quoted, eol) => {
      const text = `name: "${quoted}"${eol}description: ${plain}${eol}`;
      const span = { start: 0, end: text.length };
      const fields = readSimpleFields(text, span);
      if (!fields) return;
      acceptedCount++;
      expect(parseFields(text, span)).toEqual({ fields });
    }),
    { seed: 5, numRuns: 3000 },
  );
  expect(acceptedCount).toBeGreaterThan(1000);
});
