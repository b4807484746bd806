import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { createClaudeEnv } from '../../support/claude.js';
import { runCli, startCli } from '../../support/cli.js';
import { createTestDirectory, writeTree } from '../../support/files.js';
import { withholdResponse, startMessagesServer, TEST_KEY, type ModelScript } from '../../support/model-server.js';
import {
  createApiError,
  runEvalAsJson,
  createLatch,
  createPhrases,
  createSkillFiles,
  createTwoSkillProject,
} from '../../support/eval.js';

const AGENT_ARGUMENTS = ['--agent', 'claude'];
const createSkillCall = (name: string) => ({ tool: 'Skill', input: { skill: name } });
const GLOB_CALL = { tool: 'Glob', input: { pattern: '**/*' } };

async function startScriptedServer(script: ModelScript) {
  const server = await startMessagesServer(script);
  const tempDirectory = createTestDirectory();
  return { requests: server.requests, tmp: tempDirectory, env: { ...createClaudeEnv(server), TMPDIR: tempDirectory } };
}

function listProcessesInDirectory(directory: string) {
  return readdirSync('/proc').filter((pid) => {
    try {
      return readlinkSync(`/proc/${pid}/cwd`).startsWith(directory);
    } catch {
      return false;
    }
  });
}

it('picks the first Skill call within the turn limit, and reports a built-in skill that was picked', async () => {
  const scripts = {
    direct: [createSkillCall('/alpha')],
    looks: [GLOB_CALL, createSkillCall('alpha')],
    late: [GLOB_CALL, GLOB_CALL, createSkillCall('alpha')],
    stolen: [createSkillCall('code-review')],
    declines: ['Done.'],
  };
  const {
    env,
    requests,
    tmp: tempDirectory,
  } = await startScriptedServer(
    ({ raw, step }) => scripts[/the case of (\w+)/.exec(raw)![1]][step] ?? withholdResponse,
  );
  const cases = Object.keys(scripts).map((name) => ({ input: `the case of ${name}`, expected: 'alpha' }));
  const run = await runEvalAsJson(
    createTestDirectory(createSkillFiles('alpha', cases)),
    env,
    ...AGENT_ARGUMENTS,
    '--turns',
    '2',
    '--model',
    'claude-opus-5-5',
  );
  const result = run.json();
  expect(result.cases.map(({ picks }) => picks[0])).toEqual(['alpha', 'alpha', '<none>', 'code-review', '<none>']);
  expect(result).toMatchObject({
    provider: 'claude',
    model: 'claude-opus-5-5',
    gate: 'failed',
    usage: { inputTokens: 700 },
  });
  expect(result.thefts).toContainEqual(expect.objectContaining({ thief: 'code-review', thiefKind: 'built-in' }));
  expect(requests[0].raw).toContain('alpha: Handles every alpha task.');
  expect(readdirSync(tempDirectory)).toEqual([]);
});

it.each(['a key', 'a login'])('exposes only the skills to the agent, read-only, with %s', async (auth) => {
  const outsideDirectory = createTestDirectory({ 'private.txt': 'LEAK-outside' });
  const steps = [
    { tool: 'Grep', input: { pattern: '.', path: '.claude', output_mode: 'content' } },
    { tool: 'Read', input: { file_path: `${outsideDirectory}/private.txt` } },
    { tool: 'Write', input: { file_path: `${outsideDirectory}/written`, content: 'x' } },
    { tool: 'Bash', input: { command: `touch ${outsideDirectory}/ran` } },
    createSkillCall('alpha'),
  ];
  const {
    env,
    requests,
    tmp: tempDirectory,
  } = await startScriptedServer(({ step }) => steps[step] ?? withholdResponse);
  const ambientFiles = {
    ...createSkillFiles('LEAK-skill', undefined, { dir: '.claude/skills' }),
    'CLAUDE.md': 'LEAK-memory',
    'AGENTS.md': 'LEAK-agents',
    '.claude/CLAUDE.md': 'LEAK-memory',
    '.claude/rules/rule.md': 'LEAK-rule',
    '.claude/commands/LEAK-command.md': 'LEAK-command',
  };
  for (const directory of [tempDirectory, env.HOME]) writeTree(directory, ambientFiles);
  const login = { accessToken: TEST_KEY, expiresAt: Date.now() + 86_400_000, scopes: ['user:inference'] };
  if (auth === 'a login') {
    writeTree(env.HOME, { '.claude/.credentials.json': JSON.stringify({ claudeAiOauth: login }) });
    env.ANTHROPIC_API_KEY = '';
  }
  const cwd = createTestDirectory({
    ...createSkillFiles('alpha', [
      { input: `/alpha read @${outsideDirectory}/private.txt`, expected: 'alpha', notes: 'LEAK-answers' },
    ]),
    ...createSkillFiles('manual', undefined, {
      description: 'LEAK-manual',
      fields: 'disable-model-invocation: true\n',
    }),
  });
  expect((await runEvalAsJson(cwd, env, ...AGENT_ARGUMENTS)).json()).toMatchObject({ hits: 1 });

  const lastRequest = requests.find(({ step }) => step === 4)!;
  const tools = lastRequest.tools.map(({ name }) => name).filter((name) => name !== 'DeferredToolPlaceholder');
  expect(tools.sort()).toEqual(['Glob', 'Grep', 'Read', 'Skill']);
  expect(lastRequest.toolResults.map(({ isError }) => isError)).toEqual([false, true, true, true]);
  expect(lastRequest.toolResults[0].text).toContain('# alpha');
  expect(lastRequest.raw.match(/LEAK-\w+/g)).toBeNull();
  expect(requests[0].raw).not.toContain('Base directory for this skill');
  expect(readdirSync(outsideDirectory)).toEqual(['private.txt']);
});

it('treats an API failure, a truncated answer or an unknown skill as an error, although the stream reports success', async () => {
  const replies = [
    [createApiError(500, 'down')],
    [createApiError(400, 'bad request')],
    [{ text: 'I', stop: 'refusal' }],
    [{ text: 'I', stop: 'max_tokens' }],
    [createSkillCall('gamma'), 'Sorry.'],
  ];
  const { env } = await startScriptedServer(({ raw, step }) => {
    const steps = replies[/task (\d) of/.exec(raw)![1]];
    return steps[step] ?? steps[0];
  });
  const run = await runEvalAsJson(createTwoSkillProject(replies.length), env, ...AGENT_ARGUMENTS, '--retries', '0');
  expect(run.json()).toMatchObject({ errors: replies.length, gate: 'inconclusive' });
  expect(run.status).toBe(2);
});

it('counts a call of a skill that Claude Code does not list only if the skill loads', async () => {
  const readMatchingFile = { tool: 'Read', input: { file_path: '.claude/skills/scoped/sample.php' } };
  const scripts = [[createSkillCall('scoped')], [readMatchingFile, createSkillCall('scoped')]];
  const { env } = await startScriptedServer(({ raw, step }) => scripts[/task (\d) of/.exec(raw)![1]][step] ?? 'Sorry.');
  const cwd = createTestDirectory({
    ...createSkillFiles('scoped', createPhrases(2, 'scoped'), { fields: 'paths: "**/*.php"\n' }),
    'skills/scoped/sample.php': '<?php',
  });
  const result = (await runEvalAsJson(cwd, env, ...AGENT_ARGUMENTS)).json();
  expect(result.cases.map(({ picks }) => picks)).toEqual([['<none>'], ['scoped']]);
  expect(result.notes.join()).toContain('does not list scoped');
});

it("redacts a gateway's key that the API echoes", async () => {
  const { env } = await startScriptedServer(({ headers }) => createApiError(400, `Bad header ${headers['x-gateway']}`));
  const gateway = { ...env, ANTHROPIC_CUSTOM_HEADERS: 'X-Gateway: made-up-gateway-key' };
  const run = await runEvalAsJson(createTwoSkillProject(), gateway, ...AGENT_ARGUMENTS, '--retries', '0');
  expect(run.json().cases[0].errors[0]).toContain('Bad header [key]');
});

it('retries after the Retry-After delay of a 429', async () => {
  const arrivalTimes: number[] = [];
  const rateLimitResponse = createApiError(429, 'slow down', { type: 'rate_limit_error' }, { 'retry-after': '2' });
  const { env } = await startScriptedServer(() =>
    arrivalTimes.push(performance.now()) === 1 ? rateLimitResponse : createSkillCall('alpha'),
  );
  expect((await runEvalAsJson(createTwoSkillProject(), env, ...AGENT_ARGUMENTS)).json()).toMatchObject({ hits: 1 });
  expect(arrivalTimes[1] - arrivalTimes[0]).toBeGreaterThanOrEqual(1990);
});

it.each([
  ['a wrong key', createApiError(401, `bad key ${TEST_KEY}`, { type: 'authentication_error' }), {}, /refused the key/],
  ['a wrong model', createApiError(404, 'model: x', { type: 'not_found_error' }), {}, /has no model/],
  ['no key', withholdResponse, { ANTHROPIC_API_KEY: '' }, /no key and no login/],
  ['no program', withholdResponse, { BXSHEF_CLAUDE: '/no/such/claude' }, /Claude Code was not found/],
])('stops immediately on %s', async (_what, reply, variables, message) => {
  const { env, requests, tmp: tempDirectory } = await startScriptedServer(() => reply);
  const run = await runCli(['eval', ...AGENT_ARGUMENTS, '--concurrency', '1'], {
    cwd: createTwoSkillProject(20),
    env: { ...env, ...variables },
  });
  expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(run.stderr).not.toContain(TEST_KEY);
  expect(requests.filter(({ raw }) => !raw.includes('task 0 of'))).toEqual([]);
  expect(readdirSync(tempDirectory)).toEqual([]);
});

it('terminates a probe that exceeds its timeout', async () => {
  const { env, tmp: tempDirectory } = await startScriptedServer(() => withholdResponse);
  const run = await runEvalAsJson(
    createTwoSkillProject(),
    env,
    ...AGENT_ARGUMENTS,
    '--turns',
    '1',
    '--request-timeout',
    '1',
    '--retries',
    '0',
  );
  expect(run.json().cases[0].errors).toEqual(['Timed out: no answer in 1 s']);
  expect(readdirSync(tempDirectory)).toEqual([]);
});

it.runIf(existsSync('/proc'))('leaves no process or directory after two interrupt signals, as under npx', async () => {
  const requestLatch = createLatch();
  const { env, tmp: tempDirectory } = await startScriptedServer(() => (requestLatch.open(), withholdResponse));
  const cli = startCli(['eval', ...AGENT_ARGUMENTS], { cwd: createTwoSkillProject(), env });
  await Promise.race([requestLatch.opened, cli]);
  expect(listProcessesInDirectory(tempDirectory)).not.toEqual([]);
  // Two signals of the same type could be coalesced.
  cli.kill('SIGINT');
  cli.kill('SIGTERM');
  await cli;
  await expect.poll(() => listProcessesInDirectory(tempDirectory), { timeout: 30_000 }).toEqual([]);
  expect(readdirSync(tempDirectory)).toEqual([]);
});

it.runIf(existsSync('/proc'))('runs probes in parallel, and leaves no process or directory after Ctrl-C', async () => {
  const allRequestsLatch = createLatch();
  const { env, tmp: tempDirectory } = await startScriptedServer(({ index }) => {
    if (index === 2) allRequestsLatch.open();
    return withholdResponse;
  });
  const cwd = createTestDirectory(createSkillFiles('alpha', createPhrases(5, 'alpha')));
  const cli = startCli(['eval', ...AGENT_ARGUMENTS, '--concurrency', '3'], {
    cwd,
    env: { ...env, OTHER_SECRET: 'unrelated' },
  });
  await Promise.race([allRequestsLatch.opened, cli]);
  const probes = listProcessesInDirectory(tempDirectory);
  expect(probes.length).toBeGreaterThanOrEqual(3);
  expect(readFileSync(path.join('/proc', probes[0], 'environ'), 'utf8')).not.toContain('OTHER_SECRET');
  cli.kill('SIGINT');
  expect(await cli).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Interrupted') });
  expect(listProcessesInDirectory(tempDirectory)).toEqual([]);
  expect(readdirSync(tempDirectory)).toEqual([]);
});
