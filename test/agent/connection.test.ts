import { describe, expect, it } from 'vitest';
import { AGENTS, type AgentName } from '../../src/agent/agents.js';
import { createTestDirectory } from '../support/files.js';

function resolveConnection(name: AgentName, env, { config = {}, ...choice } = {}) {
  const { model, route } = AGENTS[name].connect({ cwd: '/', configDir: '/', config, env }, choice);
  const { upstream, headers } = route();
  return [upstream.href, Object.values(headers)[0], model];
}

const EVAL_ENV = {
  BXSHEF_EVAL_URL: 'http://eval.test/v1',
  BXSHEF_EVAL_KEY: 'eval-key',
  BXSHEF_EVAL_MODEL: 'eval-model',
};
const EVAL_CONNECTION = ['http://eval.test/v1', 'Bearer eval-key', 'eval-model'];

describe('Codex sends each key only to its own URL', () => {
  it.each([
    [{ ...EVAL_ENV, OPENAI_API_KEY: 'own' }, {}, EVAL_CONNECTION],
    [{ ...EVAL_ENV, CODEX_API_KEY: 'own' }, {}, ['https://api.openai.com/v1', 'Bearer own', undefined]],
    [
      { ...EVAL_ENV, OPENAI_BASE_URL: 'http://own.test/v1', BXSHEF_CODEX_MODEL: 'm' },
      {},
      ['http://own.test/v1', undefined, 'm'],
    ],
    [
      { BXSHEF_EVAL_KEY: 'eval-key', OPENAI_API_KEY: 'own' },
      { model: 'm' },
      ['https://api.openai.com/v1', 'Bearer own', 'm'],
    ],
    [{ CODEX_API_KEY: 'own' }, { url: 'http://flag.test/v1' }, ['http://flag.test/v1', undefined, undefined]],
    [
      { BXSHEF_TRUST_CONFIG: '1' },
      { config: { eval: { url: 'http://config.test/v1', model: 'm' } } },
      ['http://config.test/v1', undefined, 'm'],
    ],
  ])('%j with %j', (env, choice, expected) => {
    expect(resolveConnection('codex', env, choice)).toEqual(expected);
  });

  it.each([
    [{ BXSHEF_EVAL_KEY: 'eval-key' }, /Codex has no key/],
    [{ CODEX_API_KEY: 'ключ' }, /CODEX_API_KEY contains a character outside printable ASCII/],
    [{ OPENAI_BASE_URL: 'sk-pasted' }, /^OPENAI_BASE_URL is not an http or https URL.$/],
  ])('and rejects %j', (env, message) => {
    expect(() => resolveConnection('codex', env)).toThrow(message);
  });
});

it("OpenCode uses eval's settings: only a key, or only a local server", () => {
  expect(resolveConnection('opencode', { ...EVAL_ENV, OPENAI_API_KEY: 'other' })).toEqual(EVAL_CONNECTION);
  expect(resolveConnection('opencode', { BXSHEF_EVAL_KEY: 'k' })).toEqual([
    expect.stringContaining('bitrix24'),
    'Bearer k',
    expect.stringContaining('bitrixgpt'),
  ]);
  const local = { config: { eval: { url: 'http://localhost:11434/v1', model: 'qwen3:8b' } } };
  expect(() => resolveConnection('opencode', {}, local)).toThrow('not trusted');
  const trusted = { BXSHEF_TRUST_CONFIG: '1' };
  expect(resolveConnection('opencode', trusted, local)).toEqual(['http://localhost:11434/v1', undefined, 'qwen3:8b']);
  expect(() => resolveConnection('opencode', {})).toThrow(/needs a key/);
});

describe("a gateway in Claude Code's settings", () => {
  const GATEWAY = { ANTHROPIC_BASE_URL: 'http://gateway.test/', ANTHROPIC_AUTH_TOKEN: 'gateway-key' };
  const createHomeEnv = (text: string | Buffer) => ({ HOME: createTestDirectory({ '.claude/settings.json': text }) });
  const settings = JSON.stringify({ env: GATEWAY, model: 'glm' }, null, 2);

  it.each([
    ['UTF-8', settings],
    ['UTF-8 with a mark and CRLF', `\uFEFF${settings.replaceAll('\n', '\r\n')}`],
    ['UTF-16', Buffer.from(`\uFEFF${settings}`, 'utf16le')],
  ])('is used with its own key and model, from %s', (_encoding, text) => {
    const env = { ...createHomeEnv(text), ANTHROPIC_API_KEY: 'shell-key' };
    expect(resolveConnection('claude', env)).toEqual(['http://gateway.test/', 'Bearer gateway-key', 'glm']);
  });

  it('is overridden by another URL, which does not receive its key', () => {
    const env = { ...createHomeEnv(settings), ANTHROPIC_API_KEY: 'shell-key' };
    const otherConnection = ['http://other.test/', 'shell-key', undefined];
    expect(resolveConnection('claude', { ...env, ANTHROPIC_BASE_URL: 'http://other.test' })).toEqual(otherConnection);
    expect(resolveConnection('claude', env, { url: 'http://other.test' })).toEqual(otherConnection);
  });

  it('causes an error if the file is invalid JSON; an invalid file without a gateway is ignored', () => {
    expect(() => resolveConnection('claude', createHomeEnv(settings.slice(0, -1)))).toThrow(
      /settings\.json names a gateway/,
    );
    expect(resolveConnection('claude', { ...createHomeEnv('{"model": "a",}'), ANTHROPIC_API_KEY: 'k' })[0]).toBe(
      'https://api.anthropic.com/',
    );
  });
});
