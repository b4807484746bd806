import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '../core/messages.js';
import { CannotCheckError } from '../core/errors.js';
import { iterateAncestors } from '../core/paths.js';
import { resolvePathSetting, type Project } from '../core/project.js';
import { isToolEntry, tryReadDirectory } from './directory-entries.js';
import { SkillSearch, type FoundSet } from './search.js';
import { readSkill, findSkillFileName } from './skill.js';
import type { SkillSet } from './types.js';

const DEFAULT_SKILLS_DIRECTORIES = ['skills', '.agents/skills', '.claude/skills'];
const MAX_SUGGESTED_DIRECTORIES = 5;

/** Reads the set that `--dir` or the config names, else the nearest one in a default directory. */
export function loadSkillSet(project: Project, directoryFlag?: string): SkillSet {
  const directory = resolveExplicitSkillsDirectory(project, directoryFlag) ?? findDefaultSkillsDirectory(project.cwd);
  if (directory) return readSkillSet(directory);
  const search = new SkillSearch();
  search.search(project.cwd);
  throw createNoSkillsFoundError(project.cwd, search);
}

/**
 * Reads the skills that are direct children of `directory`, which every client loads once the set is installed. Throws
 * if there are none.
 */
export function readSkillSet(directory: string): SkillSet {
  const search = new SkillSearch();
  search.search(directory, true);
  const skills = search.sets
    .flatMap(({ directories }) => directories)
    .filter(
      (skillDirectory) =>
        path.dirname(skillDirectory.dir) === directory && !path.basename(skillDirectory.dir).startsWith('.'),
    )
    .sort((a, b) => (a.dir < b.dir ? -1 : 1))
    .map((skillDirectory) => readSkill(skillDirectory.dir, skillDirectory.entries));
  if (skills.length === 0) throw createNoSkillsInDirectoryError(directory, search);
  return { dir: directory, skills, strays: search.sets.find((set) => set.dir === directory)?.strays ?? [] };
}

/** Returns the skills directory that `--dir` or `dir` in the config names, if any. */
export function resolveExplicitSkillsDirectory(
  project: Project,
  directoryFlag: string | undefined,
): string | undefined {
  return resolvePathSetting(project, directoryFlag, project.config.dir);
}

/**
 * Returns the nearest of `DEFAULT_SKILLS_DIRECTORIES` in `cwd` or its ancestors, or `cwd` itself if it contains skills.
 */
export function findDefaultSkillsDirectory(cwd: string): string | undefined {
  for (const ancestor of iterateAncestors(cwd)) {
    const existingDirectories = DEFAULT_SKILLS_DIRECTORIES.map((candidate) => path.join(ancestor, candidate)).filter(
      (candidate) => existsSync(candidate),
    );
    // An empty skills directory ends the search, because continuing could check another project's skills and pass.
    const match =
      [...existingDirectories, ...(ancestor === cwd ? [cwd] : [])].find(containsSkills) ?? existingDirectories[0];
    if (match) return match;
  }
  return undefined;
}

export function containsSkills(directory: string): boolean {
  return (tryReadDirectory(directory) ?? []).some(
    (entry) =>
      !isToolEntry(entry) &&
      !entry.isFile() &&
      findSkillFileName(tryReadDirectory(path.join(directory, entry.name)) ?? []),
  );
}

export function createNoSkillsFoundError(cwd: string, search: SkillSearch): CannotCheckError {
  return new CannotCheckError(
    t('No skills found. Looked in {cwd}, and for {defaultDirectories} there and in every parent directory.', {
      cwd,
      defaultDirectories: DEFAULT_SKILLS_DIRECTORIES.join(', '),
    }),
    suggestNextStep(search) ?? t('Use --dir to name the directory that contains the skill directories.'),
  );
}

export function createNoSkillsInDirectoryError(directory: string, search: SkillSearch): CannotCheckError {
  if (!tryReadDirectory(directory)) {
    const cause = existsSync(directory)
      ? t('No skills found: {directory} is not a readable directory.', { directory })
      : t('No skills found: {directory} does not exist.', { directory });
    return new CannotCheckError(cause, t('Check --dir, or "dir" in .bxshef.json.'));
  }
  return new CannotCheckError(
    t('No skills found. Looked for */SKILL.md in {directory}.', { directory }),
    suggestNextStep(search) ?? t('Add <name>/SKILL.md there.'),
  );
}

function suggestNextStep({ sets, passedOver }: SkillSearch): string | undefined {
  const skillDirectories = [...sets.flatMap(listSkillDirectories), ...passedOver.map((file) => path.dirname(file))];
  const setDirectories = [...new Set(skillDirectories.map((directory) => path.dirname(directory)))].slice(
    0,
    MAX_SUGGESTED_DIRECTORIES,
  );
  if (setDirectories.length > 0)
    return t('--dir names the directory that contains the skill directories: try {directories}.', {
      directories: setDirectories.join(' or '),
    });
  const template = sets.flatMap(({ strays }) => strays).find((stray) => stray.kind === 'template');
  return (
    template &&
    t('{path} is not a SKILL.md. Check the skill that it makes.', { path: path.join(template.path, template.file) })
  );
}

function listSkillDirectories({ directories }: FoundSet): string[] {
  return directories.map(({ dir: directory }) => directory);
}
