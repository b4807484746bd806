import { truncateSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { Masks } from '../../src/symbols/masks.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { lintFileTree, lintDirectory, collectRuleFindings, createSkillFileTree } from '../support/skills.js';
import { formatCodeBlock } from '../support/symbols.js';

const LIBRARY = {
  'lib/Query.php': '<?php namespace Shop; class Query {}',
  'lib/package.json': '{"name": "kit", "types": "index.ts"}',
  'lib/index.ts': 'export class Query { where() { return this; } }\nexport const query = new Query();',
};
const IMPORT = "import { query } from 'kit';\n";
const lintBody = (body: string, files = {}) =>
  lintDirectory(createTestDirectory({ ...LIBRARY, ...files, ...createSkillFileTree('acme-a', { body }) }), {
    code: ['lib'],
  });

test.each([
  ['a PHP concatenation', formatCodeBlock(`$a = 1${' . 1'.repeat(600)};`)],
  ['PHP arrays', formatCodeBlock(`$a = ${'['.repeat(20_000)}${']'.repeat(20_000)};`)],
  ['a TypeScript chain', formatCodeBlock(`${IMPORT}query${'.where()'.repeat(2000)};`, 'ts')],
  ['TypeScript parentheses', formatCodeBlock(`${IMPORT}${'('.repeat(20_000)}query${')'.repeat(20_000)};`, 'ts')],
])('an example with %s too deep to parse is reported, and the others are checked', async (_, example) => {
  const others = formatCodeBlock('new \\Shop\\Gone();') + formatCodeBlock(`${IMPORT}query.gone();`, 'ts');
  const { findings, symbols } = await lintBody(example + others);
  expect(findings.map(({ rule }) => rule)).toEqual(['unchecked-example', 'unknown-class', 'unknown-member']);
  expect(symbols?.skipped).toMatchObject([{ cause: 'unparsed' }]);
});

test('a long chain within the depth limit is checked', async () => {
  const { findings } = await lintBody(formatCodeBlock(`${IMPORT}query${'.where()'.repeat(190)}.gone();`, 'ts'));
  expect(findings).toMatchObject([{ rule: 'unknown-member' }]);
});

test('a library too deep for the compiler makes its examples unchecked', async () => {
  const source = `${LIBRARY['lib/index.ts']}\nexport const deep = query${'.where()'.repeat(20_000)};`;
  const { findings } = await lintBody(formatCodeBlock(`${IMPORT}query.gone();`, 'ts'), { 'lib/index.ts': source });
  expect(findings).toMatchObject([{ rule: 'unchecked-example' }]);
});

test('examples after a deeply nested list are checked', async () => {
  const list = Array.from({ length: 15 }, (_, depth) => `${'  '.repeat(depth)}- item\n`).join('');
  const { findings } = await lintBody(`${list}\n${formatCodeBlock(`${IMPORT}query.gone();`, 'ts')}`);
  expect(findings).toMatchObject([{ rule: 'unknown-member' }]);
});

test('unsupported languages are counted, and reported if the library has source in them', async () => {
  const body =
    formatCodeBlock('kit.run()', 'python') + formatCodeBlock('kit::run();', 'rust') + formatCodeBlock('ls', 'bash');
  const { findings, symbols } = await lintBody(body, { 'lib/kit.rs': '' });
  expect(findings).toMatchObject([{ rule: 'unchecked-example', symbol: 'Rust' }]);
  expect(symbols?.skipped.map(({ symbol, cause }) => `${symbol} ${cause}`)).toEqual([
    'Python unsupported-language',
    'Rust unsupported-language',
  ]);
});

test.each(['lib/Query.php', 'lib/index.ts', 'lib/extra.ts'])('a 1 GB %s is rejected', async (file) => {
  const cwd = createTestDirectory({
    ...LIBRARY,
    'lib/index.ts': `import './extra.js';\n${LIBRARY['lib/index.ts']}`,
    'lib/extra.ts': '',
    ...createSkillFileTree('acme-a', {
      body: `\`Shop\\Query\`\n\n${formatCodeBlock(`${IMPORT}query.where();`, 'ts')}`,
    }),
  });
  truncateSync(path.join(cwd, file), 2 ** 30);
  const { status, stderr } = await runCli(['lint', '--code', 'lib'], { cwd });
  expect([status, stderr]).toEqual([2, expect.stringMatching(`${file}: .* over the limit of 32 MB`)]);
});

test('a mask with many wildcards does not backtrack', () => {
  const mask = `${'*a'.repeat(30)}*b`;
  const masks = new Masks([mask], () => false);
  expect([masks.findMatch('a'.repeat(200)), masks.findMatch(`${'A1'.repeat(30)}b`)]).toEqual([undefined, mask]);
});

test('a repeated description is an error in lint, and status 2 in eval', async () => {
  const tree = createSkillFileTree('acme-a', { fields: 'description: Другое описание.\n' });
  expect(await collectRuleFindings('frontmatter-yaml', tree)).toMatchObject([{ line: 4, severity: 'error' }]);
  const { status, stderr } = await runCli(['eval', '--provider', 'offline'], { cwd: createTestDirectory(tree) });
  expect([status, stderr]).toEqual([2, expect.stringContaining('has "description" twice')]);
});

test('a repeated key in a phrase file is an error', async () => {
  const phrases = '[{"input": "фоновая задача", "expected": "acme-a", "expected": "<none>"}]';
  const tree = { ...createSkillFileTree('acme-a'), 'skills/acme-a/evals/selection.json': phrases };
  expect(await lintFileTree(tree)).toEqual(['error evals-format 1:52']);
});

test('a trigger file over the size limit is reported', async () => {
  const tree = { ...createSkillFileTree('acme-a'), 'skills/acme-a/evals/triggers.json': ' '.repeat(3 * 1024 * 1024) };
  expect(await lintFileTree(tree)).toEqual(['warning evals-format 1:1']);
});

test('phrases under another file name are reported', async () => {
  const tree = {
    ...createSkillFileTree('acme-a'),
    'skills/acme-a/evals/more.json': '[{"input": "фоновая задача", "expected": "acme-a"}]',
    'skills/acme-a/evals/evals.json': '{"evals": []}',
  };
  expect(await collectRuleFindings('evals-format', tree)).toMatchObject([{ file: 'skills/acme-a/evals/more.json' }]);
});
