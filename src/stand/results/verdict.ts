import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import type { ItemAnswer, AttemptResult, GradingResult, Verdict, SolverRecord } from './types.js';

export const EXIT_STATUS_BY_VERDICT: Record<Verdict, ExitStatus> = { pass: 0, fail: 1, inconclusive: 2 };

/** The id of the common item about the ticket. */
export const FEEDBACK_ITEM = 'G4';

/**
 * The evidence of every item that fails because the solver produced no solution. It is stored and compared, so it is
 * translated only for display.
 */
export const NO_SOLUTION_EVIDENCE = 'no module';

/** Returns whether the solver produced a solution, so that writing nothing does not count as avoiding guesses. */
export function hasDeliveredSolution({ items, footprints }: GradingResult): boolean {
  const locationItem = items.find(({ id }) => id === 'G1');
  return locationItem ? locationItem.answer === 'yes' : Object.values(footprints).flat().length > 0;
}

export function computeAttemptVerdict({ items, outage }: GradingResult): Verdict {
  if (items.some(({ answer }) => answer === 'no')) return 'fail';
  return outage || items.length === 0 || items.some(({ answer }) => answer === 'unverified') ? 'inconclusive' : 'pass';
}

/** Counts the items of `results` that have `answer`, or all items if it is omitted. */
export function countItems(results: readonly Pick<GradingResult, 'items'>[], answer?: ItemAnswer): number {
  return results.flatMap(({ items }) => items).filter((item) => !answer || item.answer === answer).length;
}

/** Returns why an attempt measured nothing: an outage, or a limit that stopped the solver. */
export function getInterruptionReason(result: GradingResult & { work?: SolverRecord }): string | undefined {
  return result.outage ?? (countItems([result], 'unverified') > 0 ? result.work?.stopped?.reason : undefined);
}

/**
 * Returns the mode B attempts, or all if there are none. Beside mode B, mode A is only a baseline and is expected to
 * fail.
 */
export function selectScoredAttempts(results: readonly AttemptResult[]): AttemptResult[] {
  const modeBResults = results.filter(({ mode }) => mode === 'b');
  return modeBResults.length > 0 ? modeBResults : [...results];
}

/**
 * Returns the verdict of a run; "fail" takes precedence over "inconclusive". `missingCount` counts the planned attempts
 * with no result.
 */
export function computeRunVerdict(results: readonly AttemptResult[], missingCount: number): Verdict {
  const verdicts = selectScoredAttempts(results).map(({ verdict }) => verdict);
  if (verdicts.includes('fail')) return 'fail';
  const isInconclusive = missingCount > 0 || verdicts.includes('inconclusive') || results.some(({ outage }) => outage);
  return isInconclusive || verdicts.length === 0 ? 'inconclusive' : 'pass';
}

/** Returns the fraction of checklist items passed, or null if an attempt measured nothing. */
export function computeRunScore(results: readonly AttemptResult[], missingCount: number): number | null {
  const scoredAttempts = selectScoredAttempts(results);
  if (missingCount > 0 || countItems(scoredAttempts) === 0 || scoredAttempts.some(getInterruptionReason)) return null;
  return countItems(scoredAttempts, 'yes') / countItems(scoredAttempts);
}

/** Creates an error with the first reason why a run has no verdict or no score. */
export function createNoVerdictError(results: readonly AttemptResult[], missing: readonly string[]): CannotCheckError {
  const scoredAttempts = selectScoredAttempts(results);
  const outageAttempt = results.find(({ outage }) => outage);
  const interruptedAttempt = scoredAttempts.find(getInterruptionReason);
  const inconclusiveAttempt = scoredAttempts.find(({ verdict }) => verdict === 'inconclusive');
  const createError = (attempt: AttemptResult, nextStep: string): CannotCheckError =>
    new CannotCheckError(
      t('No verdict on task {task}: {cause}', { task: attempt.task, cause: getInterruptionReason(attempt)! }),
      nextStep,
    );
  if (outageAttempt?.unreadable)
    return createError(outageAttempt, t('Correct the task file; its format is in docs/tasks.md.'));
  if (outageAttempt)
    return createError(outageAttempt, t('Remove the cause, then continue with bxshef stand run --resume.'));
  if (interruptedAttempt) return createError(interruptedAttempt, t('Raise that limit.'));
  if (missing.length > 0)
    return new CannotCheckError(
      t('There is no result for {missing}.', { missing: missing.join(', ') }),
      t('On its machine, continue with bxshef stand run --resume.'),
    );
  const item = inconclusiveAttempt?.items.find(({ answer }) => answer === 'unverified');
  if (!inconclusiveAttempt || !item)
    return new CannotCheckError(
      t('This shard has no task, so nothing was checked.'),
      t('Merge it as it is, or use fewer.'),
    );
  return new CannotCheckError(
    t('No verdict on task {task}: item {id} is unverified ({evidence}).', {
      task: inconclusiveAttempt.task,
      id: item.id,
      evidence: item.evidence,
    }),
    t('Remove the cause and use bxshef stand recheck, or answer it with bxshef stand mark.'),
  );
}
