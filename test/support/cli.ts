import { readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { ROOT, createTestDirectory } from './files.js';

export const BIN = path.join(ROOT, 'bin/run.js');

export interface CliOptions {
  cwd?: string;
  env?: Record<string, string>;
  input?: string;
}

/** Starts the built CLI. It inherits only PATH, so no test can reach a real model. */
export function startCli(args: string[], { cwd = ROOT, env = {}, input = '' }: CliOptions = {}) {
  return execa(process.execPath, [BIN, ...args], {
    cwd,
    env: { PATH: process.env.PATH, ...env },
    extendEnv: false,
    input,
    reject: false,
  });
}

export async function runCli(args: string[], options?: CliOptions) {
  const { exitCode, stdout, stderr } = await startCli(args, options);
  return {
    status: exitCode,
    stdout,
    stderr,
    json() {
      if (!stdout.startsWith('{')) throw new Error(`No JSON, status ${exitCode}:\n${stdout}\n${stderr}`);
      return JSON.parse(stdout);
    },
  };
}

/** Runs the CLI with `args`, and returns the concatenated text of the bundle files that it loaded. */
export async function readCodeLoadedByCli(args: string[], options: CliOptions = {}) {
  const directory = createTestDirectory({
    'spy.cjs': `process.on('exit', () => require('fs').writeFileSync(__dirname + '/loaded', Object.keys(require.cache).join('\\n')));`,
  });
  await runCli(args, { ...options, env: { ...options.env, NODE_OPTIONS: `--require ${directory}/spy.cjs` } });
  const files = readFileSync(path.join(directory, 'loaded'), 'utf8').split('\n');
  return files.map((file) => readFileSync(file, 'utf8')).join('\n');
}
