import path from 'node:path';
import { computeSum } from '../../core/numbers.js';
import { compareRun, type Comparison } from './comparison/compare.js';
import { computeSkillEffects, type SkillEffect } from './comparison/skill-effects.js';
import { CSV_FILE, refreshCsv } from '../results/csv-file.js';
import { formatAttemptName, compareByStartTime, readRuns } from '../results/store.js';
import type { AttemptResult, RunSettings, StoredRun, Verdict } from '../results/types.js';
import { computeRunVerdict, computeRunScore } from '../results/verdict.js';

export interface StandReport {
  run: string;
  /** The run's directory. */
  dir: string;
  csv: string;
  settings: RunSettings;
  verdict: Verdict;
  /** The fraction of checklist items passed; null if an attempt measured nothing. */
  score: number | null;
  /** The cost that this run's solvers reported, excluding reused solutions. */
  spentUsd: number;
  attempts: AttemptResult[];
  /** Planned attempts with no result. */
  missing: string[];
  comparisons: Comparison[];
  /** The effect of each skill; empty unless mode B has a mode A baseline. */
  skills: SkillEffect[];
}

/** Builds the report of `run`. `runs` are all the runs in `outputDirectory`. */
export function buildStandReport(outputDirectory: string, run: StoredRun, runs: readonly StoredRun[]): StandReport {
  const completedNames = new Set(run.results.map(formatAttemptName));
  const missing = run.planned.filter((name) => !completedNames.has(name));
  // If mode B never ran, the failures of mode A must not decide the verdict.
  const isModeBMissing = run.settings.mode === 'ab' && run.results.every(({ mode }) => mode === 'a');
  const costs = run.results.map(({ work }) => (work?.solvedIn === run.id ? (work.costUsd ?? 0) : 0));
  const history = [...runs.filter((other) => compareByStartTime(other, run) < 0), run];
  return {
    run: run.id,
    dir: run.dir,
    csv: path.join(outputDirectory, CSV_FILE),
    settings: run.settings,
    verdict: isModeBMissing ? 'inconclusive' : computeRunVerdict(run.results, missing.length),
    score: computeRunScore(run.results, missing.length),
    spentUsd: computeSum(costs),
    attempts: run.results,
    missing,
    comparisons: compareRun(history),
    skills: computeSkillEffects(history),
  };
}

/** Rebuilds results.csv from the results in `outputDirectory`, and returns the report of `run`. */
export async function publishStandReport(
  outputDirectory: string,
  run: StoredRun,
  onNotice?: (text: string) => void,
): Promise<StandReport> {
  const runs = (await refreshCsv(outputDirectory, onNotice)) ?? readRuns(outputDirectory);
  return buildStandReport(outputDirectory, runs.find(({ id }) => id === run.id) ?? run, runs);
}
