import { mkdtempSync } from 'node:fs';
import path from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { CannotCheckError } from '../../../core/errors.js';
import type { PathMatcher } from '../../../core/glob.js';
import { t } from '../../../core/messages.js';
import { TempDirectory } from '../../../core/temp-directory.js';
import type { CheckFinding } from '../../results/types.js';
import { listTestDirectories } from '../../tasks/load.js';
import type { Task } from '../../tasks/types.js';
import { requireFreeSpace } from '../../files/disk-space.js';
import { overlayFiles, readFiles, writeFiles, type Files } from '../../files/files.js';
import { InstalledViews } from '../../workspace/installed-views.js';
import { listParentPaths } from '../../files/paths.js';
import { readFixtureFiles } from '../../workspace/start.js';
import { listAuthorDirectories } from '../../workspace/exclusions.js';
import type { Observations, Solution, TargetSessionOptions, TargetSession, Workspace } from '../../target.js';
import { createStartIgnoreMatcher, selectTrialFiles, inspectChanges } from './changes.js';
import { addGeneratedFiles, createTaskEnvironment, readCheckOnlyFiles, type TaskEnvironment } from './environment.js';
import { selectLibraries, LIBRARY_DIRECTORY, listRootDirectories } from './layout.js';
import { COMMAND_ENV, prepareMounts, selectProtectedPaths } from './mounts.js';
import { combineOutput } from './output.js';
import { evaluateRunCheck } from './run-check.js';
import type { CommandResult, CommandRunner, ShellCommand } from './runner.js';
import { SetupCache } from './setup.js';
import { listRunChecks, type RunCheck } from './task-syntax.js';
import { getExitWatcherVariables } from './node-test-report.js';
import { requireTestCompletion } from './test-completion.js';

const DEFAULT_TIMEOUT_SECONDS = 120;

/** Grades a solution by running commands on copies of it. */
export class ProjectSession implements TargetSession {
  private runnerPromise: Promise<CommandRunner> | undefined;
  private readonly setupCache: SetupCache | undefined;
  private readonly environments = new Map<string, Promise<TaskEnvironment>>();
  private readonly views: InstalledViews;
  private readonly timeoutSeconds: number;

  constructor(private readonly options: TargetSessionOptions) {
    const { project, file, libraries, timeout, keep, onNotice } = options;
    if (keep) {
      throw new CannotCheckError(
        t('A project has no portal for --keep to leave a solution on.'),
        t("Look in the attempt's solution directory."),
      );
    }
    const script = project.config.stand?.project?.setup;
    this.setupCache =
      script === undefined ? undefined : new SetupCache(script, project, () => this.getRunner(), onNotice);
    this.views = new InstalledViews(
      file,
      libraries.map(({ dir: directory }) => directory),
    );
    this.timeoutSeconds = timeout ?? project.config.stand?.timeout ?? DEFAULT_TIMEOUT_SECONDS;
  }

  async prepare(task: Task, start: Files): Promise<Workspace> {
    if (listRunChecks(task).length > 0) {
      await this.getRunner();
      // Throws now for an unreadable fixture, before a solver's session is paid for.
      readFixtureFiles(this.options.file, task.fixtures);
    }
    const environment = await this.getEnvironment(task);
    const { directories, readOnly, scratch } = environment;
    const files = removeConflictingFiles(Object.keys(readOnly), addGeneratedFiles(environment, start));
    return { files, directories, readOnly, scratch, keepsLinks: true };
  }

  /** Runs each distinct command once, on a fresh copy of `solution`. */
  async run(solution: Solution): Promise<Observations> {
    const { task } = solution;
    // Yield to the event loop, which delivers Ctrl-C; attempts with only file checks would never reach it.
    await setImmediate();
    this.options.signal?.throwIfAborted();
    const checks = listRunChecks(task);
    // Without a command to run, a recheck has no need of the set-up.
    const environment = await this.getEnvironment(task, checks.length > 0);
    const isIgnored = createRepositoryIgnoreMatcher(solution.start, environment);
    const { findings, footprints, outputs } = inspectChanges(solution, isIgnored);
    if (checks.length === 0) return { findings, footprints, outputs };

    const trial = await this.runChecks(task, selectTrialFiles(solution, isIgnored), environment);
    const transcripts = [...trial.endings].map(
      ([command, result], index) => [`command-${index + 1}`, formatTranscript(command, result)] as const,
    );
    return {
      findings: new Map([...findings, ...trial.findings]),
      footprints,
      outputs: new Map([...outputs!, ...transcripts]),
    };
  }

  close(): Promise<void> {
    this.options.copies.remove();
    this.views.remove();
    return Promise.resolve();
  }

  private async runChecks(
    task: Task,
    solutionFiles: Files,
    environment: TaskEnvironment,
  ): Promise<{ findings: Map<RunCheck, CheckFinding>; endings: Map<string, CommandResult> }> {
    const { file } = this.options;
    const tests = overlayFiles(listTestDirectories(file, task).map((directory) => readFiles(directory)));
    const testFiles = overlayFiles([readFixtureFiles(file, task.fixtures), tests]);
    const checkOnly = removeConflictingFiles([...solutionFiles.keys()], readCheckOnlyFiles(environment));
    const projectFiles = removeConflictingFiles(
      [...testFiles.keys(), ...Object.keys(environment.readOnly)],
      overlayFiles([checkOnly, solutionFiles]),
    );
    const files = overlayFiles([projectFiles, testFiles]);
    const protectedPaths = selectProtectedPaths([...tests.keys()]);
    const context = {
      ...environment,
      task,
      seconds: this.timeoutSeconds,
      protectsDirectories: protectedPaths.some((protectedPath) => !tests.has(protectedPath)),
    };
    const env = { ...COMMAND_ENV, ...getExitWatcherVariables([...tests.values()]) };
    const results = new Map<string, CommandResult>();
    const findings = new Map<RunCheck, CheckFinding>();
    for (const check of listRunChecks(task)) {
      const { command } = check;
      if (!results.has(command))
        results.set(command, await this.runOnCopy({ script: command, env }, files, protectedPaths, environment));
      findings.set(check, evaluateRunCheck(check, results.get(command)!, context));
    }
    return { findings: requireTestCompletion(findings, results, tests), endings: results };
  }

  private async runOnCopy(
    { script, env }: Pick<ShellCommand, 'script' | 'env'>,
    files: Files,
    protectedPaths: string[],
    environment: TaskEnvironment,
  ): Promise<CommandResult> {
    const { directories, readOnly, scratch } = environment;
    const run = await this.getRunner();
    using root = new TempDirectory('trial');
    const directory = path.join(root.path, 'workspace');
    writeFiles(directory, files, directories);
    const writable = Object.fromEntries(
      scratch.map((cachePath) => [cachePath, mkdtempSync(path.join(root.path, 'cache-'))]),
    );
    const mounts = prepareMounts(directory, { readOnly, writable, protectedPaths });
    const result = await run({ script, mounts, env, network: false, seconds: this.timeoutSeconds });
    if (!('status' in result) || result.status !== 0) requireFreeSpace(root.path);
    return result;
  }

  private getEnvironment(task: Task, needsSetUp: boolean = true): Promise<TaskEnvironment> {
    const { file, libraries, copies } = this.options;
    const startDirectories = listRootDirectories(file, task);
    const setUp = needsSetUp ? this.setupCache : undefined;
    return this.environments.getOrInsertComputed(JSON.stringify([startDirectories, setUp !== undefined]), async () => {
      const libraryCopies = copies.getMounts(LIBRARY_DIRECTORY, selectLibraries(task, file, libraries));
      return createTaskEnvironment({ file, startDirectories, libraries: libraryCopies, setUp, views: this.views });
    });
  }

  private getRunner(): Promise<CommandRunner> {
    const { project, file, signal } = this.options;
    const image = project.config.stand?.project?.image;
    return (this.runnerPromise ??= image
      ? import('./docker-runner.js').then(({ createDockerRunner }) => createDockerRunner(image, project.env, signal))
      : import('./sandbox-runner.js').then(({ createSandboxRunner }) =>
          createSandboxRunner(project.env, listAuthorDirectories(project, file), signal),
        ));
  }
}

/** Returns `files` without those at, inside, or at an ancestor of any of `reservedPaths`. */
function removeConflictingFiles(reservedPaths: readonly string[], files: Files): Files {
  const [reserved, ancestors] = [new Set(reservedPaths), new Set(reservedPaths.flatMap(listParentPaths))];
  const isClear = (name: string): boolean =>
    !ancestors.has(name) && ![name, ...listParentPaths(name)].some((ancestor) => reserved.has(ancestor));
  return new Map([...files].filter(([name]) => isClear(name)));
}

function formatTranscript(command: string, result: CommandResult): string {
  const outcome =
    'status' in result ? `ended with status ${result.status}` : `stopped at the limit of ${result.abortReason}`;
  return `$ ${command}\n${combineOutput(result)}\n[${outcome}]`;
}

/** Matches what git ignores: it also applies the rules of the start's ancestors, and never ignores a tracked file. */
function createRepositoryIgnoreMatcher(start: Files, { gitViews, trackedDespiteRules }: TaskEnvironment): PathMatcher {
  const matchesStartRules = createStartIgnoreMatcher(start);
  return (name) =>
    !trackedDespiteRules.has(name) &&
    (matchesStartRules(name) || gitViews.some((git) => git.matchesRules(name, false)));
}
