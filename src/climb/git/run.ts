import { spawn } from 'node:child_process';
import { once } from 'node:events';
import type { Writable } from 'node:stream';
import type { Environment } from '../../core/environment.js';
import { CannotCheckError, getErrorCode } from '../../core/errors.js';
import { t } from '../../core/messages.js';

export interface GitContext {
  root: string;
  env: Environment;
}

export interface GitOptions {
  input?: string;
  env?: Environment;
  /** `name=value` pairs for `git -c`. */
  settings?: string[];
  /** File names need not be UTF-8; as `latin1` they pass through byte for byte. */
  encoding?: 'utf8' | 'latin1';
  /** Held open until git exits: see `startExitWatcher`. */
  watcherPipe?: Writable;
}

export class GitError extends CannotCheckError {}

const CONFIG_OVERRIDES = [
  'core.hooksPath=/dev/null',
  // core.hooksPath does not affect hooks that are defined in config. These are the events of the commands used here.
  'hook.reference-transaction.enabled=false',
  'hook.post-checkout.enabled=false',
  'hook.post-index-change.enabled=false',
  'core.fsmonitor=false',
  'core.safecrlf=false',
  'core.ignoreStat=false',
];

/** Removes the variables that git sets for hooks and aliases, which would redirect every command to one repository. */
export function omitGitLocationVariables(env: Environment): Environment {
  const locationPattern = /^GIT_(DIR|WORK_TREE|INDEX_FILE|COMMON_DIR|PREFIX|\w+_PATHSPECS)$/;
  return Object.fromEntries(Object.entries(env).filter(([name]) => !locationPattern.test(name)));
}

/** Runs git with hooks disabled, and returns its stdout without the final newline. */
export async function runGit(context: GitContext, args: string[], options: GitOptions = {}): Promise<string> {
  const { input = '', encoding = 'utf8', settings = [], watcherPipe } = options;
  const child = spawn('git', [...[...CONFIG_OVERRIDES, ...settings].flatMap((setting) => ['-c', setting]), ...args], {
    cwd: context.root,
    env: { ...context.env, ...options.env },
    stdio: ['pipe', 'pipe', 'pipe', watcherPipe ?? 'ignore'],
    // `detached` gives git its own process group, so SIGINT cannot leave a lock file.
    detached: true,
  });
  const stdout: Buffer[] = [];
  const stderr: Buffer[] = [];
  child.stdout?.on('data', (chunk: Buffer) => stdout.push(chunk));
  child.stderr?.on('data', (chunk: Buffer) => stderr.push(chunk));
  // Git may exit without reading stdin; its exit status reports any failure.
  child.stdin?.on('error', () => {}).end(Buffer.from(input, encoding));
  try {
    await once(child, 'close');
  } catch (error) {
    if (getErrorCode(error) !== 'ENOENT') throw error;
    throw new CannotCheckError(t('git is not on PATH.'), t('Install git 2.25 or later.'));
  }
  if (child.exitCode === 0) return Buffer.concat(stdout).toString(encoding).replace(/\n$/, '');
  const errorOutput = Buffer.concat(stderr).toString().trim();
  throw new GitError(
    t('git {command} failed in {root}: {errorOutput}', { command: args[0]!, root: context.root, errorOutput }),
    t('Fix the cause and run the command again.'),
  );
}

/** Like `runGit`, but returns undefined if git exits with a non-zero status. */
export async function tryGit(context: GitContext, args: string[], options?: GitOptions): Promise<string | undefined> {
  try {
    return await runGit(context, args, options);
  } catch (error) {
    if (error instanceof GitError) return undefined;
    throw error;
  }
}
