import { gradeSolution, type Grader } from '../grading/grade.js';
import { createUngradedFindings } from '../grading/items.js';
import { saveWork } from '../results/store.js';
import type { AttemptResult, GradingResult, Fingerprint, StoredRun, SolverRecord } from '../results/types.js';
import { computeAttemptVerdict } from '../results/verdict.js';
import { listParentTaskIds } from '../tasks/select.js';
import type { TaskFile } from '../tasks/types.js';
import { copySolution, readSolution } from './attempt-files.js';
import type { Attempt } from './attempts.js';

/** An attempt's grading result, with the solver record that it refers to. */
export type GradedAttempt = GradingResult &
  Pick<AttemptResult, 'work' | 'edits' | 'unreadable'> & {
    /** The solver's duration in an earlier run. */
    earlierSeconds?: number;
  };

export function countEdits({ rounds }: SolverRecord): number | undefined {
  return rounds?.reduce((count, { symptoms }) => count + symptoms.length, 0);
}

/** Calls `grade` and builds a result from its value. `seconds` is its duration plus any `earlierSeconds`. */
export async function buildAttemptResult(
  run: StoredRun,
  { task, key }: Attempt,
  fingerprint: Fingerprint,
  grade: () => Promise<GradedAttempt>,
): Promise<AttemptResult> {
  const startTime = performance.now();
  const { earlierSeconds = 0, ...graded } = await grade();
  return {
    ...{ run: run.id, ...key, title: task.title, kind: task.kind, module: task.module },
    verdict: computeAttemptVerdict(graded),
    skillsExpected: task.expectedSkills?.names ?? [],
    builtOn: listParentTaskIds(task),
    portal: run.settings.portal,
    fingerprint,
    seconds: earlierSeconds + (performance.now() - startTime) / 1000,
    ...graded,
  };
}

/** Returns an ungraded result if the task has an error in the task file; otherwise undefined. */
export function getUnreadableFindings(
  { unreadable }: TaskFile,
  { task, commonItems }: Attempt,
): GradedAttempt | undefined {
  const reason = unreadable.get(task.id)?.join(' ');
  return reason
    ? { ...createUngradedFindings(task, commonItems, reason), outage: reason, unreadable: true }
    : undefined;
}

export interface SavedSolution {
  dir: string;
  work: SolverRecord;
  /** The stored result, for its manual answers and edit count. */
  result?: AttemptResult;
  keepJudged?: boolean;
}

/** Copies a saved solution to `attemptDirectory` and grades it again. No solver runs. */
export async function gradeSavedSolution(
  grader: Grader,
  { task, commonItems }: Attempt,
  attemptDirectory: string,
  { dir: savedDirectory, work, result, keepJudged = false }: SavedSolution,
): Promise<GradedAttempt> {
  if (savedDirectory !== attemptDirectory) copySolution(savedDirectory, attemptDirectory);
  saveWork(attemptDirectory, work);
  const known = result?.items.filter(({ by }) => by === 'person' || (keepJudged && by === 'judge'));
  const findings = await gradeSolution(grader, {
    task,
    commonItems,
    work,
    dir: attemptDirectory,
    known,
    ...readSolution(attemptDirectory),
  });
  return { ...findings, work, edits: result?.edits ?? countEdits(work), earlierSeconds: work.seconds };
}
