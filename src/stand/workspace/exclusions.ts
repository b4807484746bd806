import { existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { iterateAncestors, isPathInside } from '../../core/paths.js';
import type { Project } from '../../core/project.js';
import { isRunDirectory } from '../results/store.js';
import {
  getReferenceDirectory,
  SOLUTIONS_DIRECTORY,
  listStartDirectories,
  listTestDirectories,
} from '../tasks/load.js';
import type { TaskFile } from '../tasks/types.js';

/** Matches the paths where agents look for skills, and bxshef's own files. */
export const TOOL_PATH =
  /(^|\/)(\.(claude|agents|codex|opencode|belay|bxshef)|\.bxshef\.json|SKILL\.md|evals\/evals\.json)$/;
export const SECRET_PATH = /(^|\/)\.env(\.local|\.[^/]*\.local)?$/;
/** Matches the content of another task file, a backup of this one, or a drafted diff. */
export const CHECK_COMMENT = /<!--\s*check\s*:/i;
/**
 * Matches the secrets and agent instructions in a library's repository. The instructions would substitute for the
 * skills.
 */
export const NON_LIBRARY_PATH = /(^|\/)(evals|\.env[^/]*|(CLAUDE|AGENTS|TASKS[^/]*)\.md)$/;
export const REPORT_MARK = '<meta name="generator" content="bxshef">';

interface WithheldPaths {
  answers: readonly string[];
  answersAndStarts: ReadonlySet<string>;
}

const withheldPathsByFile = new WeakMap<TaskFile, WithheldPaths>();

/** Returns the paths that reveal the answers: the task file, the reference solutions and the hidden tests. */
export function listAnswerPaths(file: TaskFile): string[] {
  const referencedPaths = file.tasks.flatMap((task) => [
    getReferenceDirectory(file, task),
    ...listTestDirectories(file, task),
  ]);
  return [...(file.markdown ? [file.path, path.join(file.dir, SOLUTIONS_DIRECTORY)] : []), ...referencedPaths];
}

/**
 * Returns the directories that a sandbox must hide, since they may be under a mounted one, as /usr/src/app is in a
 * container.
 */
export function listAuthorDirectories({ configDir }: Project, file: TaskFile): string[] {
  const roots = toRealPaths([configDir, file.dir]);
  // Every sandbox resolves this list, so it must not grow with the task count.
  return [...roots, ...getWithheldPaths(file).answers].filter(
    (candidate) => !roots.some((root) => root !== candidate && isPathInside(root, candidate)),
  );
}

/** Returns the real paths of the answers and starts, resolved once for each task file. */
export function getWithheldPaths(file: TaskFile): WithheldPaths {
  return withheldPathsByFile.getOrInsertComputed(file, () => {
    const answers = toRealPaths(listAnswerPaths(file));
    const starts = toRealPaths(file.tasks.flatMap((task) => listStartDirectories(file, task)));
    return { answers, answersAndStarts: new Set([...answers, ...starts]) };
  });
}

/** Whether the real path `file` is in one of `hiddenPaths`. A hidden path that contains `root` hides nothing. */
export function isInHiddenPath(hiddenPaths: ReadonlySet<string>, root: string, file: string): boolean {
  return iterateAncestors(file).some((ancestor) => hiddenPaths.has(ancestor) && !isPathInside(ancestor, root));
}

function toRealPaths(paths: readonly string[]): string[] {
  return [...new Set(paths)].filter((file) => existsSync(file)).map((file) => realpathSync.native(file));
}

/**
 * Returns whether a file is bxshef's own output, which contains the checklist. A repository that is a single skill has
 * such files.
 */
export function isBxshefOutput(name: string, content: Buffer): boolean {
  return /(^|\/)\.(bxshef|belay)\//.test(name) || content.includes(REPORT_MARK);
}

/**
 * Returns a predicate for names in `directory` that are outside `excludedPaths`. It compares real paths, so a symlink
 * cannot expose a hidden file. An excluded path that contains `directory` hides nothing.
 */
export function createVisibilityFilter(directory: string, excludedPaths: readonly string[]): (name: string) => boolean {
  const [hiddenPaths, root] = [new Set(toRealPaths(excludedPaths)), realpathSync.native(directory)];
  return (name) => {
    const file = path.join(directory, name);
    const realPath = existsSync(file) ? realpathSync.native(file) : file;
    return !isInHiddenPath(hiddenPaths, root, realPath);
  };
}

export function isSkillOrResults(entryPath: string): boolean {
  if (existsSync(path.join(entryPath, 'SKILL.md'))) return true;
  const runs = path.join(path.dirname(entryPath), 'runs');
  const mayBeResults = /^(runs|\.?results\..*)$/.test(path.basename(entryPath)) && existsSync(`${runs}/.`);
  return mayBeResults && readdirSync(runs).some((name) => isRunDirectory(path.join(runs, name)));
}
