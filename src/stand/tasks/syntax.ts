import type { CheckScanner } from './check-scanner.js';
import type { FieldLabel } from './labels.js';
import type { TaskField } from './sections.js';
import type { ReportProblem, ChecklistItem, TargetCheck, Task } from './types.js';

/** A target's extensions to the task file syntax. */
export interface TaskSyntax {
  /**
   * Check parsers, keyed by their first word. `after` is the phase in "after PHASE:". They throw a `CheckSyntaxError`.
   */
  checks: Record<string, (scanner: CheckScanner, after: string | undefined) => TargetCheck>;
  /** The optional labels that the target enables. */
  labels: readonly FieldLabel[];
  /** Matches a path that an author may wrongly assume to be inside the solution's directory. */
  outsidePath?: RegExp;
  /** Text that distinguishes the preamble from other blockquotes. */
  preambleMark?: string;
  /** Returns `task` with the target-specific fields added. */
  complete: (task: Task, source: TaskSource, reportProblem: ReportProblem) => Task;
  /** Completes a section with no phrase, which only some targets support. */
  completeWithoutPhrase: (task: Task, source: TaskSource, reportProblem: ReportProblem) => Task;
}

/** Access to a task's unparsed fields. */
export interface TaskSource {
  field: (label: FieldLabel) => TaskField | undefined;
  ownPreamble: string | undefined;
  common: CommonSection;
}

/** The content before the first task, which applies to every task. */
export interface CommonSection {
  preamble: string;
  fields: TaskField[];
  items: ChecklistItem[];
}
