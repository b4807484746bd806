import { spawnSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { expect, test, vi } from 'vitest';
import { withholdResponse, startMessagesServer, startOpenAiServer } from '../support/model-server.js';
import { PHRASE_COUNT, pickByCue, startSelectorServer, getSkillPath, SKILLS } from './project.js';
import { describeEachRelease, readFixture, defineFixture } from './releases.js';
import { readFileTree, packFixture, unpackFixture, createWorkspace } from './workspace.js';

const ANSWERED_COUNT = 7;
const PROVIDERS = { openai: startOpenAiServer, anthropic: startMessagesServer };

/**
 * Returns the released file names of a cache and a journal. They depend on the model's `url`, which differs in every
 * test.
 */
function computeFileNames({ provider, system, tools, inputs }, url: string) {
  const computeDigest = (value) => createHash('sha256').update(JSON.stringify(value)).digest('hex').slice(0, 32);
  const fingerprint = [provider, url, 'scripted', null, system, tools];
  return { cache: computeDigest(fingerprint), journal: computeDigest([fingerprint, inputs, 1]) };
}

function extractQuestion(provider: string, requests) {
  const [{ system, tools }] = requests;
  const offeredTools = tools.map(({ name, description }) => ({ name, description }));
  return { provider, system, tools: offeredTools, inputs: requests.map(({ input }) => input) };
}

const formatCachedEvalCommand = (provider: string) =>
  `eval --provider ${provider} --model scripted --cache-dir answers`;

defineFixture('eval-result', async () => {
  const workspace = createWorkspace(SKILLS, (await startSelectorServer()).env);
  workspace.write({ 'check.json': await workspace.run('check --format json', 1) });
  workspace.write({ 'eval.json': await workspace.run('eval --repeat 2 --format json', 1) });
  return packFixture(workspace);
});

for (const [provider, startServer] of Object.entries(PROVIDERS)) {
  defineFixture(`eval-cache-${provider}`, async () => {
    const model = await startServer(pickByCue);
    const workspace = createWorkspace(SKILLS, model.env);
    await workspace.run(formatCachedEvalCommand(provider), 1);
    const question = extractQuestion(provider, model.requests);
    const { cache } = computeFileNames(question, model.url);
    expect(workspace.has(`answers/${cache}.jsonl`)).toBe(true);
    return { ...packFixture(workspace, { cache }), question };
  });
}

defineFixture('eval-journal', async () => {
  let answerLimit = Infinity;
  const model = await startOpenAiServer((request) =>
    request.index < answerLimit ? pickByCue(request) : withholdResponse,
  );
  await createWorkspace(SKILLS, model.env).run('eval --concurrency 1', 1);
  const question = extractQuestion('openai', model.requests);

  answerLimit = PHRASE_COUNT + ANSWERED_COUNT;
  const workspace = createWorkspace(SKILLS, model.env);
  const subprocess = workspace.start('eval --concurrency 1');
  await vi.waitUntil(() => model.requests.length > answerLimit, 60_000);
  subprocess.kill('SIGKILL');
  await subprocess;
  const { journal } = computeFileNames(question, model.url);
  const fixture = packFixture(workspace, { journal: `${journal}-${subprocess.pid}` });
  expect(Object.keys(fixture.files).join()).toContain('{{journal}}');
  return { ...fixture, question };
});

describeEachRelease((release) => {
  test.each(['eval.json', 'check.json'])('a saved %s is a baseline to compare with', async (file) => {
    const workspace = unpackFixture(release, 'eval-result', (await startSelectorServer()).env);
    workspace.edit(getSkillPath('acme-cron'), 'chores', 'nightly chores');
    workspace.edit(getSkillPath('acme-price'), 'goods', 'a pricelist');
    const { baseline, score } = await workspace.json('eval, baseline', `eval --baseline ${file}`);
    expect(score).toBe(1);
    expect(baseline).toMatchObject({
      compared: PHRASE_COUNT,
      after: 1,
      added: 0,
      removed: 0,
      broken: [],
      change: 'better',
    });
    expect(baseline.before).toBeCloseTo(1 / 3);
    expect(baseline.fixed).toHaveLength(12);
  });

  test('the last result, and a saved one, make a report', async () => {
    const workspace = unpackFixture(release, 'eval-result');
    for (const flags of [[], ['--eval', 'check.json']]) {
      expect(await workspace.page(...flags)).toContain('Add a nightly thing для склада');
    }
  });

  test.each(Object.keys(PROVIDERS))('a cache of %s answers saves every request', async (provider) => {
    const model = await PROVIDERS[provider](() => 'No skill fits.');
    const name = `eval-cache-${provider}`;
    const workspace = unpackFixture(
      release,
      name,
      model.env,
      computeFileNames(readFixture(release, name).question, model.url),
    );
    expect(await workspace.json(`eval, ${provider}`, formatCachedEvalCommand(provider), 1)).toMatchObject({
      cached: PHRASE_COUNT,
      hits: 6,
    });
    expect(model.requests).toEqual([]);
  });

  test('an interrupted run resumes from its journal', async () => {
    const model = await startSelectorServer();
    const { question } = readFixture(release, 'eval-journal');
    const deadPid = spawnSync('true').pid;
    const journal = `${computeFileNames(question, model.url).journal}-${deadPid}`;
    const workspace = unpackFixture(release, 'eval-journal', model.env, { journal });
    expect(await workspace.json('eval, resumed', 'eval', 1)).toMatchObject({
      resumed: ANSWERED_COUNT,
      trials: PHRASE_COUNT,
      hits: 6,
    });
    expect(model.requests.map(({ input }) => input).sort()).toEqual(question.inputs.slice(ANSWERED_COUNT).sort());
    expect(Object.keys(readFileTree(workspace.dir)).join()).not.toContain(journal);
  });
});
