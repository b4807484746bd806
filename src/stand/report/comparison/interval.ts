import { computeMean, computeSum } from '../../../core/numbers.js';
import { isSignificant, runPermutationTest, type Sample } from '../../../core/statistics/permutation.js';

/** A task's item pass rates. `step` is the contribution of one item to a rate. */
export interface PassRateSample extends Sample {
  step: number;
}

/**
 * Returns the mean gain over `tasks` with its 95% confidence interval. A few identical attempts show no variance, so
 * each side is padded with one best and one worst attempt, divided among the tasks, as Agresti and Caffo do for two
 * proportions. The interval excludes 0 only if the permutation test is significant.
 */
export function estimateGain(tasks: readonly PassRateSample[]): { gain: number; interval: [number, number] } {
  const gains = tasks.map(({ before, after }) => computeMean(after) - computeMean(before));
  const gain = computeMean(gains);
  const padded = tasks.map(({ before, after, step }) => {
    const rates = [...before, ...after];
    const [worst, best] = [Math.min(...rates), Math.max(...rates)];
    const extremes = worst < best ? [worst, best] : [Math.max(0, worst - step), Math.min(1, best + step)];
    const [a, b] = [
      estimatePaddedMean(before, extremes, 1 / tasks.length),
      estimatePaddedMean(after, extremes, 1 / tasks.length),
    ];
    return { gain: b.mean - a.mean, variance: a.variance + b.variance };
  });
  const center = computeMean(padded.map((task) => task.gain));
  const withinTasks = computeSum(padded.map((task) => task.variance)) / tasks.length ** 2;
  // Without repeats, noise can be estimated only from the differences between tasks.
  const lacksRepeats = tasks.some(({ before, after }) => before.length < 2 || after.length < 2);
  const betweenTasks = lacksRepeats ? computeSampleVariance(gains) / tasks.length : 0;
  const degreesOfFreedom = lacksRepeats
    ? tasks.length - 1
    : computeSum(tasks.map(({ before, after }) => before.length + after.length - 2));
  const margin =
    computeStudentCriticalValue(Math.max(1, degreesOfFreedom)) * Math.sqrt(Math.max(withinTasks, betweenTasks));
  const includedValues = isSignificant(runPermutationTest(tasks, 'change')) ? [gain] : [gain, 0];
  return {
    gain,
    interval: [
      Math.max(-1, Math.min(center - margin, ...includedValues)),
      Math.min(1, Math.max(center + margin, ...includedValues)),
    ],
  };
}

/** Approximates the two-sided 95% critical value of Student's t-distribution by the first terms of its series. */
function computeStudentCriticalValue(degreesOfFreedom: number): number {
  return 1.96 + 2.37 / degreesOfFreedom + 2.82 / degreesOfFreedom ** 2 + 2.56 / degreesOfFreedom ** 3;
}

/** Returns the mean of `values` and `extremes`, each extreme weighted by `weight`, and the variance of that mean. */
function estimatePaddedMean(
  values: readonly number[],
  extremes: number[],
  weight: number,
): { mean: number; variance: number } {
  const count = values.length + extremes.length * weight;
  const sumWeighted = (transform: (value: number) => number): number =>
    computeSum(values.map(transform)) + weight * computeSum(extremes.map(transform));
  const center = sumWeighted((value) => value) / count;
  const degreesOfFreedom = values.length > 1 ? count - 1 : count;
  return { mean: center, variance: sumWeighted((value) => (value - center) ** 2) / degreesOfFreedom / count };
}

/**
 * Returns the sample variance. For a single value it is undefined, so this returns 1, the maximum variance of a gain.
 */
function computeSampleVariance(values: readonly number[]): number {
  const center = computeMean(values);
  return values.length > 1 ? computeSum(values.map((value) => (value - center) ** 2)) / (values.length - 1) : 1;
}
