import type { TextFile } from '../../core/text-file.js';

/** `written` is the author's original text: "text" or /expression/flags. */
export interface CheckPattern {
  written: string;
  source: string;
  flags: string;
}

export type Expectation = { verb: 'prints' | 'omits'; pattern: CheckPattern } | { verb: 'equals'; text: string };

/** `glob` is relative to the solution root. `wanted` (a name that stored runs hash) is whether a match is expected. */
export type FileCheck =
  | { kind: 'file'; wanted: boolean; glob: string }
  | { kind: 'contains'; wanted: boolean; glob: string; pattern: CheckPattern }
  | { kind: 'unchanged'; glob: string };

/** A check that only its target can parse and evaluate. */
export interface TargetCheck {
  kind: string;
}

export type ItemCheck = FileCheck | TargetCheck;

export interface ChecklistItem {
  /** Its number in the task, or a common item's label such as G5. */
  id: string;
  text: string;
  line: number;
  lastLine: number;
  /** All must pass. If there are none, only a judge or a user can answer the item. */
  checks: ItemCheck[];
  /** Sent to the solver when the item fails, instead of the check's own symptom. */
  symptom?: string;
}

/** One layer of the starting files. A later layer overrides an earlier one. */
export type StartLayer = { line: number } & ({ folder: string } | { task: string });

export interface Fixture {
  source: string;
  /** Relative to the root of the portal or project. */
  target: string;
  line: number;
}

/**
 * Paths are relative to the task file. Stored runs hash these properties, so their names, order and values must not
 * change.
 */
export interface Task {
  id: string;
  title: string;
  line: number;
  /** An `installed` task has no solver: it checks what the target already has. */
  kind: 'solve' | 'review' | 'installed';
  /** The id of the module to write; empty if the target has no modules. */
  module: string;
  preamble: string;
  phrase: string;
  /** Names and globs, any of which is accepted; or only `<none>`. */
  expectedSkills: { names: string[]; line: number } | undefined;
  start: StartLayer[];
  /** The reference solution's directory, if it is not the default. */
  solution: string | undefined;
  fixtures: Fixture[];
  /** Files that the solver gets in addition to its start. */
  attachments?: Fixture[];
  /** A directory of hidden tests, which is copied over the solution for a trial. */
  tests?: { folder: string; line: number };
  /** Globs of the only paths that the solver may change. */
  changes?: string[];
  /** The result may be a document or the final message, so the judge accepts those as evidence. */
  prose?: true;
  /** The display path of its file, if the tasks come from several. */
  source?: string;
  /** The file's common items, then the task's own. It excludes the items that the stand adds. */
  items: ChecklistItem[];
}

export interface TaskFile {
  /** The task file, or the skills directory if the tasks come from each skill's evals.json. */
  path: string;
  /** Absent for tasks that are not written in Markdown. */
  markdown?: TextFile;
  /** The base directory of the file's relative paths, with a symlink to the file resolved. */
  dir: string;
  /** The display path for messages. */
  name: string;
  tasks: Task[];
  /** The errors that prevent a task from being attempted, by task id, each as `file:line: message`. */
  unreadable: ReadonlyMap<string, readonly string[]>;
  /** Text in tasks that has no effect, in the same form. */
  notices: readonly string[];
}

export interface TaskProblem {
  source?: string;
  /** The task that it affects, if the others can still run. */
  taskId?: string;
  line: number;
  message: string;
}

/** Records an error in the task file, so that all errors can be reported together. */
export type ReportProblem = (line: number, message: string) => void;

export function isFileCheck(check: ItemCheck): check is FileCheck {
  return ['file', 'contains', 'unchanged'].includes(check.kind);
}
