import type { Mode, SolverRecord } from '../results/types.js';
import type { Workspace } from '../target.js';
import type { Task } from '../tasks/types.js';
import type { Files } from '../files/files.js';

export interface Assignment {
  task: Task;
  mode: Mode;
  workspace: Workspace;
  /** The attempt's directory, for the transcript and the tickets. It is hidden from the solver. */
  dir: string;
}

/** The cumulative output, including earlier rounds. */
export interface SolverOutput {
  files: Files;
  report: Omit<SolverRecord, 'solvedIn' | 'solver' | 'prompt' | 'basis' | 'seconds' | 'rounds'>;
}

export interface Conversation {
  /** Sends a prompt: the task's first, then each round's corrections. */
  sendPrompt: (prompt: string) => Promise<SolverOutput>;
  close: () => Promise<void>;
}

export interface Solver {
  /** Equal for two solvers that behave the same; for an agent, its model. */
  identity: string;
  begin: (assignment: Assignment) => Promise<Conversation>;
}
