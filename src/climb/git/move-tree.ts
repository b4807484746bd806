import { lstatSync } from 'node:fs';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { listHiddenFiles } from './hidden.js';
import { readFileModes, applyFileModes, type FileModes } from './modes.js';
import { resolveRawPath, type Repository } from './repository.js';
import {
  diffTrees,
  runGitOnPrivateIndex,
  isAbsent,
  isIgnoreFile,
  captureWorkingTree,
  stageSide,
  buildTreeWithChanges,
  type FileChange,
} from './snapshot.js';

export interface TreeMoveOptions {
  /** The commit that is checked out. */
  head: string;
  target: string;
  /** Permissions for files of `target`. Any other file keeps the permissions of the file that it replaces. */
  modes?: FileModes;
  /** Called with the working tree before any file is overwritten or removed. */
  save: (tree: string) => Promise<void>;
  watcherPipe?: Writable;
}

const PATHS_ON_STDIN = ['--pathspec-from-file=-', '--pathspec-file-nul'];
const formatPathList = (rawPaths: string[]): string => [...new Set(rawPaths)].join('\0');

/**
 * Makes the files on disk equal to the tree `target`. A file that is hidden, or ignored before or after the move, is
 * unchanged. Returns the files that were kept although git no longer ignores them.
 */
export async function moveTree(repository: Repository, options: TreeMoveOptions): Promise<string[]> {
  const { head, target, save, watcherPipe } = options;
  const hidden = await listHiddenFiles(repository);
  const workingTree = await captureWorkingTree(repository, head, hidden);
  if (workingTree === target) return [];
  let changes = await diffTrees(repository, target, workingTree);
  const hiddenChanges = changes.filter(({ rawPath }) => hidden.has(rawPath));
  if (hiddenChanges.length > 0)
    return moveTree(repository, {
      ...options,
      target: await buildTreeWithChanges(repository, target, hiddenChanges, 'to'),
    });
  await save(workingTree);
  const initialChanges = changes;
  const modes = { ...readFileModes(repository, initialChanges, 'from'), ...options.modes };

  // An ignored path may block a file of `target`. It will be removed, so it is saved too.
  const blockingPaths = changes.flatMap((change) =>
    isAbsent(change.to) ? (findBlockingPath(repository, change.rawPath) ?? []) : [],
  );
  if (blockingPaths.length > 0) {
    await runGitOnPrivateIndex(repository, ['add', '--force', ...PATHS_ON_STDIN], {
      input: formatPathList(blockingPaths),
    });
    const treeWithBlockingPaths = await runGitOnPrivateIndex(repository, ['write-tree']);
    if (treeWithBlockingPaths !== workingTree) await save(treeWithBlockingPaths);
  }

  const initiallyVisiblePaths = new Set(changes.map((change) => change.rawPath));
  const isNewlyUnignored = (change: FileChange): boolean => !initiallyVisiblePaths.has(change.rawPath);

  // Restore the ignore files of `target` first, outermost first, since an outer file can ignore an inner one.
  const restoredPaths = new Set<string>();
  for (;;) {
    const ignoreFiles = findOutermostIgnoreFiles(
      changes.filter((change) => !isNewlyUnignored(change) && !restoredPaths.has(change.rawPath)),
    );
    if (ignoreFiles.length === 0) break;
    for (const ignoreFile of ignoreFiles) restoredPaths.add(ignoreFile.rawPath);
    const restoreArguments = ['restore', `--source=${target}`, '--staged', '--worktree', ...PATHS_ON_STDIN];
    await runGitOnPrivateIndex(repository, restoreArguments, {
      input: formatPathList(ignoreFiles.map(({ rawPath }) => rawPath)),
      watcherPipe,
    });
    changes = await diffTrees(repository, target, await captureWorkingTree(repository, head, hidden));
  }
  const unignoredChanges = changes.filter((change) => isNewlyUnignored(change) && isAbsent(change.from));
  await stageSide(repository, unignoredChanges, 'from');

  await runGitOnPrivateIndex(repository, ['read-tree', '--reset', '-u', '--no-recurse-submodules', target], {
    watcherPipe,
  });
  applyFileModes(repository, initialChanges, modes);
  return unignoredChanges.map((change) => change.path);
}

function findOutermostIgnoreFiles(changes: FileChange[]): FileChange[] {
  const getDepth = (change: FileChange): number => change.rawPath.split('/').length;
  const files = changes.filter((change) => isIgnoreFile(change.rawPath));
  const minDepth = Math.min(...files.map(getDepth));
  return files.filter((file) => getDepth(file) === minDepth);
}

/** Returns `rawPath` if it exists, or its first ancestor that exists and is not a directory. */
function findBlockingPath(repository: Repository, rawPath: string): string | undefined {
  let currentPath = '';
  for (const part of rawPath.split('/')) {
    currentPath = path.posix.join(currentPath, part);
    const stats = lstatSync(resolveRawPath(repository, currentPath), { throwIfNoEntry: false });
    if (!stats) return undefined;
    if (!stats.isDirectory()) break;
  }
  return currentPath;
}
