import { expect, it } from 'vitest';
import { resolveModel } from '../../src/models/settings.js';

// These tests make no network request.
const resolveSettings = (env: object, choice = {}, config = {}) =>
  resolveModel({ cwd: '/', configDir: '/', env, config: { eval: config } }, choice);

it('prefers flags, then the environment, then the config, then the defaults', () => {
  const key = { BXSHEF_EVAL_KEY: 'key' };
  const env = { ...key, BXSHEF_EVAL_URL: 'https://env.example/v1/', BXSHEF_EVAL_MODEL: 'env' };
  const config = { url: 'https://config.example/v1/chat/completions', model: 'config' };
  expect(resolveSettings(env, { model: 'flag' }, config)).toMatchObject({
    model: 'flag',
    url: 'https://env.example/v1',
  });
  expect(() => resolveSettings(key, {}, config)).toThrow('not trusted');
  expect(resolveSettings({ ...key, BXSHEF_TRUST_CONFIG: '1' }, {}, config)).toMatchObject({
    model: 'config',
    url: 'https://config.example/v1',
  });
  expect(resolveSettings(key)).toMatchObject({
    model: 'bitrix/bitrixgpt-5.6-agent',
    url: 'https://vibecode.bitrix24.tech/v1',
  });
});

it("resolves no model for a fork's pull request, which has a public URL and no key", () => {
  const env = { BXSHEF_EVAL_KEY: '', BXSHEF_EVAL_URL: 'https://api.example/v1' };
  expect(resolveSettings(env)).toBeUndefined();
  expect(resolveSettings(env, { provider: 'openai' })).toMatchObject({ key: undefined });
  expect(resolveSettings({ BXSHEF_EVAL_URL: 'https://192.168.1.5/v1' })).toMatchObject({ provider: 'openai' });
});

it("never uses one provider's key, URL or model for the other", () => {
  const openai = { BXSHEF_EVAL_KEY: 'one', BXSHEF_EVAL_URL: 'https://a.example', BXSHEF_EVAL_MODEL: 'gpt' };
  expect(
    resolveSettings({ ...openai, ANTHROPIC_API_KEY: 'two' }, { provider: 'anthropic' }, { url: 'https://b.example' }),
  ).toMatchObject({
    key: 'two',
    url: 'https://api.anthropic.com',
    model: 'claude-haiku-5-5',
  });
  expect(() => resolveSettings(openai, { provider: 'anthropic' })).toThrow('needs a key');
});

it.each([
  [{ BXSHEF_EVAL_URL: 'sk-secret' }, /not an http/],
  [{ BXSHEF_EVAL_URL: 'https://me:secret@a.example' }, /a password/],
  [{ BXSHEF_EVAL_KEY: 'secret\nline' }, /a character outside printable ASCII/],
])('rejects %j without echoing it', (env, message) => {
  expect(() => resolveSettings(env)).toThrow(message);
  expect(() => resolveSettings(env)).not.toThrow(/secret/);
});
