import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { isPathInside } from '../../core/paths.js';
import { buildTreeWithChanges, diffTrees } from '../git/snapshot.js';
import { isLocked, verifyLocks, type LockChange } from '../state/locks.js';
import { requireText } from '../state/settings.js';
import { meetsBar } from '../state/summary.js';
import { appendJournalEntry, STATE_DIRECTORY } from '../state/store.js';
import type { Climb, ClimbContext, ClimbSettings } from '../state/types.js';
import { ClimbCheck, createMeasurementError } from './check.js';
import { getWorkingTrees, requireCleanTree, type Checkout } from './checkout.js';
import { withClimb, type ClimbSession } from './session.js';
import { runTransaction, type Transaction } from './transaction.js';
import { acceptWrittenInputs } from './uncommitted-inputs.js';

export const getBarReachedReason = (): string => t('the bar was reached');

export function isHoldoutDue(climb: Climb): boolean {
  return climb.holdout !== undefined && climb.holdout.latest === undefined && meetsBar(climb);
}

async function appendHoldoutResult(check: ClimbCheck, climb: Climb, reason: string): Promise<Climb> {
  const { holdout } = climb;
  if (!holdout) return climb;
  const latest = await check.measureHoldout();
  return appendJournalEntry({ ...climb, holdout: { ...holdout, latest } }, { kind: 'holdout', why: reason, ...latest });
}

/**
 * Scores the holdout if the bar was just reached. It runs in the step's transaction, so a kill cannot leave the bar
 * unconfirmed.
 */
export async function appendHoldoutIfDue(check: ClimbCheck, climb: Climb): Promise<Climb> {
  return isHoldoutDue(climb) ? appendHoldoutResult(check, climb, getBarReachedReason()) : climb;
}

export async function recordHoldout(session: ClimbSession, climb: Climb, reason: string): Promise<Climb> {
  const { root } = session.main;
  const checkouts = await session.inspectBest(climb);
  verifyLocks(root, climb, 'before');
  requireCleanTree(checkouts, t('The holdout scores the best commit only: try the edit or undo it first.'));
  const decision = await runTransaction(session, checkouts, 'holdout', async ({ measurementContext }) => {
    const check = await ClimbCheck.open(measurementContext, climb);
    const updatedClimb = await acceptWrittenInputs(checkouts, climb, async () => {
      const prepareFailure = await check.prepare();
      if (prepareFailure) throw createMeasurementError(t('The holdout did not run'), prepareFailure);
      return appendHoldoutResult(check, climb, reason);
    });
    verifyLocks(root, climb, 'after');
    return { climb: updatedClimb };
  });
  return decision.climb;
}

/** Scores the best commit on the holdout and records the result. */
export function runHoldout(context: ClimbContext, reason: string): Promise<Climb> {
  return withClimb(context, (session, climb) => {
    if (climb.holdout) return recordHoldout(session, climb, requireText(reason, '--why'));
    throw new CannotCheckError(
      t('The climb "{name}" has no holdout.', { name: climb.name }),
      t('Set a holdout when you create the climb: bxshef climb init --holdout CMD.'),
    );
  });
}

/**
 * Whether a relock changes the score pattern, a file in the state directory, or a path that the holdout command names.
 */
export function isHoldoutAffected(before: ClimbSettings, after: ClimbSettings, files: LockChange[]): boolean {
  const holdoutPaths = [STATE_DIRECTORY, ...(after.holdout?.match(/"[^"]+"|'[^']+'|[^\s'"=;|&<>()]+/g) ?? [])];
  const isHoldoutFile = ({ file }: LockChange): boolean =>
    holdoutPaths.some((word) => isPathInside(word.replace(/['"]/g, ''), file));
  return before.scorePattern !== after.scorePattern || files.some(isHoldoutFile);
}

/**
 * Scores the current locked files against the climb's first commit, since scores on different cases are not comparable.
 */
export async function measureHoldoutAtStart(
  { measurementContext, swapTo }: Transaction,
  { repositories }: Climb,
  checkouts: Checkout[],
  check: ClimbCheck,
): Promise<number> {
  const trees = [];
  for (const [index, { repository, tree, hidden }] of checkouts.entries()) {
    const { start } = repositories[index]!;
    const changes = await diffTrees(repository, start, tree);
    const retainedChanges = changes.filter(
      (change) =>
        hidden.has(change.rawPath) ||
        isLocked(measurementContext.cwd, check.settings.locks, path.join(repository.root, change.path)),
    );
    trees.push(await buildTreeWithChanges(repository, start, retainedChanges, 'to'));
  }
  await swapTo(trees);
  const result = (await check.prepare()) ?? (await check.measureHoldout());
  if (result.score === null)
    throw createMeasurementError(t('The changed holdout gives no score on the first commit'), result);
  await swapTo(getWorkingTrees(checkouts));
  return result.score;
}
