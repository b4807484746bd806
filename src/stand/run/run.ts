import { isAgentName } from '../../agent/agents.js';
import { CannotCheckError, getErrorMessage } from '../../core/errors.js';
import PQueue from 'p-queue';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { refreshCsv } from '../results/csv-file.js';
import { CsvUpdater } from '../results/csv-updater.js';
import { findChangedServices } from '../results/fingerprint.js';
import { publishStandReport, type StandReport } from '../report/report.js';
import {
  formatAttemptName,
  createRun,
  listRunDifferences,
  createRunId,
  resolveOutputDirectory,
  readRun,
  readRuns,
  saveResult,
  listSolverChoices,
} from '../results/store.js';
import type { AttemptResult, Fingerprint, RunRecord, SolverChoice, SolverKind, StoredRun } from '../results/types.js';
import { createNoOpSolver, createReferenceSolver } from '../solver/no-agent.js';
import type { Solver } from '../solver/types.js';
import { listParentTaskIds, selectShardTasks } from '../tasks/select.js';
import { listAuthorDirectories } from '../workspace/exclusions.js';
import { runAttempt, type RunContext } from './attempt.js';
import { getAgentFingerprint, TaskFingerprints } from './fingerprints.js';
import { getJudgeDigest, listReadableTasks, loadReadableInputs, openGrader, type RunInputs } from './inputs.js';
import { resolveRunSettings, type RunOptions } from './options.js';
import { planAttempts, type Attempt } from './attempts.js';
import { resolveReportedSkills } from './skill-names.js';
import { resolveSolverLimits } from './solvers.js';
import { lockRun, requireSameRun, mergeResumeOptions, findRunToResume } from './resume.js';

/** Solves and grades every selected task. Throws on a configuration error; an outage is recorded in the results. */
export async function runStand(requestedOptions: RunOptions): Promise<StandReport> {
  const outputDirectory = resolveOutputDirectory(requestedOptions.project, requestedOptions.out);
  const history = readRuns(outputDirectory);
  const resumed = requestedOptions.resume ? findRunToResume(history, requestedOptions) : undefined;
  if (requestedOptions.resume)
    requestedOptions.onNotice?.(
      resumed
        ? t('Resuming run {id}.', { id: resumed.id })
        : t('No run to resume in {out}; starting one.', { out: outputDirectory }),
    );
  const options = resumed ? mergeResumeOptions(requestedOptions, resumed, outputDirectory) : requestedOptions;
  const settings = resolveRunSettings(options);
  const choices = listSolverChoices(settings);
  const inputs = loadReadableInputs(
    options,
    choices.some(({ solver }) => isAgentName(solver)) && settings.mode !== 'a',
  );
  const { shard } = options;
  const attempts = planAttempts(inputs, shard ? selectShardTasks(inputs.tasks, shard) : inputs.tasks, settings);

  const judge = await getJudgeDigest(options);
  const taskFingerprints = new TaskFingerprints(inputs, listReadableTasks(inputs), judge);
  const now = new Date();
  const [planned = [], whole = []] = [attempts, planAttempts(inputs, inputs.tasks, settings)].map((attemptList) =>
    attemptList.map(({ key }) => formatAttemptName(key)),
  );
  const record: RunRecord = {
    id: createRunId(now),
    startedAt: now.toISOString(),
    settings,
    shard,
    ...inputs.recordFields,
    inputs: {
      ...inputs.recordFields.inputs,
      ...taskFingerprints.getRunInputs(choices.some(({ solver }) => solver === 'reference')),
    },
    planned,
    whole,
  };
  if (resumed) requireSameRun(resumed, listRunDifferences(resumed, record));
  if (!settings.judge && inputs.tasks.every(({ prose }) => prose)) {
    options.onNotice?.(
      t('Only a judge or a person can answer these expectations. Add --judge, now or to stand recheck.'),
    );
  }
  const solvers = new Map<SolverKind, Solver>();
  const agentFingerprints = new Map<string | undefined, Fingerprint>();
  for (const choice of choices) {
    const { solver, fingerprint = {} } = await openSolver(inputs, choice, settings.sandbox, options);
    solvers.set(choice.solver, resolveReportedSkills(solver, inputs.resolveSkillName));
    agentFingerprints.set(choice.solver, fingerprint);
  }
  if (resumed) {
    const getServices = (solver: string | undefined): Fingerprint => ({ ...agentFingerprints.get(solver), judge });
    requireSameRun(resumed, findChangedServices(resumed.results, getServices));
  }
  const grader = await openGrader(inputs, options);
  const run = resumed ?? createRun(outputDirectory, record);
  using _lock = await lockRun(run);
  const csvUpdater = new CsvUpdater(outputDirectory, options.onNotice);
  const saveAttempt = async (result: AttemptResult): Promise<void> => {
    saveResult(run, result);
    await csvUpdater.requestRebuild();
    options.onResult?.(result);
  };
  try {
    if (resumed) await refreshCsv(outputDirectory, options.onNotice);
    const context: RunContext = {
      ...{ run, solvers, grader, taskFingerprints, agentFingerprints },
      tasksById: new Map(inputs.tasks.map((task) => [task.id, task])),
      // Read after the lock is acquired, since another process may have added results until then.
      storedResults: new Map(readRun(run.dir).results.map((result) => [formatAttemptName(result), result])),
      earlier: indexModeA(options.fresh ? [] : history.filter((other) => other !== run)),
    };
    await runAttempts(context, attempts, options.jobs ?? 1, saveAttempt);
  } catch (error) {
    await csvUpdater.stop();
    await refreshCsv(outputDirectory, options.onNotice);
    if (!options.signal?.aborted || error !== options.signal.reason) throw error;
    throw new CannotCheckError(
      getErrorMessage(error),
      t('The finished attempts of run {id} are saved. Continue it with --resume.', { id: run.id }),
    );
  } finally {
    await csvUpdater.stop();
    await grader.targetSession.close();
  }
  const report = await publishStandReport(outputDirectory, run, options.onNotice);
  if (settings.mode === 'b') reportOutdatedModeA(report, indexModeA(history), options.onNotice);
  return report;
}

function reportOutdatedModeA(
  { attempts, comparisons }: StandReport,
  modeA: RunContext['earlier'],
  onNotice: RunOptions['onNotice'],
): void {
  const compared = new Set(
    comparisons.flatMap(({ against, tasks }) => (against === 'a' ? tasks.map(({ task }) => task) : [])),
  );
  const outdated = attempts.filter(
    ({ task, work, outage }) =>
      work &&
      !work.stopped &&
      !outage &&
      !compared.has(task) &&
      modeA.get(task)?.some(({ result }) => result.work?.solver === work.solver),
  );
  if (outdated.length === 0) return;
  const tasks = formatTruncatedList([...new Set(outdated.map(({ task }) => task))]);
  onNotice?.(
    t(
      'The stored mode A of task {tasks} is not a valid baseline for these inputs. Use --mode ab: it reuses every solution that is still valid.',
      { tasks },
    ),
  );
}

function indexModeA(runs: readonly StoredRun[]): RunContext['earlier'] {
  const entries = runs
    .toReversed()
    .flatMap((run) => run.results.filter(({ mode }) => mode === 'a').map((result) => ({ run, result })));
  return Map.groupBy(entries, ({ result }) => result.task);
}

async function openSolver(
  inputs: RunInputs,
  { solver, solverModel: model }: SolverChoice,
  sandboxed: boolean,
  options: RunOptions,
): Promise<{ solver: Solver; fingerprint?: Fingerprint }> {
  const { file, target, solverInputs, out: outputDirectory, skillsDirectory } = inputs;
  const tasks = listReadableTasks(inputs);
  if (solver === 'reference') return { solver: createReferenceSolver({ file, target }, tasks) };
  if (solver === 'none' || tasks.every(({ kind }) => kind === 'installed')) return { solver: createNoOpSolver() };
  const [{ prepareAgent }, { createAgentSolver }] = await Promise.all([
    import('../../agent/prepare.js'),
    import('../solver/agent.js'),
  ]);
  const agent = await prepareAgent(solver, options.project, { model }, { sandboxed });
  if (!sandboxed) options.onNotice?.(t('No sandbox: the solver can read this machine, the checklist included.'));
  if (!agent.enforcesLimits && (options.maxCost ?? options.project.config.stand?.maxCost) !== undefined) {
    options.onNotice?.(
      t('No price is known for {title}, so --max-tokens limits it, and --max-cost does not.', { title: agent.title }),
    );
  }
  const hiddenPaths = [
    ...listAuthorDirectories(options.project, file),
    outputDirectory,
    ...(skillsDirectory ? [skillsDirectory] : []),
  ];
  return {
    fingerprint: getAgentFingerprint(agent),
    solver: createAgentSolver({
      agent,
      skills: solverInputs.skills,
      hidden: hiddenPaths,
      limits: resolveSolverLimits(options),
      signal: options.signal,
    }),
  };
}

/**
 * Runs up to `concurrency` attempts at a time, each after the tasks that it starts from. Settles only when all have
 * ended.
 */
async function runAttempts(
  context: RunContext,
  attempts: readonly Attempt[],
  concurrency: number,
  saveAttempt: (result: AttemptResult) => Promise<void>,
): Promise<void> {
  const queue = new PQueue({ concurrency });
  const results = new Map<string, Promise<AttemptResult>>();
  const errors: unknown[] = [];
  const scheduleAttempt = async (attempt: Attempt, index: number): Promise<AttemptResult> => {
    const parents = await Promise.all(
      listParentTaskIds(attempt.task).map((task) => results.get(formatAttemptName({ ...attempt.key, task }))!),
    );
    const executeAttempt = async (): Promise<AttemptResult> => {
      try {
        context.grader.signal?.throwIfAborted();
        if (errors.length > 0) throw errors[0];
        const result = await runAttempt(context, attempt, parents);
        await saveAttempt(result);
        return result;
      } catch (error) {
        errors.push(error);
        throw error;
      }
    };
    return queue.add(executeAttempt, { priority: -index });
  };
  for (const [index, attempt] of attempts.entries()) {
    const storedResult = context.storedResults.get(formatAttemptName(attempt.key));
    results.set(
      formatAttemptName(attempt.key),
      storedResult && !storedResult.outage ? Promise.resolve(storedResult) : scheduleAttempt(attempt, index),
    );
  }
  await Promise.allSettled(results.values());
  if (errors.length > 0) throw errors[0];
}
