import path from 'node:path';
import { expect, test } from 'vitest';
import { startScriptedAgent } from '../support/agents.js';
import { createClaudeEnv } from '../support/claude.js';
import { runCli } from '../support/cli.js';
import { ROOT, createTestDirectory } from '../support/files.js';
import { startMessagesServer, startOpenAiServer, TEST_KEY } from '../support/model-server.js';
import { canRunSuite } from '../support/system.js';

test('on a bare machine, each missing requirement has a next step', async () => {
  const options = { cwd: createTestDirectory({ 'skills/.keep': '' }), env: { PATH: createTestDirectory() } };
  const { status, json } = await runCli(['doctor', '--format', 'json'], options);

  expect(status).toBe(0);
  expect(json().tiers.map(({ missing }) => missing)).toEqual([
    ['skills'],
    ['skills', 'model'],
    ['portal', 'claude', 'bubblewrap'],
    ['git'],
  ]);
  expect(json().tiers.filter(({ meanwhile }) => meanwhile)).toEqual([]);
  for (const need of json().needs)
    expect(need).toMatchObject({ present: false, nextStep: expect.stringMatching(/\w/) });
  expect((await runCli(['doctor', '--require', 'climb'], options)).status).toBe(2);
});

test.runIf(canRunSuite('practice'))(
  'with every requirement met, doctor reports ready, calls no model and prints no key',
  async () => {
    const [model, claude] = [await startOpenAiServer(() => 'no'), await startMessagesServer(() => 'no')];
    const env = { ...model.env, ...createClaudeEnv(claude) };
    const { status, stdout } = await runCli(['doctor', '--require', 'stand'], { cwd: path.join(ROOT, 'example'), env });

    expect([status, model.requests, claude.requests]).toEqual([0, [], []]);
    expect(stdout).toMatch(/practice, with PHP 8/);
    expect(stdout).not.toMatch(new RegExp(`missing|needs|${TEST_KEY}`));
  },
);

test.runIf(canRunSuite('practice'))('a tier whose own command would give no verdict is not called ready', async () => {
  const options = {
    cwd: path.join(ROOT, 'example'),
    env: { BXSHEF_CLAUDE: path.join(createTestDirectory(), 'claude') },
  };
  const { status, stdout, stderr } = await runCli(['doctor', '--require', 'stand', '--require', 'eval'], options);

  expect([status, stderr]).toEqual([2, expect.stringContaining('eval needs model; stand needs claude.')]);
  expect(stdout).toMatch(/^lint +ready\neval +needs model; until .*\nstand +needs claude; until .*--solver reference/m);
});

test.runIf(canRunSuite('sandbox'))(
  'doctor reports the optional agents, and a helper that one of them lacks',
  async () => {
    const [codex, opencode] = [await startScriptedAgent('codex', []), await startScriptedAgent('opencode', [])];
    const env = { ...codex.env, ...opencode.env, PATH: createTestDirectory() };
    const { needs } = (await runCli(['doctor', '--format', 'json'], { cwd: createTestDirectory(), env })).json();

    expect(needs.filter(({ optional }) => optional)).toMatchObject([
      { name: 'codex', present: true, detail: expect.stringMatching(/^Codex \d+\.\d+\.\d+$/) },
      { name: 'opencode', present: false, nextStep: expect.stringContaining('ripgrep') },
    ]);
  },
);
