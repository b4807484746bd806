import { expect, it } from 'vitest';
import { createTestDirectory } from '../support/files.js';
import { startMessagesServer, TEST_KEY } from '../support/model-server.js';
import {
  createApiError,
  runEvalAsJson,
  respondWithScriptedPick,
  createPhrases,
  createSkillFiles,
  createTwoSkillProject,
} from '../support/eval.js';

const ANTHROPIC = ['--provider', 'anthropic'];

it('is not selected merely because its key is in the environment', async () => {
  const server = await startMessagesServer(respondWithScriptedPick);
  expect((await runEvalAsJson(createTwoSkillProject(), server.env)).json()).toMatchObject({
    provider: 'offline',
    gate: 'not-enforced',
  });
  expect(server.requests).toEqual([]);
});

it('is selected by the config, and sends a cache breakpoint and no parameter that newer models reject', async () => {
  const server = await startMessagesServer(() => ({ text: 'I will load it.', tool: 'alpha' }));
  const config = JSON.stringify({ eval: { provider: 'anthropic', model: 'claude-opus-5-5' } });
  const run = await runEvalAsJson(
    createTestDirectory({ '.bxshef.json': config, ...createSkillFiles('alpha', createPhrases(1, 'alpha')) }),
    server.env,
  );
  expect(run.json()).toMatchObject({ provider: 'anthropic', model: 'claude-opus-5-5', score: 1 });
  expect(server.requests[0]).toMatchObject({
    path: '/v1/messages',
    headers: { 'x-api-key': TEST_KEY, 'anthropic-version': expect.any(String) },
    body: { tool_choice: { type: 'auto' }, system: [{ cache_control: { type: 'ephemeral' } }] },
  });
  expect(server.requests[0].body).not.toHaveProperty('temperature');
});

it('lets one request write the prompt cache before the others start, and counts the cached tokens', async () => {
  let isCacheWritten = false;
  const server = await startMessagesServer(async () => {
    const usage = {
      input_tokens: 5,
      [isCacheWritten ? 'cache_read_input_tokens' : 'cache_creation_input_tokens']: 1000,
    };
    if (!isCacheWritten) await new Promise((resolve) => setTimeout(resolve, 300));
    isCacheWritten = true;
    return { status: 200, body: { content: [{ type: 'tool_use', name: 'alpha' }], stop_reason: 'tool_use', usage } };
  });
  const run = await runEvalAsJson(createTwoSkillProject(6), server.env, ...ANTHROPIC);
  expect(run.json().usage).toMatchObject({ requests: 6, inputTokens: 6030, cachedInputTokens: 5000 });
});

it('retries a 529, and treats a truncated or refused answer as an error', async () => {
  const replies = [
    { text: 'No skill fits.' },
    { text: 'I', stop: 'max_tokens' },
    { stop: 'refusal' },
    { text: 'I', stop: 'error' },
    { status: 200, body: { content: [], stop_reason: null } },
    { tool: 'alpha' },
  ];
  const server = await startMessagesServer(({ index, input }) =>
    index === 0 ? createApiError(529, 'Overloaded', { type: 'overloaded_error' }) : replies[input.split(' ')[1]],
  );
  const run = await runEvalAsJson(createTwoSkillProject(replies.length), server.env, ...ANTHROPIC, '--retries', '1');
  expect(run.json().cases.map(({ picks }) => picks)).toEqual([['<none>'], [null], [null], [null], [null], ['alpha']]);
  expect(run.status).toBe(2);
});

it('stops at the first request when the key is wrong', async () => {
  const server = await startMessagesServer(() =>
    createApiError(401, 'invalid x-api-key', { type: 'authentication_error' }),
  );
  const run = await runEvalAsJson(createTwoSkillProject(20), server.env, ...ANTHROPIC);
  expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('Check ANTHROPIC_API_KEY') });
  expect(server.requests).toHaveLength(1);
});
