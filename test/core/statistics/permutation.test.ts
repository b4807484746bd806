import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { computeMean, computeSum } from '../../../src/core/numbers.js';
import { runPermutationTest, type Sample } from '../../../src/core/statistics/permutation.js';

const computePValueOfChanges = (changes: number[]) =>
  runPermutationTest(
    changes.map((change) => ({ before: [0], after: [change] })),
    'change',
  );
const runSignTest = (gainCount: number, lossCount: number) =>
  computePValueOfChanges([...Array(gainCount).fill(1), ...Array(lossCount).fill(-1), 0]);

const listSubsets = (values: number[], size: number): number[][] =>
  size === 0
    ? [[]]
    : values.flatMap((value, index) =>
        listSubsets(values.slice(index + 1), size - 1).map((subset) => [value, ...subset]),
      );

/** Returns the difference in means for every assignment of each case's values to `before` and `after`. */
const listMeanDifferences = (samples: Sample[]) =>
  samples.reduce(
    (totals, { before, after }) => {
      const allValues = [...before, ...after];
      const differences = listSubsets(allValues, after.length).map(
        (afterValues) => computeMean(afterValues) - (computeSum(allValues) - computeSum(afterValues)) / before.length,
      );
      return totals.flatMap((total) => differences.map((difference) => total + difference));
    },
    [0],
  );

test('with one value on each side it equals the sign test', () => {
  expect(runSignTest(8, 2)).toBeCloseTo(0.109375, 9);
  expect(runSignTest(0, 0)).toBe(1);
  expect(runSignTest(1050, 950)).toBeCloseTo(0.0268, 3);
});

test('many small losses that equal a few whole gains are no change', () => {
  expect(computePValueOfChanges([...Array(30).fill(-1 / 3), ...Array(10).fill(1)])).toBe(1);
  expect(computePValueOfChanges(Array(30).fill(-1 / 3))).toBeLessThan(0.001);
});

test('for counts it equals a brute-force enumeration of all assignments', async () => {
  const values = fc.array(fc.nat(3), { minLength: 1, maxLength: 4 });
  await fc.assert(
    fc.property(fc.array(fc.record({ before: values, after: values }), { maxLength: 2 }), (samples) => {
      const differences = listMeanDifferences(samples);
      const observedDifference = computeSum(
        samples.map(({ before, after }) => computeMean(after) - computeMean(before)),
      );
      const computeFraction = (predicate: (difference: number) => boolean) =>
        differences.filter(predicate).length / differences.length;
      expect(runPermutationTest(samples, 'gain')).toBeCloseTo(
        computeFraction((difference) => difference >= observedDifference - 1e-9),
        8,
      );
      expect(runPermutationTest(samples, 'change')).toBeCloseTo(
        computeFraction((difference) => Math.abs(difference) >= Math.abs(observedDifference) - 1e-9),
        8,
      );
    }),
    { seed: 5, numRuns: 300 },
  );
});

test('detects a difference between costs that are not multiples of a common unit', () => {
  const costs = [0.1013, 0.1171, 0.0937, 0.1099];
  expect(runPermutationTest([{ before: costs, after: costs.map((cost) => cost * Math.PI) }], 'change')).toBeCloseTo(
    2 / 70,
    8,
  );
  expect(runPermutationTest([{ before: costs, after: costs.toReversed() }], 'change')).toBe(1);
});

test('on thousands of cases it equals the binomial distribution', () => {
  const [caseCount, gainCount] = [6000, 3070];
  let logProbability = -caseCount * Math.LN2;
  let tail = 0;
  for (let count = 0; count <= caseCount; count++) {
    if (count >= gainCount) tail += Math.exp(logProbability);
    logProbability += Math.log((caseCount - count) / (count + 1));
  }
  expect(runSignTest(gainCount, caseCount - gainCount)).toBeCloseTo(2 * tail, 8);
});

test('a case with 1000 repeats on each side distinguishes a shift from no shift', () => {
  const before = Array.from({ length: 1000 }, (_, index) => (index * 37) % 101);
  expect(runPermutationTest([{ before, after: before.toReversed() }], 'change')).toBeGreaterThan(0.9);
  expect(runPermutationTest([{ before, after: before.map((value) => value + 6) }], 'gain')).toBeLessThan(0.001);
});
