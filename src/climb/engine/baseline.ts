import { t } from '../../core/messages.js';
import type { Measurement } from '../scorers/scorer.js';
import { resolveMinGain, computeNoise } from '../state/score.js';
import type { Climb } from '../state/types.js';
import { combineRunsByMedian, createMeasurementError, type ClimbCheck, type FailedMeasurement } from './check.js';
import {
  canAffordSample,
  dropWarmUp,
  hasEnoughSamples,
  MAX_NOISY_SAMPLES,
  startsWithWarmUp,
  STEADY_SAMPLES,
} from './noise.js';

type ScoredMeasurement = Exclude<Measurement, FailedMeasurement>;

/** The result of measuring the same files several times. */
export interface ScoreSamples {
  scores: number[];
  medianRun: ScoredMeasurement;
  /** The run that gave no score, which ended the sampling. */
  failed?: FailedMeasurement;
  guardFailure?: FailedMeasurement;
  secondsPerStep: number;
}

/**
 * Measures as a step does, and repeats while `shouldContinue` returns true. If the first run fails, throws an error
 * that starts with `errorPrefix`.
 */
export async function collectSamples(
  check: ClimbCheck,
  errorPrefix: string,
  shouldContinue: (scores: number[], seconds: number) => boolean | Promise<boolean>,
): Promise<ScoreSamples> {
  const runs: ScoredMeasurement[] = [];
  const listScores = (): number[] => runs.map(({ score }) => score);
  let seconds = 0;
  let failedRun: FailedMeasurement | undefined;
  do {
    const startTime = performance.now();
    const run = await check.measure();
    if (run.score === null) failedRun = run;
    else {
      runs.push(run);
      seconds += (performance.now() - startTime) / 1000;
    }
  } while (!failedRun && (await shouldContinue(listScores(), seconds)));
  if (failedRun && runs.length === 0) throw createMeasurementError(errorPrefix, failedRun);
  const middle = combineRunsByMedian(startsWithWarmUp(listScores(), check.settings.direction) ? runs.slice(1) : runs);
  const startTime = performance.now();
  const guardFailure = await check.runGuards(middle);
  const stepSeconds =
    (seconds / runs.length) * (check.settings.paired ? 2 : 1) + (performance.now() - startTime) / 1000;
  return {
    scores: listScores(),
    medianRun: middle,
    failed: failedRun,
    guardFailure,
    secondsPerStep: Number(stepSeconds.toFixed(3)),
  };
}

export interface BaselineMeasurement extends Pick<Climb, 'best' | 'noise' | 'secondsPerStep'> {
  output: string;
  warnings: string[];
}

/**
 * Measures the baseline score and its noise, with `repeat` samples or, by default, as many as are cheap. `resetFiles`
 * removes what the check wrote between samples, since a step will not see those files either.
 */
export async function measureBaseline(
  check: ClimbCheck,
  resetFiles: () => Promise<void>,
  notify: (text: string) => void,
  repeat?: number,
): Promise<BaselineMeasurement> {
  const { testsOwnNoise } = check.scorer;
  const needsMoreSamples = (scores: number[], seconds: number): boolean => {
    if (repeat !== undefined) return scores.length < repeat;
    // Even a slow check runs twice, since its first run may be slow only because a cache is cold.
    return !testsOwnNoise && !check.isPaid && (scores.length === 1 || canAffordSample(scores, seconds));
  };
  const samples = await collectSamples(check, t('There is no score to start from'), async (scores, seconds) => {
    if (!needsMoreSamples(scores, seconds)) return false;
    if (repeat === undefined && scores.length === 1) {
      notify(
        t(
          'Measuring again to learn the noise: {least} times in all, or up to {most} if the scores differ. For a check that costs money, give --repeat 1.',
          { least: STEADY_SAMPLES, most: MAX_NOISY_SAMPLES },
        ),
      );
    }
    await resetFiles();
    return true;
  });
  const { scores, medianRun, guardFailure, secondsPerStep } = samples;
  if (guardFailure) throw createMeasurementError(t('A guard fails before any step'), guardFailure);
  const isNoiseKnown = repeat === undefined ? hasEnoughSamples(scores) : scores.length > 1;
  const warmScores = dropWarmUp(scores, check.settings.direction);
  const noise = isNoiseKnown ? computeNoise(warmScores) : undefined;
  const skipsNoiseWarnings = repeat === 1 || testsOwnNoise;
  const warnings = skipsNoiseWarnings
    ? []
    : listNoiseWarnings(
        samples,
        warmScores,
        noise,
        resolveMinGain(check.settings.minGain, medianRun.score),
        check.isPaid,
      );
  return { best: medianRun.score, noise, secondsPerStep, output: medianRun.output, warnings };
}

function listNoiseWarnings(
  { scores, failed }: ScoreSamples,
  warmScores: number[],
  noise: number | undefined,
  minGain: number,
  isPaid: boolean,
): string[] {
  const warnings = [];
  if (failed)
    warnings.push(
      t('With nothing changed, run {count} gave no score: {failure}.', {
        count: scores.length + 1,
        failure: failed.failure,
      }),
    );
  else if (noise === undefined && isPaid) {
    warnings.push(
      t(
        'The check called a model or a remote server, so it was not repeated and its noise is unknown. Unless --min-gain is set, run bxshef climb prove before the first step.',
      ),
    );
  } else if (noise === undefined) {
    warnings.push(
      t('The check is slow, so its noise is unknown. The first step that gains repeats it to measure that.'),
    );
  }
  if (noise !== undefined && noise > minGain) {
    warnings.push(
      t(
        'The check is noisy: with nothing changed, {count} runs scored from {min} to {max}, so a gain under {noise} is reverted. To see smaller gains, relock with --runs 5 --paired, or count work instead of timing it.',
        { count: warmScores.length, min: Math.min(...warmScores), max: Math.max(...warmScores), noise },
      ),
    );
  }
  return warnings;
}
