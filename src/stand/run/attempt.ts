import { isAgentName } from '../../agent/agents.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { gradeWithoutSolver, type Grader } from '../grading/grade.js';
import { createUngradedFindings } from '../grading/items.js';
import {
  findChangedParts,
  getFingerprint,
  getSettingsFingerprint,
  GRADING_PARTS,
  SOLVER_PARTS,
} from '../results/fingerprint.js';
import { getAttemptDirectory, formatAttemptName, readWork } from '../results/store.js';
import type { AttemptResult, GradingResult, Fingerprint, SolverKind, StoredRun } from '../results/types.js';
import { buildTaskPrompt } from '../solver/prompts.js';
import type { Solver } from '../solver/types.js';
import type { Task } from '../tasks/types.js';
import { computeInputDigest, type Files } from '../files/files.js';
import { buildReferenceStart, buildStartFiles } from '../workspace/start.js';
import { resetAttemptDirectory, hasSavedSolution, readSolution } from './attempt-files.js';
import type { Attempt } from './attempts.js';
import {
  getUnreadableFindings,
  gradeSavedSolution,
  buildAttemptResult,
  type GradedAttempt,
  type SavedSolution,
} from './graded-attempt.js';
import type { TaskFingerprints } from './fingerprints.js';
import { planNextRound, solveWithCorrections } from './solve.js';

export interface RunContext {
  run: StoredRun;
  solvers: ReadonlyMap<SolverKind, Solver>;
  grader: Grader;
  taskFingerprints: TaskFingerprints;
  agentFingerprints: ReadonlyMap<string | undefined, Fingerprint>;
  tasksById: ReadonlyMap<string, Task>;
  /** What this run had stored before it was resumed, by attempt name. */
  storedResults: ReadonlyMap<string, AttemptResult>;
  /** The results of other runs whose mode A may be reused, by task id, newest first. */
  earlier: ReadonlyMap<string, readonly { run: StoredRun; result: AttemptResult }[]>;
}

/**
 * Solves and grades `attempt`. `parents` are the results of the tasks that it starts from. An outage is returned as a
 * result, not thrown.
 */
export function runAttempt(
  context: RunContext,
  attempt: Attempt,
  parents: readonly AttemptResult[],
): Promise<AttemptResult> {
  return buildAttemptResult(context.run, attempt, context.taskFingerprints.getGrading(attempt.task), () =>
    solveAndGrade(context, attempt, parents).catch((error: unknown) =>
      convertErrorToOutage(error, context.grader, attempt),
    ),
  );
}

/** Returns an ungraded result for a `CannotCheckError`. Rethrows any other error, or the abort reason. */
export function convertErrorToOutage(error: unknown, grader: Grader, attempt: Attempt): GradedAttempt {
  grader.signal?.throwIfAborted();
  if (!(error instanceof CannotCheckError)) throw error;
  const outage = `${error.message} ${error.nextStep}`;
  return { ...createUngradedFindings(attempt.task, attempt.commonItems, error.message), outage };
}

async function solveAndGrade(
  context: RunContext,
  attempt: Attempt,
  parents: readonly AttemptResult[],
): Promise<GradedAttempt> {
  const { run, grader } = context;
  const { key, task, commonItems } = attempt;
  const solver = context.solvers.get(attempt.solver)!;
  const { target, file } = grader;
  const { settings } = run;
  const unreadable = getUnreadableFindings(file, attempt);
  if (unreadable) return unreadable;
  if (task.kind === 'installed') return gradeWithoutSolver(grader, task);

  const readTaskSolution = (id: string): Files => readSolution(getAttemptDirectory(run, { ...key, task: id })).files;
  // The `none` solver must fail on the start that a real solver would get, not because an earlier solution is missing.
  const isNoOpSolver = attempt.solver === 'none';
  const isFinished = ({ task: id, work }: AttemptResult): boolean =>
    work !== undefined && !work.stopped && target.containsSolution(context.tasksById.get(id)!, readTaskSolution(id));
  const unfinishedParent = isNoOpSolver ? undefined : parents.find((parent) => !isFinished(parent));
  if (unfinishedParent) {
    const reason = t('It starts from task {task}, which left no finished solution.', { task: unfinishedParent.task });
    return { ...createUngradedFindings(task, commonItems, reason), outage: unfinishedParent.outage };
  }

  const attemptDirectory = getAttemptDirectory(run, key);
  const start = isNoOpSolver ? buildReferenceStart(grader, task) : buildStartFiles(grader, task, readTaskSolution);
  const prompt = buildTaskPrompt(task, target.prompts);
  const { library, setup } = run.inputs;
  const basis = computeInputDigest(
    prompt,
    task.module,
    attempt.solver,
    solver.identity,
    library,
    ...(setup ? [setup] : []),
  );
  const fingerprint = { ...context.agentFingerprints.get(attempt.solver), ...context.taskFingerprints.getStart(task) };
  const current = {
    ...getSettingsFingerprint(settings),
    ...context.taskFingerprints.getGrading(task),
    ...fingerprint,
    basis,
    portal: settings.portal,
  };
  const resumed = findInterruptedSolution(context, attempt, current);
  const saved = resumed ?? findReusableModeA(context, attempt, current, start);
  const replayed = saved && (await gradeSavedSolution(grader, attempt, attemptDirectory, saved));
  if (replayed && !(resumed && planNextRound(replayed, settings.rounds))) return replayed;
  const workspace = await grader.targetSession.prepare(task, start);
  if (!replayed) resetAttemptDirectory(attemptDirectory);
  const origin = {
    solvedIn: run.id,
    solver: attempt.solver,
    prompt,
    basis,
    start: computeInputDigest(start),
    fingerprint,
  };
  const job = {
    task,
    commonItems,
    mode: key.mode,
    workspace,
    dir: attemptDirectory,
    origin,
    maxRounds: settings.rounds,
  };
  return { ...(await solveWithCorrections(solver, grader, job, replayed)), earlierSeconds: replayed?.earlierSeconds };
}

/** Returns the solution that this run saved before it was interrupted, if its fingerprint is still current. */
function findInterruptedSolution(
  { run, storedResults }: RunContext,
  attempt: Attempt,
  current: Fingerprint,
): SavedSolution | undefined {
  const attemptDirectory = getAttemptDirectory(run, attempt.key);
  const work = readWork(attemptDirectory);
  if (!work || work.stopped?.by === 'outage') return undefined;
  const isCurrent = findChangedParts({ basis: work.basis, ...work.fingerprint }, current, SOLVER_PARTS).length === 0;
  return isCurrent
    ? { dir: attemptDirectory, work, result: storedResults.get(formatAttemptName(attempt.key)) }
    : undefined;
}

/**
 * Finds a mode A solution from another run. Mode A uses no skills, so it stays valid while `SOLVER_PARTS` are
 * unchanged.
 */
function findReusableModeA(
  { run, earlier }: RunContext,
  attempt: Attempt,
  current: Fingerprint,
  start: Files,
): SavedSolution | undefined {
  const { rounds, judge } = run.settings;
  const { task, mode, repeat } = attempt.key;
  if (mode !== 'a' || !isAgentName(attempt.solver)) return undefined;
  for (const { run: other, result } of earlier.get(task) ?? []) {
    const { work } = result;
    if (!work || work.stopped || result.repeat !== repeat) continue;
    const stored = getFingerprint(other, result);
    if (findChangedParts(stored, current, SOLVER_PARTS).length > 0) continue;
    const hasSameGrading =
      findChangedParts(stored, current, GRADING_PARTS).length === 0 &&
      (result.fingerprint !== undefined || other.inputs.tests === run.inputs.tests);
    const attemptDirectory = getAttemptDirectory(other, result);
    // Corrections depend on the checklist, so with rounds an edited checklist needs a new solution.
    const hashItemKeys = ({ items }: GradingResult): string => computeInputDigest(items.map(({ key }) => key));
    const hasAllRounds =
      rounds === undefined ||
      (!result.outage &&
        hasSameGrading &&
        hashItemKeys(result) === hashItemKeys(createUngradedFindings(attempt.task, attempt.commonItems, '')));
    if (
      hasAllRounds &&
      hasSavedSolution(attemptDirectory) &&
      (work.start ?? computeInputDigest(readSolution(attemptDirectory).start)) === computeInputDigest(start)
    ) {
      return { dir: attemptDirectory, work, result, keepJudged: judge && hasSameGrading };
    }
  }
  return undefined;
}
