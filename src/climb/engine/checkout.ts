import { existsSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import { findHiddenCopies } from '../git/hidden-copies.js';
import { listHiddenEdits, listHiddenFiles, type HiddenFiles } from '../git/hidden.js';
import { readFileModes, type FileModes } from '../git/modes.js';
import { readHead, rejectUnfinishedOperation, type Head, type Repository } from '../git/repository.js';
import { runGit } from '../git/run.js';
import { diffTrees, parseChanges, captureWorkingTree, type FileChange } from '../git/snapshot.js';
import { rejectTrackedState } from '../state/store.js';
import type { Climb } from '../state/types.js';

/** The state of a repository at the start of a command. */
export interface Checkout {
  repository: Repository;
  head: Head;
  /** The id of the git tree of the files on disk. */
  tree: string;
  /** The id of the git tree of the user's index. */
  staged: string;
  changes: FileChange[];
  /** The permissions of the changed files. */
  modes: FileModes;
  hidden: HiddenFiles;
}

const SUBMODULE_MODE = '160000';

/** Reads the state of `repository`. Throws if it holds changes that a step could not save or revert. */
export async function inspectCheckout(repository: Repository): Promise<Checkout> {
  const [head, hidden] = await Promise.all([
    readHead(repository),
    listHiddenFiles(repository),
    rejectUnfinishedOperation(repository),
    rejectTrackedState(repository),
  ]);
  if (hidden.size > 0) await rejectStagedHiddenFiles(repository, hidden);
  await rejectHiddenCopies(repository, hidden);
  const staged = await runGit(repository, ['write-tree']);
  const tree = await captureWorkingTree(repository, head.commit, hidden);
  const changes = await diffTrees(repository, head.tree, tree);
  const submoduleChanges = changes.filter(({ from, to }) => [from.mode, to.mode].includes(SUBMODULE_MODE));
  const unsavablePaths = new Set([
    ...submoduleChanges.map((change) => change.path),
    ...(await listEditedSubmodules(repository)),
  ]);
  if (unsavablePaths.size > 0) {
    throw new CannotCheckError(
      t('A step cannot save or revert changes in a submodule or a nested repository: {list}.', {
        list: formatTruncatedList([...unsavablePaths]),
      }),
      t('Undo them, commit them by hand and relock, or have git ignore the directory and climb in it with --repo.'),
    );
  }
  return { repository, head, tree, staged, changes, modes: readFileModes(repository, changes, 'to'), hidden };
}

async function rejectHiddenCopies(repository: Repository, hidden: HiddenFiles): Promise<void> {
  const copies = await findHiddenCopies(repository, hidden);
  if (copies.length === 0) return;
  throw new CannotCheckError(
    t('These contain edits from skip-worktree or assume-unchanged files, and a step would commit them: {list}.', {
      list: formatTruncatedList(copies),
    }),
    t('Undo that, or have git ignore them. If the text is not private, commit it by hand and relock.'),
  );
}

/**
 * Throws if a hidden file has staged changes: a step resets the index, which would drop its flag or its staged version.
 */
async function rejectStagedHiddenFiles(repository: Repository, hidden: HiddenFiles): Promise<void> {
  const listing = await runGit(repository, ['diff-index', '--cached', '-z', '--no-renames', 'HEAD', '--'], {
    encoding: 'latin1',
  });
  const files = parseChanges(listing).flatMap((change) => (hidden.has(change.rawPath) ? change.path : []));
  if (files.length === 0) return;
  throw new CannotCheckError(
    t('Git was told to leave these alone, and they also have staged changes: {list}.', {
      list: formatTruncatedList(files),
    }),
    t('Unstage them with git restore --staged FILE, then mark them again, or have git ignore a new one.'),
  );
}

export async function reportHiddenEdits(checkouts: Checkout[], notify: (text: string) => void): Promise<void> {
  const edits = await Promise.all(checkouts.map(({ repository, hidden }) => listHiddenEdits(repository, hidden)));
  const files = edits
    .flatMap((paths) => [...paths])
    .map((file) => formatRelativePath(checkouts[0]!.repository.root, file));
  if (files.length === 0) return;
  notify(
    t(
      'Git was told to leave these alone, so their edits are no part of any step: {list}. The check still sees them, and the branch will not hold them.',
      { list: formatTruncatedList(files) },
    ),
  );
}

async function listEditedSubmodules(repository: Repository): Promise<string[]> {
  if (!existsSync(path.join(repository.root, '.gitmodules'))) return [];
  const status = await runGit(repository, [
    'status',
    '--porcelain=v2',
    '-z',
    '--no-renames',
    '--ignore-submodules=none',
  ]);
  return status.split('\0').flatMap((row) => /^1 \S\S S.(?:M.|.U)(?: \S+){5} (.*)/s.exec(row)?.[1] ?? []);
}

export function requireBranches(climb: Climb, checkouts: Checkout[]): void {
  checkouts.forEach(({ repository, head }, index) => {
    const { branch } = climb.repositories[index]!;
    if (head.branch === branch) return;
    throw new CannotCheckError(
      t('{root} is on {branch}, and the climb "{name}" is on {branch2}.', {
        root: repository.root,
        branch: head.branch ?? t('a detached HEAD'),
        name: climb.name,
        branch2: branch,
      }),
      t('Run git switch {branch}. To bring in commits from elsewhere, merge them there and run bxshef climb relock.', {
        branch,
      }),
    );
  });
}

/** Throws unless each repository is at its recorded head: the best score is valid only for those commits. */
export function requireMeasuredHeads(climb: Climb, checkouts: Checkout[]): void {
  requireBranches(climb, checkouts);
  checkouts.forEach(({ repository, head }, index) => {
    if (head.commit === climb.repositories[index]?.head) return;
    throw new CannotCheckError(
      t('{branch} in {root} was moved by commits that the climb did not make or measure.', {
        branch: head.branch!,
        root: repository.root,
      }),
      t('Adopt them with bxshef climb relock --why "...".'),
    );
  });
}

/** Throws on any uncommitted change that `isAllowed` does not accept. */
export function requireCleanTree(
  checkouts: Checkout[],
  nextStep: string,
  isAllowed: (file: string, change: FileChange) => boolean = () => false,
): void {
  const files = filterChangedFiles(checkouts, (change, file) => !isAllowed(file, change));
  if (files.length > 0)
    throw new CannotCheckError(
      t('There are uncommitted changes: {list}.', { list: formatTruncatedList(files) }),
      nextStep,
    );
}

/**
 * Returns the display paths of the changes that `isIncluded` accepts. It receives each change and its absolute path.
 */
export function filterChangedFiles(
  checkouts: Checkout[],
  isIncluded: (change: FileChange, file: string) => boolean,
): string[] {
  return checkouts.flatMap((checkout) =>
    checkout.changes
      .filter((change) => isIncluded(change, path.join(checkout.repository.root, change.path)))
      .map((change) => formatChangePath(checkouts, checkout, change)),
  );
}

/** Returns the path of `change` relative to the first repository's root. */
export function formatChangePath([first]: Checkout[], { repository }: Checkout, change: FileChange): string {
  return formatRelativePath((first?.repository ?? repository).root, path.join(repository.root, change.path));
}

export const isEdited = (checkouts: Checkout[]): boolean => checkouts.some(({ changes }) => changes.length > 0);
export const getWorkingTrees = (checkouts: Checkout[]): string[] => checkouts.map(({ tree }) => tree);
export const getHeadTrees = (checkouts: Checkout[]): string[] => checkouts.map(({ head }) => head.tree);
