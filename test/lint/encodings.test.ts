import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { encodeInCodePage, encodeWindows1251, createTestDirectory } from '../support/files.js';
import { lintFileTree, lintDirectory, formatSkillText } from '../support/skills.js';

const SKILL = 'skills/acme-add-job/SKILL.md';
const PHRASES = 'skills/acme-add-job/evals/selection.json';
const DOCUMENT = 'skills/acme-add-job/references/api.md';
const FILES: Record<string, string> = {
  [SKILL]: formatSkillText('acme-add-job', { body: 'Её вызывает агент. Нет класса `Shop\\Gone`.' }),
  [PHRASES]: JSON.stringify([
    { input: 'фоновую задачу по таймеру', expected: 'acme-add-job' },
    { input: 'каждую ночь для портала', expected: 'acme-add-job' },
    { input: 'сварить борщ на обед', expected: '<none>' },
  ]),
  [DOCUMENT]: '# Справка\n\nКласс `Shop\\Old` удалён.\n',
  'lib/Cart.php': '<?php namespace Shop; class Cart {}',
  '.bxshef.json': '{"lint": {"rules": {"feedback-step": "off"}}}',
};
const ENCODERS = {
  'windows-1251': encodeWindows1251,
  'utf-16le': (text: string) => Buffer.from(text, 'utf16le'),
};

describe.each([SKILL, PHRASES, DOCUMENT])('%s', (file) => {
  test.each(Object.entries(ENCODERS))('in %s gets one finding, and --fix converts it', async (encoding, encode) => {
    const cwd = createTestDirectory({ ...FILES, [file]: encode(FILES[file]) });
    const { findings, fixed } = await lintDirectory(cwd, { code: ['lib'], fix: true });
    expect(fixed).toEqual([]);
    expect(findings).toMatchObject([
      { file, rule: 'encoding', severity: 'error', message: expect.stringContaining('--encoding NAME') },
    ]);

    const { status } = await runCli(['lint', '--fix', '--code', 'lib', '--encoding', encoding], { cwd });
    expect([status, readFileSync(path.join(cwd, file), 'utf8')]).toEqual([0, FILES[file]]);
  });
});

test.each([SKILL, PHRASES])('eval rejects %s in a code page until --encoding names it', async (file) => {
  const cwd = createTestDirectory({ ...FILES, [file]: encodeWindows1251(FILES[file]) });
  const rejectedRun = await runCli(['eval', '--provider', 'offline'], { cwd });
  expect([rejectedRun.status, rejectedRun.stderr]).toEqual([2, expect.stringContaining('--encoding NAME')]);
  expect(rejectedRun.stderr).toContain(file);
  const flags = ['--provider', 'offline', '--encoding', 'windows-1251', '--format', 'score'];
  expect(Number((await runCli(['eval', ...flags], { cwd })).stdout)).toBe(1);
});

test.each(['koi8-r', 'ibm866'])('--fix converts %s', async (encoding) => {
  const cwd = createTestDirectory({ ...FILES, [DOCUMENT]: encodeInCodePage(encoding, FILES[DOCUMENT]) });
  await runCli(['lint', '--fix', '--encoding', encoding], { cwd });
  expect(readFileSync(path.join(cwd, DOCUMENT), 'utf8')).toBe(FILES[DOCUMENT]);
});

test.each([
  ['Russian text and a stray byte', Buffer.from(FILES[SKILL]), Buffer.of(0xff)],
  [
    'one accent and a stray byte',
    Buffer.from(formatSkillText('acme-add-job').replace(/\P{ASCII}/gu, 'x') + 'café '),
    Buffer.of(0xa0),
  ],
  ['a NUL', Buffer.from(FILES[SKILL]), Buffer.of(0)],
  ['a longer part in a code page', Buffer.from(FILES[SKILL]), encodeWindows1251(FILES[DOCUMENT].repeat(30))],
])('--fix --encoding leaves UTF-8 with %s unchanged', async (_, ...parts) => {
  const bytes = Buffer.concat(parts);
  const cwd = createTestDirectory({ ...FILES, [SKILL]: bytes });
  const { status, stdout } = await runCli(['lint', '--fix', '--encoding', 'windows-1251'], { cwd });
  expect([status, stdout]).toEqual([1, expect.stringContaining('UTF-8 with invalid bytes')]);
  expect(readFileSync(path.join(cwd, SKILL))).toEqual(bytes);
});

test('with the encoding rule off, an undecodable file is status 2', async () => {
  const config = '{"lint": {"rules": {"encoding": "off"}}}';
  await expect(lintFileTree({ [SKILL]: encodeWindows1251(FILES[SKILL]), '.bxshef.json': config })).rejects.toThrow(
    /UTF-8/,
  );
});

test.each([
  ['windows-1251', encodeWindows1251],
  ['UTF-16LE', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le')],
  ['UTF-16BE', (text: string) => Buffer.from(`\ufeff${text}`, 'utf16le').swap16()],
])('code in %s yields its names with no option', async (_, encode) => {
  const body = [
    '`Shop\\Cart::add()`, `Shop\\Cart::gone()`',
    "```ts\nimport { cart, lost } from 'kit';\ncart.add();\ncart.missing();\n```",
  ].join('\n\n');
  const cwd = createTestDirectory({
    'skills/acme-a/SKILL.md': formatSkillText('acme-a', { body }),
    'lib/Cart.php': encode('<?php // Корзина\nnamespace Shop; class Cart { static function add() {} }'),
    'lib/package.json': '{"name": "kit", "types": "index.ts"}',
    'lib/index.ts': encode('// Корзина\nexport class Cart { add() {} }\nexport const cart = new Cart();'),
  });
  const { findings } = await lintDirectory(cwd, { code: ['lib'] });
  expect(findings.map(({ symbol }) => symbol)).toEqual(['Shop\\Cart::gone', 'lost', expect.stringMatching(/missing$/)]);
});
