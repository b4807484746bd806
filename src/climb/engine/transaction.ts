import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import { syncIndexPaths } from '../git/index-paths.js';
import { readHead, saveTree, type Repository } from '../git/repository.js';
import { isAbsent } from '../git/snapshot.js';
import { startExitWatcher } from '../shell/exit-watcher.js';
import type { Climb, MeasurementContext } from '../state/types.js';
import type { Checkout } from './checkout.js';
import {
  applyJournal,
  isHeadAt,
  moveFiles,
  getExitStampFile,
  writeRecoveryJournal,
  type TargetState,
  type RecoveryJournal,
  type RepositoryUpdate,
} from './recovery-journal.js';
import type { ClimbSession } from './session.js';

export interface Transaction {
  measurementContext: MeasurementContext;
  /** Replaces the working files with `trees`, one for each repository. */
  swapTo: (trees: string[]) => Promise<void>;
}

export interface TransactionDecision {
  /** One for each repository. If absent, the initial files are restored. */
  targetStates?: TargetState[];
  climb?: Climb;
  bestOutput?: string;
}

/**
 * Calls `callback`, which may run commands in the working tree, then applies its decision to all repositories
 * atomically. If it throws or the process is killed first, the initial files are restored.
 */
export async function runTransaction<Result extends TransactionDecision>(
  { main, context, notify }: ClimbSession,
  checkouts: Checkout[],
  description: string,
  callback: (transaction: Transaction) => Promise<Result>,
): Promise<Result> {
  const watcher = startExitWatcher(getExitStampFile(main));
  const options = {
    notify,
    watcherPipe: watcher.pipe,
    writtenTrees: [] as string[],
    reportedFileLists: new Set<string>(),
  };
  const buildUpdates = (targetStates: TargetState[] = []): [Repository, RepositoryUpdate][] =>
    checkouts.map((checkout, index) => {
      const { repository, head, tree } = checkout;
      const staged = options.writtenTrees.length > 0 || mayListOtherPaths(checkout) ? checkout.staged : undefined;
      const targetState = targetStates[index] ?? { tree };
      const to = targetState.tree === tree ? { ...targetState, modes: checkout.modes } : targetState;
      return [
        repository,
        { path: formatRelativePath(main.root, repository.root), from: head, found: tree, staged, to },
      ];
    });
  const recordJournal = (isMoving: boolean, decision?: TransactionDecision): (() => Promise<void>) => {
    const updates = buildUpdates(decision?.targetStates);
    const { climb, bestOutput } = decision ?? {};
    const journal: RecoveryJournal = {
      doing: description,
      legs: updates.map(([, update]) => update),
      decided: !!decision,
      moving: isMoving,
      climb,
      bestOutput,
    };
    writeRecoveryJournal(main, journal);
    return () => applyJournal(main, updates, journal, options);
  };
  const swapTo = async (trees: string[]): Promise<void> => {
    await requireUnmovedHeads(checkouts);
    const isFirstSwap = options.writtenTrees.length === 0;
    options.writtenTrees.push(...trees);
    if (isFirstSwap) recordJournal(true);
    for (const [repository, update] of buildUpdates(trees.map((tree) => ({ tree })))) {
      await moveFiles(repository, update, options);
      await syncIndexPaths(repository, update.to.tree, watcher.pipe);
    }
  };
  // Python would otherwise write its bytecode cache under a locked test directory.
  const env = { PYTHONDONTWRITEBYTECODE: '1', ...main.env };
  try {
    await saveStagedVersions(checkouts);
    let finish = recordJournal(false);
    try {
      for (const { repository, tree } of checkouts.filter(mayListOtherPaths)) {
        await syncIndexPaths(repository, tree, watcher.pipe);
      }
      const result = await callback({
        measurementContext: { ...context, cwd: main.root, env, watcherPipe: watcher.pipe },
        swapTo,
      });
      await requireUnmovedHeads(checkouts);
      finish = recordJournal(true, result);
      return result;
    } finally {
      await finish();
    }
  } finally {
    watcher.stop();
  }
}

function mayListOtherPaths({ head, staged, changes }: Checkout): boolean {
  return staged !== head.tree || changes.some(({ from, to }) => isAbsent(from) || isAbsent(to));
}

async function requireUnmovedHeads(checkouts: Checkout[]): Promise<void> {
  for (const { repository, head } of checkouts) {
    if (isHeadAt(await readHead(repository), head)) continue;
    throw new CannotCheckError(
      t('HEAD moved in {root} while the check ran, so its score does not count.', { root: repository.root }),
      t("Go back to the climb's branch, and adopt any new commits with bxshef climb relock."),
    );
  }
}

/** Saves the index under a ref before it changes, since it may hold content that is neither committed nor on disk. */
async function saveStagedVersions(checkouts: Checkout[]): Promise<void> {
  for (const { repository, head, tree, staged } of checkouts) {
    if (staged === head.tree || staged === tree) continue;
    await saveTree(repository, staged, [head.commit], { label: 'staged', message: 'What was staged before a step' });
  }
}
