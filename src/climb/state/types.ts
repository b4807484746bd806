import type { Writable } from 'node:stream';
import type { Environment } from '../../core/environment.js';
import type { FileModes } from '../git/modes.js';
import type { Bar, Direction, MinGain } from './score.js';

/** The caller's environment, passed to every engine function. */
export interface ClimbContext {
  cwd: string;
  env: Environment;
  /** The climb's name. Default: the climb whose branch is checked out, else the only one. */
  name?: string;
  signal?: AbortSignal;
  onNotice?: (text: string) => void;
  /**
   * Set by `climb run`, with the request limits from its flags. A scorer may then stop measuring an edit that shows no
   * gain.
   */
  unattended?: RequestLimits;
}

/** Limits on requests to a model's endpoint. They do not affect scores, so each run may change them. */
export interface RequestLimits {
  concurrency?: number;
  retries?: number;
  timeoutSeconds?: number;
}

/** The context of a measurement. `cwd` is the first repository's root. */
export interface MeasurementContext extends ClimbContext {
  /** Held open by every process that may write to the working tree: see `startExitWatcher`. */
  watcherPipe?: Writable;
}

export type ScorerName = 'command' | 'eval' | 'stand';

export interface ClimbSettings {
  goal: string;
  direction: Direction;
  scorer: ScorerName;
  /** Shell commands. With another scorer, these and `holdout` are only descriptions of what it measures. */
  checks: string[];
  scorePattern?: string;
  /** The result when a command succeeds and `scorePattern` matches nothing. If unset, `mustMatch` decides. */
  noMatch?: 'zero' | 'no-score';
  /** The commands that print their number on success, so that a missing number is a failure. */
  mustMatch?: string[];
  /** The checks that exited 0 at `init` or the last `relock`, so that a better number from a failed run is no win. */
  mustSucceed?: string[];
  /** The check was seen to call a model or a remote server, so it is never run more often than the user asked. */
  isPaid?: boolean;
  /** The user gave `--repeat 1`: an unknown noise is taken to be 0. */
  skipsNoiseMeasurement?: boolean;
  prepare?: string;
  runs: number;
  timeoutSeconds: number;
  guards: string[];
  /** A description of the scorer's built-in guard. */
  scorerGuard?: string;
  /** Paths relative to the repository's root. One that starts with `!` is an exception. */
  locks: string[];
  holdout?: string;
  /** The holdout's perfect score, if known. */
  perfectHoldout?: number;
  paired: boolean;
  minGain: MinGain;
}

export interface ClimbRepository {
  /** Relative to the first repository's root. */
  path: string;
  branch: string;
  start: string;
  /** The commit that `best` was measured on. */
  head: string;
}

export interface ClimbBudget {
  /** The number of the last step allowed. */
  lastStep?: number;
  until?: string;
}

/** A score, or the reason that there is none. */
export type ScoreResult = { score: number; failure?: undefined } | { score: null; failure: string };

export interface StepEntry {
  kind: 'step';
  step: number;
  idea: string;
  outcome: 'kept' | 'reverted';
  score: number | null;
  /** The score to beat: the best score, remeasured if the climb is paired. */
  against: number;
  gained: boolean;
  /** Set if the gain was under the noise known at the time. */
  withinNoise?: true;
  fix: boolean;
  /** Why it was reverted. */
  reason?: string;
  /** `reason` in English, for a proposer. Absent in entries written before this field existed. */
  englishReason?: string;
  /** For each repository, the commit that holds the edit; null if nothing changed. */
  saved: (string | null)[];
  /** For each repository, the file permissions that the `saved` commits cannot store. */
  modes?: FileModes[];
}

export interface RelockEntry {
  kind: 'relock';
  why: string;
  before: number;
  score: number;
  /** What changed in the check, its guards and its files. */
  changes: string[];
  /** The manual commits that were adopted. */
  adopted: string[];
}

export type JournalEvent =
  | { kind: 'init'; score: number }
  | StepEntry
  | RelockEntry
  | ({ kind: 'holdout'; why: string } & ScoreResult)
  | { kind: 'review'; finding: string }
  | { kind: 'raise'; why: string; from: number | null; to: number }
  | { kind: 'budget'; budget: ClimbBudget };

export type JournalEntry = JournalEvent & { at: string };

/** A climb that is ready to start. Nothing has been run or written for it. */
export interface ClimbPlan extends Pick<Climb, 'name' | 'settings' | 'budget'> {
  repositories: Pick<ClimbRepository, 'path' | 'branch'>[];
  bar?: Bar;
  warnings: string[];
}

export interface Climb {
  name: string;
  settings: ClimbSettings;
  repositories: ClimbRepository[];
  baseline: number;
  best: number;
  /** A gain under this can be noise. Unset if the check has been measured only once. */
  noise?: number;
  /** The score at which `noise` was measured. Unset, the baseline. */
  noiseMeasuredAt?: number;
  target: number | null;
  budget: ClimbBudget;
  /** The duration of the baseline measurement and the guards. */
  secondsPerStep: number;
  /** A digest of each locked file. */
  locked: Record<string, string>;
  /** The holdout's score at the start, and its result on the current heads if it has run there. */
  holdout?: { baseline: number; latest?: ScoreResult };
  /** The journal. */
  log: JournalEntry[];
}

export interface StepResult {
  /** The climb after the step. */
  climb: Climb;
  entry: StepEntry;
  output: string;
  /** The new files that the revert removed. */
  removed: string[];
}

export interface NoiseReport {
  scores: number[];
  median: number;
  /** The highest score minus the lowest, on unchanged files. */
  drift: number;
  /** Null when the median is 0. */
  driftPercent: number | null;
  secondsPerStep: number;
  /** The `--min-gain` that the noise requires; 0 for a steady check. */
  minGain: number;
  minGainPercent: number | null;
  /** Whether the climb's --min-gain or recorded noise is above the drift; null with no climb. */
  covered: boolean | null;
  guardFailure?: string;
}
