import type { PaidCallDetector } from '../shell/paid-call-detector.js';
import type { Climb, MeasurementContext, ScoreResult, ClimbSettings } from '../state/types.js';
import type { Page } from '../state/page.js';

/** Computes the score of the working tree. The engine and `climb run` depend only on this interface. */
export interface Scorer {
  /**
   * Scores the files on disk once. A broken check yields a null score, never a number. In an unattended run, an outage
   * that is unrelated to the files is thrown.
   */
  score(): Promise<Measurement>;
  /** Scores the held-out cases. Only the number is returned, never their output. */
  scoreHoldout(): Promise<ScoreResult>;
  /** Describes, for a proposer, what the check found on the best commit and the rules of this kind of climb. */
  describeFindings(): Promise<string>;
  /** Whether a proposer may read the absolute path `file`. Always false for the holdout. */
  isVisibleToProposer(file: string): boolean;
  /** Whether the scorer remeasures every gain itself, so that the engine need not measure its noise. */
  testsOwnNoise?: boolean;
  /** Whether a score may cost money, in which case the engine takes no extra measurements. */
  isPaid?: boolean;
  /** Returns the settings inferred from the runs so far. `init` and `relock` store them. */
  getLearnedSettings?(): Partial<ClimbSettings>;
  report?(climb: Climb): Promise<ScorerReport>;
}

export type Measurement = ScoreResult & {
  /** For `last.txt` and `best.txt`. */
  output: string;
  /** Why these files must not be kept, even if their score wins. */
  objection?: string;
  /** `failure` or `objection` in English, for a proposer. */
  englishReason?: string;
};

/** What a scorer adds to the report. */
export interface ScorerReport extends Required<Pick<Page, 'rows' | 'sections'>> {
  /** Fields for the JSON output. */
  fields: object;
  /** Whether the bar is only a stopping condition, so that any gain is a success. */
  openEnded: boolean;
}

/** The part of a climb that exists before its first score. */
export type ClimbToScore = Pick<Climb, 'name' | 'settings'> & Partial<Climb>;

/** The type of the `createScorer` export of each scorer's directory. */
export type ScorerFactory = (
  context: MeasurementContext,
  climb: ClimbToScore,
  detector?: PaidCallDetector,
) => Scorer | Promise<Scorer>;

/** A scorer's entry in the registry. */
export interface ScorerEntry {
  load: () => Promise<{ createScorer: ScorerFactory }>;
  /** Returns `settings` with the scorer's check, guards and holdout expressed as shell commands. */
  toCommandSettings(climbName: string, settings: ClimbSettings): ClimbSettings;
  /**
   * If `climb` was started with this scorer and `relock --check` has replaced it, returns `replacement` with the
   * restrictions that still apply. Otherwise returns `replacement` unchanged.
   */
  wrapReplacement?(replacement: Scorer, context: MeasurementContext, climb: ClimbToScore): Promise<Scorer>;
}
