import { expect, it } from 'vitest';
import { computeEvalTotals } from '../../src/eval/scoring.js';
import { computeRequiredSampleSize, computeWilsonInterval } from '../../src/eval/statistics.js';

it('matches reference values of the Wilson interval', () => {
  expect(computeWilsonInterval(0.5, 100)).toEqual([expect.closeTo(0.4038, 4), expect.closeTo(0.5962, 4)]);
  expect(computeWilsonInterval(0, 10)).toEqual([0, expect.closeTo(0.2775, 4)]);
});

it('computes the minimum sample size that separates a score from the threshold', () => {
  const sampleSize = computeRequiredSampleSize(0.96, 0.9);
  expect(computeWilsonInterval(0.96, sampleSize)[0]).toBeGreaterThan(0.9);
  expect(computeWilsonInterval(0.96, sampleSize - 1)[0]).toBeLessThan(0.9);
});

it('has 95% coverage with perfectly correlated repeats, unlike an interval over trials', () => {
  const [phrases, repeat] = [40, 5];
  const outcomes = Array.from({ length: phrases + 1 }, (_, correctCount) => {
    const cases = Array.from({ length: phrases }, (_, index) => ({
      input: `phrase ${index}`,
      picks: Array(repeat).fill('skill'),
      hits: index < correctCount ? repeat : 0,
    }));
    return {
      byPhrase: computeEvalTotals(cases).interval,
      byTrial: computeWilsonInterval(correctCount / phrases, phrases * repeat),
    };
  });
  // Coverage oscillates with the true score, so it is computed exactly and averaged.
  const trueScores = Array.from({ length: 49 }, (_, step) => 0.51 + step / 100);
  const computeCoverage = (unit: 'byPhrase' | 'byTrial') => {
    let total = 0;
    for (const trueScore of trueScores) {
      let probability = (1 - trueScore) ** phrases;
      outcomes.forEach(({ [unit]: [low, high] }, correctCount) => {
        if (low <= trueScore && trueScore <= high) total += probability;
        probability *= ((phrases - correctCount) / (correctCount + 1)) * (trueScore / (1 - trueScore));
      });
    }
    return total / trueScores.length;
  };
  expect(computeCoverage('byPhrase')).toBeCloseTo(0.95, 2);
  expect(computeCoverage('byTrial')).toBeLessThan(0.7);
});
