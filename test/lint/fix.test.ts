import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { runInCallContext } from '../../src/core/call-context.js';
import { runCli } from '../support/cli.js';
import { encodeWindows1251, createTestDirectory } from '../support/files.js';
import { DESCRIPTION, lintDirectory, formatSkillText } from '../support/skills.js';

const FILE = 'skills/acme-a/SKILL.md';

const ENCODERS = {
  utf8: (text: string) => Buffer.from(text),
  bom: (text: string) => Buffer.from(`\ufeff${text}`),
  windows1251: encodeWindows1251,
  utf16: (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le'),
};

test('--fix keeps the typed text, changes no other byte and is idempotent', async () => {
  const directory = createTestDirectory({ [FILE]: '' });
  const file = path.join(directory, FILE);
  const piece = fc.constantFrom(
    ': ',
    ' #12',
    ' --- ',
    '----',
    ' "да" ',
    " it's ",
    ' A\\Loader ',
    ' [x] ',
    ' слово',
    '`',
    '*',
  );
  await fc.assert(
    fc.property(
      fc.constantFrom('', '**Важно** ', '`x` ', '[beta] ', '"Агент" ', '!важно ', '#1 '),
      fc.array(piece, { maxLength: 4 }),
      fc.constantFrom('\n', '\r\n'),
      fc.constantFrom(...Object.values(ENCODERS)),
      async (opening, pieces, eol, encode) => {
        const typedText = `${opening}${DESCRIPTION}${pieces.join('')} конец`;
        const before = ['---', '# заметка', 'name:   acme-a', 'description: '].join(eol);
        const after = ['  ', 'license: "MIT"', '---', '', '# Навык  ', '', '\tтекст: #1 --- без конца строки'].join(
          eol,
        );
        writeFileSync(file, encode(before + typedText + after));

        const { findings } = await runInCallContext({ encoding: 'windows-1251' }, () =>
          lintDirectory(directory, { fix: true }),
        );
        expect(findings).toEqual([]);
        const fixed = readFileSync(file, 'utf8');
        expect([fixed.slice(0, before.length), fixed.slice(-after.length)]).toEqual([before, after]);
        expect(parse(fixed.split('---')[1]).description).toBe(typedText);

        expect((await lintDirectory(directory, { fix: true })).fixed).toEqual([]);
        expect(readFileSync(file, 'utf8')).toBe(fixed);
      },
    ),
    { seed: 3, numRuns: 150 },
  );
});

test('for any frontmatter, --fix leaves no fixable finding and does not change the body', async () => {
  const directory = createTestDirectory({ [FILE]: '' });
  const file = path.join(directory, FILE);
  const piece = fc.constantFrom(
    ...'a я"\'\\#[{&*!|>`',
    ': ',
    ' #',
    '\n',
    '\n  ',
    '-- ',
    ' ---',
    '\\L',
    '\nlicense: ',
    '>-\n  ',
  );
  await fc.assert(
    fc.property(fc.array(piece, { maxLength: 8 }), async (pieces) => {
      writeFileSync(file, formatSkillText('acme-a', { description: pieces.join('') }));
      const { findings } = await lintDirectory(directory, { fix: true });
      expect(findings.filter(({ fixable }) => fixable)).toEqual([]);
      expect(readFileSync(file, 'utf8')).toMatch(/^---\nname: acme-a\ndescription: .*\n---\n\n# Навык\n\nТекст.\n$/s);
    }),
    { seed: 4, numRuns: 1000 },
  );
});

test('a file of unknown encoding is never rewritten', async () => {
  const bytes = Buffer.concat([
    Buffer.from(formatSkillText('acme-a', { description: `${DESCRIPTION} a: b` })),
    Buffer.of(0xff),
  ]);
  const directory = createTestDirectory({ [FILE]: bytes });
  const { findings } = await lintDirectory(directory, { fix: true });
  expect(findings.map(({ rule, fixable }) => [rule, fixable])).toEqual([
    ['frontmatter-yaml', false],
    ['encoding', false],
  ]);
  expect(readFileSync(path.join(directory, FILE))).toEqual(bytes);
});

test('with the encoding rule off, a byte order mark stays', async () => {
  const directory = createTestDirectory({
    [FILE]: ENCODERS.bom(formatSkillText('acme-a', { description: `${DESCRIPTION} a: b` })),
    '.bxshef.json': '{"lint": {"rules": {"encoding": "off"}}}',
  });
  await lintDirectory(directory, { fix: true });
  expect(readFileSync(path.join(directory, FILE), 'utf8')).toBe(
    `\ufeff${formatSkillText('acme-a', { description: `"${DESCRIPTION} a: b"` })}`,
  );
});

test('--fix writes through a link, keeps the mode and names the file', async () => {
  const directory = createTestDirectory({
    'real.md': ENCODERS.bom(formatSkillText('acme-a')),
    'skills/acme-a/.keep': '',
  });
  chmodSync(path.join(directory, 'real.md'), 0o640);
  symlinkSync('../../real.md', path.join(directory, FILE));

  const { status, stderr } = await runCli(['lint', '--fix'], { cwd: directory });

  expect([status, stderr]).toEqual([0, `Fixed ${FILE}`]);
  expect(lstatSync(path.join(directory, FILE)).isSymbolicLink()).toBe(true);
  expect(statSync(path.join(directory, 'real.md')).mode & 0o777).toBe(0o640);
  expect(readFileSync(path.join(directory, 'real.md'), 'utf8')).toBe(formatSkillText('acme-a'));
});

test.each([
  ['a comment after quotes', 'description: "Shop\\Kit" # заметка', 'description: "Shop\\\\Kit" # заметка'],
  ['a comment on a block', 'description: | # заметка\n  до --- после', undefined],
  ['an anchor that is in use', 'description: &text Агенты\nwhen_to_use: *text', undefined],
])('--fix keeps %s', async (_, fields, repaired) => {
  const formatSkill = (text: string) => `---\nname: acme-a\n${text}\n---\n\n# Навык\n`;
  const directory = createTestDirectory({ [FILE]: formatSkill(fields) });
  await lintDirectory(directory, { fix: true });
  expect(readFileSync(path.join(directory, FILE), 'utf8')).toBe(formatSkill(repaired ?? fields));
});

const RUSSIAN = `---
name: acme-a
description: Создать агент в любом модуле. Брать на задачи по расписанию. Не для одноразовых скриптов.
---

# Навык
`;

test.each([
  ['no specified encoding', encodeWindows1251('---\nname: acme-a\ndescription: СОЗДАТЬ АГЕНТ: now\n---\n')],
  ['two encodings', Buffer.concat([Buffer.from(RUSSIAN), encodeWindows1251(RUSSIAN.repeat(3))])],
])('--fix leaves a file with %s as it is, and reports it', async (_, bytes) => {
  const directory = createTestDirectory({ [FILE]: bytes });
  const { findings, fixed } = await lintDirectory(directory, { fix: true });
  expect(findings).toContainEqual(expect.objectContaining({ rule: 'encoding', fixable: false }));
  expect([fixed, readFileSync(path.join(directory, FILE))]).toEqual([[], bytes]);
});
