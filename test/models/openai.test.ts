import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { withholdResponse, startOpenAiServer, TEST_KEY, type ScriptedReply } from '../support/model-server.js';
import {
  createApiError,
  runEvalAsJson,
  createLatch,
  respondWithScriptedPick,
  createPhrases,
  createSkillFiles,
  createTwoSkillProject,
} from '../support/eval.js';

/** Runs eval once with one phrase for each of `replies`. Returns the picks and errors by the reply's name. */
async function evaluateReplies(replies: Record<string, ScriptedReply>, ...args: string[]) {
  const cases = Object.keys(replies).map((name) => ({ input: `the case of ${name}`, expected: 'alpha' }));
  const server = await startOpenAiServer(({ input }) => replies[input.slice('the case of '.length)]);
  const run = await runEvalAsJson(
    createTestDirectory({ ...createSkillFiles('alpha', cases), ...createSkillFiles('beta') }),
    server.env,
    ...args,
  );
  const mapFieldByName = (field: string) =>
    Object.fromEntries(Object.keys(replies).map((name, index) => [name, run.json().cases[index][field]?.[0]]));
  return { run, picks: mapFieldByName('picks'), errors: mapFieldByName('errors') };
}

describe('the request', () => {
  it('offers each skill as a tool, with the key in both headers and nothing from other variables', async () => {
    const server = await startOpenAiServer(respondWithScriptedPick);
    const unrelatedVariables = {
      OPENAI_CUSTOM_HEADERS: 'X-Other: foreign',
      OPENAI_ORG_ID: 'foreign',
      OPENAI_LOG: 'debug',
    };
    const run = await runEvalAsJson(createTwoSkillProject(), { ...server.env, ...unrelatedVariables });
    expect(run.json()).toMatchObject({ version: 1, provider: 'openai', model: 'scripted', score: 1, gate: 'passed' });
    expect(run.json().usage).toMatchObject({ requests: 1, inputTokens: 100, outputTokens: 10 });
    const [request] = server.requests;
    expect(request).toMatchObject({
      path: '/v1/chat/completions',
      input: 'task 0 of alpha -> alpha',
      headers: { authorization: `Bearer ${TEST_KEY}`, 'x-api-key': TEST_KEY },
      tools: [{ name: 'alpha', description: 'Handles every alpha task.' }, { name: 'beta' }],
    });
    expect(JSON.stringify(request.headers)).not.toContain('foreign');
  });

  it('needs no key for a local server', async () => {
    const server = await startOpenAiServer(respondWithScriptedPick);
    const run = await runEvalAsJson(createTwoSkillProject(), { BXSHEF_EVAL_URL: server.url, BXSHEF_EVAL_KEY: '' });
    expect(run.json()).toMatchObject({ provider: 'openai', model: 'bitrix/bitrixgpt-5.6-agent', hits: 1 });
    expect(server.requests[0].headers).not.toHaveProperty('authorization');
  });

  it('sends invalid tool names under distinct aliases', async () => {
    const names = ['a.b', 'a:b', 'a_b', 'навык', 'x'.repeat(70), 'x'.repeat(71)];
    const server = await startOpenAiServer(({ input, tools }) =>
      tools.every(({ name }) => /^[\w-]{1,64}$/.test(name))
        ? { tool: tools.find(({ description }) => description.includes(` ${input.split(' -> ')[1]} `))!.name }
        : createApiError(400, 'Invalid function name'),
    );
    const cwd = createTestDirectory(
      Object.assign({}, ...names.map((name) => createSkillFiles(name, createPhrases(1, name)))),
    );
    expect((await runEvalAsJson(cwd, server.env)).json()).toMatchObject({ hits: names.length, score: 1 });
  });

  it("picks among more than 128 skills in groups, then among the groups' picks", async () => {
    const server = await startOpenAiServer(({ tools, input }) => {
      if (tools.length > 128) return createApiError(400, 'Too long', { code: 'array_above_max_length' });
      const preferredTools = input.endsWith('<none>') ? [] : ['s290', 's100'];
      const tool = preferredTools.find((name) => tools.some((offered) => offered.name === name));
      return tool ? { tool } : 'None fits.';
    });
    const skills = Array.from({ length: 200 }, (_, index) => createSkillFiles(`s${100 + index}`));
    const cwd = createTestDirectory(
      Object.assign(
        {},
        ...skills,
        createSkillFiles('s290', [...createPhrases(1, 's290'), ...createPhrases(1, '<none>')]),
      ),
    );
    expect((await runEvalAsJson(cwd, server.env)).json()).toMatchObject({ hits: 2, errors: 0 });
    expect(new Set(server.requests.flatMap(({ tools }) => tools.map(({ name }) => name))).size).toBe(200);
    expect(server.requests).toHaveLength(5);
  });

  it('drops the parameters that a model rejects, once per run', async () => {
    const server = await startOpenAiServer((request) => {
      const rejectedParameter = ['temperature', 'reasoning_effort', 'max_completion_tokens'].find(
        (key) => key in request.body,
      );
      return rejectedParameter
        ? createApiError(400, 'Unsupported value', { param: rejectedParameter })
        : respondWithScriptedPick(request);
    });
    const run = await runEvalAsJson(
      createTwoSkillProject(3),
      server.env,
      '--reasoning-effort',
      'low',
      '--concurrency',
      '1',
    );
    expect(run.json()).toMatchObject({ hits: 3, usage: { requests: 6 } });
    expect(run.json().notes.join()).toMatch(/"temperature".*"reasoning_effort"/);
    expect(server.requests[5].body.max_tokens).toBeGreaterThan(0);
  });

  it('disables reasoning for a model that accepts tools only without it', async () => {
    const rejection = createApiError(400, 'Function tools with reasoning_effort are not supported. Use /v1/responses.');
    const server = await startOpenAiServer((request) =>
      request.body.reasoning_effort === 'none' ? respondWithScriptedPick(request) : rejection,
    );
    expect((await runEvalAsJson(createTwoSkillProject(10), server.env)).json()).toMatchObject({ hits: 10 });
  });
});

describe('the answer', () => {
  it('is read from the text when the server leaves the call there', async () => {
    const { picks, run } = await evaluateReplies({
      tag: '<tool_call>\n{"name": "alpha", "arguments": {}}\n</tool_call>',
      list: '<tool_call>[{"name": "beta", "arguments": {}}]</tool_call>',
      function: '<tool_call><function=alpha></function></tool_call>',
      json: '```json\n{"name": "alpha", "parameters": {}}\n```',
      python: '[alpha()]',
      mention: 'Neither alpha (the first) nor beta fits.',
      composer: 'Put {"name": "acme/shop"} in composer.json.',
      thought: '<think>Maybe [alpha()]?</think>No skill fits.',
      declined: '<tool_call>[]</tool_call>',
    });
    const none = { mention: '<none>', composer: '<none>', thought: '<none>', declined: '<none>' };
    expect(picks).toEqual({ tag: 'alpha', list: 'beta', function: 'alpha', json: 'alpha', python: 'alpha', ...none });
    expect(run.json().notes.join()).toContain('came back as text');
  });

  it('is an error, never a miss or <none>, if it is truncated, refused or malformed', async () => {
    const createChoiceResponse = (fields: object) => ({ status: 200, body: { choices: [fields] } });
    const { picks, errors, run } = await evaluateReplies(
      {
        cut: { text: 'Let me', stop: 'length' },
        filtered: { text: '', stop: 'content_filter' },
        refused: createChoiceResponse({ message: { refusal: 'No.' }, finish_reason: 'stop' }),
        lost: { stop: 'tool_calls' },
        invented: { tool: 'gamma' },
        torn: '<tool_call>{"na',
        aborted: { text: 'Let me', stop: 'abort' },
        hollow: createChoiceResponse({ message: {} }),
        misfiled: createChoiceResponse({
          message: { content: '', reasoning_content: '<function=alpha>' },
          finish_reason: 'stop',
        }),
        musing: '<think>Perhaps alpha, or',
        invalid: createApiError(400, 'Invalid request'),
      },
      ...['--retries', '0'],
    );
    expect(Object.values(picks)).toEqual(Array(11).fill(null));
    expect(errors).toMatchObject({ cut: expect.stringContaining('cut'), invented: expect.stringContaining('"gamma"') });
    expect(run.json()).toMatchObject({ score: null, errors: 11, hits: 0, gate: 'inconclusive' });
    expect(run.status).toBe(2);
  });

  it('is <none> if the model stopped normally, with a note if it has no text', async () => {
    const { picks, run } = await evaluateReplies({
      silent: '',
      own: { text: 'No.', stop: 'eos_token' },
      call: { tool: 'beta' },
    });
    expect(picks).toEqual({ silent: '<none>', own: '<none>', call: 'beta' });
    expect(run.json().notes.join()).toContain('no call and no text');
  });

  it('is an error if an HTTP 200 contains a failure, or the connection is reset', async () => {
    const createOkResponse = (body: unknown) => ({ status: 200, body });
    const { picks, errors } = await evaluateReplies(
      {
        top: createOkResponse({ error: { code: 502, message: 'upstream died' } }),
        choice: createOkResponse({
          choices: [{ finish_reason: 'error', message: { content: '' }, error: { message: 'gave up' } }],
        }),
        nothing: createOkResponse({ choices: null }),
        platform: createOkResponse({ success: false, error: { code: 'ai_provider_timeout', message: 'slow' } }),
        html: createOkResponse('<html>Gateway</html>'),
        reset: (response) => response.destroy(),
      },
      ...['--retries', '0'],
    );
    expect(Object.values(picks)).toEqual(Array(6).fill(null));
    expect(errors.top).toContain('HTTP 502: upstream died');
    expect(errors.choice).toContain('gave up');
  });

  it('is an error if it times out, even after its headers', async () => {
    const sendPartialBody = (response) => response.writeHead(200).write('{"choices":');
    const { errors } = await evaluateReplies(
      { silent: withholdResponse, stalled: sendPartialBody },
      '--request-timeout',
      '0.5',
      '--retries',
      '0',
    );
    expect(errors).toEqual({ silent: 'Timed out: no answer in 0.5 s', stalled: 'Timed out: no answer in 0.5 s' });
  });
});

describe('retries', () => {
  it('recover from a 5xx, a failure inside a 200 and a truncated answer', async () => {
    const failures = [createApiError(503, 'busy'), createApiError(200, 'upstream'), { text: '', stop: 'length' }];
    const server = await startOpenAiServer((request) => failures[request.index] ?? respondWithScriptedPick(request));
    expect((await runEvalAsJson(createTwoSkillProject(), server.env)).json()).toMatchObject({
      hits: 1,
      usage: { requests: 4 },
    });
  });

  it.each([
    ['Retry-After', createApiError(429, 'slow down', {}, { 'retry-after': '1' })],
    ['retry-after-ms', createApiError(503, 'slow down', {}, { 'retry-after-ms': '1000' })],
    ['a quota per minute', createApiError(429, 'You exceeded your current quota', {}, { 'retry-after': '1' })],
    ['the body', createApiError(429, 'slow down', { code: 'rate_limit_exceeded', retryAfter: 1 })],
  ])('wait for the delay given by %s', async (_source, rejection) => {
    const arrivalTimes: number[] = [];
    const server = await startOpenAiServer((request) =>
      arrivalTimes.push(performance.now()) === 1 ? rejection : respondWithScriptedPick(request),
    );
    expect((await runEvalAsJson(createTwoSkillProject(2), server.env, '--concurrency', '1')).json().hits).toBe(2);
    expect(arrivalTimes[1] - arrivalTimes[0]).toBeGreaterThanOrEqual(990);
  });

  it('decrease the concurrency until a server limited to two concurrent calls has answered all', async () => {
    let activeRequestCount = 0;
    const saturationLatch = createLatch();
    const server = await startOpenAiServer(async (request) => {
      if (request.index === 7) saturationLatch.open();
      if (activeRequestCount >= 2) return createApiError(429, 'ai_congested', {}, { 'retry-after': '0' });
      activeRequestCount++;
      await saturationLatch.opened;
      await new Promise((resolve) => setTimeout(resolve, 15));
      activeRequestCount--;
      return respondWithScriptedPick(request);
    });
    expect((await runEvalAsJson(createTwoSkillProject(40), server.env)).json()).toMatchObject({ hits: 40, errors: 0 });
    expect(server.requests.length).toBeLessThan(80);
  });

  it('stop on an endpoint that is down, without sending every phrase', async () => {
    const server = await startOpenAiServer(() => createApiError(500, 'down', {}, { 'retry-after': '0' }));
    const run = await runEvalAsJson(createTwoSkillProject(100), server.env, '--retries', '1');
    expect(run.json()).toMatchObject({ errors: 100, gate: 'inconclusive' });
    expect(run.stderr).toContain('HTTP 500: down');
    expect(server.requests.length).toBeLessThan(40);
  });
});

describe('a setup error', () => {
  it.each([
    ['key', createApiError(401, `Incorrect key ${TEST_KEY}`), /refused the key.*\[key\][^]*BXSHEF_EVAL_KEY/],
    ['key, inside a 200', createApiError(200, 'No auth', { code: 401 }), /refused the key/],
    ['model', createApiError(404, 'Unknown', { code: 'ai_model_not_found' }), /no model "scripted"/],
    ['model, as a 400', createApiError(400, 'scripted is not a valid model ID'), /no model "scripted"/],
    ['model, in a body with no error field', { status: 400, body: { detail: 'Unknown model' } }, /no model.*Unknown/],
    ['balance', createApiError(429, 'Check your plan', { code: 'insufficient_quota' }), /quota or balance/],
    ['balance, with no code', createApiError(429, 'You exceeded your current quota'), /quota or balance/],
    ['hour', createApiError(429, 'Daily limit', {}, { 'retry-after': '3600' }), /wait 60 minutes/],
    [
      'date',
      createApiError(429, 'Limit', {}, { 'retry-after': new Date(Date.now() + 9e6).toUTCString() }),
      /wait 1\d\d min/,
    ],
    ['address', { status: 307, headers: { location: '/elsewhere' } }, /redirects/],
  ])('stops the run immediately with one message: %s', async (_what, reply, message) => {
    const server = await startOpenAiServer(() => reply);
    const run = await runCli(['eval'], { cwd: createTwoSkillProject(50), env: server.env });
    expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
    expect(run.stderr.split('\n')).toHaveLength(2);
    expect(run.stderr).not.toContain(TEST_KEY);
    expect(server.requests.length).toBeLessThanOrEqual(8);
  });

  it('keeps an echoed key out of the report and the cache', async () => {
    const htmlResponse = { status: 200, body: `<p>${TEST_KEY}`, headers: { 'content-type': 'text/html' } };
    const echoes = [
      createApiError(500, `Bearer ${TEST_KEY}`),
      { tool: TEST_KEY },
      htmlResponse,
      { status: 200, body: TEST_KEY },
    ];
    const server = await startOpenAiServer((request) => echoes[request.index] ?? respondWithScriptedPick(request));
    const cwd = createTwoSkillProject(5);
    const run = await runEvalAsJson(cwd, server.env, '--retries', '0', '--cache-dir', 'cache');
    const cache = readdirSync(path.join(cwd, 'cache')).map((name) =>
      readFileSync(path.join(cwd, 'cache', name), 'utf8'),
    );
    expect(run.stdout.match(/\[key\]/g)).toHaveLength(3);
    expect([run.stdout, run.stderr, ...cache].join()).not.toContain(TEST_KEY.slice(0, 9));
  });
});
