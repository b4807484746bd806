import { isSignificant, runPermutationTest, type Sample } from '../../../core/statistics/permutation.js';

export const MEASURES = ['items', 'edits', 'guesses', 'cost', 'tokens', 'seconds'] as const;
export type Measure = (typeof MEASURES)[number];

/** The means over repeats, summed over the tasks that have the measure on both sides. */
export interface Difference {
  measure: Measure;
  before: number;
  after: number;
  noise: Noise;
  p: number | null;
}

/** A change for the worse. It is labelled a regression only if `noise` is `beyond`. */
export interface Regression extends Difference {
  task: string;
  /** Set if this item passes less often; `before` and `after` are then its pass rates. */
  item?: string;
}

/** `unknown` means one attempt on each side, from which the variance cannot be estimated. */
export type Noise = 'beyond' | 'within' | 'unknown';

/** Tests whether the difference in `samples` is significant, and returns its p-value. */
export function classifyNoise(samples: readonly Sample[]): { noise: Noise; p: number | null } {
  if (samples.every(({ before, after }) => before.length < 2 && after.length < 2)) return { noise: 'unknown', p: null };
  const p = runPermutationTest(samples, 'change');
  return { noise: isSignificant(p) ? 'beyond' : 'within', p };
}
