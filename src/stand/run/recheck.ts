import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { gradeWithoutSolver, SOLUTION_DIRECTORY, type Grader } from '../grading/grade.js';
import { createUngradedFindings, applyEarlierAnswers } from '../grading/items.js';
import { publishStandReport, type StandReport } from '../report/report.js';
import {
  getAttemptDirectory,
  formatAttemptName,
  createRun,
  findRun,
  createRunId,
  saveResult,
} from '../results/store.js';
import type { AttemptResult, StoredRun } from '../results/types.js';
import { buildTaskPrompt } from '../solver/prompts.js';
import { DEFAULT_TARGET } from '../targets/index.js';
import type { Solution } from '../target.js';
import { hasSavedSolution, readSolution } from './attempt-files.js';
import { convertErrorToOutage } from './attempt.js';
import { createAttempt, type Attempt } from './attempts.js';
import { TaskFingerprints } from './fingerprints.js';
import {
  getJudgeDigest,
  listReadableTasks,
  loadReadableInputs,
  openGrader,
  resolveStoredPaths,
  type RunInputs,
} from './inputs.js';
import type { CheckOptions } from './options.js';
import { getUnreadableFindings, gradeSavedSolution, buildAttemptResult, type GradedAttempt } from './graded-attempt.js';

export interface RecheckOptions extends CheckOptions {
  run: string;
  /** Leaves the last solution installed for manual inspection. */
  keep?: boolean;
}

type RecheckAttempt = Attempt & { result: AttemptResult };

/** Grades a run's saved solutions against the current checklist, as a new run. The original run is not modified. */
export async function recheckRun(requestedOptions: RecheckOptions): Promise<StandReport> {
  const { out: outputDirectory, run: originalRun } = findRun(
    requestedOptions.project,
    requestedOptions.out,
    requestedOptions.run,
  );
  const stored = resolveStoredPaths(originalRun, outputDirectory);
  const target = originalRun.settings.target ?? DEFAULT_TARGET;
  const portal = requestedOptions.portal ?? originalRun.settings.portal;
  const paths = {
    tasks: requestedOptions.tasks ?? stored.tasks,
    dir: requestedOptions.dir ?? stored.dir,
    code: requestedOptions.code ?? stored.code,
  };
  const options = { ...requestedOptions, ...paths, out: outputDirectory, target, portal };
  const inputs = loadReadableInputs({ ...options, only: [] });
  const attempts = selectRecheckAttempts(originalRun, inputs, options);
  const fingerprints = new TaskFingerprints(inputs, listReadableTasks(inputs), await getJudgeDigest(options));
  const grader = await openGrader(inputs, options);
  const now = new Date();
  const planned = attempts.map(({ result }) => formatAttemptName(result));
  const settings = {
    ...originalRun.settings,
    portal,
    only: options.only ?? originalRun.settings.only,
    judge: options.judge ?? false,
  };
  const record = {
    id: createRunId(now),
    startedAt: now.toISOString(),
    settings,
    ...inputs.recordFields,
    planned,
    whole: planned,
  };
  const run = createRun(outputDirectory, { ...record, recheckOf: originalRun.id });
  let keptSolution: Solution | undefined;
  try {
    for (const attempt of attempts) {
      const result = await buildAttemptResult(run, attempt, fingerprints.getGrading(attempt.task), () =>
        recheckAttempt(grader, attempt, originalRun, run).catch((error: unknown) =>
          convertErrorToOutage(error, grader, attempt),
        ),
      );
      saveResult(run, result);
      options.onResult?.(result);
    }
    keptSolution = options.keep ? findLastSolution(grader, run, attempts) : undefined;
    if (options.keep && !keptSolution) options.onNotice?.(t('No attempt has a solution, so none was kept.'));
  } finally {
    await grader.targetSession.close(keptSolution);
  }
  return publishStandReport(outputDirectory, run, options.onNotice);
}

function selectRecheckAttempts(
  originalRun: StoredRun,
  inputs: RunInputs,
  { only, onNotice }: RecheckOptions,
): RecheckAttempt[] {
  const storedTaskIds = [...new Set(originalRun.results.map(({ task }) => task))];
  const unknown = only?.find((id) => !storedTaskIds.includes(id));
  const tasksById = new Map(inputs.tasks.map((task) => [task.id, task]));
  const attempts = originalRun.results.flatMap((result): RecheckAttempt[] => {
    if (only && !only.includes(result.task)) return [];
    const current = tasksById.get(result.task);
    const isSameSubject = current?.module === result.module && current.kind === result.kind;
    const task = isSameSubject || inputs.file.unreadable.has(result.task) ? current : undefined;
    if (!task)
      onNotice?.(
        t('Skipped {attempt}: the file no longer has this task for {subject}.', {
          attempt: formatAttemptName(result),
          subject: result.module || `"${result.title}"`,
        }),
      );
    else if (result.work && result.work.prompt !== buildTaskPrompt(task, inputs.target.prompts))
      onNotice?.(t('{attempt} was solved for another prompt.', { attempt: formatAttemptName(result) }));
    return task ? [{ ...createAttempt(inputs, task, result, originalRun.settings), result }] : [];
  });
  if (attempts.length > 0 && unknown === undefined) return attempts;
  const cause =
    unknown === undefined
      ? t('Run {id} has nothing to recheck.', { id: originalRun.id })
      : t('Run {id} has no result for task "{unknown}".', { id: originalRun.id, unknown });
  throw new CannotCheckError(
    cause,
    storedTaskIds.length > 0
      ? t('It has results for: {known}.', { known: storedTaskIds.join(', ') })
      : t('It has results for: no task.'),
  );
}

async function recheckAttempt(
  grader: Grader,
  attempt: RecheckAttempt,
  originalRun: StoredRun,
  run: StoredRun,
): Promise<GradedAttempt> {
  const { task, commonItems, result } = attempt;
  const unreadable = getUnreadableFindings(grader.file, attempt);
  if (unreadable) return unreadable;
  if (task.kind === 'installed') {
    const findings = await gradeWithoutSolver(grader, task);
    return {
      ...findings,
      items: applyEarlierAnswers(
        findings.items,
        result.items.filter(({ by }) => by === 'person'),
      ),
    };
  }
  const attemptDirectory = getAttemptDirectory(originalRun, attempt.key);
  if (result.work && hasSavedSolution(attemptDirectory))
    return gradeSavedSolution(grader, attempt, getAttemptDirectory(run, attempt.key), {
      dir: attemptDirectory,
      work: result.work,
      result,
    });
  const reason = t('Run {id} saved no solution of task {task}.', { id: originalRun.id, task: task.id });
  return { ...createUngradedFindings(task, commonItems, reason), outage: result.work ? reason : result.outage };
}

function findLastSolution({ target }: Grader, run: StoredRun, attempts: readonly Attempt[]): Solution | undefined {
  return attempts
    .map((attempt) => ({ task: attempt.task, dir: getAttemptDirectory(run, attempt.key) }))
    .map(({ task, dir: attemptDirectory }) => ({
      task,
      ...readSolution(attemptDirectory),
      dir: path.join(attemptDirectory, SOLUTION_DIRECTORY),
      skipped: [],
    }))
    .findLast(({ task, files }) => target.containsSolution(task, files));
}
