import { computeMean } from '../../../core/numbers.js';
import { isSignificant, type Sample } from '../../../core/statistics/permutation.js';
import { classifyNoise, type Regression } from './difference.js';

/** An item or measure of one task that may have regressed. */
export interface RegressionCandidate extends Pick<Regression, 'task' | 'item' | 'measure'> {
  sample: Sample;
}

/**
 * Returns the candidates that became worse. Among many items some always do so randomly, so each p-value gets the
 * Benjamini-Hochberg adjustment, counting only the candidates that could reach a p-value as small (Tarone).
 */
export function findRegressions(candidates: readonly RegressionCandidate[]): Regression[] {
  const varyingCandidates = candidates.filter(({ sample }) => new Set([...sample.before, ...sample.after]).size > 1);
  const regressions = varyingCandidates
    .map(({ sample, ...subject }) => ({
      ...subject,
      before: computeMean(sample.before),
      after: computeMean(sample.after),
      sample,
    }))
    .filter(({ measure, before, after }) => (measure === 'items' ? after < before : after > before))
    .map(({ sample, ...change }): Regression => ({ ...change, ...classifyNoise([sample]) }));
  const minPValues = varyingCandidates.map((candidate) => classifyNoise([buildExtremeSample(candidate)]).p ?? 1);
  const adjustedByP = new Map<number, number>();
  const adjustPValue = (p: number): number => {
    const possibleCount = minPValues.filter((other) => other <= p).length;
    const observedCount = regressions.filter((other) => other.p !== null && other.p <= p).length;
    // `p` is two-sided, and only one direction is a regression.
    return Math.min(1, p * Math.max(1, possibleCount / observedCount / 2));
  };
  return regressions.map((regression) => {
    if (regression.p === null || regression.noise !== 'beyond') return regression;
    const p = adjustedByP.getOrInsertComputed(regression.p, adjustPValue);
    return { ...regression, p, noise: isSignificant(p) ? 'beyond' : 'within' };
  });
}

/** Returns the candidate's values rearranged so that the worst are all on the `after` side. */
function buildExtremeSample({ measure, sample: { before, after } }: RegressionCandidate): Sample {
  const worstFirst = [...before, ...after].sort((a, b) => (measure === 'items' ? a - b : b - a));
  return { before: worstFirst.slice(after.length), after: worstFirst.slice(0, after.length) };
}
