import type { Project } from '../core/project.js';
import type { CheckFinding, GradingResult } from './results/types.js';
import type { TaskSyntax } from './tasks/syntax.js';
import type { TargetCheck, Task, TaskFile } from './tasks/types.js';
import type { Files } from './files/files.js';
import type { LibraryCopies } from './files/library-copies.js';

/** The system on which the stand tests a solution. Only the `TargetSession` that `open` returns starts processes. */
export interface Target {
  syntax: TaskSyntax;
  prompts: TargetPrompts;
  /** Returns the items that the target adds to every task of this kind. */
  getCommonItems: (task: Task) => CommonItem[];
  /** Returns whether an agent with `skills` must send a feedback ticket. */
  expectsTicket: (skills: Files) => boolean;
  /** Returns the solution's directory in the workspace, which a check's paths are relative to; '' for the root. */
  getSolutionRoot: (task: Task) => string;
  /** Reads an author's start or solution `directory` as workspace files. */
  readLayer: (directory: string, task: Task, file: TaskFile) => Files;
  /** Set if `readLayer` excludes what a solver must not see. Otherwise it receives a copy without those files. */
  appliesVisibilityPolicy?: true;
  /** The workspace directory that contains the libraries. */
  libraryDirectory: string;
  /** Returns the libraries in the `--code` directories that a solver may read. */
  findLibraries: (
    codeDirectories: readonly string[],
    file: TaskFile,
    onNotice?: (text: string) => void,
  ) => TargetLibrary[];
  /** Returns the `libraries` that are not already among the task's own files. */
  selectLibraries: (task: Task, file: TaskFile, libraries: readonly TargetLibrary[]) => TargetLibrary[];
  /** Resolves the portal from `--portal` and the config. Returns '' for a target that has none. */
  resolvePortal: (project: Project, flag: string | undefined) => string;
  /** Returns the settings, if any, that affect the environment of a solver and a trial. */
  getSetupSettings: (project: Project) => object | undefined;
  /** Returns whether `files` contain a solution to test. If not, every item is "no". */
  containsSolution: (task: Task, files: Files) => boolean;
  /** Returns the findings that need only the files. They remain valid if the trial ends in an outage. */
  inspect: (solution: Solution) => Observations;
  open: (options: TargetSessionOptions) => TargetSession;
}

/**
 * An opened target, shared by concurrent attempts. Its methods throw a `CannotCheckError` if a solution cannot be
 * tested.
 */
export interface TargetSession {
  /**
   * Prepares the solver's workspace. Throws if the solution could not be tested later, before the solver costs money.
   */
  prepare: (task: Task, start: Files) => Promise<Workspace>;
  /** Evaluates the target's checks and the common items that `inspect` did not. Trials are isolated from each other. */
  run: (solution: Solution) => Promise<Observations>;
  /** Releases the session's resources, and never throws. The solution `keep` stays installed for manual inspection. */
  close: (keep?: Solution) => Promise<void>;
}

/** Tasks, with the target that they are written for. */
export interface TaskSet {
  file: TaskFile;
  target: Target;
}

export interface TargetSessionOptions {
  project: Project;
  file: TaskFile;
  libraries: readonly TargetLibrary[];
  /** The session deletes these when it closes. */
  copies: LibraryCopies;
  portal?: string;
  /** The timeout for one step of a trial, in seconds. */
  timeout?: number;
  /** Whether a judge will read the outputs, which should then cover more than the checks need. */
  judged: boolean;
  /** Whether `close` will receive a solution to keep. A target that cannot keep one throws in `open`. */
  keep?: boolean;
  signal?: AbortSignal;
  onNotice?: (text: string) => void;
}

export interface CommonItem {
  id: string;
  text: string;
}

export interface TargetLibrary {
  id: string;
  dir: string;
}

/** The files and mounts that a solver starts with. */
export interface Workspace {
  files: Files;
  /** Directories to create even if they are empty. */
  directories: string[];
  /** Read-only host directories, keyed by workspace path. */
  readOnly: Record<string, string>;
  /** Writable paths inside the `readOnly` directories, for tool caches. */
  scratch: string[];
  /** Whether the solver's symlinks are stored as symlinks, and not as copies of their targets. */
  keepsLinks?: boolean;
}

export interface Solution {
  task: Task;
  start: Files;
  files: Files;
  /** A directory that contains `files`. A trial does not modify it. */
  dir: string;
  /** Symlinks that lead out of the workspace, and other entries that are not regular files. */
  skipped: readonly string[];
}

export interface Observations extends Partial<
  Pick<GradingResult, 'footprints' | 'coreTouched' | 'leftovers' | 'standIns'>
> {
  /** Keyed by a common item's id, or by the check object. */
  findings: Map<string | TargetCheck, CheckFinding>;
  /** Captured output by name, for users and the judge. */
  outputs?: Map<string, string>;
}

/** The target-specific fragments of the prompts for solvers and models. */
export interface TargetPrompts {
  /**
   * `solution` and `trialNoun` are single words for what is written and where it is tested. They prefix the judge's
   * source names.
   */
  solution: string;
  trialNoun: string;
  /** Describes to the user the workspace of a task with no `Start:`. */
  describeEmptyStart: () => string;
  /** The start of the judge's system prompt, which describes its sources. */
  judge: string;
  /** The start of the system prompt for drafting checks, which lists the kinds of check. */
  draft: string;
  /** By task language: the term for the root of a review's paths, and the first line of a correction round. */
  solver: Record<'en' | 'ru', { root: string; corrections: string }>;
}
