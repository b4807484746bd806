import { existsSync, lstatSync, statSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../core/messages.js';
import { listHiddenFiles } from '../git/hidden.js';
import { resolveRawPath, openRepository, type Repository } from '../git/repository.js';
import {
  diffTrees,
  runGitOnPrivateIndex,
  isAbsent,
  captureWorkingTree,
  stageSide,
  type FileChange,
} from '../git/snapshot.js';
import { startExitWatcher } from '../shell/exit-watcher.js';
import {
  applyJournal,
  hasRecoveryJournal,
  readRecoveryJournal,
  getExitStampFile,
  listUnexpectedChanges,
  writeRecoveryJournal,
  type RepositoryUpdate,
} from './recovery-journal.js';

/** Completes or rolls back the transaction of an interrupted command in this checkout, if there is one. */
export async function recoverTransaction(
  main: Repository,
  lockRepository: (repository: Repository) => Promise<void>,
  notify: (text: string) => void,
): Promise<void> {
  if (!hasRecoveryJournal(main)) return;
  const journal = readRecoveryJournal(main);
  const exitTimeMs = statSync(getExitStampFile(main), { throwIfNoEntry: false })?.ctimeMs ?? Infinity;
  const updates: [Repository, RepositoryUpdate][] = [];
  for (const update of journal.legs) {
    const repository =
      update.path === '.' ? main : await openRepository(path.resolve(main.root, update.path), main.env);
    await lockRepository(repository);
    updates.push([
      repository,
      { ...update, to: { ...update.to, tree: await mergeLaterEdits(repository, update, exitTimeMs, journal.moving) } },
    ]);
  }
  // Record the later edits in the journal, in case this process is killed too.
  writeRecoveryJournal(main, { ...journal, moving: true, legs: updates.map(([, update]) => update) });
  const watcher = startExitWatcher(getExitStampFile(main));
  try {
    await applyJournal(main, updates, journal, { notify, watcherPipe: watcher.pipe });
  } finally {
    watcher.stop();
  }
  notify(
    journal.decided
      ? t('Finished an interrupted command: {doing}.', { doing: journal.doing })
      : t('Undid an interrupted command: {doing}. Nothing was scored, and no edit was dropped.', {
          doing: journal.doing,
        }),
  );
}

/** Returns the target tree of `update`, plus the edits that the user made after `exitTimeMs`. */
async function mergeLaterEdits(
  repository: Repository,
  update: RepositoryUpdate,
  exitTimeMs: number,
  isMoving: boolean,
): Promise<string> {
  const workingTree = await captureWorkingTree(repository, update.from.commit, await listHiddenFiles(repository));
  const changes = await diffTrees(repository, update.to.tree, workingTree);
  if (changes.length === 0) return update.to.tree;
  const collectRawPaths = (list: FileChange[]): Set<string> => new Set(list.map((change) => change.rawPath));
  const editedPaths = collectRawPaths(await diffTrees(repository, update.from.tree, update.found));
  const unexpectedPaths = collectRawPaths(await listUnexpectedChanges(repository, update, workingTree, update.to.tree));
  const isLaterEdit = (change: FileChange): boolean => {
    const isUnexpected = unexpectedPaths.has(change.rawPath);
    // A directory's ctime does not identify the deleted file, so a deletion that a partial move explains is not
    // attributed to the user.
    if (isAbsent(change.to)) return (isUnexpected || !isMoving) && readChangeTime(repository, change) > exitTimeMs;
    // File times are coarse, so unexpected content in a file that the step edits is attributed to the user regardless
    // of its time.
    return (isUnexpected && editedPaths.has(change.rawPath)) || readChangeTime(repository, change) > exitTimeMs;
  };
  await stageSide(
    repository,
    changes.filter((change) => !isLaterEdit(change)),
    'from',
  );
  return runGitOnPrivateIndex(repository, ['write-tree']);
}

/** Returns the ctime of the changed file or, if it was deleted, of its nearest existing ancestor directory. */
function readChangeTime(repository: Repository, change: FileChange): number {
  if (!isAbsent(change.to)) return lstatSync(resolveRawPath(repository, change.rawPath)).ctimeMs;
  let directory = path.dirname(path.join(repository.root, change.path));
  while (!existsSync(directory)) directory = path.dirname(directory);
  return statSync(directory).ctimeMs;
}
