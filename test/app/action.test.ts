import { chmodSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { runCli } from '../support/cli.js';
import { ROOT, createTestDirectory, writeTree, type FileTree } from '../support/files.js';
import { COMMIT } from '../support/git.js';
import { respondWithNoSkill, startOpenAiServer, TEST_KEY } from '../support/model-server.js';
import { OLD_NODE_VERSION, writeOldNode } from '../support/old-node.js';
import { createPhraseFileTree, createSkillFileTree } from '../support/skills.js';

const action = parse(readFileSync(path.join(ROOT, 'action.yml'), 'utf8'));
const PHRASE = 'считай остатки\n::error::каждую ночь';
const SET = {
  ...createSkillFileTree('acme-a'),
  ...createPhraseFileTree('acme-a', [{ input: PHRASE, expected: 'acme-a' }]),
};

const NODE_DIRECTORY = path.dirname(process.execPath);

interface Job {
  /** The job's PATH before the Action. */
  searchPath?: string;
  eventName?: string;
  /** The repository of a pull request's branch. */
  headRepository?: string;
  /** The commit of the event. Default: the one that is checked out. */
  eventSha?: string;
}

/** Runs the Action's steps as a runner does, up to the first that fails. setup-node adds this process's Node to PATH. */
async function runAction(tree: FileTree, inputs: Record<string, string>, job: Job = {}) {
  const workspace = createTestDirectory(tree);
  const { stdout: commit } = await execa('sh', ['-c', `${COMMIT} && git rev-parse HEAD`], { cwd: workspace });
  const runner = createTestDirectory({ summary: '' });
  const readRunnerFile = (name: string) => readFileSync(path.join(runner, name), 'utf8');
  const context = {
    ...Object.fromEntries(
      Object.keys(action.inputs).map((name) => [`inputs.${name}`, inputs[name] ?? action.inputs[name].default]),
    ),
    'github.event.pull_request.head.repo.full_name': job.headRepository,
  };
  let searchPath = job.searchPath ?? process.env.PATH;
  let lastResult;
  for (const step of action.runs.steps) {
    if (step.uses?.startsWith('actions/setup-node@') && context[step.if]) {
      searchPath = `${NODE_DIRECTORY}:${searchPath}`;
    }
    if (!step.run) continue;
    expect(step.run).not.toContain('${{');
    writeTree(runner, { output: '', path: '' });
    const stepEnv = Object.entries<string>(step.env ?? {}).map(([name, value]) => [
      name,
      value.replace(/\$\{\{ (\S+) }}/, (_, expression) => context[expression] ?? ''),
    ]);
    const env = {
      PATH: searchPath,
      RUNNER_TEMP: runner,
      GITHUB_ACTION_PATH: ROOT,
      GITHUB_WORKSPACE: workspace,
      GITHUB_REPOSITORY: 'acme/skills',
      GITHUB_EVENT_NAME: job.eventName ?? 'push',
      GITHUB_SHA: job.eventSha ?? commit,
      GITHUB_STEP_SUMMARY: path.join(runner, 'summary'),
      GITHUB_OUTPUT: path.join(runner, 'output'),
      GITHUB_PATH: path.join(runner, 'path'),
      ...Object.fromEntries(stepEnv),
    };
    const options = { cwd: workspace, env, extendEnv: false, reject: false };
    lastResult = await execa('bash', ['-eo', 'pipefail', '-c', step.run], options);
    for (const [, name, value] of readRunnerFile('output').matchAll(/^([\w-]+)=(.*)/gm)) {
      context[`steps.${step.id}.outputs.${name}`] = value;
    }
    for (const [directory] of readRunnerFile('path').matchAll(/.+/g)) searchPath = `${directory}:${searchPath}`;
    if (lastResult.failed) break;
  }
  const { exitCode: status, stdout: log, stderr } = lastResult;
  return { status, log, stderr, summary: readRunnerFile('summary'), context, searchPath };
}

test('a job with an older Node runs bxshef on Node 26, and keeps its own Node and other tools', async () => {
  const [tools, system] = [createTestDirectory({ python: '' }), createTestDirectory({ python: '' })];
  writeOldNode(system);
  for (const directory of [tools, system]) chmodSync(path.join(directory, 'python'), 0o755);
  const { status, summary, searchPath } = await runAction(SET, {}, { searchPath: `${tools}:${system}:/usr/bin:/bin` });
  expect({ status, summary }).toEqual({ status: 0, summary: expect.stringContaining('passed on lint alone') });
  const { stdout } = await execa('sh', ['-c', 'node -p process.version; command -v python'], {
    env: { PATH: searchPath },
  });
  expect(stdout).toBe(`${OLD_NODE_VERSION}\n${tools}/python`);
});

test('a job with Node 26 keeps its PATH', async () => {
  expect(await runAction(SET, {})).toMatchObject({ status: 0, searchPath: process.env.PATH });
});

test.each([
  [{ eventName: 'push' }, true],
  [{ eventName: 'pull_request', headRepository: 'acme/skills' }, true],
  [{ eventName: 'pull_request', headRepository: 'fork/skills' }, false],
  [{ eventName: 'pull_request_target', headRepository: 'fork/skills' }, false],
  [{ eventName: 'workflow_run' }, false],
  [{ eventName: 'workflow_dispatch', eventSha: '0'.repeat(40) }, false],
])("in the job %j, the config's URL gets the key: %s", async (job, isTrusted) => {
  const server = await startOpenAiServer(() => ({ tool: 'acme-a' }));
  const config = JSON.stringify({ eval: { url: server.url, model: 'scripted' } });
  const { status, stderr } = await runAction({ ...SET, '.bxshef.json': config }, { 'eval-key': TEST_KEY }, job);
  expect({ status, requestCount: server.requests.length, isRefused: stderr.includes('not trusted') }).toEqual(
    isTrusted ? { status: 0, requestCount: 3, isRefused: false } : { status: 2, requestCount: 0, isRefused: true },
  );
});

test('it takes the inputs that existing workflows give', () => {
  expect(Object.entries<{ default: string }>(action.inputs).map(([name, input]) => [name, input.default])).toEqual([
    ...['dir', 'code', 'eval-key', 'eval-url', 'eval-model'].map((name) => [name, '']),
    ['min-selection', '0.9'],
    ['repeat', '3'],
    ['cache-dir', ''],
    ['bxshef-version', ''],
  ]);
});

test('a fork, which has the URL and no key, calls no model and passes', async () => {
  const server = await startOpenAiServer(() => 'no');
  const { status, summary, context } = await runAction(SET, { 'eval-url': server.url, 'bxshef-version': '1.1' });
  expect([status, server.requests.length]).toEqual([0, 0]);
  expect(context).toMatchObject({
    'steps.build.outputs.root': ROOT,
    'steps.build.outputs.key': expect.stringMatching(/^bxshef-.*[\da-f]{64}$/),
  });
  expect(summary).toContain('# bxshef: passed on lint alone');
});

test.each(['openai', 'anthropic', undefined])(
  'a fork stays green when the config names the model: %s',
  async (provider) => {
    const server = await startOpenAiServer(() => 'no');
    const config = JSON.stringify({ eval: { provider, url: server.url } });
    const { status, summary } = await runAction({ ...SET, '.bxshef.json': config }, {});
    expect([status, server.requests.length]).toEqual([0, 0]);
    expect(summary).toContain('# bxshef: passed on lint alone');
  },
);

test('a fork gets the verdict of committed answers, and none once it has edited a description', async () => {
  const server = await startOpenAiServer(() => ({ tool: 'acme-a' }));
  const phrases = [PHRASE, 'сверстай подвал сайта'].map((input, index) => ({
    input,
    expected: index ? '<none>' : 'acme-a',
  }));
  const set = { ...SET, ...createPhraseFileTree('acme-a', phrases) };
  const cwd = createTestDirectory(set);
  await runCli(['eval', '--repeat', '3', '--cache-dir', 'answers'], { cwd, env: server.env });
  const file = `answers/${readdirSync(path.join(cwd, 'answers'))[0]}`;
  const tree = { ...set, [file]: readFileSync(path.join(cwd, file)) };
  const inputs = { 'eval-url': server.url, 'eval-model': 'scripted', 'cache-dir': 'answers' };

  const covered = await runAction(tree, inputs);
  expect([covered.status, server.requests.length]).toEqual([1, 6]);
  expect(covered.log).toMatch(/by scripted \(openai\), as recorded on [\d-]{10}; FAILED/);
  const skill = 'skills/acme-a/SKILL.md';
  const edited = await runAction(
    { ...tree, [skill]: String(set[skill]).replace('description: ', '$&Новое. ') },
    inputs,
  );
  expect(edited.status).toBe(0);
  expect(edited.summary).toMatch(/passed on lint alone[^]*Skills edited since: acme\\?-a/);
});

/** The steps of the one job in a workflow that init writes. */
const readTemplateSteps = (file: string) =>
  Object.values<{ steps }>(parse(readFileSync(path.join(ROOT, 'template', file), 'utf8')).jobs)[0].steps;

test("the template's workflow keeps the bar that the config sets", async () => {
  const server = await startOpenAiServer(respondWithNoSkill);
  const inputs = {
    ...readTemplateSteps('common/dot-github/workflows/skills.yml').at(-1).with,
    'eval-key': TEST_KEY,
    'eval-url': server.url,
    'eval-model': 'm',
  };
  const { status, log } = await runAction({ ...SET, '.bxshef.json': '{"eval": {"min": 0.97}}' }, inputs);
  expect([status, log]).toEqual([1, expect.stringContaining('below --min 0.97')]);
});

test("a module's workflow checks the skills against it, under the skills' own config", async () => {
  const steps = readTemplateSteps('bitrix/common/for-module-repositories/skills.yml');
  const skills = {
    ...createSkillFileTree('acme-a', { body: '`Shop\\Gone` и `Shop\\Generated`' }),
    '.bxshef.json': JSON.stringify({ code: '../elsewhere', lint: { ignore: ['Shop\\Generated'] } }),
  };
  const checkedOut = steps
    .slice(0, -1)
    .flatMap((step) =>
      Object.entries(step.with.repository ? skills : { 'Cart.php': '<?php namespace Shop; class Cart {}' }).map(
        ([file, text]) => [path.join(step.with.path ?? '', file), text],
      ),
    );
  const { status, log } = await runAction(Object.fromEntries(checkedOut), steps.at(-1).with);
  expect([status, log.match(/^::error.*/gm)]).toEqual([1, [expect.stringContaining('Shop\\Gone')]]);
});

test('with a key, misses fail the job, mark their line and reach the summary', async () => {
  const server = await startOpenAiServer(respondWithNoSkill);
  const inputs = { 'eval-key': TEST_KEY, 'eval-url': server.url, 'eval-model': 'some-model' };
  const { status, log, summary } = await runAction(SET, inputs);

  expect(status).toBe(1);
  expect(server.requests.map(({ body }) => body.model)).toEqual(Array(4).fill('some-model'));
  expect(log).toContain('::warning file=skills/acme-a/evals/selection.json,line=3,');
  expect(log.split('::stop-commands::')[0]).not.toContain('::error');
  expect(summary).toMatch(/# bxshef: failed.+### Misses.+считай остатки/s);
  expect(log + summary).not.toContain(TEST_KEY);
});

test('directory inputs are not interpreted by the shell, and a missing class is annotated', async () => {
  const odd = '$(false) "код"';
  const { status, log, summary } = await runAction(
    {
      ...createSkillFileTree('acme-a', { body: '`Shop\\Cart`, `Bank\\Card` и `Shop\\Gone`' }),
      [`${odd}/Cart.php`]: '<?php namespace Shop; class Cart {}',
      'bank/Card.php': '<?php namespace Bank; class Card {}',
    },
    { dir: 'skills', code: `${odd}\nbank\n` },
  );
  expect(status).toBe(1);
  expect(log).toMatch(/^::error file=skills\/acme-a\/SKILL.md,line=8,col=\d+,title=unknown-class::/m);
  expect(summary).toContain('3 checked');
});
