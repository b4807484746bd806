import { t } from '../../../core/messages.js';
import { computeSum } from '../../../core/numbers.js';
import { isSignificant, runPermutationTest } from '../../../core/statistics/permutation.js';

/** One case, remeasured on the best commit and on the edit: the integer points of each trial. */
export interface Remeasurement {
  before: number[];
  after: number[];
}

const MAX_REPEATS = 25;

/** Returns the trials per case and side: the larger of `minRepeats` and the climb's `--repeat`, up to `MAX_REPEATS`. */
export const computeRepeatCount = (minRepeats: number, repeat: number = 1): number =>
  Math.min(Math.max(minRepeats, repeat), MAX_REPEATS);

/** Returns a rejection reason if the gain is not statistically significant, else undefined. */
export function describeInsignificantGain(remeasurements: Remeasurement[]): string | undefined {
  const pValue = runPermutationTest(remeasurements, 'gain');
  if (isSignificant(pValue)) return undefined;
  const sumPoints = (side: keyof Remeasurement): number =>
    computeSum(remeasurements.flatMap((remeasurement) => remeasurement[side]));
  return t('the gain is within the noise: measured again, {pointsAfter} right against {pointsBefore} (p = {pValue})', {
    pointsAfter: sumPoints('after'),
    pointsBefore: sumPoints('before'),
    pValue: pValue.toFixed(2),
  });
}
