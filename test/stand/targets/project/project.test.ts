import { once } from 'node:events';
import { mkdirSync, readdirSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { Readable } from 'node:stream';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { projectSyntax } from '../../../../src/stand/targets/project/task-syntax.js';
import { parseTasks } from '../../../../src/stand/tasks/parse.js';
import { readFiles } from '../../../../src/stand/files/files.js';
import { runCli, startCli } from '../../../support/cli.js';
import { createPracticeImageTar } from '../../../support/docker-image.js';
import { startDockerEngine } from '../../../support/docker.js';
import { createTestDirectory, writeTree } from '../../../support/files.js';
import { canRunSuite } from '../../../support/system.js';
import {
  getAnswersById,
  createBareProject,
  listFailedItemIds,
  createProjectTargetExample,
  formatSkillFile,
  createStandHarness,
} from '../../../support/stand.js';

const formatItems = (checks: string[]) => checks.map((check) => `- [ ] item <!-- check: ${check} -->\n`).join('');
const formatTask = (checks: string[], labels = '', id = 1) =>
  `## ${id}. A task\n${labels.includes('Start') ? '' : 'Start: app\n'}${labels}\nPhrase: Do it.\n${formatItems(checks)}`;
const APP = { 'app/a.txt': 'old', 'solutions/1/a.txt': 'new' };

async function startRecordingServer() {
  const requestedUrls: string[] = [];
  const server = createServer((request, response) => response.end(String(requestedUrls.push(request.url!))));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { requestedUrls, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
}

test.each([
  ['Phrase: x', /no checklist/],
  ['Some prose.', /Write "Фраза:"/],
  ['Phrase: x\n- [ ] a <!-- check: run npm test -->', /in backticks/],
  ['Phrase: x\n- [ ] a <!-- check: after install: run `a` -->', /no phases/],
  ['Phrase: x\n- [ ] a <!-- check: step install -->', /not a kind of check/],
  ['Тесты: hidden\nФраза: x\n- [ ] a', /Nothing runs these tests/],
  ['Изменения: ../src\nФраза: x\n- [ ] a', /where changes are allowed/],
  ['Start: app\nSetup: `npm ci`\nPhrase: x\n- [ ] a', /stand\.project\.setup/],
])('%j is rejected', (body, message) => {
  const { problems } = parseTasks(`## 1. Title\n${body}\n`, projectSyntax);
  expect(problems.map((problem) => problem.message)).toEqual([expect.stringMatching(message)]);
});

test('hidden tests that would not reach the runner are rejected', async () => {
  const { run, dir } = createBareProject(formatTask(['run `true`'], 'Tests: hidden'), {
    ...APP,
    'shared/a.test.js': '',
  });
  mkdirSync(`${dir}/hidden`);
  await expect(run()).rejects.toThrow('hidden tests is empty');
  symlinkSync('../shared/a.test.js', `${dir}/hidden/a.test.js`);
  await expect(run()).rejects.toThrow('"a.test.js" is a symlink out of its directory');
});

describe.runIf(canRunSuite('sandbox'))('a project', () => {
  test.runIf(canRunSuite('PHP project'))('a Composer project that was not set up is unverified', async () => {
    const tree = {
      ...APP,
      'app/tests/a.php': '<?php require __DIR__ . "/../vendor/autoload.php";',
      'app/b.php': '<?php require "src/B.php";',
    };
    const { attempts } = await createBareProject(formatTask(['run `php tests/a.php`', 'run `php b.php`']), tree).run();
    expect(getAnswersById(attempts[0])).toEqual({ 1: 'unverified', 2: 'no' });
  });

  test.runIf(canRunSuite('PHP project'))('the example passes with its solutions and fails without', async () => {
    const { stand, run, rows, read } = createProjectTargetExample();
    expect(await stand('run --solver reference')).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('reference on project: pass'),
    });
    const noOpRun = await run({ solver: 'none' });
    expect(noOpRun.attempts.map(listFailedItemIds)).toEqual([
      ['G1', '1', '2'],
      ['G1', '1', '2'],
    ]);
    expect(read(`${noOpRun.dir}/1-b-1/run/command-2.txt`)).toContain('undefined method Shop\\Cart::discount()');
    expect(rows()[0]).toMatchObject({ core_touched: '', leftovers: '', portal: '', feedback: '', guesses: '0' });
    expect((await stand('recheck latest')).status).toBe(1);
    expect((await stand('plan')).stdout).toMatch(/library +library\/money\n.*src, tests\n +tests +hidden\/1/);
    expect((await stand('run --portal practice')).stderr).toContain('not tried on a portal');
  });

  test.each(['en', 'ru'])('init creates a passing project in %s', async (lang) => {
    const cwd = createTestDirectory();
    await runCli(['init', '--target', 'project', '--lang', lang], { cwd });
    const { run } = createStandHarness(cwd);
    expect((await runCli(['lint', '--format', 'json'], { cwd })).json()).toMatchObject({ skills: 2, findings: [] });
    expect([(await run()).verdict, (await run({ solver: 'none' })).score]).toEqual(['pass', 0]);
    expect((await runCli(['init', '--target', 'bitrix'], { cwd })).status).toBe(2);
  });

  test('a command is yes, no, or unverified when it could not be run', async () => {
    const { requestedUrls, url } = await startRecordingServer();
    const answers = {
      'run `echo 7; echo a warning >&2` equals "7" prints "warning" omits "8"': 'yes',
      'run `./tool.sh` equals "a script"': 'yes',
      'run `cat input.csv` equals "a fixture"': 'yes',
      'run `env` omits "SECRET"': 'yes',
      'run `echo 7; exit 1` prints "7"': 'no',
      'run `echo 7` equals "8"': 'no',
      'run `./bin/unwritten`': 'no',
      [`run \`node -e 'fetch("${url}")'\``]: 'no',
      'run `no-such-program --all`': 'unverified',
      'run `! no-such-program`': 'unverified',
      'run `vendor/bin/phpunit`': 'unverified',
      'run `npx no-such-runner`': 'unverified',
      'run `yes`': 'unverified',
    };
    const { run } = createBareProject(formatTask(Object.keys(answers), 'Fixture: f.csv -> input.csv'), {
      ...APP,
      'app/tool.sh': '#!/bin/sh\necho a script',
      'f.csv': 'a fixture',
    });
    const [{ items }] = (await run({}, { SECRET: 'x' })).attempts;
    expect(Object.fromEntries(Object.keys(answers).map((check, index) => [check, items[index].answer]))).toEqual(
      answers,
    );
    expect(requestedUrls).toEqual([]);
  });

  test('a correct solution passes with empty directories, a built executable, and "." for the whole project', async () => {
    const checks = ['run `touch var/cache/a storage/logs/b`', 'run `./say hi` equals "hi"', 'lacks . "old"'];
    const setup = 'test -d var/cache && mkdir -p storage/logs && cp /bin/echo say';
    const { run, dir } = createBareProject(formatTask(checks, 'Changes: .'), APP, { setup });
    mkdirSync(`${dir}/app/var/cache`, { recursive: true });
    expect(getAnswersById((await run()).attempts[0])).toEqual({ G1: 'yes', 1: 'yes', 2: 'yes', 3: 'yes' });
    expect(listFailedItemIds((await run({ solver: 'none' })).attempts[0])).toEqual(['G1', '3']);
  });

  test('the evidence of a failure skips the tests that passed', async () => {
    const output = ['✓ throws an error', '× adds up: failed', ...Array(9).fill('✓ another'), 'expected 2'].join('\n');
    const { run } = createBareProject(formatTask(['run `cat log; exit 1`']), { ...APP, 'app/log': output });
    expect((await run()).attempts[0].items[0].evidence).toMatch(/status 1: × adds up: failed \| expected 2$/);
  });

  test("hidden tests overwrite the solution's files at the same paths, and its code cannot replace them", async () => {
    const swaps = [
      'echo true > test/a.sh',
      'rm test/a.sh; echo true > test/a.sh',
      'mv test old; mkdir test; echo true > test/a.sh',
    ];
    const checks = ['sh test/a.sh', 'sh test/b.sh', ...swaps.map((swap) => `${swap}; sh test/a.sh`)];
    const { run } = createBareProject(
      formatTask(
        checks.map((command) => `run \`${command}\``),
        'Tests: hidden',
      ),
      {
        ...APP,
        'hidden/test/a.sh': 'echo the secret; exit 1',
        'hidden/test/b.sh': 'exit 1',
        'solutions/1/test/a.sh': 'true',
        'solutions/1/test/b.sh/in-the-way': '',
      },
    );
    const [{ items }] = (await run()).attempts;
    expect(items.map(({ evidence }) => /status \d/.exec(evidence)?.[0])).toEqual(Array(5).fill('status 1'));
    expect(items[0].evidence).toContain('the secret');
    expect(items.map(({ symptom }) => symptom).join()).not.toContain('secret');
  });

  test('a start that is the whole repository contains no answer, skill, result or secret', async () => {
    const { run, stand, dir } = createBareProject(formatTask(['run `true`'], 'Start: .\nTests: checks/hidden'), {
      'src/a.js': '',
      '.env.example': '',
      '.env': 'KEY=1',
      'checks/hidden/a.test.js': '',
      'solutions/1/src/b.js': '',
      'skills/one/SKILL.md': formatSkillFile('one'),
      'skills/one/notes.md': '',
      '.agents/skills/two/SKILL.md': formatSkillFile('two'),
    });
    await run({ out: 'out' });
    await runCli(['report', '--stand', 'out'], { cwd: dir });
    expect([...readFiles(`${(await run()).dir}/1-b-1/start`).keys()]).toEqual(['.env.example', 'src/a.js']);
    writeTree(dir, { 'TASKS.md': formatTask(['run `true`'], 'Start: src\nTests: .') });
    expect((await stand('plan')).stderr).toContain('cannot be hidden');
  });

  test('the footprint is what a commit would contain, and ignored files do not reach the checks', async () => {
    const { run } = createBareProject(
      formatTask(['run `test ! -e cache/x`'], 'Changes: `a.txt`') +
        formatTask(['file a.txt'], 'Changes: src/**/*.js', 2),
      {
        ...APP,
        'app/.gitignore': 'cache/\n',
        'solutions/1/cache/x': '',
        'solutions/2/src/b.js': '',
        'solutions/2/lib/.gitignore': '*',
      },
    );
    const [first, second] = (await run()).attempts;
    expect(first).toMatchObject({ verdict: 'pass', footprints: { solving: [{ name: 'a.txt', change: 'changed' }] } });
    expect(second.items[0]).toMatchObject({ id: 'G1', answer: 'no', evidence: 'changed elsewhere: lib/.gitignore' });
  });

  test('the set-up runs once, has the network only when the config says so, and never sees a solution', async () => {
    const { requestedUrls, url } = await startRecordingServer();
    const setup = `node -e 'fetch("${url}/" + process.env.TOKEN + "/" + fs.readFileSync("a.txt"))' && mkdir -p node_modules/.bin && echo made > built.txt && printf '#!/bin/sh\\necho installed' > node_modules/tool && chmod +x node_modules/tool && ln -s ../tool node_modules/.bin/tool`;
    const checks = [
      'run `node_modules/.bin/tool; cat built.txt` prints /installed\\nmade/',
      'run `! touch node_modules/x && touch node_modules/.cache/x`',
    ];
    const tasks = formatTask(checks) + formatTask(checks, 'Start: task 1', 2);
    const tree = { ...APP, 'solutions/2/b.txt': '' };

    const offline = await createBareProject(tasks, tree, { setup }).run();
    expect(offline).toMatchObject({ verdict: 'inconclusive', score: null });
    expect(offline.attempts[0].outage).toContain('stand.project.network');

    const { run, dir } = createBareProject(tasks, tree, { setup, network: true, env: ['TOKEN'] });
    const trust = { BXSHEF_TRUST_CONFIG: '1' };
    const env = { ...trust, TOKEN: 't' };
    expect((await run({}, { TOKEN: 't' })).attempts[0].outage).toContain('bxshef trust');
    const [first, second] = [await run({ jobs: 2, repeat: 2 }, env), await run({}, trust)];
    expect([first.verdict, second.verdict, requestedUrls]).toEqual(['pass', 'pass', ['/t/old']]);
    expect(first.attempts[0].footprints.solving.map(({ name }) => name)).toEqual(['a.txt']);
    writeTree(dir, { 'app/a.txt': 'edited' });
    await run({}, env);
    expect(requestedUrls).toEqual(['/t/old', '/t/edited']);
    expect(readdirSync(path.join(dir, 'app'))).toEqual(['a.txt']);
  });

  test('dependencies installed in the start are available to the checks, and are not saved', async () => {
    const { run } = createBareProject(formatTask(['run `cat vendor/autoload.php views/vendor/a` equals "12"']), {
      ...APP,
      'app/vendor/autoload.php': '1',
      'app/views/vendor/a': '2',
    });
    const { verdict, dir } = await run();
    expect([verdict, ...readFiles(`${dir}/1-b-1/solution`).keys()]).toEqual(['pass', 'a.txt', 'views/vendor/a']);
  });

  test('guesses are found in PHP and TypeScript, but not in what the solution adds to the library', async () => {
    const formatCartClass = (extraMembers: string) =>
      `<?php namespace Acme; class Cart { public function add() {} ${extraMembers} }`;
    const { run } = createBareProject(formatTask(['file a.txt']), {
      ...APP,
      'app/src/Cart.php': formatCartClass(''),
      'app/src/Shelf.php': '<?php namespace Acme; class Shelf {}',
      'app/own/Base.php': '<?php class Base extends Acme\\Shelf { public function empty() {} }',
      'app/own/Basket.php': '<?php class Basket extends Base {}',
      'solutions/1/basket.php': '<?php $basket = new Basket(); $basket->empty(); $basket->drop();',
      'kit/package.json': '{"name": "kit", "types": "index.ts"}',
      'kit/index.ts': 'export const formatDate = () => 1;',
      'solutions/1/src/Cart.php': formatCartClass('public function clear() {}'),
      'solutions/1/use.php': '<?php $cart = new Acme\\Cart(); $cart->clear(); Acme\\Shelf::remove();',
      'solutions/1/use.ts': "import { formatDate, formatDates } from 'kit';",
    });
    const [{ guesses }] = (await run({ code: ['app/src', 'kit'] })).attempts;
    expect(guesses.map(({ file, symbol }) => `${file} ${symbol}`)).toEqual([
      'basket.php Acme\\Shelf::drop',
      'use.php Acme\\Shelf::remove',
      'use.ts formatDates',
    ]);
  });
});

test.runIf(canRunSuite('docker'))(
  'in an image, commands run as they do in the sandbox, and no container is left',
  async () => {
    const { docker, env, stop } = await startDockerEngine();
    onTestFinished(stop);
    const checks = [
      'run `cat a.txt vendor/autoload.php; echo warning >&2` equals "newinstalled"',
      'run `cat /opt/practice/start.sh /proc/net/dev` omits "eth"',
      'run `echo true > test.sh; sh test.sh`',
      'run `node -v`',
      'run `sleep 600`',
    ];
    const settings = { image: 'practice', setup: 'mkdir vendor && printf installed > vendor/autoload.php' };
    const { run, dir } = createBareProject(
      formatTask(checks, 'Tests: hidden'),
      { ...APP, 'hidden/test.sh': 'exit 1' },
      settings,
    );
    expect((await run({}, env)).attempts[0].outage).toContain('docker pull practice');

    const imported = await docker.importImage(Readable.from(createPracticeImageTar()), { repo: 'practice' });
    await new Promise((resolve) => docker.modem.followProgress(imported, resolve));
    const [attempt] = (await run({ timeout: 10 }, env)).attempts;
    expect(getAnswersById(attempt)).toEqual({ 1: 'yes', 2: 'yes', 3: 'no', 4: 'unverified', 5: 'unverified' });
    expect(await docker.listContainers({ all: true })).toEqual([]);

    writeTree(dir, { 'TASKS.md': formatTask(['run `sleep 600`']) });
    const cli = startCli(['stand', 'run', '--solver', 'none'], {
      cwd: dir,
      env: { ...env, TMPDIR: createTestDirectory() },
    });
    const waitForContainerCount = (count: number, includesStopped: boolean) =>
      vi.waitUntil(async () => (await docker.listContainers({ all: includesStopped })).length === count, {
        timeout: 60_000,
      });
    await waitForContainerCount(1, false);
    cli.kill('SIGKILL');
    await waitForContainerCount(0, true);
  },
  300_000,
);
