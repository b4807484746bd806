import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runInCallContext } from '../../src/core/call-context.js';
import { decodeText } from '../../src/core/decode.js';
import { runCli } from '../support/cli.js';
import { encodeInCodePage, encodeWindows1251, createTestDirectory } from '../support/files.js';

const TEXT = 'Создай агента, который раз в час пересчитывает остатки';
const decodeWithEncoding = (encoding: string | undefined, bytes: Buffer) =>
  runInCallContext({ encoding }, () => decodeText(bytes));

test('UTF-8, and UTF-16 with a byte order mark, are decoded whatever encoding is specified', async () => {
  const anyText = fc.string({ unit: 'grapheme' }).filter((text) => !/^\ufeff|\0/.test(text));
  await fc.assert(
    fc.property(anyText, fc.constantFrom(undefined, 'koi8-r'), (text, encoding) => {
      const utf16 = Buffer.from(`\ufeff${text}`, 'utf16le');
      for (const bytes of [Buffer.from(text), Buffer.from(`\ufeff${text}`), utf16, Buffer.from(utf16).swap16()]) {
        expect(decodeWithEncoding(encoding, bytes).text).toBe(text);
      }
    }),
    { seed: 1 },
  );
});

test.each([
  ...['windows-1251', 'koi8-r', 'ibm866', 'x-mac-cyrillic'].map(
    (name) => [name, encodeInCodePage(name, TEXT)] as const,
  ),
  ['utf-16le', Buffer.from(TEXT, 'utf16le')] as const,
])('%s is decoded only when it is specified', (encoding, bytes) => {
  expect(decodeText(bytes).encoding).toBe('unknown');
  expect(decodeWithEncoding(encoding, bytes)).toEqual({ text: TEXT, encoding, bom: false });
});

test.each([
  ['UTF-8 with an invalid byte', Buffer.concat([Buffer.from(`${TEXT} `), Buffer.of(0xe0)])],
  ['a PNG image', Buffer.from('89504e470d0a1a0a0000000d49484452', 'hex')],
  ['UTF-8 with a byte order mark and an invalid byte', Buffer.concat([Buffer.from(`\ufeff${TEXT}`), Buffer.of(0xe0)])],
])('%s is not decoded as the specified code page', (_, bytes) => {
  expect(decodeWithEncoding('windows-1251', bytes).encoding).toBe('unknown');
});

test('the ASCII names in code of an unknown encoding are kept', () => {
  expect(decodeText(encodeWindows1251('<?php /* Корзина */ class Cart {}')).text).toMatch(/\*\/ class Cart \{\}$/);
});

test('the flag overrides the encoding in the config, which applies to the config itself', async () => {
  const files = {
    '.bxshef.json': encodeWindows1251('{"encoding": "windows-1251", "stand": {"tasks": "задачи.md"}}'),
    'задачи.md': encodeWindows1251(`## 1. ${TEXT}\nModule: acme.demo\nPhrase: Add an agent.\n- [ ] works\n`),
  };
  const args = ['stand', 'plan', '--format', 'json'];
  expect((await runCli(args, { cwd: createTestDirectory(files) })).stdout).toContain(TEXT);

  const cwd = createTestDirectory({ '.bxshef.json': '{"encoding": "koi8-r"}', 'TASKS.md': files['задачи.md'] });
  expect((await runCli([...args, '--encoding', 'cp1251'], { cwd })).stdout).toContain(TEXT);
});

test.each([
  [['--encoding', 'win1251'], {}, '--encoding: expected an encoding name'],
  [[], { '.bxshef.json': '{"encoding": "win1251"}' }, '"encoding": expected an encoding name'],
  [[], { 'TASKS.md': encodeWindows1251(`## 1. ${TEXT}`) }, 'specify its encoding with --encoding NAME'],
])('a missing or unsupported encoding name is rejected: %j %#', async (flags, files, message) => {
  const result = await runCli(['stand', 'plan', ...flags], { cwd: createTestDirectory(files) });
  expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});
