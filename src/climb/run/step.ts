import { runInEnglish, t } from '../../core/messages.js';
import { getWorkingTrees, getHeadTrees, isEdited, type Checkout } from '../engine/checkout.js';
import { buildTargetStates } from '../engine/commit.js';
import { runHoldout } from '../engine/holdout.js';
import type { ClimbView } from '../state/view.js';
import { withClimb } from '../engine/session.js';
import { tryStep } from '../engine/step.js';
import { runTransaction } from '../engine/transaction.js';
import { saveTree } from '../git/repository.js';
import type { Proposal } from '../scorers/proposer.js';
import { describeChangedLocks } from '../state/locks.js';
import { isBudgetUsed, summarizeClimb, listSteps } from '../state/summary.js';
import type { ClimbContext, StepEntry } from '../state/types.js';
import { formatStepNotice } from '../formats/status.js';
import { updateRunRecord } from './record.js';

const HOLDOUT_INTERVAL_STEPS = 10;

export const inspectClimb = (context: ClimbContext): Promise<Checkout[]> =>
  withClimb(context, (session, climb) => session.inspectBest(climb));

/**
 * Tries the proposal in the working tree and returns its entry. Returns nothing if the time budget expired while it was
 * being made.
 */
export async function evaluateProposal(
  context: ClimbContext,
  view: ClimbView,
  proposal: Proposal,
): Promise<StepEntry | void> {
  const { idea } = proposal;
  const checkouts = await inspectClimb(context);
  const step = listSteps(view.climb.log).length + 1;
  updateRunRecord(view.stateDirectory, { pending: { step, idea, trees: getWorkingTrees(checkouts) } });
  if (isBudgetUsed(view.climb)) return saveAndRemoveEdit(context, t('the time ran out'));
  const describeFlaw = (): string | undefined => {
    if (proposal.flaw) return proposal.flaw;
    const lockDifference = describeChangedLocks(view.root, view.climb);
    if (lockDifference) return t('it changes locked files: {touched}', { touched: lockDifference });
    return isEdited(checkouts) ? undefined : t('the proposer changed nothing');
  };
  const flaw = describeFlaw();
  const englishFlaw = proposal.flaw ? proposal.englishFlaw : flaw && runInEnglish(describeFlaw);
  const result = await tryStep(context, { idea, flaw, englishFlaw });
  context.onNotice?.(formatStepNotice(result));
  const { climb, entry } = result;
  const isHoldoutDue = entry.outcome === 'kept' && summarizeClimb(climb).kept % HOLDOUT_INTERVAL_STEPS === 0;
  if (isHoldoutDue && climb.holdout && !climb.holdout.latest)
    await runHoldout(context, t('{count} more steps were kept', { count: HOLDOUT_INTERVAL_STEPS }));
  return entry;
}

/**
 * Saves an unevaluated edit under a ref and removes it from the tree, without using a step or adding a journal entry.
 */
export function saveAndRemoveEdit(context: ClimbContext, reason: string): Promise<void> {
  return withClimb(context, async (session, climb) => {
    const checkouts = await session.inspectBest(climb);
    if (!isEdited(checkouts)) return;
    for (const { repository, head, tree } of checkouts.filter(({ changes }) => changes.length > 0)) {
      const commit = await saveTree(repository, tree, [head.commit], {
        label: `${climb.name}/aside`,
        message: 'An edit that was set aside unmeasured',
      });
      const restoreCommand = `git cherry-pick -n ${commit.slice(0, 12)}`;
      session.notify(
        t('An edit was set aside unmeasured: {why}. In {root}, {back} brings it back.', {
          why: reason,
          root: repository.root,
          back: restoreCommand,
        }),
      );
    }
    const targetStates = buildTargetStates(climb, getHeadTrees(checkouts));
    await runTransaction(session, checkouts, t('setting an edit aside'), () => Promise.resolve({ targetStates }));
  });
}
