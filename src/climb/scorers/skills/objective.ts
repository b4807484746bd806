import type { EvalOptions } from '../../../eval/settings.js';
import type { FileChange } from '../../git/snapshot.js';
import type { Page } from '../../state/page.js';
import type { ScorerReport } from '../scorer.js';
import type { WorkingTreeEdit } from './edit.js';
import type { HoldoutScore, TrainingScore } from './score-cache.js';
import type { HoldoutCases, LockedStand, SkillsClimbConfig } from './config.js';

/**
 * The behaviour that `--objective` selects: all that differs between eval and the stand as scorers of skills.
 * `createSkillsScorer` implements the shared part. An outage is thrown, never returned as a score.
 */
export interface Objective {
  /** Display text for the number of training cases, and of `count` held-out cases. */
  cases: { training: string; heldOut: (count: number) => string };
  /** What a step may and may not do, for the proposer. */
  rules: string;
  /** Whether measuring costs calls. */
  isPaid: boolean;
  /** Returns the rule that `edit` violates, if any. Makes no model call. */
  findViolation(edit: WorkingTreeEdit, best: TrainingScore): Promise<string | undefined>;
  measure(): Promise<TrainingScore>;
  /**
   * Measures `edit` against `best`, and remeasures a gain. With `screen`, returns a rejection reason as soon as the
   * edit shows no gain.
   */
  compareWithBest(edit: WorkingTreeEdit, best: TrainingScore, screen: boolean): Promise<TrainingScore | string>;
  measureHoldout(): Promise<HoldoutScore>;
  /** Describes the failures on the training cases, for the proposer. */
  describe(training: TrainingScore): string;
  /** Whether a proposer needs `file`. Others are excluded, since any saved result or README may quote the holdout. */
  needsFile(file: string, isSkillFile: boolean): boolean;
  /** Returns the report's rows and sections: what the climb changed, and what `lastScore` does not cover. */
  report(changes: FileChange[], lastScore?: TrainingScore): Promise<Pick<ScorerReport, 'rows' | 'sections'>>;
}

/** The flags of `climb skills`. */
export interface SkillsOptions {
  objective: 'selection' | 'stand';
  /** Includes `dir`. For the stand, `repeat` counts attempts and `only` names tasks. */
  eval: EvalOptions;
  code?: string[];
  skills: string[];
  target?: number;
  seed: number;
  name?: string;
  stand: { tasks?: string } & Partial<
    Pick<LockedStand, 'target' | 'solver' | 'portal' | 'sandbox' | 'solverModel' | 'jobs'>
  >;
}

/** An objective's part of a new configuration. Drafting it makes no model call. */
export interface SkillsConfigDraft extends Pick<SkillsClimbConfig, 'eval' | 'phrases' | 'stand' | 'cautions'> {
  goal: string;
  heldOut: HoldoutCases;
  /** Absolute paths to lock, in addition to the phrases and the config. */
  locks: string[];
  /** Card rows that describe the check, the guards and the holdout. */
  rows: Page['rows'];
  /** The number of model calls for each operation. */
  calls: { training: number; holdout: number; screen: number; rematch: number; formatCount: (count: number) => string };
}
