import { t } from '../../core/messages.js';
import { computeDrift, resolveMinGain, computeNoise } from '../state/score.js';
import { mergeSettings, DEFAULT_SETTINGS, requireCount, type SettingsChange } from '../state/settings.js';
import { findClimb } from '../state/store.js';
import type { ClimbContext, NoiseReport } from '../state/types.js';
import { collectSamples } from './baseline.js';
import { ClimbCheck, createMeasurementError } from './check.js';
import { isEdited } from './checkout.js';
import { dropWarmUp } from './noise.js';
import { withSession } from './session.js';
import { runTransaction } from './transaction.js';
import { acceptWrittenInputs } from './uncommitted-inputs.js';

/**
 * Measures the unchanged tree `repeat` times, as a step would. If `checks` is set, those are measured and no climb is
 * needed. If the climb's stored check is noisier than recorded, the new noise is stored, so that the report accounts
 * for it.
 */
export function measureNoise(
  context: ClimbContext,
  { repeat, ...settingsChange }: SettingsChange & { repeat: number },
): Promise<NoiseReport> {
  return withSession(context, async (session) => {
    requireCount(repeat, '--repeat', 2);
    const climb = settingsChange.checks ? undefined : await findClimb(session.main, context.name);
    const settings = mergeSettings(session.main.root, climb?.settings ?? DEFAULT_SETTINGS, settingsChange);
    const checkouts = await session.inspect(climb?.repositories ?? [{ path: '.' }]);
    const isOnBest =
      !isEdited(checkouts) && checkouts.every(({ head }, index) => head.commit === climb?.repositories[index]?.head);
    const usesStoredSettings = Object.values(settingsChange).every((value) => value === undefined);
    const { samples, climb: updatedClimb } = await runTransaction(
      session,
      checkouts,
      'prove',
      async ({ measurementContext }) => {
        const check = await ClimbCheck.open(measurementContext, { name: '', ...climb, settings });
        const collectedSamples = await acceptWrittenInputs(checkouts, climb, () =>
          collectSamples(check, t('Run 1 gave no score'), (scores) => scores.length < repeat),
        );
        if (collectedSamples.failed)
          throw createMeasurementError(
            t('Run {count} gave no score', { count: collectedSamples.scores.length + 1 }),
            collectedSamples.failed,
          );
        const noise = computeNoise(dropWarmUp(collectedSamples.scores, settings.direction));
        const shouldRecordNoise =
          climb &&
          (isOnBest || climb.noise === undefined) &&
          usesStoredSettings &&
          !check.scorer.testsOwnNoise &&
          noise > (climb.noise ?? -1);
        return {
          samples: collectedSamples,
          climb: shouldRecordNoise ? { ...climb, noise, noiseMeasuredAt: collectedSamples.medianRun.score } : undefined,
        };
      },
    );
    const { scores, secondsPerStep, guardFailure } = samples;
    // Without a climb, the direction is unknown.
    const warmScores = climb ? dropWarmUp(scores, settings.direction) : scores;
    const [median, drift, minGain] = [samples.medianRun.score, computeDrift(warmScores), computeNoise(warmScores)];
    const recordedNoise = (updatedClimb ?? climb)?.noise ?? 0;
    const toPercent = (value: number): number | null =>
      median === 0 ? null : Number(((value / Math.abs(median)) * 100).toPrecision(2));
    return {
      scores,
      median,
      drift,
      driftPercent: toPercent(drift),
      minGain,
      minGainPercent: toPercent(minGain),
      secondsPerStep,
      covered: climb ? drift === 0 || Math.max(resolveMinGain(settings.minGain, median), recordedNoise) > drift : null,
      guardFailure: guardFailure?.failure,
    };
  });
}
