import { describe, expect, it } from 'vitest';
import { openModel } from '../../src/models/model.js';
import { resolveModel } from '../../src/models/settings.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { startMessagesServer, startOpenAiServer, type ModelRequest } from '../support/model-server.js';
import {
  createApiError,
  createToolCallResponse,
  runEvalInProcess,
  respondWithScriptedPick,
  createPhrases,
  buildProjectContext,
  createSkillFiles,
  createTwoSkillProject,
} from '../support/eval.js';

describe('a server with a short context', () => {
  const TEXTS = { English: 'Imports the goods from a file. ', Russian: 'Загружает товары из файла поставщика. ' };
  /** Four bytes per token approximates real tokenizers in both languages. */
  const estimateTokens = ({ raw }: ModelRequest) => Math.ceil(Buffer.byteLength(raw) / 4);

  function createSetWithTokens(tokens: number, text = TEXTS.English) {
    const description = text.repeat(Math.round(tokens / 10 / (Buffer.byteLength(text) / 4)) - 3).trim();
    const others = Array.from({ length: 9 }, (_, index) =>
      createSkillFiles(`other-${index}`, undefined, { description }),
    );
    return createTestDirectory(
      Object.assign(createSkillFiles('alpha', createPhrases(30, 'alpha'), { description }), ...others),
    );
  }

  /** Simulates a server that drops the start of a long prompt, which lists alpha, and reports `keptTokens`. */
  const createTruncatingScript = (contextTokens: number, keptTokens: number) => (request: ModelRequest) =>
    estimateTokens(request) > contextTokens
      ? createToolCallResponse(['other-8'], keptTokens)
      : createToolCallResponse(['alpha'], estimateTokens(request));

  it.each([
    ['far more than the context', 20_000, TEXTS.English, 4096, 4096],
    ['a little more than the context', 4500, TEXTS.English, 4096, 4096],
    ['more than the context, in Russian', 5000, TEXTS.Russian, 4096, 4096],
    ['more than the context, of which half is kept', 4500, TEXTS.Russian, 4096, 2050],
    ['more than a context of an odd size', 6000, TEXTS.English, 3000, 3000],
  ])('makes the run inconclusive when it is sent %s', async (_what, tokens, text, contextTokens, keptTokens) => {
    const { env, requests } = await startOpenAiServer(createTruncatingScript(contextTokens, keptTokens));
    const result = await runEvalInProcess(createSetWithTokens(tokens, text), env, { maxErrors: 5 });
    expect(result).toMatchObject({ gate: 'inconclusive', score: null, thefts: [] });
    expect(result.nextStep).toContain('OLLAMA_CONTEXT_LENGTH');
    expect(result.cases[29].errors).toEqual([expect.stringContaining(`cut the prompt to ${keptTokens} tokens`)]);
    expect(requests.length).toBeLessThanOrEqual(9);
  });

  it('caches no answer, and prints the setting to change on stderr', async () => {
    let script = createTruncatingScript(4096, 4096);
    const { env } = await startOpenAiServer((request) => script(request));
    const cwd = createSetWithTokens(6000);
    const run = await runCli(['eval', '--format', 'json', '--cache-dir', 'cache'], { cwd, env });
    expect([run.status, run.json().gate]).toEqual([2, 'inconclusive']);
    expect(run.stderr).toMatch(/cut the prompt.*\n.*OLLAMA_CONTEXT_LENGTH/);
    script = createTruncatingScript(8192, 8192);
    expect(await runEvalInProcess(cwd, env, { cacheDir: 'cache' })).toMatchObject({ gate: 'passed', cached: 0 });
  });

  it.each([
    ['reports no usage', () => undefined, 30],
    ['reports a placeholder', () => 1, 30],
    ['counts as others do', estimateTokens, 30],
    ['has a thrifty tokenizer', (request) => Math.ceil(estimateTokens(request) / 2), 31],
    ['leaves out the cached prefix', ({ system }) => (system.startsWith('You') ? 300 : 6000), 31],
    ['happens to count 4096', (request) => (request.system.startsWith('You') ? 4096 : 4170), 31],
  ])('is not reported for a server that %s', async (_what, countTokens, expectedRequestCount) => {
    const { env, requests } = await startOpenAiServer((request) =>
      createToolCallResponse(['alpha'], countTokens(request)),
    );
    expect((await runEvalInProcess(createSetWithTokens(6000), env)).gate).toBe('passed');
    expect(requests).toHaveLength(expectedRequestCount);
  });

  it('is not reported, in repeated runs, for a server that counts only uncached tokens', async () => {
    const cached = new Set<string>();
    const { env } = await startOpenAiServer((request) => {
      const count = cached.has(request.system) ? 300 : estimateTokens(request);
      cached.add(request.system);
      return createToolCallResponse(['alpha'], count);
    });
    const cwd = createSetWithTokens(6000);
    expect([(await runEvalInProcess(cwd, env)).gate, (await runEvalInProcess(cwd, env)).gate]).toEqual([
      'passed',
      'passed',
    ]);
  });

  it('also fails a completion whose prompt was truncated', async () => {
    const body = { content: [{ type: 'text', text: 'yes' }], stop_reason: 'end_turn', usage: { input_tokens: 4096 } };
    const { env } = await startMessagesServer(() => ({ status: 200, body }));
    const model = openModel(resolveModel(buildProjectContext('/', env), { provider: 'anthropic' })!);
    await expect(model.complete({ prompt: 'code '.repeat(9000) })).rejects.toThrow('cut the prompt to 4096');
  });

  it.each([
    ['OpenAI', createApiError(400, 'Your messages resulted in 9000 tokens.', { code: 'context_length_exceeded' })],
    ['Anthropic', createApiError(400, 'prompt is too long: 213462 tokens > 200000 maximum')],
    ['llama.cpp', createApiError(400, 'the request exceeds the available context size, try increasing it')],
    [
      'vLLM',
      { status: 400, body: { object: 'error', message: "This model's maximum context length is 4096 tokens." } },
    ],
  ])('stops immediately on the HTTP 400 of %s', async (_provider, rejection) => {
    const { env, requests } = await startOpenAiServer(() => rejection);
    const result = await runEvalInProcess(createTwoSkillProject(50), env);
    expect(result).toMatchObject({ gate: 'inconclusive', errors: 50, nextStep: expect.stringContaining('context') });
    expect(requests.length).toBeLessThanOrEqual(8);
  });

  it('retries without an output limit if only that limit exceeds the context', async () => {
    const rejection = createApiError(
      400,
      'The maximum context length is 4096 (90 in the messages, 4096 in the completion).',
    );
    const { env } = await startOpenAiServer((request) =>
      /"max_/.test(request.raw) ? rejection : respondWithScriptedPick(request),
    );
    expect((await runEvalInProcess(createTwoSkillProject(3), env)).gate).toBe('passed');
  });
});

describe('when no answer calls a tool', () => {
  it.each([
    ['openai', startOpenAiServer],
    ['anthropic', startMessagesServer],
  ] as const)(
    'a server that ignores tools gives no verdict, and no answer is cached: %s',
    async (provider, startServer) => {
      let ignoresTools = true;
      const { env, requests } = await startServer((request) =>
        ignoresTools ? 'Sure, here is how.' : respondWithScriptedPick(request),
      );
      const [cwd, options] = [createTwoSkillProject(5), { provider, cacheDir: 'cache' }];
      const result = await runEvalInProcess(cwd, env, options);
      expect(result).toMatchObject({
        gate: 'inconclusive',
        score: null,
        nextStep: expect.stringContaining('call tools'),
      });
      expect(requests).toHaveLength(6);
      ignoresTools = false;
      expect(await runEvalInProcess(cwd, env, options)).toMatchObject({
        gate: 'passed',
        cached: 0,
        usage: { requests: 5 },
      });
    },
  );

  it.each([
    ['Ollama', createApiError(400, 'library/gemma3:1b does not support tools')],
    ['llama.cpp', createApiError(500, 'tools param requires --jinja flag')],
    [
      'vLLM',
      createApiError(400, '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set'),
    ],
  ])('a server that rejects tools stops the run immediately: %s', async (_provider, rejection) => {
    const { env, requests } = await startOpenAiServer(() => rejection);
    expect(await runEvalInProcess(createTwoSkillProject(50), env)).toMatchObject({
      errors: 50,
      nextStep: expect.stringContaining('call tools'),
    });
    expect(requests.length).toBeLessThanOrEqual(8);
  });

  it('a server that ignores tools does not pass a set that expects no skill', async () => {
    const { env } = await startOpenAiServer(() => 'Hello.');
    const run = await runCli(['eval'], {
      cwd: createTestDirectory(createSkillFiles('alpha', createPhrases(3, '<none>'))),
      env,
    });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('seems to ignore tools') });
  });

  it('a model that passes the control call fails a bad set, and its answers are cached', async () => {
    const { env, requests } = await startOpenAiServer(respondWithScriptedPick);
    const cwd = createTestDirectory(createSkillFiles('alpha', createPhrases(5, '<none>', 'alpha')));
    expect(await runEvalInProcess(cwd, env, { cacheDir: 'cache' })).toMatchObject({
      gate: 'failed',
      score: 0,
      errors: 0,
    });
    expect(await runEvalInProcess(cwd, env, { cacheDir: 'cache' })).toMatchObject({ gate: 'failed', cached: 5 });
    expect(requests).toHaveLength(6);
  });

  it('except the last, no control call is made, and the earlier <none> answers are cached', async () => {
    const { env, requests } = await startOpenAiServer(respondWithScriptedPick);
    const cwd = createTestDirectory(
      createSkillFiles('alpha', [...createPhrases(3, '<none>'), ...createPhrases(1, 'alpha')]),
    );
    await runEvalInProcess(cwd, env, { cacheDir: 'cache', concurrency: 1 });
    expect(await runEvalInProcess(cwd, env, { cacheDir: 'cache' })).toMatchObject({ hits: 4, cached: 4 });
    expect(requests).toHaveLength(4);
  });
});

it.each([
  ['OpenAI', createApiError(403, 'Country, region, or territory not supported', { type: 'request_forbidden' })],
  ['Anthropic', createApiError(403, 'Request not allowed', { type: 'forbidden' })],
  [
    'Gemini',
    { status: 400, body: [{ error: { code: 400, message: 'User location is not supported for the API use.' } }] },
  ],
])('a region error stops the run immediately, and is not reported as a key error: %s', async (_provider, rejection) => {
  const { env, requests } = await startOpenAiServer(() => rejection);
  await expect(runEvalInProcess(createTwoSkillProject(50), env)).rejects.toMatchObject({
    message: expect.stringContaining('from this region'),
    nextStep: expect.stringContaining('list of countries'),
  });
  expect(requests.length).toBeLessThanOrEqual(8);
});
