import path from 'node:path';
import { findUpward, isPathInside } from '../core/paths.js';
import type { Project } from '../core/project.js';
import { isClientDirectory } from './clients.js';
import { tryReadDirectory } from './directory-entries.js';
import { mergeSkillSets } from './merge-sets.js';
import { SkillSearch, type FoundSet } from './search.js';
import {
  resolveExplicitSkillsDirectory,
  containsSkills,
  loadSkillSet,
  createNoSkillsFoundError,
  createNoSkillsInDirectoryError,
  findDefaultSkillsDirectory,
} from './skill-set.js';
import { readSkill } from './skill.js';
import type { SkillSet } from './types.js';

/** All the skills of a project, in any of its directories. */
export interface SkillLayout {
  /**
   * The explicit skills directory, else the default one, else the working directory. Baseline paths are relative to it.
   */
  directory: string;
  /** The sets, which together contain at least one skill. */
  sets: SkillSet[];
  /** The skill files in tests, templates and other repositories. */
  passedOver: string[];
  /** False if the search stopped at `MAX_SEARCHED_DIRECTORIES`. */
  isComplete: boolean;
}

/**
 * Reads every skill under `--dir`. Without it, searches the default skills directory, the client directories beside it,
 * and everything below the working directory.
 */
export function readSkillLayout(project: Project, directoryFlag?: string): SkillLayout {
  const { cwd } = project;
  const explicitDirectory = resolveExplicitSkillsDirectory(project, directoryFlag);
  const directory = explicitDirectory ?? findProjectSkillsDirectory(cwd);
  const search = new SkillSearch();
  if (directory) search.search(directory, containsSkills(directory));
  if (!explicitDirectory)
    for (const searchRoot of [...(directory && directory !== cwd ? listSiblingClientDirectories(directory) : []), cwd])
      search.search(searchRoot);

  const { sets, passedOver, isComplete } = search;
  const skillDirectories = sets.flatMap(({ directories }) => directories.map((skillDirectory) => skillDirectory.dir));
  if (skillDirectories.length === 0)
    throw directory ? createNoSkillsInDirectoryError(directory, search) : createNoSkillsFoundError(cwd, search);
  const innerSkillsByDirectory = groupInnerSkills(skillDirectories);
  return {
    directory: directory ?? cwd,
    sets: sets.map((set) => readFoundSet(set, innerSkillsByDirectory)),
    passedOver,
    isComplete,
  };
}

/** Returns the directories of other authors' skills: `--with`, else `eval.with` in the config. */
export function resolveCompetitorDirectories(project: Project, withFlag: readonly string[] = []): string[] {
  if (withFlag.length > 0) return withFlag.map((directory) => path.resolve(project.cwd, directory));
  return (project.config.eval?.with ?? []).map((directory) => path.resolve(project.configDir, directory));
}

/** Returns every skill that lint finds, except competitors, as the one set that eval and the stand offer to a model. */
export function loadOfferedSet(project: Project, directoryFlag?: string, withFlag?: readonly string[]): SkillSet {
  const { directory, sets, passedOver, isComplete } = readSkillLayout(project, directoryFlag);
  // A competitor directory that contains the project's own one, such as `--with .`, excludes nothing.
  const competitors = resolveCompetitorDirectories(project, withFlag).filter(
    (competitor) => !isPathInside(competitor, directory),
  );
  const set = mergeSkillSets(
    sets.filter(
      (candidateSet) =>
        candidateSet.skills.length > 0 && !competitors.some((competitor) => isPathInside(competitor, candidateSet.dir)),
    ),
    project.cwd,
  );
  for (const file of passedOver) set.omissions.push({ directory: path.dirname(file), cause: 'passed-over' });
  const explicitDirectory = resolveExplicitSkillsDirectory(project, directoryFlag);
  if (!isComplete) set.omissions.push({ directory: explicitDirectory ?? project.cwd, cause: 'search-limit' });
  // A skill that is evaluated alone has no competitor that could be selected instead, so its score would be inflated.
  const isSingleSkillRequested = set.skills.some((skill) => skill.dir === explicitDirectory && skill.hasOwnDirectory);
  return isSingleSkillRequested ? loadSkillSet(project, directoryFlag) : set;
}

/**
 * Returns the default skills directory. One above the repository, such as in the home directory, counts only if the
 * repository has no skills of its own.
 */
function findProjectSkillsDirectory(cwd: string): string | undefined {
  const defaultDirectory = findDefaultSkillsDirectory(cwd);
  const gitEntry = findUpward(cwd, '.git');
  if (
    !defaultDirectory ||
    !gitEntry ||
    isPathInside(path.dirname(gitEntry), defaultDirectory) ||
    isPathInside(defaultDirectory, cwd)
  )
    return defaultDirectory;
  const search = new SkillSearch();
  search.search(cwd);
  return search.sets.length > 0 ? undefined : defaultDirectory;
}

function listSiblingClientDirectories(defaultDirectory: string): string[] {
  const root = path.resolve(defaultDirectory, isClientDirectory(defaultDirectory) ? '../..' : '..');
  const dotEntries = (tryReadDirectory(root) ?? []).filter(({ name }) => name.startsWith('.'));
  return dotEntries.map(({ name }) => path.join(root, name, 'skills'));
}

/** Maps each of `skillDirectories` to those that are nested inside it. */
function groupInnerSkills(skillDirectories: string[]): Map<string, string[]> {
  const innerSkillsByDirectory = new Map(skillDirectories.map((directory): [string, string[]] => [directory, []]));
  for (const directory of skillDirectories) {
    for (
      let ancestor = path.dirname(directory);
      ancestor !== path.dirname(ancestor);
      ancestor = path.dirname(ancestor)
    ) {
      innerSkillsByDirectory.get(ancestor)?.push(directory);
    }
  }
  return innerSkillsByDirectory;
}

function readFoundSet(
  { dir: directory, directories, strays }: FoundSet,
  innerSkillsByDirectory: Map<string, string[]>,
): SkillSet {
  const skills = directories.map((skillDirectory) => {
    const depth = skillDirectory.dir.split(path.sep).length - directory.split(path.sep).length;
    return readSkill(skillDirectory.dir, skillDirectory.entries, {
      depth,
      innerSkills: innerSkillsByDirectory.get(skillDirectory.dir)!,
    });
  });
  return { dir: directory, skills: skills.sort((a, b) => a.depth - b.depth || (a.dir < b.dir ? -1 : 1)), strays };
}
