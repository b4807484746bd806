import { findChangedParts } from '../../results/fingerprint.js';
import { listSolverChoices } from '../../results/store.js';
import type { SolverKind, StoredRun } from '../../results/types.js';
import { computeMean, computeSum } from '../../../core/numbers.js';
import type { Sample } from '../../../core/statistics/permutation.js';
import { getWorstCaseCounts } from './bounds.js';
import { classifyNoise, MEASURES, type Difference, type Measure, type Regression } from './difference.js';
import {
  getAgentSeconds,
  pairWithModeA,
  pairWithFirstSolver,
  pairWithPreviousModeB,
  countPassedItems,
  buildSample,
  listSharedItemKeys,
  type AttemptPair,
} from './pairs.js';
import { findRegressions, type RegressionCandidate } from './regressions.js';

export interface Comparison {
  against: 'a' | 'previous-b' | 'solver';
  /** Set only in a run with several solvers. */
  solver?: SolverKind;
  /** The solver compared against, when `against` is `solver`. */
  baseline?: SolverKind;
  /** `run` is the id of the run that produced the baseline attempts. */
  tasks: { task: string; run: string; sameModelAndLibrary: boolean }[];
  differences: Difference[];
  regressions: Regression[];
}

/**
 * Compares each solver's mode B in the last of `runs` with its mode A, with its previous mode B, and with the first
 * solver.
 */
export function compareRun(runs: readonly StoredRun[]): Comparison[] {
  const run = runs.at(-1)!;
  const { rivals: additionalSolvers, solver: baseline } = run.settings;
  const sameSolverComparisons = listSolverChoices(run.settings).flatMap(({ solver }) => [
    { against: 'a' as const, solver: additionalSolvers && solver, ...comparePairs(pairWithModeA(runs, solver)) },
    {
      against: 'previous-b' as const,
      solver: additionalSolvers && solver,
      ...comparePairs(pairWithPreviousModeB(runs, solver)),
    },
  ]);
  const firstSolverComparisons = (additionalSolvers ?? []).map(({ solver }) => {
    return { against: 'solver' as const, solver, baseline, ...comparePairs(pairWithFirstSolver(run, solver)) };
  });
  return [...sameSolverComparisons, ...firstSolverComparisons].filter(({ tasks }) => tasks.length > 0);
}

function comparePairs(pairs: readonly AttemptPair[]): Pick<Comparison, 'tasks' | 'differences' | 'regressions'> {
  return {
    tasks: pairs.map(({ task, before: [baselineAttempt], after: [currentAttempt] }) => ({
      task,
      run: baselineAttempt!.work!.solvedIn,
      sameModelAndLibrary:
        baselineAttempt!.work!.basis === currentAttempt!.work!.basis &&
        findChangedParts(baselineAttempt!.work!.fingerprint ?? {}, currentAttempt!.work!.fingerprint ?? {}, [
          'endpoint',
        ]).length === 0,
    })),
    differences: MEASURES.flatMap((measure) => {
      const samples = pairs.flatMap((pair) => buildMeasureSample(pair, measure) ?? []);
      if (samples.length === 0) return [];
      const difference = computeDifference(measure, samples);
      return [measure === 'items' ? computeWorstCaseDifference(difference, pairs) : difference];
    }),
    regressions: findRegressions(pairs.flatMap(listCandidates)),
  };
}

/** Returns the difference in passed items that holds for any answers of the unverified checks. */
function computeWorstCaseDifference(measured: Difference, pairs: readonly AttemptPair[]): Difference {
  const direction = Math.sign(measured.after - measured.before);
  if (direction === 0) return measured;
  const worstCase = computeDifference(
    'items',
    pairs.flatMap((pair) => getWorstCaseCounts(pair, direction)),
  );
  const isReversed = Math.sign(worstCase.after - worstCase.before) !== direction;
  return isReversed && worstCase.p !== null ? { ...worstCase, noise: 'within', p: 1 } : worstCase;
}

function listCandidates(pair: AttemptPair): RegressionCandidate[] {
  const { task } = pair;
  const items = listSharedItemKeys(pair).map((key): RegressionCandidate => {
    const { id, text } = pair.after[0]!.items.find((item) => item.key === key)!;
    const sample = buildSample(pair, (result) => countPassedItems(result, [key]))!;
    return { task, item: `${id}. ${text}`, measure: 'items', sample };
  });
  const counts = (['edits', 'guesses'] as const).flatMap((measure): RegressionCandidate[] => {
    const sample = buildMeasureSample(pair, measure);
    return sample ? [{ task, measure, sample }] : [];
  });
  return [...items, ...counts];
}

function computeDifference(measure: Measure, samples: readonly Sample[]): Difference {
  const sumMeans = (side: keyof Sample): number => computeSum(samples.map((sample) => computeMean(sample[side])));
  return { measure, before: sumMeans('before'), after: sumMeans('after'), ...classifyNoise(samples) };
}

function buildMeasureSample(pair: AttemptPair, measure: Measure): Sample | undefined {
  if (measure === 'edits') return buildSample(pair, ({ edits }) => edits);
  if (measure === 'guesses') return buildSample(pair, ({ guesses }) => guesses?.length);
  if (measure === 'cost') return buildSample(pair, ({ work }) => work?.costUsd);
  if (measure === 'tokens') return buildSample(pair, ({ work }) => work?.tokens);
  if (measure === 'seconds') return buildSample(pair, getAgentSeconds);
  const keys = listSharedItemKeys(pair);
  return keys.length > 0 ? buildSample(pair, (result) => countPassedItems(result, keys)) : undefined;
}
