import type { ExitStatus } from '../core/errors.js';
import type { UncheckedCause } from '../symbols/mention.js';
import type { Severity } from './rule.js';

export interface FindingLocation {
  skill: string;
  /** Relative to the working directory. */
  file: string;
  line: number;
  column: number;
}

export interface Finding extends FindingLocation {
  rule: string;
  severity: Severity;
  message: string;
  fixable: boolean;
  symbol?: string;
  suggestions?: string[];
  /** The text of the line, for the reader and for baselines. JSON output leaves it out. */
  sourceLine: string;
}

export interface SkippedSymbol extends FindingLocation {
  symbol: string;
  cause: UncheckedCause;
  reason: string;
}

/** A directory in which skills were found. */
export interface SkillsDirectorySummary {
  dir: string;
  skills: number;
  /** The clients that do not read it. Empty for a directory that skills are installed from, such as `skills`. */
  notReadBy: string[];
}

export interface LintResult {
  /** The skills directory, relative to the working directory. */
  dir: string;
  skills: number;
  folders: SkillsDirectorySummary[];
  /** The skill files in tests, templates and other repositories, which were not checked. */
  passedOver: string[];
  /** False if the search stopped at `MAX_SEARCHED_DIRECTORIES`. */
  searchedAll: boolean;
  errors: number;
  warnings: number;
  maxWarnings?: number;
  findings: Finding[];
  hasCode: boolean;
  /** Absent when there was nothing to compare the skills with. */
  symbols?: { checked: number; skipped: SkippedSymbol[] };
  /** The files that `--fix` rewrote. */
  fixed: string[];
  baseline?: { file: string; hidden: number; stale: number; updated: boolean };
}

export function hasTooManyWarnings({ warnings, maxWarnings }: LintResult): boolean {
  return maxWarnings !== undefined && warnings > maxWarnings;
}

export function getLintExitStatus(result: LintResult): ExitStatus {
  return result.errors > 0 || hasTooManyWarnings(result) ? 1 : 0;
}
