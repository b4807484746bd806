import { describe, expect, it } from 'vitest';
import { openModel } from '../../src/models/model.js';
import { parseErrorBody } from '../../src/models/error-body.js';
import { resolveModel } from '../../src/models/settings.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { startMessagesServer, startOpenAiServer, type ModelRequest } from '../support/model-server.js';
import {
  createApiError,
  runEvalInProcess,
  respondWithScriptedPick,
  buildProjectContext,
  createSkillFiles,
  createTwoSkillProject,
} from '../support/eval.js';

const TOOLS_REJECTED = createApiError(
  400,
  "Function tools with reasoning_effort are not supported for gpt-6-astra in /v1/chat/completions. To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
  { type: 'invalid_request_error', param: 'reasoning_effort', code: null },
);

function createGoogleError(message: string, details: object[] = []) {
  return { status: 429, body: [{ error: { code: 429, message, status: 'RESOURCE_EXHAUSTED', details } }] };
}

function wrapInOpenRouterError(status: number, raw: unknown) {
  return createApiError(status, 'Provider returned error', {
    code: status,
    metadata: { raw, provider_name: 'OpenAI' },
  });
}

describe('a model that accepts tools only on /responses', () => {
  function respondAsReasoningModel(request: ModelRequest) {
    const { path, body } = request;
    if ('temperature' in body)
      return createApiError(400, "Unsupported parameter: 'temperature'", { param: 'temperature' });
    if ((body.reasoning_effort ?? body.reasoning?.effort) === 'none')
      return createApiError(400, "Unsupported value: 'reasoning_effort' does not support 'none' with this model.");
    return path === '/v1/responses' ? respondWithScriptedPick(request) : TOOLS_REJECTED;
  }

  it.each([undefined, 'high'])('is called there, with the effort %s', async (reasoningEffort) => {
    const { env, requests } = await startOpenAiServer(respondAsReasoningModel);
    const result = await runEvalInProcess(createTwoSkillProject(10), env, { reasoningEffort, concurrency: 1 });
    expect(result).toMatchObject({ gate: 'passed', hits: 10, usage: { inputTokens: 1000, outputTokens: 100 } });
    expect(result.notes.join()).toContain('sent to /responses');
    expect(result.notes.join()).not.toContain('reasoning_effort');
    expect(requests.length).toBeLessThanOrEqual(13);
    const { body } = requests.at(-1)!;
    expect(body).toMatchObject({ store: false, tools: [{ type: 'function', name: 'alpha' }, { name: 'beta' }] });
    expect(body.reasoning?.effort).toBe(reasoningEffort);
  });

  it('is called there after a 404 that names that path', async () => {
    const rejection = createApiError(
      404,
      'This model is only supported in v1/responses and not in v1/chat/completions.',
    );
    const { env } = await startOpenAiServer((request) =>
      request.body.input ? respondWithScriptedPick(request) : rejection,
    );
    expect((await runEvalInProcess(createTwoSkillProject(3), env)).hits).toBe(3);
  });

  it('is called with reasoning off through a gateway that has no /responses', async () => {
    const { env } = await startOpenAiServer((request) => {
      if (request.body.input) return createApiError(404, 'Not found');
      return request.body.reasoning_effort === 'none' ? respondWithScriptedPick(request) : TOOLS_REJECTED;
    });
    const result = await runEvalInProcess(createTwoSkillProject(3), env, { reasoningEffort: 'low' });
    expect([result.hits, result.notes[0]]).toEqual([3, expect.stringContaining('reasoning off')]);
  });
});

it('omits an empty parameter schema that the endpoint rejects', async () => {
  const rejection = createApiError(
    400,
    'function_declarations[0].parameters.properties: should be non-empty for OBJECT type',
  );
  const { env } = await startOpenAiServer((request) =>
    request.raw.includes('"properties"') ? rejection : respondWithScriptedPick(request),
  );
  expect((await runEvalInProcess(createTwoSkillProject(3), env)).hits).toBe(3);
});

describe('a retry delay in the body', () => {
  it.each([
    [createGoogleError('Quota exceeded, limit: 10. Please retry in 45.5s.', [{ retryDelay: '45s' }]).body, 45_500],
    [createGoogleError('Resource exhausted.', [{ retryDelay: '26s' }]).body, 26_000],
    [{ error: { message: 'Please try again in 820ms. Visit our site.' } }, 820],
    [{ error: { message: 'Please try again in 1m26.5s.' } }, 86_500],
    [{ error: { message: 'Please retry after 20 seconds.' } }, 20_000],
    [wrapInOpenRouterError(429, '{"error":{"message":"Please retry in 3s"}}').body, 3000],
    [{ error: { message: 'Try again in 3 steps.' } }, undefined],
  ])('is parsed from %j', (body, expected) => {
    expect(parseErrorBody(body).retryAfterMs).toBe(expected);
  });

  it('delays the next request', async () => {
    const arrivalTimes: number[] = [];
    const rejection = createGoogleError('You exceeded your current quota. limit: 10\nPlease retry in 1.5s.');
    const { env } = await startOpenAiServer((request) =>
      arrivalTimes.push(performance.now()) === 1 ? rejection : respondWithScriptedPick(request),
    );
    expect((await runEvalInProcess(createTwoSkillProject(2), env, { concurrency: 1 })).hits).toBe(2);
    expect(arrivalTimes[1] - arrivalTimes[0]).toBeGreaterThanOrEqual(1490);
  });
});

describe('a rejection that will recur', () => {
  const regionError = JSON.stringify({ error: { message: 'Country, region, or territory not supported' } });
  const dailyQuota = [
    { violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier' }] },
    { retryDelay: '5s' },
  ];

  it.each([
    [
      'a quota of zero',
      createGoogleError('You exceeded your current quota. limit: 0\nPlease retry in 45s.'),
      /quota of 0/,
    ],
    ['a daily quota', createGoogleError('You exceeded your current quota.', dailyQuota), /daily quota.*PerDay/],
    [
      'a spending limit',
      createApiError(400, 'You have reached your specified API usage limits.'),
      /spending limit.*usage limits/,
    ],
    ['a wrapped region error', wrapInOpenRouterError(403, regionError), /from this region.*Country, region/],
    ['a region error under "data"', wrapInOpenRouterError(403, { data: regionError }), /from this region/],
    ['a wrapped 400', wrapInOpenRouterError(400, '{"error":{"message":"Tool choice is off"}}'), /Tool choice is off/],
    [
      'a long description',
      createApiError(400, "Invalid 'tools[0].function.description': string too long."),
      /string too long/,
    ],
  ])('stops the run and shows the cause: %s', async (_name, rejection, expectedMessage) => {
    const { env, requests } = await startOpenAiServer(() => rejection);
    const { status, stderr } = await runCli(['eval'], { cwd: createTwoSkillProject(60), env });
    expect([status, stderr]).toEqual([2, expect.stringMatching(expectedMessage)]);
    expect(stderr).not.toContain('--concurrency');
    expect(requests.length).toBeLessThanOrEqual(12);
  });

  it('is not assumed while the errors are within --max-errors', async () => {
    const { env } = await startOpenAiServer((request) =>
      request.index < 6 ? createApiError(400, 'Bad input') : respondWithScriptedPick(request),
    );
    expect(await runEvalInProcess(createTwoSkillProject(20), env, { maxErrors: 6 })).toMatchObject({
      gate: 'passed',
      errors: 6,
      hits: 14,
    });
  });

  it('stops eval suggest too', async () => {
    const { env, requests } = await startOpenAiServer(() => createApiError(400, 'Bad input'));
    const cwd = createTestDirectory(
      Object.assign({}, ...Array.from({ length: 40 }, (_, index) => createSkillFiles(`skill-${index}`))),
    );
    const { status, stderr } = await runCli(['eval', 'suggest', '--all'], { cwd, env });
    expect([status, stderr]).toEqual([2, expect.stringContaining('Bad input')]);
    expect(requests.length).toBeLessThan(20);
  });
});

describe('Anthropic', () => {
  const options = { provider: 'anthropic' } as const;

  it('gets the workspace header from either variable, which the error names if it is missing', async () => {
    const rejection = createApiError(
      400,
      'anthropic-workspace-id is required when authenticating with an identity-linked API key',
    );
    const { env, requests } = await startMessagesServer((request) =>
      request.headers['anthropic-workspace-id'] === 'wrkspc_1' ? respondWithScriptedPick(request) : rejection,
    );
    const cwd = createTwoSkillProject(5);
    await expect(runEvalInProcess(cwd, env, options)).rejects.toMatchObject({
      nextStep: expect.stringContaining('ANTHROPIC_WORKSPACE_ID'),
    });
    expect(requests).toHaveLength(1);
    expect((await runEvalInProcess(cwd, { ...env, ANTHROPIC_WORKSPACE_ID: 'wrkspc_1' }, options)).hits).toBe(5);
    expect(
      (await runEvalInProcess(cwd, { ...env, ANTHROPIC_CUSTOM_HEADERS: 'Anthropic-Workspace-Id: wrkspc_1' }, options))
        .hits,
    ).toBe(5);
  });

  it('gets the effort, unless the model rejects it', async () => {
    const { env, requests } = await startMessagesServer((request) =>
      request.body.model === 'old' && request.body.output_config
        ? createApiError(400, 'This model does not support the effort parameter.')
        : respondWithScriptedPick(request),
    );
    await runEvalInProcess(createTwoSkillProject(), env, { ...options, reasoningEffort: 'low' });
    expect(requests[0].body.output_config).toEqual({ effort: 'low' });
    const result = await runEvalInProcess(createTwoSkillProject(), env, {
      ...options,
      reasoningEffort: 'low',
      model: 'old',
    });
    expect([result.hits, result.notes[0]]).toEqual([1, expect.stringContaining('rejects the effort "low"')]);
  });
});

it.each([
  ['openai', startOpenAiServer],
  ['anthropic', startMessagesServer],
] as const)(
  '%s: a truncated reply is requested again with a larger limit, which is kept',
  async (provider, startServer) => {
    const getLimit = ({ body }: ModelRequest) => body.max_tokens ?? body.max_completion_tokens;
    const { env, requests } = await startServer((request) =>
      getLimit(request) < 10_000 ? { text: 'The', stop: 'cut' } : 'Complete.',
    );
    const model = openModel(resolveModel(buildProjectContext('/', env), { provider, retries: 0 })!);
    expect(await model.complete({ prompt: 'first', maxTokens: 4000 })).toBe('Complete.');
    expect(await model.complete({ prompt: 'second', maxTokens: 4000 })).toBe('Complete.');
    expect(requests.map(getLimit)).toEqual([4000, 16_000, 16_000]);
  },
);
