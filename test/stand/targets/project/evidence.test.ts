import { existsSync, truncateSync, writeFileSync } from 'node:fs';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';
import { describe, expect, test } from 'vitest';
import { projectSyntax } from '../../../../src/stand/targets/project/task-syntax.js';
import { parseTasks } from '../../../../src/stand/tasks/parse.js';
import { reportFullDisk } from '../../../../src/stand/files/disk-space.js';
import { canRunSuite } from '../../../support/system.js';
import { getAnswersById, createBareProject } from '../../../support/stand.js';

const formatTask = (checks, labels = '') =>
  `## 1. A task\nStart: app\n${labels}\nPhrase: Do it.\n${checks.map((check) => `- [ ] item <!-- check: ${check} -->\n`).join('')}`;
const getAnswers = async ({ run }) => Object.values(getAnswersById((await run()).attempts[0]));

test.each(['`a/1`, `a/2`', 'a/1, a/2', 'a/1 a/2', '`a/1`, common', '`a/1`, common, both hidden'])(
  'Tests: %s is rejected',
  (value) => {
    const { problems } = parseTasks(formatTask(['run `true`'], `Tests: ${value}`), projectSyntax);
    expect(problems).toMatchObject([{ line: 3, message: expect.stringContaining('takes one value') }]);
  },
);

test('a repeated common label is rejected, and Changes: keeps each of its values', () => {
  const repeated = parseTasks(`Changes: a\nChanges: b\n\n${formatTask(['file a'])}`, projectSyntax);
  expect(repeated.problems).toContainEqual(expect.objectContaining({ line: 2 }));
  const { tasks } = parseTasks(formatTask(['file a'], 'Changes: `src`, test'), projectSyntax);
  expect(tasks[0].changes).toEqual(['src', 'test']);
});

test("tools' caches change no answer, and globs and nested ignore rules match as in git", async () => {
  const checks = ['unchanged lib', 'lacks . "stale"', 'no-file app/(shop)/**/debug.tsx', 'file **/*.pyc'];
  const { run } = createBareProject(formatTask(checks, 'Changes: `app/(shop)/**`'), {
    'app/.gitignore': '*.json\n',
    'app/config/.gitignore': '!app.json\n',
    'app/lib/a.py': '',
    'solutions/1/lib/__pycache__/a.pyc': 'stale',
    'solutions/1/.phpunit.result.cache': '',
    'solutions/1/app/(shop)/cart/debug.tsx': '',
    'solutions/1/config/app.json': '',
  });
  const [attempt] = (await run()).attempts;
  expect(getAnswersById(attempt)).toEqual({ G1: 'no', 1: 'yes', 2: 'yes', 3: 'no', 4: 'yes' });
  expect(attempt.items[0].evidence).toBe('changed elsewhere: config/app.json');
});

test('a pattern that times out leaves only its own item unverified', async () => {
  const tree = { 'app/a': '', 'solutions/1/a': `${'a'.repeat(60)}!` };
  expect(await getAnswers(createBareProject(formatTask(['lacks a /^(a+)+$/', 'contains a "!"']), tree))).toEqual([
    'unverified',
    'yes',
  ]);
});

test.runIf(process.platform === 'linux')('a write to a full disk is an outage', () => {
  expect(() => reportFullDisk('/dev', () => writeFileSync('/dev/full', 'x'))).toThrow('disk that holds /dev is full');
});

test.runIf(canRunSuite('sandbox')).each([
  ['', 'yes'],
  ['if (n === 2) process.exit(0);', 'unverified'],
])('tests generated in a loop, with a solution that runs %j, give %s', async (statement, answer) => {
  const loop = `import test, { after } from 'node:test'; import { f } from './m.mjs';
    for (const n of [1, 2, 3]) test('case ' + n, () => new Promise((resolve) => setTimeout(resolve, 50)).then(() => f(n)));`;
  const checks = ['a.test.mjs', '--test-force-exit a.test.mjs', 'exits.test.mjs'].map(
    (args) => `run \`node --test ${args}\``,
  );
  const project = createBareProject(formatTask(checks, 'Tests: hidden'), {
    'app/README': '',
    'hidden/a.test.mjs': loop,
    'hidden/exits.test.mjs': `${loop} after(() => void setTimeout(() => process.exit(0), 200));`,
    'solutions/1/m.mjs': `export function f(n) { ${statement} }`,
  });
  expect(await getAnswers(project)).toEqual([answer, answer, answer]);
});

describe.runIf(canRunSuite('sandbox'))('a run check', () => {
  const HIDDEN_TESTS = {
    'app/README': '',
    'hidden/silent.mjs': "import './m.mjs';",
    'hidden/marked.mjs': "import './m.mjs'; console.log('BXSHEF_TESTS_COMPLETE');",
    'hidden/a.test.mjs': "import test from 'node:test'; import './m.mjs'; test('loads', () => {});",
  };
  const CHECKS = [
    'run `node silent.mjs`',
    'run `node marked.mjs`',
    'run `node --test a.test.mjs`',
    'run `node --test --test-reporter=tap a.test.mjs` prints "# pass 1"',
    'run `node -c m.mjs`',
  ];

  test.each([
    ['', ['unverified', 'yes', 'yes', 'yes', 'yes']],
    ['process.exit(0);', ['unverified', 'unverified', 'unverified', 'unverified', 'yes']],
  ])('passes only with evidence that the hidden tests completed: %j', async (code, expected) => {
    const tree = { ...HIDDEN_TESTS, 'solutions/1/m.mjs': code };
    expect(await getAnswers(createBareProject(formatTask(CHECKS, 'Tests: hidden'), tree))).toEqual(expected);
  });

  test('sees thousands of hidden tests, and cannot change them', async () => {
    const cases = Object.fromEntries(Array.from({ length: 3200 }, (_, index) => [`hidden/cases/${index}/in`, 'x']));
    const checks = ['run `echo y > cases/7/in; touch out && cat cases/*/in | tr -cd x | wc -c` equals "3200"'];
    const tree = { ...cases, 'app/a': '', 'solutions/1/a': '' };
    expect(await getAnswers(createBareProject(formatTask(checks, 'Tests: hidden'), tree))).toEqual(['yes']);
  });

  test('is unverified for a declared package that is not installed, and fails for an invented one', async () => {
    const checks = ['declared', 'invented'].map((name) => `run \`node -e 'require("${name}")'\``);
    const tree = { 'app/package.json': '{"dependencies": {"declared": "1"}}', 'solutions/1/a': '' };
    expect(await getAnswers(createBareProject(formatTask(checks), tree))).toEqual(['unverified', 'no']);
  });

  test.runIf(existsSync('/usr/bin/python3'))(
    'is unverified for a Python requirement that is not installed',
    async () => {
      const checks = ['acme_one', 'acme_two', 'acme_own'].map((name) => `run \`python3 -c "import ${name}"\``);
      const tree = {
        'app/requirements-dev.txt': '# acme_own\r\nAcme-One>=1\r\n',
        'app/pyproject.toml':
          '[project]\nname = "acme_own"\ndependencies = [\n  "other[extra]",\n  "acme-two~=2",\n]\n',
        'solutions/1/a': '',
      };
      expect(await getAnswers(createBareProject(formatTask(checks), tree))).toEqual(['unverified', 'unverified', 'no']);
    },
  );

  test('with an oversized fixture is an outage that names the file', async () => {
    const tree = { 'app/a': '', 'dump.sql': '' };
    const { stand, dir } = createBareProject(formatTask(['run `true`'], 'Fixture: dump.sql -> dump.sql'), tree);
    truncateSync(`${dir}/dump.sql`, 3e9);
    const { status, stdout, stderr } = await stand('run --solver none');
    expect([status, stdout + stderr]).toEqual([2, expect.stringMatching(/dump\.sql is not a regular file of at most/)]);
  });
});

test("a run releases a start's contents when its attempt ends", async () => {
  const START_BYTES = 8_000_000;
  const ids = Array.from({ length: 12 }, (_, index) => index + 1);
  const tasks = ids.map((id) => formatTask(['file data']).replace('1.', `${id}.`).replace('app', `apps/${id}`));
  const tree = Object.fromEntries(ids.map((id) => [`apps/${id}/data`, '']));
  const { run, dir } = createBareProject(tasks.join('\n'), tree);
  for (const id of ids) truncateSync(`${dir}/apps/${id}/data`, START_BYTES);
  setFlagsFromString('--expose-gc');
  const collectGarbage = runInNewContext('gc');
  const retainedBytes: number[] = [];
  const onResult = () => {
    // The second collection waits for the first to free its buffers.
    collectGarbage();
    collectGarbage();
    retainedBytes.push(process.memoryUsage().arrayBuffers);
  };
  await run({ solver: 'none', onResult });
  expect(retainedBytes).toHaveLength(ids.length);
  expect(retainedBytes.at(-1)! - retainedBytes[0]).toBeLessThan(4 * START_BYTES);
});
