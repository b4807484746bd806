import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { getWorkingTrees, isEdited, requireCleanTree } from '../engine/checkout.js';
import { runHoldout } from '../engine/holdout.js';
import { requireNoiseThreshold } from '../engine/noise.js';
import { readClimbView } from '../engine/read.js';
import { recordReview } from '../engine/update.js';
import { ProposerError, type Proposer } from '../scorers/proposer.js';
import type { Scorer } from '../scorers/scorer.js';
import { CallBudgetExceededError } from '../state/call-budget.js';
import { verifyLocks } from '../state/locks.js';
import { isInProgress, summarizeClimb, listSteps, type ClimbState } from '../state/summary.js';
import type { Climb, ClimbContext } from '../state/types.js';
import type { ClimbView } from '../state/view.js';
import { translateStoredText } from '../state/labels.js';
import { readRunRecord, updateRunRecord } from './record.js';
import { inspectClimb, saveAndRemoveEdit, evaluateProposal } from './step.js';

const MAX_CONSECUTIVE_FAILURES = 3;
/** Stored in English for the proposer, and translated for display. */
const NO_FINDING = 'The proposer named no blocker';

export interface ClimbLoop {
  context: ClimbContext;
  /** The goal that proposers receive. */
  goal: string;
  scorer: Scorer;
  /** Returns the same proposer on each call. Lazy, since a finished climb needs none. */
  getProposer: () => Promise<Proposer>;
}

/** Runs steps until the climb ends, then ensures that the holdout is measured on the best commit. */
export async function runClimbLoop(loop: ClimbLoop): Promise<void> {
  const { context } = loop;
  try {
    await resumePendingStep(loop);
    await runSteps(loop);
  } catch (error) {
    if (!(error instanceof CallBudgetExceededError)) throw error;
    context.onNotice?.(error.message);
  }
  const { climb } = await readClimbView(context);
  if (climb.holdout && climb.holdout.latest?.score == null && summarizeClimb(climb).kept > 0) {
    await runHoldout(context, t('the run ended'));
  }
}

/** Evaluates or shelves the edit that a killed run left in the tree. Throws on any other edit, which is the user's. */
async function resumePendingStep(loop: ClimbLoop): Promise<void> {
  const view = await readClimbView(loop.context);
  const checkouts = await inspectClimb(loop.context);
  const { pending } = readRunRecord(view.stateDirectory);
  if (!isEdited(checkouts) || pending?.step !== listSteps(view.climb.log).length + 1) {
    requireCleanTree(checkouts, t('Try them with bxshef climb try "idea", or undo them.'));
    updateRunRecord(view.stateDirectory, { pending: undefined });
    return;
  }
  const { idea, trees } = pending;
  if (idea !== undefined && String(trees) !== String(getWorkingTrees(checkouts))) {
    requireCleanTree(
      checkouts,
      t(
        'They are not the proposal that the interrupted run left. Stash or undo them, or try them with bxshef climb try "idea".',
      ),
    );
  }
  await withPendingStep(loop, view, async () => {
    if (idea !== undefined) await evaluateProposal(loop.context, view, { idea });
    else await saveAndRemoveEdit(loop.context, t('it was in the tree after a run had been interrupted'));
  });
}

async function runSteps(loop: ClimbLoop): Promise<void> {
  const { context } = loop;
  for (let failureCount = 0; ;) {
    context.signal?.throwIfAborted();
    const view = await readClimbView(context);
    // A revert restores only tracked files. Any other locked file stays changed, which invalidates later scores.
    verifyLocks(view.root, view.climb, 'before');
    const state = computeLoopState(view.climb);
    if (!isInProgress(state)) return;
    if (view.climb.settings.isPaid && !loop.scorer.testsOwnNoise) requireNoiseThreshold(view.climb);
    const proposer = await loop.getProposer();
    const { proposers } = readRunRecord(view.stateDirectory);
    updateRunRecord(view.stateDirectory, {
      proposers: [...new Set([...proposers, proposer.label])],
      pending: { step: listSteps(view.climb.log).length + 1 },
    });
    try {
      await withPendingStep(loop, view, () => runProposerTurn(loop, proposer, view, state === 'plateau'));
      failureCount = 0;
    } catch (error) {
      if (!(error instanceof ProposerError)) throw error;
      context.onNotice?.(t('The proposer failed: {message}.', { message: error.message }));
      if (++failureCount < MAX_CONSECUTIVE_FAILURES) continue;
      throw new CannotCheckError(
        t('The proposer failed {failures} times in a row: {message}.', {
          failures: failureCount,
          message: error.message,
        }),
        t('Make it work, then go on with bxshef climb run {name}.', { name: view.climb.name }),
      );
    }
  }
}

/**
 * Calls `callback`, then clears the pending step. After an interruption the edit stays for the next run; after any
 * other error it is shelved.
 */
async function withPendingStep(
  { context }: ClimbLoop,
  { stateDirectory }: ClimbView,
  callback: () => Promise<void>,
): Promise<void> {
  try {
    await callback();
  } catch (error) {
    if (context.signal?.aborted && isEdited(await inspectClimb(context))) throw error;
    const reason =
      error instanceof CallBudgetExceededError ? t('the calls ran out') : t('its step could not be finished');
    // If shelving fails too, the original error is the more informative one.
    await saveAndRemoveEdit(context, reason).catch(() => {});
    updateRunRecord(stateDirectory, { pending: undefined });
    throw error;
  }
  updateRunRecord(stateDirectory, { pending: undefined });
}

async function runProposerTurn(
  loop: ClimbLoop,
  proposer: Proposer,
  view: ClimbView,
  isPlateau: boolean,
): Promise<void> {
  const { context, goal, scorer } = loop;
  const turn = { view, goal, scorer, findings: await scorer.describeFindings() };
  if (!isPlateau) return void (await evaluateProposal(context, view, await proposer.propose(turn)));
  let finding = (await proposer.review(turn)) || NO_FINDING;
  if (isEdited(await inspectClimb(context))) {
    // A command that does not support reviews has made its next edit, and its last line is the idea.
    if ((await evaluateProposal(context, view, { idea: finding }))?.gained) return;
    finding = NO_FINDING;
  }
  await recordReview(context, finding);
  context.onNotice?.(t('review: {finding}', { finding: translateStoredText(finding) }));
}

/**
 * Returns the climb's state, ignoring reviews and holdout results before the last budget, raise or relock: those mean
 * that the user wants to continue.
 */
function computeLoopState(climb: Climb): ClimbState {
  const renewalIndex = climb.log.findLastIndex(
    ({ kind }) => kind === 'budget' || kind === 'raise' || kind === 'relock',
  );
  const log = climb.log.filter(({ kind }, index) => kind !== 'review' || index > renewalIndex);
  const isHoldoutCurrent = climb.log.findLastIndex(({ kind }) => kind === 'holdout') > renewalIndex;
  return summarizeClimb({ ...climb, log, holdout: isHoldoutCurrent ? climb.holdout : undefined }).state;
}
