import { existsSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import { resolveCodeDirectories } from '../../core/project.js';
import type { SkillSet } from '../../skills/types.js';
import type { Grader } from '../grading/grade.js';
import { createGuessFinder } from '../grading/guesses.js';
import type { ChecklistJudge } from '../grading/judge/judge.js';
import { mapRunPaths, resolveOutputDirectory } from '../results/store.js';
import type { RunRecord } from '../results/types.js';
import type { TargetLibrary, Target, TaskSet } from '../target.js';
import { checkStartingFiles, throwIfProblems, listTestDirectories, findUnknownSkills } from '../tasks/load.js';
import { createTaskFileError } from '../tasks/problems.js';
import { selectTasks } from '../tasks/select.js';
import type { Task } from '../tasks/types.js';
import { computeInputDigest, readFiles } from '../files/files.js';
import { LibraryCopies } from '../files/library-copies.js';
import { readSolverInputs, type SolverInputs } from '../workspace/solver-inputs.js';
import type { CheckOptions, InputOptions } from './options.js';
import { createSkillNameResolver, resolveExpectedSkills, type SkillNameLookup } from './skill-names.js';
import { loadSkills, loadTaskSet } from './task-set.js';

export interface RunInputs extends TaskSet {
  /** The requested tasks, and the tasks that they start from. */
  tasks: Task[];
  out: string;
  skillsDirectory: string | undefined;
  resolveSkillName: SkillNameLookup;
  codeDirectories: string[];
  libraries: TargetLibrary[];
  solverInputs: SolverInputs;
  recordFields: Pick<RunRecord, 'inputs' | 'paths' | 'skills'>;
}

/**
 * Reads and validates the author's inputs before any process or paid call starts. An unknown skill is an error only if
 * `usesSkills` is true.
 */
export function loadInputs(options: InputOptions, usesSkills: boolean = false): RunInputs {
  return readInputs(options, usesSkills, false);
}

/**
 * Like `loadInputs`, but a task with an error is listed in `file.unreadable`. Throws if no selected task is readable.
 */
export function loadReadableInputs(options: InputOptions, usesSkills: boolean = false): RunInputs {
  return readInputs(options, usesSkills, true);
}

export function listReadableTasks({ file, tasks }: Pick<RunInputs, 'file' | 'tasks'>): Task[] {
  return tasks.filter(({ id }) => !file.unreadable.has(id));
}

function readInputs(options: InputOptions, usesSkills: boolean, allowUnreadable: boolean): RunInputs {
  const { project, only = [], onNotice } = options;
  const { file: parsedFile, target } = loadTaskSet(options);
  const tasks = selectTasks(parsedFile.tasks, only);
  const requestedIds = new Set(only);
  const addedIds = tasks.filter(({ id }) => only.length > 0 && !requestedIds.has(id)).map(({ id }) => id);
  if (addedIds.length > 0)
    onNotice?.(t('Added task {added}: the chosen tasks start from its solution.', { added: addedIds.join(', ') }));
  const file = checkStartingFiles(parsedFile, tasks);
  const readableTasks = listReadableTasks({ file, tasks });
  const taskErrors = [...new Set(tasks.flatMap(({ id }) => file.unreadable.get(id) ?? []))];
  if (taskErrors.length > 0 && (!allowUnreadable || readableTasks.length === 0))
    throw createTaskFileError(file, taskErrors);
  for (const notice of [...taskErrors, ...file.notices]) onNotice?.(notice);
  const skillSet = loadOptionalSkillSet(options, usesSkills);
  const resolveSkillName = createSkillNameResolver(skillSet);
  const resolveTask = (task: Task): Task => resolveExpectedSkills(task, resolveSkillName);
  const unknownSkills = skillSet
    ? findUnknownSkills(
        readableTasks.map(resolveTask),
        skillSet.skills.map(({ name }) => name),
      )
    : [];
  if (usesSkills) throwIfProblems(file, unknownSkills);
  for (const { line, message } of unknownSkills) onNotice?.(`${file.name}:${line}: ${message}`);
  const codeDirectories = resolveCodeDirectories(project, options.code);
  const libraries = target.findLibraries(codeDirectories, file, onNotice);
  const outputDirectory = resolveOutputDirectory(project, options.out);
  const solverInputs = readSolverInputs(skillSet, libraries, file, outputDirectory);
  const toStoredPath = (filePath: string): string => formatRelativePath(outputDirectory, filePath);
  const tests = [
    ...new Set(listReadableTasks({ file, tasks: file.tasks }).flatMap((task) => listTestDirectories(file, task))),
  ].map((directory) => readFiles(directory));
  const setup = target.getSetupSettings(project);
  // Skills that were discovered in several directories are discovered again when the run is resumed.
  const isOneDirectory =
    skillSet && (options.dir !== undefined || skillSet.skills.every(({ dir }) => path.dirname(dir) === skillSet.dir));
  const recordFields = {
    inputs: {
      // The digest must not depend on this machine's absolute paths.
      tasks: computeInputDigest(
        file.markdown ? file.tasks : file.tasks.map(({ id, phrase, items }) => [id, phrase, items]),
      ),
      skills: computeInputDigest(solverInputs.skills),
      library: computeInputDigest(solverInputs.libraries),
      ...(tests.length > 0 && { tests: computeInputDigest(...tests) }),
      ...(setup && { setup: computeInputDigest(setup) }),
    },
    skills: skillSet?.skills.map(({ name }) => name),
    paths: {
      tasks: toStoredPath(file.path),
      dir: isOneDirectory ? toStoredPath(skillSet.dir) : undefined,
      code: codeDirectories.map(toStoredPath),
    },
  };
  return {
    file,
    target,
    tasks: tasks.map(resolveTask),
    resolveSkillName,
    out: outputDirectory,
    skillsDirectory: skillSet?.dir,
    codeDirectories,
    libraries,
    solverInputs,
    recordFields,
  };
}

function loadOptionalSkillSet({ project, dir }: InputOptions, usesSkills: boolean): SkillSet | undefined {
  try {
    return loadSkills(project, dir);
  } catch (error) {
    if (usesSkills || dir || !(error instanceof CannotCheckError)) throw error;
    return undefined;
  }
}

/**
 * Returns the absolute paths that a stored run used. If one no longer exists, as on another machine, returns none so
 * that the config applies.
 */
export function resolveStoredPaths(
  { paths }: RunRecord,
  outputDirectory: string,
): Pick<InputOptions, 'tasks' | 'dir' | 'code'> {
  const resolved = mapRunPaths(paths, (filePath) => path.resolve(outputDirectory, filePath));
  return [resolved.tasks, resolved.dir ?? outputDirectory, ...resolved.code].every((filePath) => existsSync(filePath))
    ? resolved
    : {};
}

export async function openJudge(
  { prompts }: Target,
  { project, judgeModel = {}, signal }: CheckOptions,
  purpose: string,
): Promise<ChecklistJudge> {
  const [{ requireModel }, { openModel }] = await Promise.all([
    import('../../models/settings.js'),
    import('../../models/model.js'),
  ]);
  return { model: openModel(requireModel(project, judgeModel, purpose)), prompts, signal };
}

/** Returns a digest of the judge's endpoint and model; undefined without `--judge`. */
export async function getJudgeDigest({ project, judge, judgeModel = {} }: CheckOptions): Promise<string | undefined> {
  if (!judge) return undefined;
  const { requireModel } = await import('../../models/settings.js');
  const { provider, url, model } = requireModel(project, judgeModel, t('The judge'));
  return computeInputDigest(provider, url, model);
}

/** Creates a grader whose target starts on first use. The caller must close its `targetSession`. */
export async function openGrader(inputs: RunInputs, options: CheckOptions & { keep?: boolean }): Promise<Grader> {
  const { file, target, codeDirectories, libraries, solverInputs } = inputs;
  const { project, portal, timeout, keep, signal, onNotice } = options;
  const judge = options.judge ? await openJudge(target, options, t('The judge')) : undefined;
  const findGuesses =
    codeDirectories.length > 0 ? await createGuessFinder(codeDirectories, solverInputs.libraries) : undefined;
  const copies = new LibraryCopies(solverInputs.libraries);
  const judged = judge !== undefined;
  const targetSession = target.open({
    project,
    file,
    libraries,
    copies,
    portal,
    timeout,
    judged,
    keep,
    signal,
    onNotice,
  });
  return { file, target, targetSession, judge, findGuesses, skills: solverInputs.skills, signal };
}
