import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { computeDrift, computeGain, computeNoise, type Direction } from '../state/score.js';
import type { Climb } from '../state/types.js';

/** The time limit for repeated runs, once the minimum sample count is reached. */
const SAMPLING_SECONDS = 20;
/** This many equal scores show that a check is steady. A varying check needs more samples to estimate its spread. */
export const STEADY_SAMPLES = 3;
export const MAX_NOISY_SAMPLES = 10;
const MIN_NOISY_SAMPLES = 5;
/** Noise often scales with the score, so a measurement holds only within this factor of its score. */
const MAX_SCORE_RATIO = 2;

export function hasEnoughSamples(scores: number[]): boolean {
  return scores.length >= (computeNoise(scores) > 0 ? MIN_NOISY_SAMPLES : STEADY_SAMPLES);
}

/**
 * Whether the first score is worse than every later one by more than their range, as when that run fills a cache. Later
 * steps run with a warm cache, so that score counts neither as the baseline nor as noise.
 */
export function startsWithWarmUp([first, ...rest]: number[], direction: Direction): boolean {
  return rest.length > 0 && rest.every((score) => computeGain(direction, first!, score) > computeDrift(rest));
}

/**
 * Returns the scores from which the noise is estimated. The warm-up score is dropped, unless too few scores would
 * remain.
 */
export function dropWarmUp(scores: number[], direction: Direction): number[] {
  return scores.length >= MIN_NOISY_SAMPLES && startsWithWarmUp(scores, direction) ? scores.slice(1) : scores;
}

/** Whether another sample is useful, and fits in `SAMPLING_SECONDS` after `seconds` spent on `scores`. */
export function canAffordSample(scores: number[], seconds: number): boolean {
  const usefulCount = computeNoise(scores) > 0 ? MAX_NOISY_SAMPLES : STEADY_SAMPLES;
  return scores.length < usefulCount && seconds + seconds / scores.length <= SAMPLING_SECONDS;
}

/** Whether the noise has to be measured before a gain can be judged. */
export function needsNoiseMeasurement({ noise, noiseMeasuredAt, baseline, best, settings }: Climb): boolean {
  if (settings.skipsNoiseMeasurement) return false;
  if (noise === undefined) return true;
  const ratio = Math.abs(best / (noiseMeasuredAt ?? baseline));
  return noise > 0 && (ratio > MAX_SCORE_RATIO || ratio < 1 / MAX_SCORE_RATIO);
}

/**
 * Throws if the noise is unknown and no threshold is set. A paid check is never repeated implicitly, so the user must
 * supply one of them.
 */
export function requireNoiseThreshold({ noise, settings }: Climb): void {
  if (noise !== undefined || settings.skipsNoiseMeasurement || settings.minGain.amount > 0) return;
  throw new CannotCheckError(
    t('The check can cost money and its noise is unknown, so a gain cannot be distinguished from noise.'),
    t(
      'Measure the noise with bxshef climb prove, which runs the check 5 times. Or, on a clean tree, give bxshef climb relock a --min-gain, or --repeat 1 if the score never varies.',
    ),
  );
}
