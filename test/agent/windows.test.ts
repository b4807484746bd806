import { chmodSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { resolveNpmShim, locateExecutable } from '../../src/agent/executable.js';
import { buildWindowsVariables } from '../../src/agent/windows.js';
import { readVariable } from '../../src/core/environment.js';
import { createTestDirectory } from '../support/files.js';

// Tests only the file name rules; no Windows executable runs.
const { platform } = process;
beforeEach(() => void Object.defineProperty(process, 'platform', { value: 'win32' }));
afterEach(() => void Object.defineProperty(process, 'platform', { value: platform }));

test.each([
  ['a global install', '.'],
  ["a project's", 'node_modules/.bin'],
])("the executable is resolved from npm's batch file, in %s", (_what, bin) => {
  const shims = [`${bin}/claude`, `${bin}/claude.cmd`];
  const directory = realpathSync(
    createTestDirectory({
      ...Object.fromEntries(shims.map((shim) => [shim, ''])),
      'node_modules/@anthropic-ai/claude-code/package.json': '{ "bin": { "claude": "bin/claude.exe" } }',
    }),
  );
  for (const shim of shims) chmodSync(path.join(directory, shim), 0o755);
  const directories = [path.join(directory, bin)];

  const shimPath = locateExecutable('claude', directories, { PathExt: '.EXE;.CMD' })!;

  expect([shimPath, locateExecutable('claude.cmd', directories, {})]).toEqual(
    Array(2).fill(path.join(directory, bin, 'claude.cmd')),
  );
  expect(locateExecutable('claude', directories, { PathExt: '.EXE' })).toBeUndefined();
  expect(resolveNpmShim(shimPath, '@anthropic-ai/claude-code', 'claude')).toBe(
    path.join(directory, 'node_modules/@anthropic-ai/claude-code/bin/claude.exe'),
  );
  expect(resolveNpmShim(shimPath, 'not-installed', 'claude')).toBe(shimPath);
});

test('a copied environment is read case-insensitively, and an agent gets only its system variables', () => {
  const env = { Path: 'C:\\bin', SYSTEMROOT: 'C:\\Windows', TEMP: 'C:\\Temp', OPENAI_API_KEY: 'secret' };
  const variables = buildWindowsVariables(env, '/runner');
  expect(readVariable(env, 'PATH')).toBe('C:\\bin');
  expect(variables).toMatchObject({ SystemRoot: 'C:\\Windows', TEMP: '/runner', USERPROFILE: '/runner' });
  expect(Object.values(variables)).not.toContain('secret');
});
