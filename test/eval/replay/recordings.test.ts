import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { startScriptedAgent } from '../../support/agents.js';
import { runCli } from '../../support/cli.js';
import { createTestDirectory, writeTree } from '../../support/files.js';
import { startOpenAiServer } from '../../support/model-server.js';
import { runEvalInProcess, respondWithScriptedPick, createPhrases, createSkillFiles } from '../../support/eval.js';

const CACHE_OPTIONS = { cacheDir: 'answers' };

/** Creates a project with two recorded trials for each of four phrases, one of which is a miss. */
async function createRecordedProject() {
  const server = await startOpenAiServer(respondWithScriptedPick);
  const cwd = createTestDirectory({
    ...createSkillFiles('alpha', createPhrases(3, 'alpha')),
    ...createSkillFiles('beta', createPhrases(1, 'alpha', 'beta')),
  });
  const resultWithKey = await runEvalInProcess(cwd, server.env, { ...CACHE_OPTIONS, repeat: 2 });
  const rewriteAnswerFiles = (transform: (text: string) => string) => {
    for (const name of readdirSync(path.join(cwd, 'answers'))) {
      const file = path.join(cwd, 'answers', name);
      writeFileSync(file, transform(readFileSync(file, 'utf8')));
    }
  };
  rewriteAnswerFiles((text) => text.replace(/"at":"[\d-]+/g, '"at":"2026-03-04'));
  return { ...server, cwd, keyed: resultWithKey, rewrite: rewriteAnswerFiles };
}

describe('with no key, recorded answers that cover the run', () => {
  it('enforce the gate, with their model and date, also on a checkout with CRLF', async () => {
    const { cwd, keyed: resultWithKey, requests, rewrite: rewriteAnswerFiles } = await createRecordedProject();
    rewriteAnswerFiles((text) => text.replaceAll('\n', '\r\n'));
    const run = await runCli(['eval', '--cache-dir', 'answers', '--repeat', '2', '--require-model'], { cwd });
    expect(run).toMatchObject({ status: 1, stderr: '' });
    expect(run.stdout).toMatch(/6\/8 = 0.750 .* by scripted \(openai\), as recorded on 2026-03-04; FAILED.*$/);
    const { cases, gate, recordedOn } = await runEvalInProcess(cwd, {}, { ...CACHE_OPTIONS, repeat: 2, min: 0.7 });
    expect({ cases, gate, recordedOn }).toEqual({
      cases: resultWithKey.cases,
      gate: 'passed',
      recordedOn: '2026-03-04',
    });
    expect(requests).toHaveLength(8);
  });

  it("are scored against the current labels, and remain valid after an edit to a skill's body", async () => {
    const { cwd } = await createRecordedProject();
    const files = createSkillFiles('beta', [{ ...createPhrases(1, 'alpha', 'beta')[0], expected: ['alpha', 'beta'] }]);
    writeTree(cwd, { ...files, 'skills/beta/SKILL.md': `${files['skills/beta/SKILL.md']}More steps.\n` });
    expect(await runEvalInProcess(cwd, {}, CACHE_OPTIONS)).toMatchObject({ gate: 'passed', score: 1 });
  });

  it('are those of the model that the settings name, or else the latest', async () => {
    const { cwd } = await createRecordedProject();
    await runEvalInProcess(cwd, (await startOpenAiServer(() => ({ tool: 'beta' }))).env, {
      ...CACHE_OPTIONS,
      model: 'later',
    });
    expect(await runEvalInProcess(cwd, {}, CACHE_OPTIONS)).toMatchObject({ model: 'later', hits: 1 });
    expect(await runEvalInProcess(cwd, { BXSHEF_EVAL_MODEL: 'scripted' }, CACHE_OPTIONS)).toMatchObject({
      model: 'scripted',
      hits: 3,
    });
    const both = await runEvalInProcess(
      cwd,
      {},
      { ...CACHE_OPTIONS, selectors: [{ model: 'scripted' }, { model: 'later' }] },
    );
    expect(both.selectors!.map(({ hits }) => hits)).toEqual([3, 1]);
  });

  it('are not used instead of a local server, or of explicitly selected word matching', async () => {
    const { cwd } = await createRecordedProject();
    const local = await startOpenAiServer(respondWithScriptedPick);
    expect(await runEvalInProcess(cwd, { BXSHEF_EVAL_URL: local.url }, CACHE_OPTIONS)).toMatchObject({
      cached: 0,
      trials: 4,
    });
    expect((await runEvalInProcess(cwd, {}, { ...CACHE_OPTIONS, provider: 'offline' })).provider).toBe('offline');
  });

  it('but lack an origin are used once a run with a key has read them', async () => {
    const { cwd, env, rewrite: rewriteAnswerFiles } = await createRecordedProject();
    rewriteAnswerFiles((text) => text.replace(/^.*"origin".*$|,"at":"[^"]+"/gm, ''));
    await expect(runEvalInProcess(cwd, {}, CACHE_OPTIONS)).rejects.toThrow('do not name their model');
    expect((await runEvalInProcess(cwd, env, CACHE_OPTIONS)).usage.requests).toBe(0);
    expect(await runEvalInProcess(cwd, {}, CACHE_OPTIONS)).toMatchObject({ gate: 'failed', recordedOn: null });
  });
});

describe('with no key, recorded answers that do not cover the run', () => {
  it.each([
    [createSkillFiles('beta', undefined, { description: 'Edited.' }), {}, 'Skills edited since: beta.'],
    [createSkillFiles('gamma'), {}, 'Skills added since: gamma.'],
    [
      createSkillFiles('beta', undefined, { fields: 'disable-model-invocation: true\n' }),
      {},
      'Skills removed since: beta.',
    ],
    [createSkillFiles('alpha', createPhrases(4, 'alpha')), {}, 'Phrases with no answer: "task 3 of alpha -> alpha".'],
    [{}, { repeat: 3 }, 'Fewer than 3 trials are recorded for 4 phrases.'],
    [{}, { reasoningEffort: 'low' }, 'Settings changed since: --reasoning-effort.'],
    [{}, { model: 'other' }, 'are by scripted (openai), and the settings name other.'],
  ])('give no verdict, and report what changed: %#', async (changedFiles, options, expectedMessage) => {
    const { cwd } = await createRecordedProject();
    writeTree(cwd, changedFiles);
    await expect(runEvalInProcess(cwd, {}, { ...CACHE_OPTIONS, ...options })).rejects.toThrow(expectedMessage);
    const result = await runEvalInProcess(cwd, {}, { ...CACHE_OPTIONS, ...options, allowNoKey: true });
    expect(result).toMatchObject({ gate: 'not-enforced', nextStep: expect.stringContaining('with a key') });
    expect(result.notes.at(-1)!.slice(-expectedMessage.length)).toBe(expectedMessage);
    await expect(runEvalInProcess(cwd, {}, { ...CACHE_OPTIONS, ...options, requireModel: true })).rejects.toThrow(
      expectedMessage,
    );
  });
});

it("an agent's recorded answers match the model's alias, and are invalidated by another model or turn limit", async () => {
  const { env } = await startScriptedAgent('claude', [{ skill: 'alpha' }]);
  const cwd = createTestDirectory(createSkillFiles('alpha', createPhrases(1, 'alpha')));
  const options = { ...CACHE_OPTIONS, agent: 'claude', model: 'haiku' } as const;
  const { model } = await runEvalInProcess(cwd, env, options);
  expect(model).not.toBe('haiku');
  const missingAgentEnv = { BXSHEF_CLAUDE: path.join(cwd, 'absent') };
  expect(await runEvalInProcess(cwd, missingAgentEnv, options)).toMatchObject({ gate: 'passed', model });
  await expect(runEvalInProcess(cwd, missingAgentEnv, { ...options, turns: 1 })).rejects.toThrow(
    'changed since: --max-turns',
  );
  const otherModel = runEvalInProcess(
    cwd,
    { ...missingAgentEnv, ANTHROPIC_MODEL: 'opus' },
    { ...options, model: undefined },
  );
  await expect(otherModel).rejects.toThrow('the settings name claude:opus');
});

describe('recorded answers of several endpoints under one model name', () => {
  async function recordTwoEndpoints() {
    const first = await createRecordedProject();
    const second = await startOpenAiServer(() => ({ tool: 'beta' }));
    await runEvalInProcess(first.cwd, second.env, CACHE_OPTIONS);
    return { ...first, secondUrl: second.url };
  }

  it.each(['with', 'without'])('count for their own endpoint only, %s stored conditions', async (kind) => {
    const { cwd, url, secondUrl, rewrite: rewriteAnswerFiles } = await recordTwoEndpoints();
    if (kind === 'without') rewriteAnswerFiles((text) => text.replace(/"conditions":.*?}},/, ''));
    const replayWithUrl = (configuredUrl: string) =>
      runEvalInProcess(cwd, {}, { ...CACHE_OPTIONS, url: configuredUrl, allowNoKey: true });
    expect(await replayWithUrl(url)).toMatchObject({ hits: 3, cached: 4 });
    expect(await replayWithUrl(secondUrl)).toMatchObject({ hits: 1, cached: 4 });
    const { gate, notes } = await replayWithUrl(`${url}/other`);
    expect([gate, notes.at(-1)]).toEqual(['not-enforced', expect.stringMatching(/another endpoint|--url/)]);
  });

  it('give no verdict if the settings name no endpoint', async () => {
    const { cwd } = await recordTwoEndpoints();
    await expect(runEvalInProcess(cwd, {}, CACHE_OPTIONS)).rejects.toThrow('several endpoints');
  });
});

it('outdated answers with no model are status 2, except for check --allow-no-key', async () => {
  const { cwd } = await createRecordedProject();
  for (const name of ['alpha', 'beta']) {
    const description = `Handles every ${name} task. Use it when the user asks for ${name} work. Not for anything else.`;
    writeTree(cwd, createSkillFiles(name, undefined, { description }));
  }
  const run = await runCli(['eval', '--cache-dir', 'answers'], { cwd });
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('since: alpha, beta.') });
  const forkRun = await runCli(['check', '--cache-dir', 'answers', '--allow-no-key'], { cwd });
  expect(forkRun).toMatchObject({ status: 0, stdout: expect.stringContaining('since: alpha, beta.') });
});

it("an agent's recorded answers are outdated by its endpoint, version or variables", async () => {
  const { env } = await startScriptedAgent('codex', [{ skill: 'alpha' }]);
  const cwd = createTestDirectory(createSkillFiles('alpha', createPhrases(1, 'alpha')));
  const options = { ...CACHE_OPTIONS, agent: 'codex' } as const;
  await runEvalInProcess(cwd, env, options);
  const keylessEnv = { PATH: env.PATH, BXSHEF_CODEX: env.BXSHEF_CODEX };
  expect(await runEvalInProcess(cwd, keylessEnv, options)).toMatchObject({ gate: 'passed', cached: 1 });
  await expect(runEvalInProcess(cwd, { ...keylessEnv, BXSHEF_CODEX_DESCRIPTIONS: '1' }, options)).rejects.toThrow(
    'since: BXSHEF_CODEX_DESCRIPTIONS',
  );
  const otherEndpoint = { BXSHEF_CODEX: path.join(cwd, 'absent'), BXSHEF_EVAL_URL: `${env.BXSHEF_EVAL_URL}/other` };
  await expect(runEvalInProcess(cwd, otherEndpoint, options)).rejects.toThrow('another endpoint');
  const file = path.join(cwd, 'answers', readdirSync(path.join(cwd, 'answers'))[0]);
  writeFileSync(file, readFileSync(file, 'utf8').replace(/"agentVersion":"[^"]+"/, '"agentVersion":"0.1.0"'));
  await expect(runEvalInProcess(cwd, keylessEnv, options)).rejects.toThrow("the agent's version (0.1.0, now");
});
