import { mkdirSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadProject } from '../../src/core/project.js';
import { loadOfferedSet } from '../../src/skills/layout.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory, type FileTree } from '../support/files.js';
import { lintDirectory, createPhraseFileTree, createSkillFileTree, formatSkillText } from '../support/skills.js';

/** Returns a skill for each of `directories`, with one finding that proves that it was checked. */
const createSkillsAt = (...directories: string[]): FileTree =>
  Object.fromEntries(
    directories.map((directory) => [
      `${directory}/SKILL.md`,
      formatSkillText(path.basename(directory), { body: '$1' }),
    ]),
  );
const listCheckedSkills = async (cwd: string, directory?: string) => {
  const { findings } = await lintDirectory(cwd, { dir: directory, preset: 'spec' });
  return findings.flatMap(({ rule, file }) => (rule === 'argument-placeholder' ? path.dirname(file) : []));
};

describe('the default skills directory', () => {
  test.each(['skills', '.agents/skills', '.claude/skills'])(
    '%s is found from a subdirectory',
    async (skillsDirectory) => {
      const directory = createTestDirectory({
        ...createSkillsAt(`${skillsDirectory}/a`, '.cursor/skills/b'),
        'src/deep/.keep': '',
      });
      expect(await lintDirectory(path.join(directory, 'src/deep'))).toMatchObject({
        dir: `../../${skillsDirectory}`,
        skills: 2,
      });
    },
  );

  test('may be the working directory', async () => {
    expect(await listCheckedSkills(createTestDirectory(createSkillsAt('a')))).toEqual(['a']);
  });

  test('is relative to the config that names it, and then nothing else is searched', async () => {
    const directory = createTestDirectory({
      '.bxshef.json': '{"dir": "ours"}',
      ...createSkillsAt('ours/a', 'src/skills/b'),
    });
    expect(await listCheckedSkills(path.join(directory, 'src'))).toEqual(['../ours/a']);
  });

  test('gives status 2 when empty, even if an ancestor has skills', async () => {
    const cwd = path.join(
      createTestDirectory({ ...createSkillFileTree('acme-a'), 'project/skills/README.md': '' }),
      'project',
    );
    const { status, stdout, stderr } = await runCli(['lint'], { cwd });
    expect([status, stdout]).toEqual([2, '']);
    expect(stderr).toContain(`Looked for */SKILL.md in ${cwd}/skills`);
  });

  test('above a repository is ignored if the repository has skills', async () => {
    const home = createTestDirectory({
      ...createSkillsAt('.claude/skills/a', 'repo/packages/x/skills/b'),
      'repo/.git/HEAD': '',
    });
    expect(await listCheckedSkills(path.join(home, 'repo'))).toEqual(['packages/x/skills/b']);
  });
});

test('skills are found wherever repositories keep them, with no flag or under --dir', async () => {
  const directories = [
    '.codex/skills/a',
    '.opencode/skill/b',
    'documents/pdf',
    'packages/x/skills/c',
    'packages/x/skills/c/inner',
    'plugins/p/skills/d',
    'resources/boost/skills/e',
    'skills/.curated/f',
    'skills/tests/g',
    'skills/suite/skills/h',
  ].sort();
  const cwd = createTestDirectory({
    ...createSkillsAt(...directories, 'node_modules/m/skills/x', '.belay/c/skills/x'),
    'docs/en/skill.md': '',
  });
  expect((await listCheckedSkills(cwd)).sort()).toEqual(directories);
  expect((await listCheckedSkills(cwd, '.')).sort()).toEqual(directories);
});

test('a symlinked skill is checked once, and its directory counts as read by the clients of the symlinks', async () => {
  const cwd = createTestDirectory(createSkillsAt('.agents/skills/a', '.grok/skills/b'));
  mkdirSync(path.join(cwd, '.claude'));
  symlinkSync('../.agents/skills', path.join(cwd, '.claude/skills'));
  symlinkSync('../../.agents/skills/a', path.join(cwd, '.grok/skills/a'));
  expect((await lintDirectory(cwd)).folders).toEqual([
    { dir: '.agents/skills', skills: 1, notReadBy: [] },
    { dir: '.grok/skills', skills: 1, notReadBy: ['Claude Code', 'Codex', 'OpenCode', 'Qwen Code'] },
  ]);
});

test('copies of a skill for two clients do not compete', async () => {
  const text = formatSkillText('acme-a');
  const cwd = createTestDirectory({ '.claude/skills/acme-a/SKILL.md': text, '.codex/skills/acme-a/SKILL.md': text });
  const { stdout } = await runCli(['lint'], { cwd });
  expect(stdout).toContain('1 in .claude/skills, which is not read by Codex, Qwen Code');
  expect(stdout).toContain('2 skills in 2 directories: 0 errors, 0 warnings');
});

test('a skill too deep, or a template, is named with the clients that will not load it', async () => {
  const { findings } = await lintDirectory(
    createTestDirectory({
      ...createSkillFileTree('acme-a'),
      'skills/acme-a/acme-retry/SKILL.md': formatSkillText('acme-retry'),
      'skills/acme-mail/SKILL.blade.php': '',
      '.codex/skills/group/acme-b/SKILL.md': formatSkillText('acme-b'),
    }),
    { preset: 'spec' },
  );
  expect(findings.map(({ message }) => message)).toEqual([
    expect.stringMatching(/^Claude Code and Qwen Code will not load .*: acme-a\/acme-retry\./),
    expect.stringMatching(/^SKILL\.blade\.php was not checked/),
  ]);
});

test('skills in tests, templates and other repositories are named, and checked on request', async () => {
  const skippedDirectories = ['checkout/skills/c', 'skills/a/templates/d', 'test/fixtures/skills/b'];
  const cwd = createTestDirectory({ ...createSkillsAt('skills/a', ...skippedDirectories), 'checkout/.git/HEAD': '' });
  const { stderr, json } = await runCli(['lint', '--format', 'json'], { cwd });
  expect(json().passedOver.sort()).toEqual(skippedDirectories.map((directory) => `${directory}/SKILL.md`));
  expect(stderr).toContain('Not checked: 3 skills');
  expect(await listCheckedSkills(cwd, 'test/fixtures')).toEqual(['test/fixtures/skills/b']);
});

test("a skill named vendor, or directly in a tool's directory, is checked", async () => {
  const cwd = createTestDirectory(createSkillsAt('skills/vendor', '.claude/a', '.claude/cache/b', 'vendor/c'));
  expect((await listCheckedSkills(cwd)).sort()).toEqual(['.claude/a', 'skills/vendor']);
});

describe('a skill with no directory of its own', () => {
  test('at the root includes the files that it references, and no other repository file', async () => {
    const broken = '[a](gone.md)';
    const cwd = createTestDirectory({
      '.git/HEAD': '',
      'SKILL.md': formatSkillText('acme-a', { body: 'See docs/api.md.' }),
      ...Object.fromEntries(['CHANGELOG.md', 'docs/api.md', 'docs/old.md', 'references/a.md'].map((f) => [f, broken])),
    });
    expect((await lintDirectory(cwd)).findings.map(({ file }) => file)).toEqual(['docs/api.md', 'references/a.md']);
  });

  test('directly in skills is checked, with a warning', async () => {
    const { skills, findings } = await lintDirectory(
      createTestDirectory({ 'skills/SKILL.md': formatSkillText('acme-a') }),
    );
    expect([skills, findings]).toMatchObject([1, [{ rule: 'skill-file', severity: 'warning' }]]);
  });
});

test('one skill of a set may be checked alone', async () => {
  const phrases = createPhraseFileTree('acme-a', [{ input: 'отправь письмо клиенту', expected: 'acme-b' }]);
  const cwd = createTestDirectory({ ...createSkillFileTree('acme-a'), ...phrases, ...createSkillFileTree('acme-b') });
  expect(await lintDirectory(cwd, { dir: 'skills/acme-a' })).toMatchObject({ skills: 1, findings: [] });
  const misnamed = createTestDirectory({ 'skills/acme-a/SKILL.md': formatSkillText('acme-b') });
  expect((await lintDirectory(misnamed, { dir: 'skills/acme-a' })).findings).toMatchObject([{ rule: 'name-folder' }]);
});

describe('eval is offered', () => {
  const listOfferedSkills = async (tree: FileTree, directory?: string) =>
    loadOfferedSet(await loadProject(createTestDirectory(tree), {}), directory).skills.map(({ name }) => name);

  test('every skill that lint finds', async () => {
    const tree = createSkillsAt(
      'skills/a',
      'skills/group/b',
      '.claude/skills/c',
      'packages/x/skills/d',
      'test/skills/e',
    );
    expect(await listOfferedSkills(tree)).toEqual(['a', 'b', 'd', 'c']);
    expect(await listOfferedSkills(tree, 'packages')).toEqual(['d']);
  });
  test('no skill that --dir names alone', async () => {
    await expect(listOfferedSkills(createSkillsAt('skills/a', 'skills/b'), 'skills/a')).rejects.toMatchObject({
      nextStep: expect.stringMatching(/try .*\/skills\./),
    });
  });
});
