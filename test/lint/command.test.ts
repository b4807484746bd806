import { describe, expect, test } from 'vitest';
import { formatLintMarkdown } from '../../src/lint/formats/markdown.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { lintFileTree, lintDirectory, createSkillFileTree, formatSkillText } from '../support/skills.js';

const SKILLS_DIRECTORY = 'мои навыки, 100%';
const FILE = `${SKILLS_DIRECTORY}/acme-a/SKILL.md`;

function lintWithFormat(format: string, env = {}) {
  const cwd = createTestDirectory({
    [FILE]: formatSkillText('acme-a', { description: 'Мало.', body: '\x1b[2J [a](gone.md)' }),
  });
  return runCli(['lint', '--dir', SKILLS_DIRECTORY, '--format', format], { cwd, env });
}

describe('formats', () => {
  test('text shows the line with a caret, and no control character', async () => {
    const { status, stdout } = await lintWithFormat('text');
    expect(status).toBe(1);
    expect(stdout).toContain(`${FILE}:3:14 error description-length: `);
    expect(stdout).toContain('  8 | \\u001b[2J [a](gone.md)\n    |               ^');
    expect(stdout).not.toContain('\x1b');
    expect(stdout.split('\n').at(-1)).toMatch(/^1 skill in .*: 1 error, 1 warning\. Names in code: not checked/);
  });

  test('json has the contract’s fields', async () => {
    const report = (await lintWithFormat('json')).json();
    expect(report).toMatchObject({
      version: 1,
      skills: 1,
      errors: 1,
      warnings: 1,
      symbols: { checked: 0, skipped: 0 },
    });
    expect(report.findings[1]).toEqual({
      rule: 'links',
      severity: 'warning',
      skill: 'acme-a',
      file: FILE,
      line: 8,
      column: 10,
      message: expect.any(String),
      fixable: false,
    });
  });

  test('github escapes the path', async () => {
    const { stdout } = await lintWithFormat('github');
    expect(stdout).toContain(
      '::warning file=мои навыки%2C 100%25/acme-a/SKILL.md,line=8,col=10,title=links::"gone.md"',
    );
  });

  test('sarif gives the rule and location of each result', async () => {
    const { version, runs } = (await lintWithFormat('sarif')).json();
    const [{ ruleIndex, level, locations }] = runs[0].results;
    const { artifactLocation, region } = locations[0].physicalLocation;
    expect([version, runs[0].tool.driver.rules[ruleIndex].id, level]).toEqual(['2.1.0', 'description-length', 'error']);
    expect([decodeURIComponent(artifactLocation.uri), region]).toEqual([FILE, { startLine: 3, startColumn: 14 }]);
  });

  test('score is the number of findings, with status 0', async () => {
    expect(await lintWithFormat('score')).toMatchObject({ status: 0, stdout: '2' });
  });
});

test('--max-warnings fails above its limit, and overrides the config', async () => {
  const cwd = createTestDirectory({
    ...createSkillFileTree('acme-a', { body: '$1' }),
    '.bxshef.json': '{"lint": {"maxWarnings": 0}}',
  });
  expect(await runCli(['lint'], { cwd })).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('over --max-warnings 0'),
  });
  expect((await runCli(['lint', '--max-warnings', '1'], { cwd })).status).toBe(0);
});

test("--preset spec disables the standard's rules and keeps those about client behaviour", async () => {
  const tree = { 'skills/make-new-pdf/SKILL.md': '---\nname: make-new-pdf\ndescription: Makes a PDF.\n---\nUse $1.' };
  expect(await lintFileTree(tree, { preset: 'spec' })).toEqual(['warning argument-placeholder 5:5']);
  expect((await lintFileTree(tree)).length).toBeGreaterThan(3);
});

test('the config sets severities, and a rule that does not exist is named', async () => {
  const lintWithRules = (rules: object) =>
    lintFileTree({
      ...createSkillFileTree('acme-a', { description: 'Мало.', body: '$1' }),
      '.bxshef.json': JSON.stringify({ lint: { rules } }),
    });
  expect(await lintWithRules({ 'description-length': 'off', 'argument-placeholder': 'error' })).toEqual([
    'error argument-placeholder 8:1',
  ]);
  await expect(lintWithRules({ headings: 'off' })).rejects.toThrow(/Did you mean "heading"/);
});

describe('findings with the same cause are grouped', () => {
  const names = ['acme-a', 'acme-b', 'acme-c', 'acme-d', 'acme-e', 'acme-f'];
  const createProject = () =>
    createTestDirectory({
      ...Object.assign({}, ...names.map((name) => createSkillFileTree(name, { fields: 'library: x\n' }))),
      'skills/acme-f/more.md': String.raw`Shop\Gone, Shop\YourJob, Psr\Log\A, Psr\Log\B`,
      'lib/Cart.php': '<?php namespace Shop; class Cart {}',
    });
  const lintWithFlags = (...flags: string[]) =>
    runCli(['lint', '--preset', 'spec', '--code', 'lib', ...flags], { cwd: createProject() });

  test('in text, after the findings about code, and with what was not checked', async () => {
    const { stdout } = await lintWithFlags();
    expect(stdout.match(/(?<=error |warning )[a-z-]+(?=:)/g)).toEqual(['unknown-class', 'unknown-field']);
    expect(stdout).toMatch(/6 times: also skills\/acme-b\/SKILL.md:4, .* and 2 more\./);
    expect(stdout).toMatch(/Names not checked:\n +2 in code .* another --code\.\n +1 placeholders\. Write a real name/);
    expect((await lintWithFlags('--verbose')).stdout).toContain('skills/acme-f/SKILL.md:4.');
  });

  test('in annotations and Markdown, while JSON keeps every finding', async () => {
    expect((await lintWithFlags('--format', 'github')).stdout.match(/^::.*/gm)).toEqual([
      expect.stringContaining('title=unknown-class'),
      expect.stringContaining('6 times'),
    ]);
    expect(formatLintMarkdown(await lintDirectory(createProject(), { preset: 'spec', code: ['lib'] }))).toMatch(
      /and 5 more[^]*another --code/,
    );
    const { findings, symbols } = (await lintWithFlags('--format', 'json')).json();
    expect(findings).toHaveLength(7);
    expect(symbols.skippedBy).toMatchObject([
      { cause: 'outside-code', count: 2 },
      { cause: 'placeholder', count: 1 },
    ]);
  });
});

test('a run with --code that checked nothing says so', async () => {
  const cwd = createTestDirectory({ ...createSkillFileTree('acme-a'), 'lib/Cart.php': '<?php class Cart {}' });
  expect((await runCli(['lint', '--code', 'lib'], { cwd })).stdout).toContain('Nothing was checked against the code.');
});
