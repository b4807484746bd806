import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { computeGain, parseBar, resolveBar } from '../state/score.js';
import { createBudget, requireText, type BudgetLimits } from '../state/settings.js';
import { listSteps } from '../state/summary.js';
import { appendJournalEntry, writeClimb } from '../state/store.js';
import type { Climb, ClimbContext } from '../state/types.js';
import { getBarReachedReason, isHoldoutDue, recordHoldout } from './holdout.js';
import { withClimb, type ClimbSession } from './session.js';

function saveClimb({ main }: ClimbSession, climb: Climb): Climb {
  writeClimb(main.root, climb);
  return climb;
}

/** Records a `finding` about the blocker, which clears the PLATEAU state. */
export function recordReview(context: ClimbContext, finding: string): Promise<Climb> {
  return withClimb(context, (session, climb) =>
    saveClimb(session, appendJournalEntry(climb, { kind: 'review', finding: requireText(finding, t('The finding')) })),
  );
}

/** Sets a harder bar. A factor such as `2x` is relative to the current best score. */
export function raiseBar(context: ClimbContext, { bar, why }: { bar: string; why: string }): Promise<Climb> {
  return withClimb(context, (session, climb) => {
    const { direction } = climb.settings;
    const from = climb.target;
    const to = resolveBar(parseBar(bar), direction, climb.best);
    if (computeGain(direction, from ?? climb.baseline, to) <= 0) {
      throw new CannotCheckError(
        t('A bar of {to} is not harder than {from}.', { to, from: from ?? climb.baseline }),
        direction === 'min'
          ? t('Give a lower one. If the bar is out of reach, report the best score.')
          : t('Give a higher one. If the bar is out of reach, report the best score.'),
      );
    }
    const updatedClimb = appendJournalEntry(
      { ...climb, target: to },
      { kind: 'raise', why: requireText(why, '--why'), from, to },
    );
    return isHoldoutDue(updatedClimb)
      ? recordHoldout(session, updatedClimb, getBarReachedReason())
      : saveClimb(session, updatedClimb);
  });
}

/** Replaces the budget with `limits`, counted from now. Empty `limits` remove the budget. */
export function setBudget(context: ClimbContext, limits: BudgetLimits): Promise<Climb> {
  return withClimb(context, (session, climb) => {
    const budget = createBudget(limits, listSteps(climb.log).length);
    return saveClimb(session, appendJournalEntry({ ...climb, budget }, { kind: 'budget', budget }));
  });
}
