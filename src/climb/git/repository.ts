import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from '../../core/environment.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { tryGit, runGit, GitError, omitGitLocationVariables, type GitContext } from './run.js';

export interface Repository extends GitContext {
  gitDirectory: string;
  /** The directory of the engine's files for this checkout, inside `gitDirectory`. */
  privateDirectory: string;
}

export interface Head {
  commit: string;
  tree: string;
  /** Null when HEAD is detached. */
  branch: string | null;
}

export async function openRepository(directory: string, fullEnv: Environment): Promise<Repository> {
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CannotCheckError(
      t('There is no directory {directory}.', { directory }),
      t("Paths start at the repository's root."),
    );
  }
  const env = omitGitLocationVariables(fullEnv);
  try {
    const output = await runGit({ root: directory, env }, ['rev-parse', '--show-toplevel', '--absolute-git-dir']);
    const [root = '', gitDirectory = ''] = output.split('\n');
    return { root, env, gitDirectory, privateDirectory: path.join(gitDirectory, 'belay') };
  } catch (error) {
    if (!(error instanceof GitError)) throw error;
    throw new CannotCheckError(
      error.message,
      t('A climb needs a git repository: go to one, or run git init and commit.'),
    );
  }
}

/** Decodes `rawPath` as UTF-8. Git paths are kept as one character per byte, since a file name need not be UTF-8. */
export const decodeRawPath = (rawPath: string): string => Buffer.from(rawPath, 'latin1').toString();

/** Returns the absolute path of `rawPath`, as bytes. */
export function resolveRawPath({ root }: Repository, rawPath: string): Buffer {
  return Buffer.concat([Buffer.from(root + path.sep), Buffer.from(rawPath, 'latin1')]);
}

export async function readHead(repository: Repository): Promise<Head> {
  const output = await tryGit(repository, ['rev-parse', 'HEAD', 'HEAD^{tree}', '--symbolic-full-name', 'HEAD', '--']);
  if (!output)
    throw new CannotCheckError(
      t('{root} has no commit on its branch.', { root: repository.root }),
      t('Make a first commit.'),
    );
  const [commit = '', tree = '', ref = ''] = output.split('\n');
  return { commit, tree, branch: ref.startsWith('refs/heads/') ? ref.slice('refs/heads/'.length) : null };
}

export function resolveTree(repository: Repository, commit: string): Promise<string> {
  return runGit(repository, ['rev-parse', `${commit}^{tree}`]);
}

export function findBranchTip(repository: Repository, branch: string): Promise<string | undefined> {
  return tryGit(repository, ['rev-parse', '--quiet', '--verify', `refs/heads/${branch}`]);
}

const OPERATIONS = { MERGE_HEAD: 'merge', CHERRY_PICK_HEAD: 'cherry-pick', REVERT_HEAD: 'revert' };

export async function rejectUnfinishedOperation(repository: Repository): Promise<void> {
  // In a reftable repository these refs are not files, so git resolves them. It prints one line for each.
  const input = `${Object.keys(OPERATIONS).join('\n')}\n`;
  const objectTypes = (await runGit(repository, ['cat-file', '--batch-check=%(objecttype)'], { input })).split('\n');
  const operation = existsSync(path.join(repository.gitDirectory, 'rebase-apply', 'applying'))
    ? 'git am'
    : Object.values(OPERATIONS)[objectTypes.indexOf('commit')];
  if (operation === undefined) return;
  throw new CannotCheckError(
    t('A {operation} is in progress in {root}.', { operation, root: repository.root }),
    t('Finish or abort it first.'),
  );
}

const FALLBACK_IDENTITY = {
  GIT_AUTHOR_NAME: 'bxshef',
  GIT_AUTHOR_EMAIL: 'bxshef@localhost',
  GIT_COMMITTER_NAME: 'bxshef',
  GIT_COMMITTER_EMAIL: 'bxshef@localhost',
};

const repositoriesWithoutIdentity = new WeakSet<Repository>();

/** Creates a commit on no branch. The author is the user's git identity, or `FALLBACK_IDENTITY` if there is none. */
export async function commitTree(
  repository: Repository,
  tree: string,
  parents: string[],
  message: string,
): Promise<string> {
  const args = ['commit-tree', '--no-gpg-sign', ...parents.flatMap((parent) => ['-p', parent]), tree];
  const input = `${message.replaceAll('\0', '')}\n`;
  const commit = repositoriesWithoutIdentity.has(repository) ? undefined : await tryGit(repository, args, { input });
  if (commit) return commit;
  repositoriesWithoutIdentity.add(repository);
  return runGit(repository, args, { input, env: FALLBACK_IDENTITY });
}

/** Commits `tree` under a unique ref, so that neither a later save nor `git gc` can remove it. */
export async function saveTree(
  repository: Repository,
  tree: string,
  parents: string[],
  { label, message }: { label: string; message: string },
): Promise<string> {
  const commit = await commitTree(repository, tree, parents, message);
  await runGit(repository, ['update-ref', `refs/belay/${label}-${commit.slice(0, 12)}`, commit]);
  return commit;
}
