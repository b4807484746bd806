import { expect, it } from 'vitest';
import { AGENTS } from '../../src/agent/agents.js';
import { resolveEvalSettings } from '../../src/eval/settings.js';
import { createTestDirectory } from '../support/files.js';
import { TEST_KEY } from '../support/model-server.js';

// These tests make no network request.
function resolveClaudeOrigin(env: object, config: object, url?: string) {
  const userEnv = {
    HOME: createTestDirectory(),
    CLAUDE_CONFIG_DIR: createTestDirectory(),
    ANTHROPIC_API_KEY: TEST_KEY,
  };
  const project = { cwd: '/', configDir: '/', env: { ...userEnv, ...env }, config: { eval: config } };
  const { choice } = resolveEvalSettings(project, { agent: 'claude', url }).selector.agent;
  return AGENTS.claude.connect(project, choice).route().upstream.origin;
}

it("resolves Claude Code's URL from the flag, then the environment, then the config if its provider is anthropic", () => {
  const config = { provider: 'anthropic', url: 'https://config.example/v1' };
  const env = { ANTHROPIC_BASE_URL: 'https://env.example' };
  expect(resolveClaudeOrigin(env, config, 'https://flag.example')).toBe('https://flag.example');
  expect(resolveClaudeOrigin(env, config)).toBe('https://env.example');
  expect(resolveClaudeOrigin({}, config)).toBe('https://config.example');
  expect(resolveClaudeOrigin({}, { url: config.url })).toBe('https://api.anthropic.com');
});
