import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { ROOT, createTestDirectory } from './files.js';

/**
 * Returns the path of the pinned Claude Code. Install scripts are disabled, so `.bin/claude` is a stub and the
 * platform's package is used.
 */
export function findClaudeBinary() {
  const scope = path.join(ROOT, 'node_modules/@anthropic-ai');
  const binary = readdirSync(scope)
    .filter((name) => name.startsWith(`claude-code-${process.platform}-${process.arch}`))
    .sort()
    .map((name) => path.join(scope, name, 'claude'))
    .find(existsSync);
  if (!binary) throw new Error('Claude Code for this platform is not in node_modules. Run npm ci.');
  return binary;
}

/**
 * Returns the environment in which the CLI runs the pinned Claude Code against `server`, from `startMessagesServer`. It
 * inherits no variable.
 */
export function createClaudeEnv(server: { env: Record<string, string> }) {
  return {
    ...server.env,
    BXSHEF_CLAUDE: findClaudeBinary(),
    HOME: createTestDirectory(),
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  };
}
