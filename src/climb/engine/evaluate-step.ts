import { CannotCheckError } from '../../core/errors.js';
import { formatTruncatedList } from '../../core/lists.js';
import { runInEnglish, t } from '../../core/messages.js';
import type { Measurement } from '../scorers/scorer.js';
import { isGain, computeMedian, computeNoise } from '../state/score.js';
import type { Climb, StepEntry } from '../state/types.js';
import type { ClimbCheck } from './check.js';
import { getWorkingTrees, getHeadTrees, type Checkout } from './checkout.js';
import { describeUnignoredFiles, getRejectionReason } from './acceptance.js';
import {
  canAffordSample,
  dropWarmUp,
  hasEnoughSamples,
  needsNoiseMeasurement,
  requireNoiseThreshold,
} from './noise.js';
import type { Transaction } from './transaction.js';
import {
  listChangedInputs,
  listReferencedInputs,
  readInputStamps,
  scanInputs,
  type InputStamps,
} from './uncommitted-inputs.js';

export interface StepCandidate {
  climb: Climb;
  checkouts: Checkout[];
  entry: StepEntry;
  /** The files that the edit adds although the best commit ignores them. */
  unignored: string[];
}

export interface StepVerdict {
  /** The climb, updated with the measured noise and the detected settings. */
  climb: Climb;
  /** The entry, updated with the score and, if the step is rejected, the reason. */
  entry: StepEntry;
  output: string;
}

type PairedMeasurement = Measurement & { against: number };

/**
 * Measures the edit and decides whether to keep it. Guards and repeated runs are slow, so they run only after a gain.
 */
export async function evaluateStep(
  transaction: Transaction,
  check: ClimbCheck,
  candidate: StepCandidate,
): Promise<StepVerdict> {
  const { checkouts, unignored } = candidate;
  let { climb } = candidate;
  const { direction, minGain } = climb.settings;
  // An edit that adds ignored files cannot win, and swapping the trees would save those files under a ref.
  const canWin = unignored.length === 0;
  const paired = climb.settings.paired && canWin;
  const { testsOwnNoise } = check.scorer;
  const measurePaired = (): Promise<PairedMeasurement> =>
    check.measurePaired((side) =>
      transaction.swapTo(side === 'best' ? getHeadTrees(checkouts) : getWorkingTrees(checkouts)),
    );
  const hasGained = ({ score, against }: PairedMeasurement): boolean =>
    canWin && score !== null && isGain(direction, minGain, against, score);

  // A paid scorer that tests its own noise measures both sides of a win with the same uncommitted files.
  const inputs = testsOwnNoise && check.isPaid ? undefined : await scanInputs(checkouts, climb.name);
  const recordedInputs = readInputStamps(transaction.measurementContext.cwd, climb.name);
  const changedInputs = inputs
    ? listChangedInputs(recordedInputs ?? (check.isPaid ? inputs : new Map<string, string>()), inputs)
    : [];
  const requireAffordableVerdict = (): void => {
    if (!check.isPaid || testsOwnNoise) return;
    requireNoiseThreshold(climb);
    if (!paired && recordedInputs) rejectChangedInputs(changedInputs);
  };
  requireAffordableVerdict();

  const startTime = performance.now();
  let measurement = paired ? await measurePaired() : { ...(await check.measure()), against: climb.best };
  const seconds = (performance.now() - startTime) / 1000;
  // This run may be the first to show that the check is paid.
  if (hasGained(measurement)) requireAffordableVerdict();
  const needsPairedComparison = hasGained(measurement) && changedInputs.length > 0 && !paired && !check.isPaid;
  if (needsPairedComparison) measurement = await measurePaired();
  if (hasGained(measurement) && !testsOwnNoise && !check.isPaid && needsNoiseMeasurement(climb)) {
    const resetFiles = (): Promise<void> => transaction.swapTo(getWorkingTrees(checkouts));
    const { last, scores } = await repeatMeasurement(check, measurement, seconds, resetFiles);
    if (last.score === null) measurement = { ...last, against: measurement.against };
    else {
      measurement = { ...measurement, score: computeMedian(scores), failure: undefined };
      if (hasEnoughSamples(scores))
        climb = { ...climb, noise: computeNoise(dropWarmUp(scores, direction)), noiseMeasuredAt: measurement.score };
      else requireNoiseThreshold(climb);
    }
  }
  climb = { ...climb, settings: { ...climb.settings, isPaid: check.isPaid } };

  const { score, against, output } = measurement;
  const entry = { ...candidate.entry, score, against };
  const createRejection = (
    reason: string,
    englishReason: string | undefined,
    guardOutput: string = '',
  ): StepVerdict => ({
    climb,
    entry: { ...entry, reason, englishReason: englishReason ?? 'the check gave no score' },
    output: output + guardOutput,
  });
  if (measurement.score === null) return createRejection(measurement.failure, measurement.englishReason);
  const dependencies =
    inputs && recordedInputs && hasGained(measurement) ? await listDependencies(candidate, changedInputs, inputs) : [];
  const describeRejection = (): string | undefined => {
    const rejectionReason = getRejectionReason(climb, entry, score!);
    if (rejectionReason !== undefined && needsPairedComparison)
      return describeChangedInputs(rejectionReason, changedInputs);
    return rejectionReason ?? describeUnignoredFiles(unignored) ?? describeDependencies(dependencies);
  };
  const rejectionReason = describeRejection();
  if (rejectionReason !== undefined) return createRejection(rejectionReason, runInEnglish(describeRejection));
  const guardFailure = await check.runGuards(measurement);
  return guardFailure
    ? createRejection(guardFailure.failure, guardFailure.englishReason, guardFailure.output)
    : { climb, entry, output };
}

/** Runs the check on the same edit until its noise is known, it fails, or it turns out to be paid. */
async function repeatMeasurement(
  check: ClimbCheck,
  firstMeasurement: Measurement,
  secondsPerRun: number,
  resetFiles: () => Promise<void>,
): Promise<{ last: Measurement; scores: number[] }> {
  const scores: number[] = [];
  for (let last = firstMeasurement; ; last = await check.measure()) {
    if (last.score === null) return { last, scores };
    scores.push(last.score);
    const isComplete = hasEnoughSamples(scores) && !canAffordSample(scores, secondsPerRun * scores.length);
    if (isComplete || check.isPaid) return { last, scores };
    await resetFiles();
  }
}

/** Returns the changed uncommitted files that the edit refers to, and that the check did not generate itself. */
async function listDependencies(
  { checkouts, climb }: StepCandidate,
  changedFiles: string[],
  before: InputStamps,
): Promise<string[]> {
  const referencedFiles = await listReferencedInputs(
    checkouts,
    changedFiles.filter((file) => before.has(file)),
  );
  if (referencedFiles.length === 0) return [];
  const after = await scanInputs(checkouts, climb.name);
  return referencedFiles.filter((file) => before.get(file) === after.get(file));
}

function describeDependencies(files: string[]): string | undefined {
  if (files.length === 0) return undefined;
  return t(
    'it refers to changed files that the commit would not hold: {list} (track them, or make them with --prepare)',
    {
      list: formatTruncatedList(files),
    },
  );
}

function describeChangedInputs(rejectionReason: string, files: string[]): string {
  return t('{loss}; the best commit was measured again, since ignored or hidden files have changed: {list}', {
    loss: rejectionReason,
    list: formatTruncatedList(files),
  });
}

function rejectChangedInputs(files: string[]): void {
  if (files.length === 0) return;
  throw new CannotCheckError(
    t('Ignored or hidden files have changed since the best commit was measured, and can move the score: {list}.', {
      list: formatTruncatedList(files),
    }),
    t('The check can cost money, so it was not repeated. Stash the edit, run bxshef climb relock, and try it again.'),
  );
}
