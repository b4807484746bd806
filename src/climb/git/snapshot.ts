import { existsSync, mkdirSync, rmSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { readTextFileLossy } from '../../core/text-file.js';
import type { HiddenFiles } from './hidden.js';
import { decodeRawPath, type Repository } from './repository.js';
import { runGit, type GitOptions } from './run.js';

const MAX_PATH_LIST_BYTES = 256 * 1024 * 1024;

/** A file's mode and object, as `git update-index --index-info` reads them. Mode 0 is an absent file. */
interface FileVersion {
  mode: string;
  object: string;
}

export interface FileChange {
  /** The path's bytes, one character each. */
  rawPath: string;
  path: string;
  from: FileVersion;
  to: FileVersion;
}

export const isAbsent = (version: FileVersion): boolean => Number(version.mode) === 0;
export const isIgnoreFile = (rawPath: string): boolean => path.posix.basename(rawPath) === '.gitignore';

export function getPrivateIndexFile(repository: Repository): string {
  return path.join(repository.privateDirectory, 'index');
}

/** Runs git on the engine's private index, so that the user's index is neither read nor modified. */
export function runGitOnPrivateIndex(
  repository: Repository,
  args: string[],
  options: GitOptions = {},
): Promise<string> {
  const env = { GIT_INDEX_FILE: getPrivateIndexFile(repository), GIT_LITERAL_PATHSPECS: '1' };
  // Sparse checkout patterns would add and remove files on disk. Such files are flagged individually instead.
  const settings = ['core.sparseCheckout=false', 'index.sparse=false'];
  return runGit(repository, args, { encoding: 'latin1', ...options, env, settings });
}

/** Loads a tree into the private index. Without `-i`, git would compare a hidden file with the disk, and refuse. */
export async function readTree(repository: Repository, tree: string): Promise<void> {
  await runGitOnPrivateIndex(repository, ['read-tree', '--reset', '-i', tree]);
}

/**
 * Returns the git tree of the files on disk: those in `head` and all that git does not ignore. A `hidden` file is not
 * read, and keeps its `head` version. The private index then holds the tree.
 */
export async function captureWorkingTree(repository: Repository, head: string, hidden: HiddenFiles): Promise<string> {
  discardStaleIndex(repository, hidden);
  await readTree(repository, head);
  if (hidden.size > 0) {
    const indexedPaths = (await runGitOnPrivateIndex(repository, ['ls-files', '-z'])).split('\0');
    const input = indexedPaths.flatMap((rawPath) => (hidden.has(rawPath) ? `${rawPath}\0` : [])).join('');
    await runGitOnPrivateIndex(repository, ['update-index', '--skip-worktree', '-z', '--stdin'], { input });
  }
  await runGitOnPrivateIndex(repository, ['add', '--all']);
  return runGitOnPrivateIndex(repository, ['write-tree']);
}

/**
 * Deletes the private index if the set of `hidden` files has changed. It is reused for its stat data, and would keep
 * stale flags.
 */
function discardStaleIndex(repository: Repository, hidden: HiddenFiles): void {
  const file = path.join(repository.privateDirectory, 'marked');
  const hiddenPathList = [...hidden.keys()].join('\0');
  if (hiddenPathList === (existsSync(file) ? readTextFileLossy(file, MAX_PATH_LIST_BYTES).text : '')) return;
  rmSync(getPrivateIndexFile(repository), { force: true });
  writeFileAtomic(file, hiddenPathList);
}

export async function diffTrees(repository: Repository, from: string, to: string): Promise<FileChange[]> {
  if (from === to) return [];
  const args = ['diff-tree', '-r', '-z', '--no-renames', '--ignore-submodules=none', from, to];
  return parseChanges(await runGit(repository, args, { encoding: 'latin1' }));
}

/** Parses git's raw diff format, as written with `-z`. */
export function parseChanges(listing: string): FileChange[] {
  return [...listing.matchAll(/:(\d+) (\d+) (\w+) (\w+) \w+\0([^\0]+)\0/g)].map(
    ([, fromMode = '', toMode = '', fromObject = '', toObject = '', rawPath = '']) => ({
      rawPath,
      path: decodeRawPath(rawPath),
      from: { mode: fromMode, object: fromObject },
      to: { mode: toMode, object: toObject },
    }),
  );
}

export function formatIndexInfo(changes: FileChange[], side: 'from' | 'to'): string {
  return changes.map((change) => `${change[side].mode} ${change[side].object}\t${change.rawPath}\0`).join('');
}

/** Stages `side` of each change in the private index. */
export async function stageSide(repository: Repository, changes: FileChange[], side: 'from' | 'to'): Promise<void> {
  if (changes.length === 0) return;
  await runGitOnPrivateIndex(repository, ['update-index', '-z', '--index-info'], {
    input: formatIndexInfo(changes, side),
  });
}

/** Returns the tree `base` with `side` of each change applied. Overwrites the private index. */
export async function buildTreeWithChanges(
  repository: Repository,
  base: string,
  changes: FileChange[],
  side: 'from' | 'to',
): Promise<string> {
  await readTree(repository, base);
  await stageSide(repository, changes, side);
  return runGitOnPrivateIndex(repository, ['write-tree']);
}

/**
 * Returns the files that `tree` adds although the rules of `head` ignore them, because the edit removed or overrode a
 * rule.
 */
export async function listUnignoredFiles(
  repository: Repository,
  head: string,
  tree: string,
  changes: FileChange[],
): Promise<FileChange[]> {
  const added = changes.filter((change) => isAbsent(change.from) && !isIgnoreFile(change.rawPath));
  if (added.length === 0 || !changes.some((change) => isIgnoreFile(change.rawPath))) return [];
  // Git reads ignore rules only from a work tree, so check out the old rules into a separate directory.
  const rulesDirectory = path.join(repository.privateDirectory, 'rules');
  rmSync(rulesDirectory, { recursive: true, force: true });
  mkdirSync(rulesDirectory);
  const runGitInRulesDirectory = (args: string[], input?: string): Promise<string> =>
    runGitOnPrivateIndex(
      { ...repository, root: rulesDirectory },
      ['--git-dir', repository.gitDirectory, '--work-tree=.', ...args],
      {
        input,
      },
    );
  await runGitInRulesDirectory(['read-tree', head]);
  const ignoreFiles = (await runGitInRulesDirectory(['ls-files', '-z'])).split('\0').filter(isIgnoreFile);
  await runGitInRulesDirectory(['checkout-index', '-z', '--stdin'], ignoreFiles.map((file) => `${file}\0`).join(''));
  await runGitInRulesDirectory(['read-tree', tree]);
  const ignored = new Set(
    (await runGitInRulesDirectory(['ls-files', '-z', '--cached', '--ignored', '--exclude-standard'])).split('\0'),
  );
  return added.filter((change) => ignored.has(change.rawPath));
}
