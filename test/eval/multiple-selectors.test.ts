import { readFileSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { formatEvalJunit } from '../../src/eval/formats/junit.js';
import { formatEvalMarkdown } from '../../src/eval/formats/markdown.js';
import { startScriptedAgent } from '../support/agents.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory, writeTree } from '../support/files.js';
import { startMessagesServer, startOpenAiServer, type ModelRequest } from '../support/model-server.js';
import {
  createApiError,
  runEvalInProcess,
  runEvalAsJson,
  respondWithScriptedPick,
  createPhrases,
  createSkillFiles,
} from '../support/eval.js';

const MARKUP_PHRASE = '<b>odd</b> | task -> beta';
const createProject = () =>
  createTestDirectory({
    ...createSkillFiles('alpha', [...createPhrases(2, 'alpha'), ...createPhrases(1, 'beta', ['alpha', 'beta'])]),
    ...createSkillFiles('beta', [{ input: MARKUP_PHRASE, expected: 'beta' }]),
  });
const selectModels = (...names: string[]) => ({ selectors: names.map((model) => ({ model })) });

function respondByModel(request: ModelRequest) {
  if (request.body.model === 'missing') return createApiError(404, 'Unknown model');
  return request.body.model === 'weak:8b' ? { tool: 'alpha' } : respondWithScriptedPick(request);
}

it('prints one table and the phrases on which the selectors differ, and fails if any selector fails', async () => {
  const { env } = await startOpenAiServer(respondByModel);
  const run = await runCli(['eval', '--model', 'weak:8b', '--model', 'good'], { cwd: createProject(), env });
  expect(run.stdout).toContain(
    `"${MARKUP_PHRASE}"  expects beta\n    openai:weak:8b  alpha\n    openai:good     beta\n\n`,
  );
  expect(run.stdout).toContain(
    [
      'skill    phrases  openai:weak:8b  openai:good',
      'alpha    3        1.000           1.000',
      'beta     2        0.000           1.000',
      '(score)  4        0.750           1.000',
      '(gate)            FAILED          passed',
    ].join('\n'),
  );
  expect(run.stdout).toMatch(/by good .*passed.*\neval: 3\/4 .* by weak:8b .*FAILED.*$/);
  expect(run.status).toBe(1);
});

it("uses the worst selector's top-level JSON fields, and includes all selectors in the report, Markdown and JUnit", async () => {
  const [{ env }, cwd] = [await startOpenAiServer(respondByModel), createProject()];
  const run = await runEvalAsJson(cwd, env, '--model', 'good,weak:8b,good');
  const { selectors, differences, ...topLevelFields } = run.json();
  expect(topLevelFields).toEqual((await runEvalAsJson(cwd, env, '--model', 'weak:8b')).json());
  expect(selectors).toMatchObject([{ model: 'good', gate: 'passed' }, { gate: 'failed' }]);
  expect(differences).toMatchObject([{ input: MARKUP_PHRASE, picks: ['beta', 'alpha'] }]);

  writeTree(cwd, { 'result.json': run.stdout });
  await runCli(['report', '--eval', 'result.json', '--out', 'report.html'], { cwd });
  const page = readFileSync(path.join(cwd, 'report.html'), 'utf8').replace(/>\s+</g, '><');
  expect(page).toContain('<td>beta</td><td>2</td><td>1.000</td><td>0.000</td>');
  expect(page).toContain('<td>&lt;b&gt;odd&lt;/b&gt; | task -&gt; beta</td><td>beta</td><td>beta</td><td>alpha</td>');
  expect(formatEvalMarkdown(run.json()).replaceAll('\\.', '.')).toContain('| beta | 2 | 1.000 | 0.000 |');
  expect(formatEvalJunit(run.json()).match(/<testsuite /g)).toHaveLength(2);

  const comparedResult = await runEvalInProcess(cwd, env, {
    ...selectModels('weak:8b', 'good'),
    baseline: 'result.json',
  });
  expect(comparedResult.selectors!.map(({ baseline }) => baseline!.before)).toEqual([0.75, 1]);
  expect((await runCli(['eval', '--model', 'good,weak:8b', '--format', 'score'], { cwd, env })).stdout).toBe('0.75');
});

it('compares providers, and gives each only its own key', async () => {
  const [openai, anthropic] = [
    await startOpenAiServer(respondByModel),
    await startMessagesServer(respondWithScriptedPick),
  ];
  const env = { ...openai.env, ...anthropic.env, ANTHROPIC_API_KEY: 'key-of-anthropic' };
  const selectors = ['--selector', 'openai:weak:8b', '--selector', 'anthropic,offline'];
  const run = await runEvalAsJson(createProject(), env, ...selectors);
  const names = run.json().selectors.map(({ provider, model }) => `${provider} ${model}`);
  expect(names).toEqual(['openai weak:8b', 'anthropic claude-haiku-5-5', 'offline null']);
  const sharedUrlRun = await runEvalAsJson(createProject(), env, ...selectors, '--url', openai.url);
  expect(sharedUrlRun).toMatchObject({ status: 2, stderr: expect.stringContaining('--url cannot serve') });
  expect(JSON.stringify(openai.requests)).not.toContain('key-of-anthropic');
});

it('keeps the other results if one selector cannot run, and does not repeat their requests', async () => {
  const [{ env }, cwd] = [await startOpenAiServer(respondByModel), createProject()];
  const run = await runEvalAsJson(cwd, env, '--model', 'good,missing');
  expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(/no model "missing".*\nCheck --model/) });
  expect(run.json()).toMatchObject({ gate: 'inconclusive', differences: [], selectors: [{ hits: 4 }, { errors: 4 }] });
  const failed = await runEvalAsJson(cwd, env, '--model', 'good,missing,weak:8b');
  expect(failed).toMatchObject({ status: 1, stderr: expect.stringContaining('no model "missing"') });
  expect(failed.json().selectors[0]).toMatchObject({ resumed: 4, usage: { requests: 0 } });
});

it('compares real agents, and replays their recorded answers where they are not installed', async () => {
  const [claude, opencode] = [
    await startScriptedAgent('claude', [{ skill: 'alpha' }]),
    await startScriptedAgent('opencode', [{ skill: 'beta' }]),
  ];
  const cwd = createTestDirectory({
    ...createSkillFiles('alpha', createPhrases(1, 'alpha')),
    ...createSkillFiles('beta'),
  });
  const args = ['--agent', 'claude,opencode', '--cache-dir', 'answers'];
  const run = await runEvalAsJson(cwd, { ...claude.env, ...opencode.env }, ...args);
  expect([run.status, run.json().provider, run.json().differences[0].picks]).toEqual([
    1,
    'opencode',
    ['alpha', 'beta'],
  ]);

  const missingAgentEnv = { BXSHEF_CLAUDE: path.join(cwd, 'absent'), BXSHEF_OPENCODE: path.join(cwd, 'absent') };
  expect((await runEvalAsJson(cwd, missingAgentEnv, ...args)).json().selectors).toMatchObject([
    { provider: 'claude', gate: 'passed', recordedOn: expect.any(String) },
    { provider: 'opencode', gate: 'failed', recordedOn: expect.any(String) },
  ]);
  writeTree(cwd, { 'skills/beta/SKILL.md': `${createSkillFiles('beta')['skills/beta/SKILL.md']}More steps.\n` });
  await expect(runEvalInProcess(cwd, missingAgentEnv, { agent: 'claude', cacheDir: 'answers' })).rejects.toThrow(
    'edited since: beta',
  );
});

it('runs word matching once when no model is set up', async () => {
  const result = await runEvalInProcess(createProject(), {}, selectModels('one', 'two'));
  expect([result.gate, result.selectors]).toEqual(['not-enforced', undefined]);
});

it('names an agent that could not start by its title alone', async () => {
  const cwd = createTestDirectory(createSkillFiles('alpha', createPhrases(1, 'alpha')));
  const env = { BXSHEF_CLAUDE: `${cwd}/absent` };
  const { stdout } = await runCli(['eval', '--selector', 'claude,offline', '--min', '0'], { cwd, env });
  expect(stdout).toContain('1 error, by Claude Code; INCONCLUSIVE');
});
