import { existsSync, statSync } from 'node:fs';
import { CannotCheckError } from '../../core/errors.js';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { resolveRawPath } from '../git/repository.js';
import { GitError } from '../git/run.js';
import { diffTrees, runGitOnPrivateIndex, isAbsent, readTree, stageSide, type FileChange } from '../git/snapshot.js';
import { listSteps } from '../state/summary.js';
import type { ClimbContext } from '../state/types.js';
import { requireBranches, requireCleanTree, formatChangePath, type Checkout } from './checkout.js';
import { withClimb } from './session.js';
import { runTransaction } from './transaction.js';

export interface RestoreResult {
  idea: string;
  files: string[];
  /** Files in which later steps conflict with this one. They hold this step's version; the other is in HEAD. */
  overwritten: string[];
}

/** Restores a reverted step as uncommitted changes on top of the current best commit. */
export function restoreStep(context: ClimbContext, step: number): Promise<RestoreResult> {
  return withClimb(context, async (session, climb) => {
    const entry = listSteps(climb.log).find((candidate) => candidate.step === step);
    if (!entry?.saved.some(Boolean) || entry.outcome === 'kept') {
      let message = t('Step {step} does not exist.', { step });
      if (entry)
        message =
          entry.outcome === 'kept' ? t('Step {step} was kept.', { step }) : t('Step {step} changed nothing.', { step });
      throw new CannotCheckError(message, t('Choose a reverted step from .belay/{name}/log.md.', { name: climb.name }));
    }
    const checkouts = await session.inspect(climb.repositories);
    requireBranches(climb, checkouts);
    requireCleanTree(checkouts, t('Try that edit or stash it first, so that the two do not mix.'));
    const result: RestoreResult = { idea: entry.idea, files: [], overwritten: [] };
    await runTransaction(session, checkouts, `restore ${step}`, async () => {
      const targetStates = [];
      for (const [index, checkout] of checkouts.entries()) {
        const savedCommit = entry.saved[index];
        const { tree, changes, conflicts } = savedCommit
          ? await replaySavedCommit(checkout, savedCommit)
          : { ...checkout, conflicts: [] };
        const formatPath = (change: FileChange): string => formatChangePath(checkouts, checkout, change);
        result.files.push(...changes.map(formatPath));
        result.overwritten.push(...conflicts.map(formatPath));
        targetStates.push({ tree, modes: entry.modes?.[index] });
      }
      return { targetStates };
    });
    return result;
  });
}

/**
 * Applies the changes of `savedCommit` to the checkout's head, in the private index. Returns the resulting tree, the
 * restored changes, and the conflicting files, which get the saved version.
 */
async function replaySavedCommit(
  { repository, head, hidden }: Checkout,
  savedCommit: string,
): Promise<{ tree: string; changes: FileChange[]; conflicts: FileChange[] }> {
  const changes = await diffTrees(repository, `${savedCommit}^`, savedCommit);
  const hiddenPaths = changes.filter(({ rawPath }) => hidden.has(rawPath)).map((change) => change.path);
  if (hiddenPaths.length > 0) {
    throw new CannotCheckError(
      t('The step changes files that are now marked skip-worktree or assume-unchanged: {list}.', {
        list: formatTruncatedList(hiddenPaths),
      }),
      t(
        'Clear their skip-worktree or assume-unchanged flag, or restore single files: git restore --source={saved} -- FILE',
        {
          saved: savedCommit.slice(0, 12),
        },
      ),
    );
  }
  const changedSince = new Set(
    (await diffTrees(repository, `${savedCommit}^`, head.commit)).map(({ rawPath }) => rawPath),
  );
  // A step that removed an ignore rule may have been saved with the files that the rule matched. They are still on
  // disk, and may be newer.
  const isStillOnDisk = ({ from, rawPath }: FileChange): boolean =>
    isAbsent(from) &&
    existsSync(resolveRawPath(repository, rawPath)) &&
    statSync(resolveRawPath(repository, rawPath)).isFile();
  const restoredChanges = changes.filter((change) => changedSince.has(change.rawPath) || !isStillOnDisk(change));
  const independentChanges = restoredChanges.filter((change) => !changedSince.has(change.rawPath));
  const conflicts: FileChange[] = [];
  await readTree(repository, head.commit);
  for (const change of changes.filter(({ rawPath }) => changedSince.has(rawPath))) {
    const diff = ['diff-tree', '--binary', '--unified=1', `${savedCommit}^`, savedCommit, '--', change.path];
    const input = `${await runGitOnPrivateIndex(repository, diff)}\n`;
    try {
      await runGitOnPrivateIndex(repository, ['apply', '--cached', '--whitespace=nowarn'], { input });
    } catch (error) {
      if (!(error instanceof GitError)) throw error;
      conflicts.push(change);
    }
  }
  await stageSide(repository, [...independentChanges, ...conflicts], 'to');
  return { tree: await runGitOnPrivateIndex(repository, ['write-tree']), changes: restoredChanges, conflicts };
}
