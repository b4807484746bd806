import type { ClimbView } from '../state/view.js';
import type { Scorer } from './scorer.js';

/** The input of one proposer call. The working tree is clean. */
export interface ProposerTurn {
  view: ClimbView;
  /** The climb's goal, in English unless the user wrote it. */
  goal: string;
  scorer: Pick<Scorer, 'isVisibleToProposer'>;
  /** The scorer's findings. */
  findings: string;
}

export interface Proposal {
  idea: string;
  /** Why the proposal cannot be measured, if the proposer already knows. */
  flaw?: string;
  /** `flaw` in English, for the next proposal. Unset, a generic reason is sent. */
  englishFlaw?: string;
}

export interface Proposer {
  /** For the report: identifies the proposer and what it could read. */
  label: string;
  /** The model calls per turn, for the cost estimate. Calls made by a command are not counted. */
  callsPerTurn: number;
  /** Edits the working tree. */
  propose(turn: ProposerTurn): Promise<Proposal>;
  /** Returns a description of what blocks the climb. */
  review(turn: ProposerTurn): Promise<string>;
}

/** The proposer settings that an objective determines. */
export interface ProposerProfile {
  /** Replaces the stored goal in prompts, since that one is in the user's language. */
  englishGoal: string;
  /** The default value of `--proposer`. */
  defaultProposer: string;
  /** Absent if a model with no tools cannot make the objective's edits. `modelName` overrides the default model. */
  createModelProposer?: (modelName: string | undefined) => Promise<Proposer>;
}

/** The proposer itself failed, so no idea was evaluated. A retry may succeed. */
export class ProposerError extends Error {}
