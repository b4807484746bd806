import { computeGain, isGain, type Direction } from './score.js';
import type { ClimbBudget, Climb, JournalEntry, RelockEntry, StepEntry } from './types.js';

export type ClimbState = 'climbing' | 'plateau' | 'stuck' | 'bar-reached' | 'budget-used' | 'holdout-disagrees';

export interface ClimbSummary {
  name: string;
  baseline: number;
  best: number;
  steps: number;
  kept: number;
  state: ClimbState;
  goal: string;
  direction: Direction;
  target: number | null;
  /** A gain under this can be noise; null if it was never measured. */
  noise: number | null;
  branch: string;
  budget: ClimbBudget;
  /** `latest` is null until the holdout has scored the current head. */
  holdout: { baseline: number; latest: number | null; failure?: string; perfectAtStart?: true } | null;
}

export const PLATEAU_STEPS = 5;
const STUCK_REVIEWS = 2;

export const isInProgress = (state: ClimbState): boolean => state === 'climbing' || state === 'plateau';

export const listSteps = (log: JournalEntry[]): StepEntry[] => log.filter((entry) => entry.kind === 'step');

const isGainingStep = (entry: JournalEntry): boolean => entry.kind === 'step' && entry.gained;

export function meetsBar({ settings, target, best }: Climb): boolean {
  return target !== null && computeGain(settings.direction, target, best) >= 0;
}

/** Matches a change to a flag that affects the precision of a score, but not its meaning. */
const SCORE_PRESERVING_CHANGE = /^(?:runs|paired|min-gain|timeout|guards|no-match):/;

const isScoreComparable = ({ adopted, changes }: RelockEntry): boolean =>
  adopted.length === 0 && changes.every((change) => SCORE_PRESERVING_CHANGE.test(change));

/** Returns the old and the new score of each remeasurement that changed the best commit's score. */
function listRemeasurements({ log, baseline }: Climb): [from: number, to: number][] {
  const scoreChanges: [number, number][] = [];
  let best = baseline;
  for (const entry of log) {
    if (entry.kind === 'relock') {
      if (isScoreComparable(entry)) scoreChanges.push([best, entry.score]);
      best = entry.score;
    } else if (entry.kind === 'step' && entry.outcome === 'kept') {
      scoreChanges.push([best, entry.against]);
      best = entry.score ?? best;
    }
  }
  return scoreChanges.filter(([from, to]) => from !== to);
}

/**
 * Returns the best score without the gains that occurred while no commit changed, such as from lower system load or an
 * edit to an ignored file. The branch does not contain those. An adjustment within the noise is not applied.
 */
export function computeAdjustedBestScore(climb: Climb): number {
  const { best, baseline, settings, noise = 0 } = climb;
  const scoreChanges = listRemeasurements(climb);
  if (scoreChanges.length === 0) return best;
  // System load scales a duration, so positive scores are adjusted by ratio.
  const isRatioScale = [best, baseline, ...scoreChanges.flat()].every((score) => score > 0);
  const exactScore = scoreChanges.reduce(
    (score, [from, to]) => (isRatioScale ? (score * from) / to : score + from - to),
    best,
  );
  const adjustedScore = Number(exactScore.toPrecision(12));
  return computeGain(settings.direction, adjustedScore, best) > noise ? adjustedScore : best;
}

export const isWithinNoise = ({ noise = 0 }: Climb, gain: number): boolean => gain > 0 && gain < noise;

/** Whether the best score beats the baseline, but by no more than noise or remeasurement explains. */
export function isGainInconclusive(climb: Climb): boolean {
  const computeGainTo = (score: number): number => computeGain(climb.settings.direction, climb.baseline, score);
  const adjustedGain = computeGainTo(computeAdjustedBestScore(climb));
  return computeGainTo(climb.best) > 0 && (adjustedGain <= 0 || isWithinNoise(climb, adjustedGain));
}

/** Whether the bar is met by a gain beyond the noise, or was already met by the baseline. */
export function hasReachedBar(climb: Climb): boolean {
  const isAdjustedScoreAtBar =
    !isGainInconclusive(climb) && meetsBar({ ...climb, best: computeAdjustedBestScore(climb) });
  return meetsBar(climb) && (isAdjustedScoreAtBar || meetsBar({ ...climb, best: climb.baseline }));
}

export function isBudgetUsed({ budget, log }: Climb): boolean {
  if (budget.lastStep !== undefined && listSteps(log).length >= budget.lastStep) return true;
  return budget.until !== undefined && Date.now() >= Date.parse(budget.until);
}

export function hasHoldoutImproved({ holdout, settings }: Climb): boolean {
  if (holdout?.latest?.score == null) return false;
  // An absolute `minGain` is in the check's units and does not apply to the holdout; a percentage does.
  const minGain = settings.minGain.percent ? settings.minGain : { amount: 0, percent: false };
  return isGain(settings.direction, minGain, holdout.baseline, holdout.latest.score);
}

/**
 * Whether the holdout's baseline was perfect, so that it can show a loss but never a gain. Without `perfectHoldout`,
 * the perfect score is the end of the scale of the climb's scores: a count of failures or passes, a share, or a
 * percentage.
 */
function wasHoldoutPerfect({ holdout, settings, baseline, best, target }: Climb): boolean {
  if (!holdout) return false;
  if (settings.perfectHoldout !== undefined) return holdout.baseline === settings.perfectHoldout;
  const scores = [baseline, best, target ?? best];
  if (settings.direction === 'min') return holdout.baseline === 0 && Math.min(...scores) >= 0;
  const isScaleMaximum = [1, 100, target].includes(holdout.baseline) && Number.isInteger(holdout.baseline);
  return isScaleMaximum && Math.max(...scores) <= holdout.baseline;
}

export function isHoldoutStillPerfect(climb: Climb): boolean {
  return wasHoldoutPerfect(climb) && climb.holdout?.latest?.score === climb.holdout?.baseline;
}

function doesHoldoutDisagree(climb: Climb): boolean {
  if (!climb.holdout?.latest || hasHoldoutImproved(climb) || isHoldoutStillPerfect(climb)) return false;
  return climb.log.some(isGainingStep) || computeGain(climb.settings.direction, climb.baseline, climb.best) > 0;
}

/** Whether the holdout gave no score. That leaves the gain unconfirmed, but is no evidence of overfitting. */
export function isUnconfirmed(climb: Climb): boolean {
  return doesHoldoutDisagree(climb) && climb.holdout?.latest?.score === null;
}

function computeState(climb: Climb): ClimbState {
  if (doesHoldoutDisagree(climb)) return 'holdout-disagrees';
  if (hasReachedBar(climb)) return 'bar-reached';
  if (isBudgetUsed(climb)) return 'budget-used';
  const entriesSinceGain = climb.log.slice(climb.log.findLastIndex(isGainingStep) + 1);
  if (entriesSinceGain.filter(({ kind }) => kind === 'review').length >= STUCK_REVIEWS) return 'stuck';
  const entriesSinceReview = entriesSinceGain.slice(
    entriesSinceGain.findLastIndex(({ kind }) => kind === 'review') + 1,
  );
  return listSteps(entriesSinceReview).length >= PLATEAU_STEPS ? 'plateau' : 'climbing';
}

export function summarizeClimb(climb: Climb): ClimbSummary {
  const { name, baseline, best, target, budget, holdout, settings } = climb;
  const steps = listSteps(climb.log);
  return {
    name,
    baseline,
    best,
    steps: steps.length,
    kept: steps.filter(({ outcome }) => outcome === 'kept').length,
    state: computeState(climb),
    goal: settings.goal,
    direction: settings.direction,
    target,
    noise: climb.noise ?? null,
    branch: climb.repositories[0]?.branch ?? '',
    budget,
    holdout: holdout
      ? {
          baseline: holdout.baseline,
          latest: holdout.latest?.score ?? null,
          failure: holdout.latest?.failure,
          perfectAtStart: wasHoldoutPerfect(climb) || undefined,
        }
      : null,
  };
}
