import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { formatMinGain, computeGain, isGain, resolveMinGain, roundFloat } from '../state/score.js';
import { isWithinNoise, listSteps } from '../state/summary.js';
import type { Climb, StepEntry } from '../state/types.js';

export function isGainBeyondNoise(climb: Climb, against: number, score: number): boolean {
  const { direction, minGain } = climb.settings;
  return isGain(direction, minGain, against, score) && !isWithinNoise(climb, computeGain(direction, against, score));
}

/** Returns why `score` is not good enough to keep the step, or undefined if it is. */
export function getRejectionReason(climb: Climb, { against, fix }: StepEntry, score: number): string | undefined {
  const { direction, minGain } = climb.settings;
  if (isGainBeyondNoise(climb, against, score)) return undefined;
  const gain = computeGain(direction, against, score);
  if (fix && (gain >= 0 || isWithinMinGain(climb, against, gain))) return undefined;
  if (gain < 0) return t('worse than {against}', { against });
  if (isGain(direction, minGain, against, score))
    return t('a gain of {gain} is within the noise of {noise}', { gain, noise: climb.noise! });
  return gain === 0
    ? t('no better than {against}', { against })
    : t('a gain of {gain} is under --min-gain {minGain}', { gain, minGain: formatMinGain(minGain) });
}

/**
 * Whether the loss of a `--fix` step is tolerated. All fixes since the last gain are summed, so that a series of them
 * cannot erode the score.
 */
function isWithinMinGain({ settings, log, noise = 0 }: Climb, against: number, gain: number): boolean {
  const lastGainIndex = log.findLastIndex(
    (entry) => entry.kind === 'relock' || (entry.kind === 'step' && entry.gained),
  );
  const keptFixes = listSteps(log.slice(lastGainIndex + 1)).filter(({ outcome }) => outcome === 'kept');
  const totalGain = keptFixes.reduce(
    (sum, step) => sum + computeGain(settings.direction, step.against, step.score ?? NaN),
    gain,
  );
  return -roundFloat(totalGain) < Math.max(noise, resolveMinGain(settings.minGain, keptFixes[0]?.against ?? against));
}

/**
 * Returns the rejection reason for a step that adds ignored `files`: one may be a secret, and a commit without it would
 * differ from the measured tree.
 */
export function describeUnignoredFiles(files: string[]): string | undefined {
  if (files.length === 0) return undefined;
  return t('it would commit files that git ignored: {list} (to track them, commit by hand and relock)', {
    list: formatTruncatedList(files),
  });
}
