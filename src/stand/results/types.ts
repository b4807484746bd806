import type { AgentName } from '../../agent/agents.js';
import type { ReceivedTicket } from '../../feedback/ticket.js';
import type { Shard } from '../tasks/select.js';
import type { Task } from '../tasks/types.js';

export type Verdict = 'pass' | 'fail' | 'inconclusive';
export type ItemAnswer = 'yes' | 'no' | 'unverified';
/** `a` is without the skills, `b` with them. */
export type Mode = 'a' | 'b';
export type SolverKind = AgentName | 'reference' | 'none';
export type TargetName = 'bitrix' | 'project';

export interface CheckFinding {
  answer: ItemAnswer;
  /** One line. */
  evidence: string;
  /** For a "no": what a user trying the solution would see. It reveals neither the item nor its check. */
  symptom?: string;
}

export interface ItemResult extends CheckFinding {
  id: string;
  text: string;
  by: 'check' | 'judge' | 'person' | 'nobody';
  /** Equal for two results of the same item with the same checks. */
  key: string;
  /** The result that a manual answer replaced. */
  replaced?: Pick<ItemResult, 'answer' | 'evidence' | 'by'>;
}

export interface ClaimResult {
  claim: string;
  file?: string;
  line?: number;
  quote?: string;
  status: 'confirmed' | 'not-confirmed' | 'cannot-verify';
  evidence: string;
  by: 'check' | 'judge' | 'nobody';
}

export interface GuessResult {
  kind: string;
  symbol: string;
  /** The file of the first use, relative to the solution root. */
  file: string;
  line: number;
  message: string;
  /** The sentence to add to the skill. */
  skillLine: string;
}

/** One correction round: the symptoms sent to the solver, and the solution's results before it. */
export interface CorrectionRound {
  symptoms: string[];
  passed: number;
  guesses: GuessResult[];
}

/** Digests of what a stored result depends on, by name. */
export type Fingerprint = Partial<
  Record<
    | 'basis'
    | 'endpoint'
    | 'agent'
    | 'start'
    | 'rounds'
    | 'sandbox'
    | 'tests'
    | 'fixtures'
    | 'checklist'
    | 'portal'
    | 'judge',
    string
  >
>;

/** The record of a solver's session, excluding its files. A recheck starts from this. */
export interface SolverRecord {
  /** The id of the run in which the solver ran. */
  solvedIn: string;
  solver: SolverKind;
  model?: string;
  sandbox?: 'bubblewrap' | 'none';
  prompt: string;
  /** Equal for the same prompt, module, solver, model and library. */
  basis: string;
  /** A digest of the starting files, before the target added its own. */
  start?: string;
  /** The endpoint, the agent and the author's start. Absent in runs stored before fingerprints were recorded. */
  fingerprint?: Fingerprint;
  /** Set if the solver was stopped before it finished. */
  stopped?: { by: 'limit' | 'outage'; reason: string };
  /** In order; `action` counts tool calls from 1. */
  skills: { name: string; action: number }[];
  /** One line for each tool call. */
  calls?: string[];
  tickets: ReceivedTicket[];
  /** A tool call that tried to send a ticket and was denied by the stand's permissions. */
  ticketBlocked?: string;
  /** The solver's final message. */
  answer: string;
  /** Symlinks that lead out of the workspace, and other entries that are not regular files. */
  skipped: string[];
  /** Absent where no price is known. */
  costUsd?: number;
  /** Input and output together. */
  tokens?: number;
  seconds: number;
  /** Absent unless `--rounds` was given. */
  rounds?: CorrectionRound[];
}

/** One entry of a footprint. */
export interface FootprintEntry {
  /** `file`, or another kind of object that the target has, such as `table`. */
  kind: string;
  /** For a file, the path from the root of the portal or project. */
  name: string;
  change: 'added' | 'changed' | 'deleted';
  /** The owner, where the target records one. */
  module?: string;
  /** The current row, or the last values of a deleted one. */
  values?: Record<string, string>;
}

/** The results of grading a solution against the checklist, the target and the library. */
export interface GradingResult {
  items: ItemResult[];
  /** Absent if the trial ended earlier, or the target has no core. */
  coreTouched?: string[];
  leftovers?: FootprintEntry[];
  /** The user's own stand-ins that the practice portal ran with. */
  standIns?: readonly string[];
  /** Keyed by the step that made the changes. */
  footprints: Record<string, FootprintEntry[]>;
  /** Absent if there is no library to check against. */
  guesses?: GuessResult[];
  claims?: ClaimResult[];
  /** An outage that left items unverified. `--resume` tries such a task again. */
  outage?: string;
}

/** The result of one attempt: its result.json, and a row of results.csv. */
export interface AttemptResult extends GradingResult {
  run: string;
  task: string;
  title: string;
  kind: Task['kind'];
  module: string;
  mode: Mode;
  repeat: number;
  /** Set only in a run with several solvers. */
  solver?: SolverKind;
  verdict: Verdict;
  skillsExpected: string[];
  /** The tasks whose solutions it started from. Absent in runs stored before this field was added. */
  builtOn?: string[];
  /**
   * The grading inputs: hidden tests, fixtures, checks and judge. Absent in runs stored before this field was added.
   */
  fingerprint?: Fingerprint;
  /** The task has an error, which `outage` describes, and was not attempted. */
  unreadable?: true;
  /** Absent where no solver ran. */
  work?: SolverRecord;
  /** The number of corrections requested: the symptoms of all rounds, or a manual count. Absent if not measured. */
  edits?: number;
  portal: string;
  seconds: number;
}

export interface SolverChoice {
  solver: SolverKind;
  solverModel?: string;
}

/** The settings that affect a run's results. Runs can be resumed or merged only if these are equal. */
export interface RunSettings extends SolverChoice {
  /** Absent for the default target. */
  target?: TargetName;
  /** Further solvers, each of which is compared with the first. */
  rivals?: SolverChoice[];
  mode: Mode | 'ab';
  repeat: number;
  only: string[];
  portal: string;
  sandbox: boolean;
  rounds?: number;
  judge: boolean;
}

export interface RunRecord {
  id: string;
  /** ISO 8601, in UTC. */
  startedAt: string;
  settings: RunSettings;
  shard?: Shard;
  /** Digests of the task file, the skills, the library, the starts, the fixtures, and any hidden tests and set-up. */
  inputs: Record<string, string>;
  /** The paths of the task file, the skills and the library, relative to the output directory. */
  paths: { tasks: string; dir?: string; code: string[] };
  /** The names of the skills in the set. Absent in runs stored before this field was added. */
  skills?: string[];
  /** The directory names of the attempts that this run is to make. */
  planned: string[];
  /** The planned attempts of all shards. */
  whole: string[];
  recheckOf?: string;
  mergedFrom?: string[];
}

export interface StoredRun extends RunRecord {
  dir: string;
  results: AttemptResult[];
}
