import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { readCodeLoadedByCli, runCli } from '../support/cli.js';
import { createTestDirectory, type FileTree } from '../support/files.js';
import { formatCodeBlock, LIBRARY } from '../support/symbols.js';

const r = String.raw;
const formatCartSkill = (body: string, description = 'Explains the cart.') =>
  `---\nname: shop-cart\ndescription: ${description}\n---\n# Cart\n\n${body}\n`;
const createProject = (body: string, extraFiles: FileTree = {}) =>
  createTestDirectory({ ...LIBRARY, 'skills/shop-cart/SKILL.md': formatCartSkill(body), ...extraFiles });
const LINT = ['lint', '--preset', 'spec', '--format', 'json'];

test('reports each kind of drift with its severity, location and symbol, and --fix does not change it', async () => {
  const text = formatCartSkill(
    formatCodeBlock(r`use Shop\Core\Cart;${'\n'}Cart::total();${'\n'}Cart::opn(1);`),
    r`Explains Shop\core\Cart.`,
  );
  const cwd = createProject('', {
    'skills/shop-cart/SKILL.md': text,
    'skills/shop-cart/references/more.md': r`Shop\Core\Item and Bitrix\Main\Loader, again Bitrix\Main\Loader`,
  });
  const result = await runCli([...LINT, '--code', 'src', '--fix'], { cwd });

  expect(result.status).toBe(1);
  expect(result.json()).toMatchObject({
    symbols: { checked: 5, skipped: 1 },
    findings: [
      { rule: 'unknown-class', severity: 'warning', line: 3, column: 23, symbol: r`Shop\core\Cart` },
      { rule: 'call-signature', severity: 'warning', line: 9, symbol: r`Shop\Core\Cart::total` },
      { rule: 'unknown-member', severity: 'error', line: 10, column: 7, suggestions: [r`Shop\Core\Cart::open`] },
      { rule: 'unknown-class', severity: 'error', file: 'skills/shop-cart/references/more.md', fixable: false },
    ],
  });
  expect(readFileSync(path.join(cwd, 'skills/shop-cart/SKILL.md'), 'utf8')).toBe(text);
});

test('accepts several --code directories with symlinks and loops, and --verbose lists what --ignore skipped', async () => {
  const cwd = createProject(r`Shop\Mail\Box, Shop\Core\Gone`, {
    'real/Box.php': r`<?php namespace Shop\Mail; class Box {}`,
    'mail/x': '',
  });
  symlinkSync('../real', path.join(cwd, 'mail/lib'));
  symlinkSync('.', path.join(cwd, 'src/loop'));
  symlinkSync('nowhere', path.join(cwd, 'src/broken.php'));
  const flags = ['--code', 'src', '--code', 'mail', '--ignore', r`X\*,*\Gone`, '--verbose'];
  const { status, stdout } = await runCli(['lint', '--preset', 'spec', ...flags], { cwd });

  expect(stdout).toContain(r`Shop\Core\Gone: it matches the mask *\Gone`);
  expect(stdout).toContain('1 checked, 1 skipped');
  expect(status).toBe(0);
});

test.each([
  ['docs', 'no PHP, TypeScript or JavaScript source'],
  ['absent', 'no directory'],
  ['broken', 'not valid JSON'],
])('--code %s is status 2', async (directory, cause) => {
  const cwd = createProject('', {
    'docs/a.md': '',
    'docs/vendor/a.php': '',
    'broken/a.php': '',
    'broken/composer.json': '{',
  });
  expect(await runCli([...LINT, '--code', directory], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  });
});

test('loads a parser only when it is needed', async () => {
  const body =
    formatCodeBlock(r`class A extends \Bitrix\Crm\Item {}`) + formatCodeBlock("import { a } from 'shop'", 'ts');
  const listLoadedParsers = async (...flags: string[]) => {
    const cwd = createProject(body, { 'js/package.json': '{"name": "shop"}', 'js/index.js': 'export const a = 1;' });
    const code = await readCodeLoadedByCli(['lint', ...flags], { cwd });
    const markers = { 'php-parser': 'T_ENCAPSED_AND_WHITESPACE', 'ts-morph': 'ManipulationError' };
    return Object.entries(markers).flatMap(([name, marker]) => (code.includes(marker) ? [name] : []));
  };
  expect(await listLoadedParsers()).toEqual([]);
  expect(await listLoadedParsers('--code', 'src')).toEqual(['php-parser']);
  expect(await listLoadedParsers('--code', 'js')).toContain('ts-morph');
});

describe('include-before-class', () => {
  const collectWarnings = async (body: string) => {
    const { findings } = (await runCli(['lint', '--format', 'json'], { cwd: createProject(body) })).json();
    return findings
      .filter(({ rule }: { rule: string }) => rule === 'include-before-class')
      .map(
        ({ line, message }: { line: number; message: string }) =>
          `${line} ${/includeModule\('(.*)'\)/.exec(message)?.[1]}`,
      );
  };

  test('warns about a parent, an interface or a trait whose module is not included before the class', async () => {
    const snippets = [
      r`use Shop\Core\Job; class A extends Job { function f() { Loader::includeModule('shop.core'); } }`,
      r`Loader::includeModule('iblock'); class B implements \Countable, \Bitrix\Crm\Face {}`,
      r`use Shop\Core\{Logs as L}; /* Loader::includeModule('shop.core'); */ class C { use L; }`,
    ];
    expect(await collectWarnings(snippets.map((code) => formatCodeBlock(code)).join(''))).toEqual([
      '8 shop.core',
      '11 crm',
      '14 shop.core',
    ]);
  });

  test('does not mistake an included Bitrix module for the partner module', async () => {
    const code = r`Loader::includeModule('crm'); class A extends \Shop\Core\Job {}`;
    expect(await collectWarnings(formatCodeBlock(code))).toEqual(['8 shop.core']);
  });

  test('reports nothing if no module needs to be included', async () => {
    const snippets = [
      r`use Shop\Core\Job; \Bitrix\Main\Loader::requireModule('shop.core'); class A extends Job {}`,
      r`CModule::IncludeModule($id); class A extends \Shop\Core\Job {}`,
      r`namespace Shop\Core\Jobs; use Shop\Core\Job; class A extends Job {}`,
      r`use Bitrix\Main\Engine\Controller; use Shop\Core\Cart; class A extends Controller implements \Psr\Log\Aware {}`,
      r`class A {} use Shop\Core\Cart; $a = new class extends Cart {};`,
      `// Неправильно\nclass A extends \\Shop\\Core\\Job {}`,
    ];
    expect(await collectWarnings(snippets.map((code) => formatCodeBlock(code)).join(''))).toEqual([]);
  });

  test('reports nothing for a set that is not about Bitrix', async () => {
    expect(await collectWarnings(formatCodeBlock(r`class A extends \Shop\Core\Job {}`))).toEqual([]);
  });
});
