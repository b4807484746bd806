import { CannotCheckError } from '../../core/errors.js';
import { runInEnglish, t } from '../../core/messages.js';
import { openScorer } from '../scorers/index.js';
import type { ClimbToScore, Measurement, Scorer } from '../scorers/scorer.js';
import { PaidCallDetector } from '../shell/paid-call-detector.js';
import { describeShellFailure, runShell, formatTranscript } from '../shell/run.js';
import { computeMedian } from '../state/score.js';
import type { MeasurementContext, ScoreResult, ClimbSettings } from '../state/types.js';
import { formatRejection, getOutputTail } from '../state/labels.js';

export type FailedMeasurement = Extract<Measurement, { score: null }>;

/**
 * Wraps a climb's scorer with the behaviour common to all scorers: `--prepare`, `--runs`, `--paired` and the guards.
 */
export class ClimbCheck {
  private constructor(
    private readonly context: MeasurementContext,
    readonly settings: ClimbSettings,
    readonly scorer: Scorer,
    private readonly detector: PaidCallDetector,
  ) {}

  static async open(context: MeasurementContext, climb: ClimbToScore): Promise<ClimbCheck> {
    const { isPaid } = climb.settings;
    const detector = new PaidCallDetector(isPaid ?? false, isPaid === undefined);
    return new ClimbCheck(context, climb.settings, await openScorer(context, climb, detector), detector);
  }

  /** Whether the check or `--prepare` has been detected to cost money. */
  get isPaid(): boolean {
    return this.detector.isPaid || Boolean(this.scorer.isPaid);
  }

  /** Returns the settings, updated with what was detected in the runs so far. */
  getLearnedSettings(): ClimbSettings {
    return { ...this.settings, ...this.scorer.getLearnedSettings?.(), isPaid: this.isPaid };
  }

  prepare(): Promise<FailedMeasurement | undefined> {
    const { prepare } = this.settings;
    return this.runUntilFailure(
      () => t('--prepare'),
      prepare === undefined ? [] : [prepare],
      (...args) => this.detector.run(...args),
    );
  }

  async measure(): Promise<Measurement> {
    return (await this.prepare()) ?? this.measureMedian(() => this.scorer.score());
  }

  /**
   * Measures the best commit and the edit alternately, so that system load affects both. On success, the working tree
   * holds the edit and is prepared.
   */
  async measurePaired(swapTo: (side: 'best' | 'edit') => Promise<void>): Promise<Measurement & { against: number }> {
    const measureSide = async (side: 'best' | 'edit'): Promise<Measurement> => {
      await swapTo(side);
      return (await this.prepare()) ?? this.scorer.score();
    };
    const bestScores: number[] = [];
    const editMeasurement = await this.measureMedian(async () => {
      const best = await measureSide('best');
      if (best.score === null)
        throw createMeasurementError(t('The best commit no longer gives a score, so the edit was not judged'), best);
      bestScores.push(best.score);
      return measureSide('edit');
    });
    return { ...editMeasurement, against: computeMedian(bestScores) };
  }

  /** Scores the holdout. The working tree must already be prepared. */
  measureHoldout(): Promise<ScoreResult> {
    return this.measureMedian(() => this.scorer.scoreHoldout());
  }

  /** Returns the scorer's `objection` or else the first failing guard; undefined if the measured files may be kept. */
  async runGuards({ objection, englishReason }: Measurement): Promise<FailedMeasurement | undefined> {
    if (objection)
      return { score: null, failure: objection, englishReason, output: formatRejection(englishReason ?? objection) };
    return this.runUntilFailure(() => t('the guard'), this.settings.guards, runShell);
  }

  private async measureMedian<Run extends ScoreResult>(measureOnce: () => Promise<Run>): Promise<Run> {
    const runs: Run[] = [];
    while (runs.length < this.settings.runs && runs.at(-1)?.score !== null) runs.push(await measureOnce());
    return combineRunsByMedian(runs);
  }

  private async runUntilFailure(
    getRole: () => string,
    commands: string[],
    runCommand: typeof runShell,
  ): Promise<FailedMeasurement | undefined> {
    for (const command of commands) {
      const result = await runCommand(command, { ...this.context, timeoutSeconds: this.settings.timeoutSeconds });
      if (!describeShellFailure(result)) continue;
      const describeFailure = (): string =>
        t('{role} "{command}" {failure}', { role: getRole(), command, failure: describeShellFailure(result)! });
      return {
        score: null,
        failure: describeFailure(),
        englishReason: runInEnglish(describeFailure),
        output: formatTranscript(result, { includesCommand: true }),
      };
    }
    return undefined;
  }
}

/** Returns the run nearest to the median score, with `score` set to the median. If any run failed, returns that run. */
export function combineRunsByMedian<Run extends ScoreResult>(runs: Run[]): Run {
  const failedRun = runs.find(({ score }) => score === null);
  if (failedRun) return failedRun;
  const score = computeMedian(runs.map((run) => run.score!));
  const computeDistance = (run: Run): number => Math.abs(run.score! - score);
  return { ...runs.toSorted((a, b) => computeDistance(a) - computeDistance(b))[0]!, score };
}

/** Creates the error for a failed measurement that leaves no score to compare with, and so aborts the command. */
export function createMeasurementError(
  errorPrefix: string,
  { failure, output = '' }: { failure: string; output?: string },
): CannotCheckError {
  return new CannotCheckError(
    [`${errorPrefix}: ${failure}.`, ...getOutputTail(output)].join('\n'),
    t("Make that command work from the repository's root, then run this one again."),
  );
}
