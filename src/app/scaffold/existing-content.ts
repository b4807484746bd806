import { readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { readVariable } from '../../core/environment.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { findUpward, isPathInside } from '../../core/paths.js';
import { CONFIG_FILE, type Project } from '../../core/project.js';
import { isClientDirectory } from '../../skills/clients.js';
import { tryReadDirectory } from '../../skills/directory-entries.js';
import { SkillSearch } from '../../skills/search.js';
import { containsSkills, findDefaultSkillsDirectory } from '../../skills/skill-set.js';
import { findTasksPath } from '../../stand/tasks/load.js';
import { isExistingEntry } from './template.js';

/** The top-level paths of a sample task. */
export const TASK_PATHS = ['TASKS.md', 'starts', 'solutions', 'hidden'];

/** Whether the working directory or the configured `dir` has skills, valid or not. True if the search cannot tell. */
export function hasSkills(project: Project): boolean {
  // Also covers a skill that has no SKILL.md yet, and a directory of that name with other content.
  const entries = tryReadDirectory(path.resolve(project.cwd, project.config.dir ?? 'skills')) ?? [];
  if (entries.some(({ name }) => !name.startsWith('.'))) return true;
  const search = new SkillSearch();
  search.search(project.cwd, containsSkills(project.cwd));
  return search.sets.length > 0 || !search.isComplete;
}

export function hasTasks(project: Project): boolean {
  return (
    findTasksPath(project) !== undefined || TASK_PATHS.some((name) => isExistingEntry(path.join(project.cwd, name)))
  );
}

/**
 * Throws if the working directory is part of a project above it, whose config or skills a new config would shadow.
 * An empty directory and the root of a repository start a project of their own.
 */
export function rejectEnclosingProject(project: Project): void {
  const { cwd, env } = project;
  const rootDirectory = findProjectRoot(project);
  if (!rootDirectory || isPathInside(cwd, rootDirectory) || readdirSync(cwd).length === 0) return;
  const gitDirectory = findUpward(cwd, '.git');
  const isOutsideRepository = gitDirectory !== undefined && !isPathInside(path.dirname(gitDirectory), rootDirectory);
  if (isOutsideRepository || rootDirectory === (readVariable(env, 'HOME') ?? homedir())) return;
  throw new CannotCheckError(
    t('This directory is part of the project in {rootDirectory}, and a new config here would shadow it.', {
      rootDirectory,
    }),
    t('Run bxshef init there, or in an empty directory.'),
  );
}

/** The directory of the config that applies, else of the project whose skills would be checked. */
function findProjectRoot({ cwd }: Project): string | undefined {
  const configFile = findUpward(cwd, CONFIG_FILE);
  if (configFile) return path.dirname(configFile);
  const skillsDirectory = findDefaultSkillsDirectory(cwd);
  if (!skillsDirectory || !containsSkills(skillsDirectory)) return undefined;
  if (skillsDirectory === cwd) return cwd;
  return path.resolve(skillsDirectory, isClientDirectory(skillsDirectory) ? '../..' : '..');
}
