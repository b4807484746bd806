import { inspect } from 'node:util';
import { describe, expect, it } from 'vitest';
import * as z from 'zod/mini';
import { createProxyAwareFetch } from '../../src/core/http.js';
import { completeJson } from '../../src/models/json.js';
import { openModel } from '../../src/models/model.js';
import { startMessagesServer, startOpenAiServer, TEST_KEY, type ModelScript } from '../support/model-server.js';

const SERVERS = { openai: startOpenAiServer, anthropic: startMessagesServer };
const verdictSchema = z.object({ score: z.number() });

describe.each(['openai', 'anthropic'] as const)('%s', (provider) => {
  async function openScriptedModel(script: ModelScript) {
    const { url, requests } = await SERVERS[provider](script);
    const settings = { provider, url, model: 'm', key: TEST_KEY, timeoutSeconds: 60, retries: 1 };
    return {
      requests,
      model: openModel({ ...settings, reasoningEffort: undefined, fetch: createProxyAwareFetch({}) }),
    };
  }

  it('completes a prompt with an image, and counts the tokens', async () => {
    const { model, requests } = await openScriptedModel(({ system, input }) => `${system}|${input}`);
    const images = [{ mediaType: 'image/png' as const, data: Buffer.from('picture') }];
    expect(await model.complete({ system: 'Judge.', prompt: 'Оцени', images })).toBe('Judge.|Оцени');
    expect(requests[0].raw).toContain(Buffer.from('picture').toString('base64'));
    expect(model.usage).toEqual({ requests: 1, inputTokens: 100, cachedInputTokens: 0, outputTokens: 10 });
  });

  it.each(['{"score": 7}', 'Here [sic]:\n```json\n{"score": 7}\n```', '<think>{"score": 1}</think>So {"score": 7}.'])(
    'finds the JSON in %j',
    async (answer) => {
      const { model } = await openScriptedModel(() => answer);
      expect(await completeJson(model, { prompt: 'p' }, verdictSchema)).toEqual({ score: 7 });
    },
  );

  it('retries JSON of the wrong shape once, then fails', async () => {
    const { model, requests } = await openScriptedModel(() => '{"score": "high"}');
    await expect(completeJson(model, { prompt: 'p' }, verdictSchema)).rejects.toThrow(/score .*expected number/);
    expect(requests.map(({ input }) => input.includes('expected number'))).toEqual([false, true]);
  });

  it('never returns a truncated or empty answer', async () => {
    const stop = provider === 'openai' ? 'length' : 'max_tokens';
    const { model } = await openScriptedModel(({ input }) =>
      input === 'cut' ? { text: 'The score is 1', stop } : ' ',
    );
    await expect(model.complete({ prompt: 'cut' })).rejects.toThrow('cut at the token limit');
    await expect(model.complete({ prompt: 'empty' })).rejects.toThrow('is empty');
  });

  it('keeps the key out of answers, errors and dumps', async () => {
    const rejection = { status: 401, body: { error: { message: `No such key: ${TEST_KEY}` } } };
    const { model, requests } = await openScriptedModel(({ index }) =>
      index === 0 ? `Yours is ${TEST_KEY}` : rejection,
    );
    expect(await model.complete({ prompt: 'p' })).toBe('Yours is [key]');
    const error = await model.complete({ prompt: 'p' }).catch((thrown) => thrown);
    expect(error).toMatchObject({ kind: 'setup', message: expect.stringContaining('No such key: [key]') });
    expect(inspect([model, error], { depth: 9, showHidden: true })).not.toContain(TEST_KEY);
    expect(requests.map(({ headers }) => headers['x-api-key'])).toEqual([TEST_KEY, TEST_KEY]);
  });
});
