import type { CallBudget } from './call-budget.js';
import type { ClimbState } from './summary.js';
import type { Climb } from './types.js';

/** A stored climb with the data that read-only commands and proposers derive from it. */
export interface ClimbView {
  climb: Climb;
  /** The state, with the call budget taken into account. */
  state: ClimbState;
  /** The first repository's root. */
  root: string;
  /** The directory of `last.txt`, `best.txt`, `notes.md` and `log.md`. */
  stateDirectory: string;
  notes: string;
  calls: CallBudget;
  /** For each repository, the number of commits from the start to the best. */
  commits: number[];
  /** The ways in which the repositories differ from what was measured. */
  warnings: string[];
}
