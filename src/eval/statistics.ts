import { computeSum } from '../core/numbers.js';

const Z_95 = 1.959964;

/**
 * Returns the 95% Wilson interval for a `proportion` observed in `count` independent samples. Valid at 0, at 1 and for
 * a small `count`.
 */
export function computeWilsonInterval(proportion: number, count: number): [low: number, high: number] {
  if (count === 0) return [0, 1];
  const spread = Z_95 ** 2 / count;
  const center = (proportion + spread / 2) / (1 + spread);
  const halfWidth = Math.sqrt(spread * proportion * (1 - proportion) + spread ** 2 / 4) / (1 + spread);
  return [proportion === 0 ? 0 : center - halfWidth, proportion === 1 ? 1 : center + halfWidth];
}

/** Returns Kish's effective sample size for unequal `weights`. */
export function computeEffectiveSampleSize(weights: readonly number[]): number {
  const sumOfSquares = computeSum(weights.map((weight) => weight ** 2));
  return sumOfSquares === 0 ? 0 : computeSum(weights) ** 2 / sumOfSquares;
}

/**
 * Returns the sample size at which the interval around `proportion` excludes `threshold`, or Infinity if they are
 * equal.
 */
export function computeRequiredSampleSize(proportion: number, threshold: number): number {
  return proportion === threshold
    ? Infinity
    : Math.ceil((Z_95 ** 2 * threshold * (1 - threshold)) / (proportion - threshold) ** 2);
}
