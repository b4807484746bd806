import { t } from '../../core/messages.js';
import { isAbsent } from '../git/snapshot.js';
import { hashLockedFiles, isLocked, verifyLocks } from '../state/locks.js';
import { resolveBar } from '../state/score.js';
import { meetsBar } from '../state/summary.js';
import { ensureStateDirectory, appendJournalEntry, writeOutput } from '../state/store.js';
import type { Climb, ClimbContext, ClimbPlan } from '../state/types.js';
import { measureBaseline } from './baseline.js';
import { ClimbCheck, createMeasurementError } from './check.js';
import { getWorkingTrees, reportHiddenEdits, requireCleanTree } from './checkout.js';
import { commitWorkingTrees, buildTargetStates } from './commit.js';
import { buildPlan, type ClimbInitOptions } from './plan.js';
import { openForReading, withSession } from './session.js';
import { runTransaction } from './transaction.js';
import { recordInputs } from './uncommitted-inputs.js';

const SLOW_STEP_SECONDS = 120;

/** Returns the plan that `initClimb` would apply. Runs no check and writes nothing. */
export async function planClimb(context: ClimbContext, options: ClimbInitOptions): Promise<ClimbPlan> {
  return buildPlan(await openForReading(context), options);
}

/** Measures the baseline, then creates the branch and the state, so that an error leaves neither behind. */
export function initClimb(
  context: ClimbContext,
  options: ClimbInitOptions,
): Promise<{ climb: Climb; warnings: string[] }> {
  return withSession(context, async (session) => {
    const { root } = session.main;
    const { name, settings, bar, budget, repositories, warnings } = await buildPlan(session.main, options);
    ensureStateDirectory(root);
    const checkouts = await session.inspect(repositories);
    requireCleanTree(
      checkouts,
      t('Commit or stash them. Only new files under a --lock are committed for you.'),
      (file, change) => isAbsent(change.from) && isLocked(root, settings.locks, file),
    );
    await reportHiddenEdits(checkouts, session.notify);
    const locked = hashLockedFiles(root, settings.locks);
    const { climb, bestOutput } = await runTransaction(
      session,
      checkouts,
      `init ${name}`,
      async ({ measurementContext, swapTo }) => {
        const check = await ClimbCheck.open(measurementContext, { name, settings });
        const baseline = await measureBaseline(
          check,
          () => swapTo(getWorkingTrees(checkouts)),
          session.notify,
          options.repeat,
        );
        const { best: score, noise, secondsPerStep, output } = baseline;
        warnings.push(...baseline.warnings);
        const target = bar ? resolveBar(bar, settings.direction, score) : null;
        const holdoutResult = settings.holdout === undefined ? undefined : await check.measureHoldout();
        if (holdoutResult?.score === null)
          throw createMeasurementError(t('There is no holdout score to start from'), holdoutResult);
        verifyLocks(root, { settings, locked }, 'after');
        const heads = await commitWorkingTrees(checkouts, `Lock the check of the climb ${name}`);
        const initialClimb: Climb = {
          name,
          settings: { ...check.getLearnedSettings(), skipsNoiseMeasurement: options.repeat === 1 },
          repositories: repositories.map((repository, index) => ({
            ...repository,
            start: heads[index]!,
            head: heads[index]!,
          })),
          baseline: score,
          best: score,
          noise,
          target,
          budget,
          secondsPerStep,
          locked,
          holdout: holdoutResult && { baseline: holdoutResult.score },
          log: [],
        };
        const targetStates = buildTargetStates(initialClimb, getWorkingTrees(checkouts));
        return {
          climb: appendJournalEntry(initialClimb, { kind: 'init', score }),
          targetStates,
          bestOutput: output,
        };
      },
    );
    writeOutput(root, name, 'last.txt', bestOutput);
    await recordInputs(checkouts, name);
    if (meetsBar(climb)) warnings.push(t('The baseline meets the bar already: make sure that the check can fail.'));
    if (climb.secondsPerStep > SLOW_STEP_SECONDS) {
      warnings.push(t('A step takes over 2 minutes: score a sample, and keep the full run as a guard or the holdout.'));
    }
    return { climb, warnings };
  });
}
