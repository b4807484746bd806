import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { initClimb } from '../../src/climb/engine/init.js';
import type { ClimbInitOptions } from '../../src/climb/engine/plan.js';
import { readClimbView } from '../../src/climb/engine/read.js';
import { summarizeClimb } from '../../src/climb/state/summary.js';
import { tryStep } from '../../src/climb/engine/step.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory, writeTree, type FileTree } from '../support/files.js';

/** An environment with no git identity and no system config. */
export const ENV = { PATH: process.env.PATH!, GIT_CONFIG_NOSYSTEM: '1' };

/** Returns test helpers for the checkout in `directory`. By default its check is `cat score`, and lower is better. */
export function openCheckout(directory: string) {
  const notices: string[] = [];
  const context = { cwd: directory, env: ENV, onNotice: (text: string) => void notices.push(text) };
  const runGit = (...args: string[]) => {
    const settings = ['user.name=Test', 'user.email=test@example.com', 'core.quotePath=false'];
    const options = { cwd: directory, env: ENV, encoding: 'utf8', stdio: 'pipe' } as const;
    return execFileSync('git', [...settings.flatMap((setting) => ['-c', setting]), ...args], options).trimEnd();
  };
  const writeFiles = (tree: FileTree) => writeTree(directory, tree);
  return {
    dir: directory,
    context,
    notices,
    git: runGit,
    write: writeFiles,
    path: (file: string) => path.join(directory, file),
    read: (file: string) => readFileSync(path.join(directory, file), 'utf8'),
    has: (file: string) => existsSync(path.join(directory, file)),
    getGitStatus: () => runGit('status', '--porcelain'),
    /** Returns every git object, reachable or not, and every file in `.belay`. */
    dumpStoredContent: () =>
      runGit('cat-file', '--batch-all-objects', '--batch') + runGit('grep', '--no-index', '--text', '', '.belay'),
    commit(tree: FileTree, message = 'By hand') {
      writeFiles(tree);
      runGit('add', '--all');
      runGit('commit', '--quiet', '--allow-empty', '-m', message);
    },
    init: (options: Partial<ClimbInitOptions> = {}) =>
      initClimb(context, {
        name: 'up',
        goal: 'A low score',
        checks: ['cat score'],
        direction: 'min',
        repeat: 1,
        ...options,
      }),
    /** Writes a score or a set of files, and tries them as a step. */
    async step(edit: number | FileTree, options: { idea?: string; fix?: boolean } = {}) {
      writeFiles(typeof edit === 'number' ? { score: `${edit}\n` } : edit);
      const { climb, entry } = await tryStep(context, { idea: 'An idea', ...options });
      return { ...summarizeClimb(climb), ...entry };
    },
    readSummary: async () => summarizeClimb((await readClimbView(context)).climb),
    cli: (...args: string[]) => runCli(['climb', ...args], { cwd: directory, env: ENV }),
  };
}

export function createScratchRepository(tree: FileTree = {}, directory = path.join(createTestDirectory(), 'repo')) {
  writeTree(directory, { score: '100\n', ...tree });
  const repo = openCheckout(directory);
  repo.git('init', '--quiet', '--template=', '--initial-branch=main');
  repo.commit({}, 'Start');
  return repo;
}

export async function startScratchClimb(options: Partial<ClimbInitOptions> = {}, tree: FileTree = {}) {
  const repo = createScratchRepository(tree);
  await repo.init(options);
  return repo;
}

/** Creates a repository and its sibling `../web`, with the options of a climb on the sum of their scores. */
export function createTwoRepositories(tree: FileTree = {}) {
  const repo = createScratchRepository(tree);
  const web = createScratchRepository(tree, repo.path('../web'));
  return { repo, web, options: { checks: ['cat score', 'cat ../web/score'], repos: ['../web'] } };
}

export function isRunning(pid: number) {
  try {
    return !execFileSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' })
      .trim()
      .startsWith('Z');
  } catch {
    return false;
  }
}

export const POLL_OPTIONS = { timeout: 60_000, interval: 20 };
