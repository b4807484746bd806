import { computeSubsetSumDistribution, sumDistributions } from './distribution.js';
import { computeMean, computeSum } from '../numbers.js';

/** One case (a phrase, a task) measured on both sides of a change, with a value for each repeat. */
export interface Sample {
  before: readonly number[];
  after: readonly number[];
}

/**
 * The alternative hypothesis. `gain` is one-sided, for a step that is kept only if the score rose. `change` is
 * two-sided, for a report.
 */
export type Alternative = 'gain' | 'change';

const SIGNIFICANCE_LEVEL = 0.05;
/**
 * Counts and ratios of a few repeats are exact on a scale of this many points; costs and durations are rounded to it.
 */
const MAX_SCALE_POINTS = 120;
const EPSILON = 1e-9;
/** The cost of one case is cubic in its values, so a case with more is split into blocks. */
const MAX_BLOCK_SIZE = 40;
/** Smaller probabilities are within the rounding error, and are reported as this one. */
const MIN_P_VALUE = 1e-12;

export function isSignificant(pValue: number): boolean {
  return pValue <= SIGNIFICANCE_LEVEL;
}

/**
 * Runs the paired permutation test and returns the p-value: the probability of a difference in means at least this
 * large, if each case's values were assigned to `before` and `after` at random. Values are permuted only within their
 * case, so an easy case is never compared with a hard one. The test assumes no distribution and is deterministic.
 */
export function runPermutationTest(samples: readonly Sample[], alternative: Alternative): number {
  const cases = quantizeSamples(samples).flatMap(splitIntoBlocks);
  const { offset, probabilities } = sumDistributions(
    cases.map(({ before, after }) => computeSubsetSumDistribution([...before, ...after], after.length)),
  );
  const observedSum = computeSum(cases.map(({ after }) => computeSum(after)));
  const expectedSum = computeSum(cases.map(({ before, after }) => computeMean([...before, ...after]) * after.length));
  const isAtLeastAsExtreme = (total: number): boolean =>
    alternative === 'gain'
      ? total >= observedSum
      : Math.abs(total - expectedSum) >= Math.abs(observedSum - expectedSum) - EPSILON;
  const pValue = probabilities.reduce(
    (accumulated, probability, index) => (isAtLeastAsExtreme(offset + index) ? accumulated + probability : accumulated),
    0,
  );
  // Rounded, so that a p-value of 1/20 equals `SIGNIFICANCE_LEVEL` exactly.
  return Math.min(1, Math.max(MIN_P_VALUE, Number(pValue.toPrecision(10))));
}

/**
 * Drops the samples that cannot differ, and converts the others to integers whose sum over `after` increases with the
 * difference in means.
 */
function quantizeSamples(samples: readonly Sample[]): Sample[] {
  const weightedSamples = samples
    .filter(({ before, after }) => before.length > 0 && after.length > 0 && new Set([...before, ...after]).size > 1)
    .map((sample) => {
      const minimum = Math.min(...sample.before, ...sample.after);
      const weight = 1 / sample.before.length + 1 / sample.after.length;
      return mapSample(sample, (value) => (value - minimum) * weight);
    });
  const unit = findQuantizationUnit([
    ...new Set(weightedSamples.flatMap(({ before, after }) => [...before, ...after])),
  ]);
  return weightedSamples.map((sample) => mapSample(sample, (value) => Math.round(value / unit)));
}

/**
 * Returns the largest unit of which all `values` are multiples, which preserves ties, or else the smallest unit that
 * `MAX_SCALE_POINTS` allows.
 */
function findQuantizationUnit(values: number[]): number {
  const maximum = values.reduce((runningMaximum, value) => Math.max(runningMaximum, value), 0);
  const isNearInteger = (value: number): boolean => Math.abs(value - Math.round(value)) < EPSILON;
  let pointCount = 1;
  while (pointCount < MAX_SCALE_POINTS && !values.every((value) => isNearInteger((value / maximum) * pointCount)))
    pointCount++;
  return maximum / pointCount;
}

function mapSample({ before, after }: Sample, callback: (value: number) => number): Sample {
  return { before: before.map(callback), after: after.map(callback) };
}

/**
 * Splits a large sample into blocks, each with values of both sides. Permuting within blocks uses a subgroup of the
 * permutations, so the test stays exact.
 */
function splitIntoBlocks({ before, after }: Sample): Sample[] {
  const blockCount = Math.min(Math.ceil((before.length + after.length) / MAX_BLOCK_SIZE), before.length, after.length);
  const getBlock = (values: readonly number[], block: number): number[] =>
    values.filter((_, index) => index % blockCount === block);
  return Array.from({ length: blockCount }, (_, block) => ({
    before: getBlock(before, block),
    after: getBlock(after, block),
  }));
}
