import { execFileSync } from 'node:child_process';
import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { encodeWindows1251, ROOT, createTestDirectory } from '../support/files.js';
import {
  DESCRIPTION,
  lintFileTree,
  lintDirectory,
  collectRuleFindings,
  createSkillFileTree,
  formatSkillText,
} from '../support/skills.js';

const FILE = 'skills/acme-a/SKILL.md';
const CLEAN = formatSkillText('acme-a');

describe('one defect gives one finding, at its location', () => {
  test.each([
    ['clean', CLEAN, []],
    ['CRLF', CLEAN.replaceAll('\n', '\r\n'), []],
    ['CR', CLEAN.replaceAll('\n', '\r'), []],
    ['BOM', `\ufeff${CLEAN}`, ['warning encoding 1:1']],
    ['windows-1251', encodeWindows1251(CLEAN), ['error encoding 3:14']],
    ['UTF-16', Buffer.from(`\ufeff${CLEAN}`, 'utf16le'), ['error encoding 1:1']],
    ['over the size limit', CLEAN + 'a'.repeat(2 * 1024 * 1024), ['error skill-file 1:1']],
    ['empty', '', ['error frontmatter-yaml 1:1']],
    ['no frontmatter', 'Just text, with $1 and [a](b.md).', ['error frontmatter-yaml 1:1']],
    ['a space after the opening fence', CLEAN.replace('---', '--- '), ['warning frontmatter-yaml 1:4']],
    ['a tab after the closing one', CLEAN.replace('\n---\n', '\n---\t\r\n'), ['warning frontmatter-yaml 4:4']],
    ['a path for a name', formatSkillText('acme-core/acme-a'), ['error name-format 2:7']],
    ['no name', CLEAN.replace('name: acme-a\n', ''), ['error name-format 1:1']],
    ['another name', formatSkillText('acme-b'), ['error name-folder 2:7']],
    ['no description', CLEAN.replace(/description.*\n/, ''), ['error description-length 1:1']],
    ['no heading', CLEAN.replace('# Навык', 'Навык'), ['error heading 6:1']],
    ['only a lesser heading', CLEAN.replace('# Навык', '## Навык'), ['warning heading 6:1']],
    ['an underlined heading', CLEAN.replace('# Навык', 'Навык\n====='), []],
  ])('%s', async (_, content, expected) => {
    expect(await lintFileTree({ [FILE]: content })).toEqual(expected);
  });

  test.each([
    [{ description: `Вендор: любой. ${DESCRIPTION}` }, ['error frontmatter-yaml 3:20']],
    [{ description: `Задача #1. ${DESCRIPTION}` }, ['error description-altered 3:21']],
    [{ description: `>-\n  ${DESCRIPTION}` }, ['warning description-multiline 3:14']],
    [{ description: `${DESCRIPTION}\n  Ещё строка.` }, ['warning description-multiline 3:14']],
    [{ description: '字'.repeat(79) }, ['error description-length 3:14']],
    [{ description: '字'.repeat(80) }, []],
    [{ description: '😀'.repeat(1024) }, []],
    [{ description: '😀'.repeat(1025) }, ['error description-length 3:14']],
    [{ description: `Для <job-timer>. ${DESCRIPTION}` }, ['warning description-tag 3:18']],
    [{ description: `Когда a < b и b > c. ${DESCRIPTION}` }, []],
    [{ fields: 'argument-hint: [job name]\n' }, ['warning field-value 4:16']],
    [{ fields: 'argument-hint: "[job name]"\n' }, []],
    [{ fields: 'when-to-use: x\n' }, ['warning unknown-field 4:1']],
    [{ fields: 'when_to_use: x\nuser-invocable: false\nmetadata:\n  kind: reference\n' }, []],
    [{ fields: `when_to_use: ${'x'.repeat(1500)}\n` }, ['warning listing-budget 4:14']],
    [{ fields: 'metadata:\n  version: 1.0\n' }, ['warning field-value 5:3']],
    [{ fields: 'metadata:\n  kind: referense\n' }, ['warning field-value 5:3']],
    [{ fields: `compatibility: ${'x'.repeat(501)}\n` }, ['warning field-value 4:16']],
    [{ fields: 'disable-model-invocation: да\n' }, ['warning field-value 4:27']],
    [{ body: "```php\n$a = '$1$2';\n```" }, ['warning argument-placeholder 9:7']],
    [{ body: 'It costs $3.50.' }, []],
    [{ body: 'Open issue $1.', fields: 'argument-hint: <issue>\n' }, []],
    [{ body: 'Now !`date` here' }, ['warning inline-shell 8:5']],
  ])('%j', async (parts, expected) => {
    expect(await lintFileTree(createSkillFileTree('acme-a', parts))).toEqual(expected);
  });

  test.each(['acme-A', 'acme-a_b', 'acme-агент', 'acme--a', 'acme-a-', `acme-${'a'.repeat(60)}`])(
    '%s',
    async (name) => {
      expect(await lintFileTree(createSkillFileTree(name))).toEqual(['error name-format 2:7']);
    },
  );
});

test('a reserved word in a name is a warning', async () => {
  expect(await lintFileTree(createSkillFileTree('acme-claude-jobs'))).toEqual(['warning name-reserved 2:7']);
});

test("a name in another alphabet passes --preset spec, as it passes the specification's validator", async () => {
  expect(await lintFileTree(createSkillFileTree('acme-агент'), { preset: 'spec' })).toEqual([
    'warning name-format 2:7',
  ]);
  expect(await lintFileTree(createSkillFileTree('acme-Агент'), { preset: 'spec' })).toEqual(['error name-format 2:7']);
});

test.each([
  [`<!-- generated -->\n${CLEAN}`, 'text above the frontmatter'],
  [`# Title\n\n\`\`\`\n${CLEAN}\`\`\``, 'has no frontmatter'],
])('misplaced frontmatter is distinguished from an example of frontmatter', async (text, cause) => {
  expect(await collectRuleFindings('frontmatter-yaml', { [FILE]: text })).toMatchObject([
    { message: expect.stringContaining(cause) },
  ]);
});

test.each(['en', 'ru'])('every placeholder of a new skill in %s is marked', async (lang) => {
  const skeleton = readFileSync(path.join(ROOT, 'template/new-skill', lang, 'SKILL.md'), 'utf8');
  expect((await collectRuleFindings('placeholder-text', { [FILE]: skeleton })).map(({ line }) => line)).toEqual([
    3, 12, 16,
  ]);
});

test("Codex's listing is measured in bytes, and only for directories that it reads", async () => {
  const collectBudgetWarnings = (skillsDirectory: string, letter: string) => {
    const names = Array.from({ length: 12 }, (_, index) => `acme-s${index}`);
    const files = names.map((name) => [
      `${skillsDirectory}/${name}/SKILL.md`,
      formatSkillText(name, { description: letter.repeat(1000) }),
    ]);
    return collectRuleFindings('listing-budget', Object.fromEntries(files));
  };
  expect(await collectBudgetWarnings('skills', 'я')).toMatchObject([{ message: expect.stringContaining('Codex') }]);
  expect(await collectBudgetWarnings('skills', 'z')).toEqual([]);
  expect(await collectBudgetWarnings('.claude/skills', 'я')).toEqual([]);
});

describe('bundled-file', () => {
  const collectMessages = async (body: string, skillsDirectory = 'skills') => {
    const tree = {
      [`${skillsDirectory}/acme-a/SKILL.md`]: formatSkillText('acme-a', { body }),
      [`${skillsDirectory}/acme-a/scripts/list.sh`]: '',
      'scripts/build.sh': '',
      '.git/HEAD': '',
    };
    return (await collectRuleFindings('bundled-file', tree)).map(({ message }) => message);
  };

  test.each([
    ['Read `references/сроки.md`.', '"references/сроки.md" is not in'],
    ['```sh\npython ${CLAUDE_SKILL_DIR}/scripts/check.py --all\n```', '"scripts/check.py" is not in'],
    ['Run `./scripts/build.sh`.', 'is in the repository'],
    ['Run `sh skills/acme-a/scripts/list.sh`.', 'Write "scripts/list.sh"'],
  ])('reports %j', async (body, message) => {
    expect(await collectMessages(body)).toEqual([expect.stringContaining(message)]);
  });
  test.each([
    'Run `scripts/list.sh`, not scripts/gone.sh.',
    'Create `scripts/seed.ts`.\n\nThen run `tsx scripts/seed.ts`.',
    '`vendor/x/scripts/a.sh`, `https://example.com/scripts/a.sh`, `scripts/*.py`, `scripts/<name>.py`',
    '[`references/gone.md`](references/gone.md)',
  ])('accepts %j', async (body) => {
    expect(await collectMessages(body)).toEqual([]);
  });
  test("a path in a skill in a client's directory may be relative to the project's root", async () => {
    expect(
      await collectMessages('`scripts/build.sh`, `.claude/skills/acme-a/scripts/list.sh`', '.claude/skills'),
    ).toEqual([]);
  });
});

test('a misspelt field gets the right spelling', async () => {
  const [finding] = await collectRuleFindings(
    'unknown-field',
    createSkillFileTree('acme-a', { fields: 'allowed_tools: Read\n' }),
  );
  expect(finding.message).toContain('Did you mean "allowed-tools"?');
});

test('unreadable or invalid files do not prevent checking the other skills', async () => {
  const directory = createTestDirectory({
    'skills/acme-broken/SKILL.md': '---\nname: [\n',
    'skills/acme-folder/SKILL.md/x': '',
    'skills/acme-loop/.keep': '',
    'skills/acme-lower/skill.md': formatSkillText('acme-lower'),
    'skills/acme-pipe/.keep': '',
    ...createSkillFileTree('acme-short', { description: 'Мало.' }),
  });
  symlinkSync('SKILL.md', path.join(directory, 'skills/acme-loop/SKILL.md'));
  execFileSync('mkfifo', [path.join(directory, 'skills/acme-pipe/SKILL.md')]);

  const { skills, findings } = await lintDirectory(directory);

  expect(skills).toBe(6);
  expect(findings.map(({ skill, rule }) => `${skill} ${rule}`)).toEqual([
    'acme-broken frontmatter-yaml',
    'acme-folder skill-file',
    'acme-loop skill-file',
    'acme-lower skill-file',
    'acme-pipe skill-file',
    'acme-short description-length',
  ]);
});

test('what looks like a skill and is not loaded gets a warning', async () => {
  const directory = createTestDirectory({
    ...createSkillFileTree('acme-a'),
    'skills/README.md': '# Навыки',
    'skills/assets/logo.svg': '',
    'skills/acme-b.md': formatSkillText('acme-b'),
    'skills/acme-c/SKILL.md.txt': formatSkillText('acme-c'),
    'skills/group/acme-d/SKILL.md': formatSkillText('acme-d', { description: '字'.repeat(80) }),
  });
  symlinkSync('loop', path.join(directory, 'skills/loop'));

  const { skills, errors, findings } = await lintDirectory(directory);

  expect([skills, errors]).toEqual([2, 0]);
  expect(findings.map(({ skill }) => skill)).toEqual(['acme-b.md', 'acme-c', 'group', 'loop']);
});

test('a symlinked directory is accepted, even with loops inside; a symlinked file is reported', async () => {
  const directory = createTestDirectory({
    'store/SKILL.md': CLEAN,
    'b.md': formatSkillText('acme-b', { description: '字'.repeat(80) }),
    'skills/acme-b/.keep': '',
  });
  symlinkSync('../store', path.join(directory, 'skills/acme-a'));
  symlinkSync('.', path.join(directory, 'store/self'));
  symlinkSync('..', path.join(directory, 'store/up'));
  symlinkSync('../../b.md', path.join(directory, 'skills/acme-b/SKILL.md'));
  const { findings } = await lintDirectory(directory);
  expect(findings.map(({ skill, rule }) => `${skill} ${rule}`)).toEqual(['acme-b symlinked-file']);
});

describe('name-prefix', () => {
  const listReportedSkills = async (names: string[], config = {}) => {
    const tree = Object.assign(
      { '.bxshef.json': JSON.stringify(config) },
      ...names.map((name) => createSkillFileTree(name)),
    );
    return (await collectRuleFindings('name-prefix', tree)).map(({ skill }) => skill);
  };

  test('reports the name that lacks the majority prefix', async () => {
    expect(await listReportedSkills(['acme-a', 'acme-b', 'import'])).toEqual(['import']);
  });
  test('is one finding for a set with no prefix', async () => {
    expect(await listReportedSkills(['docx', 'pdf', 'web-testing'])).toEqual(['docx']);
  });
  test('takes the prefix from the config', async () => {
    expect(await listReportedSkills(['acme-a', 'acme-b', 'my-co-c'], { prefix: 'my-co' })).toEqual([
      'acme-a',
      'acme-b',
    ]);
  });
});

describe('links', () => {
  const findBrokenLinks = async (body: string, preset?: 'spec') => {
    const tree = {
      ...createSkillFileTree('acme-a', { body }),
      'skills/acme-a/docs/мой файл.md': '[back](../SKILL.md)',
      'README.md': '',
    };
    return (await collectRuleFindings('links', tree, { preset })).map(({ line, column }) => `${line}:${column}`);
  };

  test.each(['[a](gone.md)', '![](gone.png "t")', '[a](../../README.md)', '[a](<no such.md>)'])(
    '%s is reported',
    async (body) => {
      expect(await findBrokenLinks(body)).toEqual(['8:5']);
    },
  );
  test('a definition is a link', async () => {
    expect(await findBrokenLinks('[a]: gone.md')).toEqual(['8:6']);
  });
  test.each([
    '[a](<docs/мой файл.md>) [b](docs/%D0%BC%D0%BE%D0%B9%20файл.md#top) [c](docs/)',
    '[a](https://example.com/a_(b)) [b](#top) [c](mailto:a@example.com) [d]({path}/x.md) [text](url)',
    '`[a](gone.md)` and ``x ` [a](gone.md)``',
    '```\n$handlers[0](gone.md);\n```',
    'Массив $a[0]: file.php',
  ])('%j is not reported', async (body) => {
    expect(await findBrokenLinks(body)).toEqual([]);
  });
  test("--preset spec allows a link outside the skill's directory, but not a broken one", async () => {
    expect(await findBrokenLinks('[a](../../README.md)\n[b](../gone.md)', 'spec')).toEqual(['9:5']);
  });
});
