import { execFileSync } from 'node:child_process';
import { chmodSync, mkdirSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { copySkills } from '../../../src/skills/copy.js';
import { readSkillSet } from '../../../src/skills/skill-set.js';
import { readFiles } from '../../../src/stand/files/files.js';
import { createTestDirectory, writeTree } from '../../support/files.js';
import { canRunSuite } from '../../support/system.js';
import {
  startClaudeModel,
  getAnswersById,
  createBareProject,
  createBashCall,
  createExampleProject,
  formatSkillFile,
} from '../../support/stand.js';

const formatTask = (checks, labels = 'Start: app') =>
  `## 1. A task\n${labels}\nPhrase: Do it.\n${checks.map((check) => `- [ ] item <!-- check: ${check} -->\n`).join('')}`;
const listFiles = (directory) => [...readFiles(directory).keys()];

function trackFiles(cwd, ...forcedPaths) {
  const runGit = (...args) => execFileSync('git', args, { cwd, env: { PATH: process.env.PATH }, stdio: 'ignore' });
  runGit('init');
  runGit('add', '.');
  if (forcedPaths.length > 0) runGit('add', '--force', ...forcedPaths);
}

function createSymlink(root, name, target) {
  mkdirSync(path.dirname(path.join(root, name)), { recursive: true });
  symlinkSync(target, path.join(root, name));
}

test('a copy of a skill omits what git ignores, also behind a symlink', () => {
  const root = createTestDirectory({
    '.gitignore': '*.key\n',
    'shared.key': '',
    'skills/one/SKILL.md': formatSkillFile('one'),
    'skills/one/own.key': '',
    'skills/one/notes.md': '',
  });
  createSymlink(root, 'skills/one/linked.txt', '../../shared.key');
  trackFiles(root);
  const target = createTestDirectory();
  copySkills(readSkillSet(path.join(root, 'skills')).skills, target);
  expect(listFiles(target)).toEqual(['one/SKILL.md', 'one/notes.md']);
});

test.each([
  ['true', []],
  ['false', ['Server.PEM']],
])('ignore rules follow core.ignoreCase=%s', async (ignoreCase, expected) => {
  const { run, dir } = createBareProject(formatTask(['file a']), { '.gitignore': '*.pem\n', 'app/a': '' });
  trackFiles(dir);
  execFileSync('git', ['config', 'core.ignoreCase', ignoreCase], { cwd: dir, env: { PATH: process.env.PATH } });
  writeTree(dir, { 'app/Server.PEM': '' });
  const report = await run({ solver: 'none' });
  expect(listFiles(`${report.dir}/1-b-1/start`).sort()).toEqual([...expected, 'a']);
});

test('a symlink in a start does not expose .git', async () => {
  const { run, dir } = createBareProject(formatTask(['file a']), { 'app/a': '' });
  createSymlink(dir, 'app/git-config', '../.git/config');
  createSymlink(dir, 'app/repository', '../.git');
  trackFiles(dir);
  const report = await run({ solver: 'none' });
  expect(listFiles(`${report.dir}/1-b-1/start`)).toEqual(['a']);
});

test("a Bitrix start omits what git ignores, and keeps Composer's packages", async () => {
  const { run, dir } = createExampleProject({
    '.gitignore': '.settings.php\nvendor/\n',
    'TASKS.md': formatTask(['file lib/a.php'], 'Module: acme.demo\nStart: `old`'),
    'old/lib/a.php': '',
    'old/.settings.php': 'password',
    'old/vendor/autoload.php': '',
  });
  trackFiles(dir);
  const report = await run({ solver: 'none' });
  expect(listFiles(`${report.dir}/1-b-1/start/local/modules/acme.demo`)).toEqual(['lib/a.php', 'vendor/autoload.php']);
});

describe.runIf(canRunSuite('sandbox'))('on the project target', () => {
  test('the solver gets what git tracks, and the checks also get a tracked .env', async () => {
    const checks = ['run `cat .env config/forced.json; touch logs/a; test ! -e key.pem` equals "12"'];
    const { run, dir } = createBareProject(formatTask(checks, 'Start: app\nChanges: a.txt'), {
      '.gitignore': '*.pem\nlogs/\n',
      'app/.gitignore': 'config/*.json\n',
      'app/.env': '1',
      'app/a.txt': '',
      'app/key.pem': '',
      'app/excluded.txt': '',
      'app/logs/old.log': '',
      'app/config/forced.json': '1',
      'app/config/local.json': '',
      'solutions/1/config/forced.json': '2',
    });
    writeTree(dir, { '.git/info/exclude': 'excluded.txt\n' });
    trackFiles(dir, 'app/config/forced.json');
    const report = await run();
    expect(listFiles(`${report.dir}/1-b-1/start`)).toEqual(['.gitignore', 'a.txt', 'config/forced.json']);
    expect(report.attempts[0].items).toMatchObject([
      { id: 'G1', evidence: 'changed elsewhere: config/forced.json' },
      { answer: 'yes' },
    ]);
  });

  test('a start that git ignores as a whole is used with its own rules', async () => {
    const tree = { '.gitignore': 'app/\n', 'app/.gitignore': 'b\n', 'app/a': '', 'app/b': '' };
    const { run, dir } = createBareProject(formatTask(['file a', 'no-file b']), tree);
    trackFiles(dir);
    expect((await run({ solver: 'none' })).verdict).toBe('pass');
  });

  test("a set-up's token is stored nowhere, and its ignored output reaches only the checks", async () => {
    const setup =
      'mkdir dist node_modules && echo "$MODE $NPM_TOKEN" | tee .npmrc log.txt node_modules/.lock > dist/a.js';
    const { run, dir } = createBareProject(
      formatTask(['run `cat dist/a.js node_modules/.lock` prints "production" omits "s3cret"']),
      { 'app/.gitignore': 'dist\n' },
      { setup, env: ['NPM_TOKEN', 'MODE'] },
    );
    const report = await run(
      { solver: 'none' },
      { NPM_TOKEN: 's3cret-value', MODE: 'production', BXSHEF_TRUST_CONFIG: '1' },
    );
    expect([report.verdict, ...listFiles(`${report.dir}/1-b-1/start`)]).toEqual(['pass', '.gitignore', 'log.txt']);
    const stored = readdirSync(`${dir}/.bxshef`, { recursive: true, withFileTypes: true }).filter((entry) =>
      entry.isFile(),
    );
    expect(stored.map((entry) => readFileSync(path.join(entry.parentPath, entry.name))).join()).not.toContain(
      's3cret-value',
    );
  });

  test('installed copies of the library contain its code, but no skill, task, test or solution', async () => {
    const library = {
      'code.txt': 'CODE',
      'skills/one/SKILL.md': formatSkillFile('one') + 'ANSWER',
      'skills/one/notes.md': 'ANSWER',
      'hidden/check.sh': '# ANSWER',
      'solutions/1/job.sh': '# ANSWER',
    };
    const tasks = formatTask(
      ['run `grep -rh -e CODE -e ANSWER node_modules vendor .venv` prints /^CODE\\nCODE\\nCODE$/ omits "ANSWER"'],
      'Start: app\nTests: hidden',
    );
    const prefixTree = (root, tree) => Object.entries(tree).map(([name, text]) => [`app/${root}/${name}`, text]);
    const { run } = createBareProject(tasks, {
      ...library,
      'package.json': '{"name": "@acme/kit"}',
      'app/vendor/autoload.php': '',
      'app/.venv/pyvenv.cfg': '',
      ...Object.fromEntries([
        ...prefixTree('node_modules/@acme/kit', {
          ...library,
          'package.json': '{"name": "@acme/kit"}',
          'hidden/check.sh': '# an older ANSWER',
        }),
        ...prefixTree('vendor/acme/kit', { ...library, 'TASKS.md': tasks }),
        ...prefixTree('.venv/lib/site-packages/kit', library),
      ]),
    });
    expect((await run()).attempts[0].items).toMatchObject([{ answer: 'yes' }]);
  });

  test('a linked dependency runs with its build output and its own dependencies, but without its secrets', async () => {
    const checks = ['run `node -p "require(\'kit\')"` equals "4"', 'run `ls node_modules/kit` omits "deploy.key"'];
    const { run, dir } = createBareProject(formatTask(checks), {
      '.gitignore': 'node_modules\ndist\n*.key\n',
      'kit/package.json': '{"name": "kit", "main": "dist/index.js"}',
      'kit/dist/index.js': 'module.exports = require("two") * 2;',
      'kit/node_modules/two/index.js': 'module.exports = 2;',
      'kit/deploy.key': '',
      'app/package.json': '{}',
    });
    createSymlink(dir, 'app/node_modules/kit', '../../kit');
    trackFiles(dir);
    expect(getAnswersById((await run({ solver: 'none' })).attempts[0])).toEqual({ 1: 'yes', 2: 'yes' });
  });

  function createLinkedProject() {
    const checks = [
      'run `node bin/cli.js && cat shared/a && test -x tool` prints /new\\nshared/',
      'contains lib/util.js "new"',
    ];
    const created = createBareProject(formatTask(checks, 'Start: app\nChanges: src/util.js'), {
      'app/src/cli.js': "console.log(require('./util'))",
      'app/src/util.js': "module.exports = 'old'",
      'app/tool': 'true',
      'shared/a': 'shared',
      'solutions/1/src/util.js': "module.exports = 'new'",
    });
    chmodSync(`${created.dir}/app/tool`, 0o755);
    const links = { 'bin/cli.js': '../src/cli.js', lib: 'src', shared: '../shared', dangling: 'missing' };
    for (const [name, target] of Object.entries(links)) createSymlink(created.dir, `app/${name}`, target);
    return created;
  }

  test('symlinks and modes survive a run and a recheck', async () => {
    const { run, stand } = createLinkedProject();
    const report = await run();
    expect(getAnswersById(report.attempts[0])).toEqual({ G1: 'yes', 1: 'yes', 2: 'yes' });
    expect(readlinkSync(`${report.dir}/1-b-1/solution/lib`)).toBe('src');
    expect((await stand('recheck latest')).status).toBe(0);
  });

  test("symlinks survive an agent's session", async () => {
    const { env } = await startClaudeModel([createBashCall('sed -i s/old/new/ src/util.js')]);
    const { run, dir } = createLinkedProject();
    writeTree(dir, { 'skills/one/SKILL.md': formatSkillFile('one') });
    const report = await run({ solver: 'claude' }, env);
    expect(getAnswersById(report.attempts[0])).toEqual({ G1: 'yes', 1: 'yes', 2: 'yes' });
  });
});
