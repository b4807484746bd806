import { existsSync } from 'node:fs';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { isDirectory } from '../../core/paths.js';
import type { Project } from '../../core/project.js';
import { tryReadDirectory } from '../../skills/directory-entries.js';
import { loadOfferedSet } from '../../skills/layout.js';
import { resolveExplicitSkillsDirectory } from '../../skills/skill-set.js';
import { readSkill, findSkillFileName } from '../../skills/skill.js';
import type { SkillSet } from '../../skills/types.js';
import type { TargetName } from '../results/types.js';
import { DEFAULT_TARGET, EVALS_TARGET, TARGETS } from '../targets/index.js';
import type { TaskSet } from '../target.js';
import { findTasksPath, createNoTasksError, readTaskFile } from '../tasks/load.js';
import { getEvalsFilePath, readSkillEvals } from '../tasks/skill-evals.js';

/** Omitted options come from the config. */
export interface TaskSetOptions {
  project: Project;
  target?: TargetName;
  /** A task file, an evals.json, or a directory of skills that each have one. */
  tasks?: string;
  /** The skills directory. */
  dir?: string;
}

export function resolveTargetName({ project, target, tasks }: TaskSetOptions): TargetName {
  const isMarkdown = isTaskFile(findTasksPath(project, tasks));
  return target ?? project.config.stand?.target ?? (isMarkdown ? DEFAULT_TARGET : EVALS_TARGET);
}

/** Loads the tasks and their target. With no task file, the tasks are the skill-creator cases of each skill. */
export function loadTaskSet(options: TaskSetOptions): TaskSet {
  const { project } = options;
  const name = resolveTargetName(options);
  const target = TARGETS[name];
  const tasksPath = findTasksPath(project, options.tasks);
  if (tasksPath && isTaskFile(tasksPath)) return { file: readTaskFile(tasksPath, target.syntax, project.cwd), target };
  const { dir: directory, files } =
    tasksPath && !isDirectory(tasksPath)
      ? { dir: tasksPath, files: [tasksPath] }
      : findEvalsFiles(project, tasksPath ?? options.dir);
  if (name !== EVALS_TARGET) {
    const cause = t('The cases of an evals.json cannot be tried on the {name} target.', { name });
    throw new CannotCheckError(
      cause,
      t('Add --target {targetOfEvals}, or name a task file with --tasks.', { targetOfEvals: EVALS_TARGET }),
    );
  }
  return { file: readSkillEvals(directory, files, project.cwd), target };
}

/** Loads the skills that lint and eval find. Unlike eval, it also accepts the directory of a single skill. */
export function loadSkills(project: Project, requestedDirectory: string | undefined): SkillSet {
  try {
    return loadOfferedSet(project, requestedDirectory);
  } catch (error) {
    const directory = resolveExplicitSkillsDirectory(project, requestedDirectory) ?? project.cwd;
    const entries = tryReadDirectory(directory) ?? [];
    if (!(error instanceof CannotCheckError) || !findSkillFileName(entries)) throw error;
    return { dir: directory, skills: [readSkill(directory, entries)], strays: [] };
  }
}

function findEvalsFiles(project: Project, requestedDirectory: string | undefined): { dir: string; files: string[] } {
  try {
    const { dir: directory, skills } = loadSkills(project, requestedDirectory);
    const files = skills.map((skill) => getEvalsFilePath(skill.dir)).filter(existsSync);
    if (files.length > 0) return { dir: directory, files };
  } catch (error) {
    if (requestedDirectory || !(error instanceof CannotCheckError)) throw error;
  }
  throw createNoTasksError(project);
}

function isTaskFile(tasksPath: string | undefined): boolean {
  return tasksPath !== undefined && !/\.json$/i.test(tasksPath) && !isDirectory(tasksPath);
}
