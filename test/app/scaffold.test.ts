import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';

const readText = (directory: string, file: string) => readFileSync(path.join(directory, file), 'utf8');

test.each([
  ['ru', 'Ловушки'],
  ['en', 'Traps'],
])('in %s, init and new give a set whose only findings are the placeholders', async (lang, word) => {
  const cwd = createTestDirectory();
  expect(
    (await runCli(['init', '--prefix', 'my-co', '--lang', lang, '--action', 'some/fork@v2'], { cwd })).status,
  ).toBe(0);
  expect((await runCli(['new', 'new-option'], { cwd })).status).toBe(0);

  const { status, json, stderr } = await runCli(['check', '--format', 'json'], { cwd });

  expect([status, json().lint]).toMatchObject([
    0,
    { skills: 3, findings: Array(3).fill({ rule: 'placeholder-text', skill: 'my-co-new-option' }) },
  ]);
  expect(stderr.match(/skills\/[^:\s]+\.json/g)).toEqual(['skills/my-co-new-option/evals/selection.json']);
  // init wrote the language to the config, and the notice is in it.
  expect(stderr.includes('sample phrases in')).toBe(lang === 'en');
  expect(readText(cwd, 'skills/my-co-new-option/SKILL.md')).toContain(word);
  expect(readText(cwd, '.github/workflows/skills.yml')).toContain('uses: some/fork@v2');
  expect(JSON.parse(readText(cwd, JSON.parse(readText(cwd, '.bxshef.json')).$schema)).properties).toHaveProperty(
    'prefix',
  );
  const files = readdirSync(cwd, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
  for (const { parentPath, name } of files) expect(readText(parentPath, name)).not.toMatch(/__[A-Z]?[a-z]+__/);
});

test.each([
  ['ru', 'bitrix'],
  ['ru', 'project'],
  ['en', 'bitrix'],
  ['en', 'project'],
])('the %s sample for the %s target passes its own offline eval', async (lang, target) => {
  const cwd = createTestDirectory();
  expect((await runCli(['init', '--lang', lang, '--target', target], { cwd })).status).toBe(0);
  expect((await runCli(['eval', '--provider', 'offline'], { cwd })).status).toBe(0);
});

test('init overwrites nothing, and a second run keeps to the same prefix', async () => {
  const cwd = createTestDirectory({ '.gitignore': 'mine', 'skills/shop-feedback/SKILL.md': 'mine too' });
  await runCli(['init', '--prefix', 'shop'], { cwd });
  const again = await runCli(['init'], { cwd });

  expect([readText(cwd, '.gitignore'), readText(cwd, 'skills/shop-feedback/SKILL.md')]).toEqual(['mine', 'mine too']);
  expect([again.status, again.stdout.includes('created')]).toEqual([0, false]);
  expect((await runCli(['init', '--prefix', 'other'], { cwd })).status).toBe(2);
  expect(readdirSync(path.join(cwd, 'skills'))).toEqual(['shop-feedback']);
});

test.each([
  ['--prefix', 'Моя фирма'],
  ['--feedback', 'https://example.com/$(id)'],
  ['--action', 'a/b\n  - run: x'],
])('init %s %j writes nothing', async (...flag) => {
  const cwd = createTestDirectory();
  expect([(await runCli(['init', ...flag], { cwd })).status, readdirSync(cwd)]).toEqual([2, []]);
});

test('new refuses a name that is taken or is no name', async () => {
  const cwd = createTestDirectory({
    '.bxshef.json': '{"dir": "skills", "prefix": "acme"}',
    'skills/acme-old/notes.md': '',
  });
  expect(await runCli(['new', 'old'], { cwd })).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('already exists'),
  });
  expect((await runCli(['new', '../out'], { cwd })).status).toBe(2);
  expect([readdirSync(path.join(cwd, 'skills')), existsSync(path.join(cwd, 'skills/acme-old/SKILL.md'))]).toEqual([
    ['acme-old'],
    false,
  ]);
});

const OWN_SKILL = '---\nname: shop-cart\ndescription: Use this for the cart.\n---\n# Cart\n';

const listPaths = (directory: string) => readdirSync(directory, { recursive: true, encoding: 'utf8' }).sort();

test.each([[['skills']], [['.claude/skills']], [['.']], [['packages/ui/ai/skills']], [['skills', '.agents/skills']]])(
  "init adds no sample to a project with skills in %j, and lint's result is unchanged",
  async (directories) => {
    const cwd = createTestDirectory(
      Object.fromEntries(directories.map((directory) => [`${directory}/shop-cart/SKILL.md`, OWN_SKILL])),
    );
    const runLint = async () => (await runCli(['lint', '--format', 'json'], { cwd })).json();
    const before = await runLint();
    expect((await runCli(['init'], { cwd })).status).toBe(0);

    expect(before.errors).toBeGreaterThan(0);
    expect(await runLint()).toEqual(before);
    expect(listPaths(cwd).filter((name) => /acme|TASKS|solutions/.test(name))).toEqual([]);
  },
);

test('init does not write into a skill directory that has no SKILL.md yet', async () => {
  const cwd = createTestDirectory({ 'skills/acme-feedback/notes.md': 'mine' });
  await runCli(['init'], { cwd });
  expect(listPaths(path.join(cwd, 'skills'))).toEqual(['acme-feedback', 'acme-feedback/notes.md']);
});

test.each([
  [{ 'solutions/2/main.js': '' }],
  [{ 'hidden/1/own.test.js': '' }],
  [{ 'starts/app/index.js': '' }],
  [{ 'stand/TASKS.md': 'mine' }],
  [{ '.bxshef.json': '{"stand": {"target": "project", "tasks": "qa/tasks.md"}}' }],
])('init writes no part of the sample task beside %j', async (tree) => {
  const cwd = createTestDirectory(tree);
  const listTaskPaths = () => listPaths(cwd).filter((name) => /^(TASKS|solutions|hidden|starts)/.test(name));
  const before = listTaskPaths();
  expect((await runCli(['init', '--target', 'project'], { cwd })).status).toBe(0);
  expect(listTaskPaths()).toEqual(before);
});

test.each([[{ 'skills/shop-cart/SKILL.md': OWN_SKILL }], [{ '.bxshef.json': '{}' }]])(
  'below %j, init starts a project only in an empty directory or a repository of its own',
  async (tree) => {
    const root = createTestDirectory({ ...tree, 'src/index.ts': '', 'nested/.git/HEAD': '' });
    mkdirSync(path.join(root, 'empty'));
    const runInit = (directory: string) => runCli(['init'], { cwd: path.join(root, directory) });
    expect(await runInit('src')).toMatchObject({ status: 2, stderr: expect.stringContaining('would shadow') });
    expect(listPaths(path.join(root, 'src'))).toEqual(['index.ts']);
    for (const directory of ['empty', 'nested']) {
      await runInit(directory);
      expect(readdirSync(path.join(root, directory, 'skills'))).toEqual(['acme-feedback', 'acme-new-agent']);
    }
  },
);

test.each(['lib/Own.php', '.claude/skills/shop-cart/SKILL.md'])(
  'the tutorial is not written beside %s',
  async (file) => {
    const cwd = createTestDirectory({ [file]: OWN_SKILL });
    const before = listPaths(cwd);
    expect([(await runCli(['init', '--tutorial'], { cwd })).status, listPaths(cwd)]).toEqual([2, before]);
  },
);
