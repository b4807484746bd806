import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { isPathInside } from '../../../core/paths.js';
import { listStartDirectories } from '../../tasks/load.js';
import { memoizeByTask, listParentTaskIds } from '../../tasks/select.js';
import type { Task, TaskFile } from '../../tasks/types.js';
import type { TargetLibrary } from '../../target.js';

export const LIBRARY_DIRECTORY = 'library';

const rootDirectoryLookups = new WeakMap<TaskFile, (task: Task) => string[]>();

/**
 * Returns the author's directories that `task` starts from, directly or through earlier tasks. They contain no solver
 * output.
 */
export function listRootDirectories(file: TaskFile, task: Task): string[] {
  const getDirectories = rootDirectoryLookups.getOrInsertComputed(file, () =>
    memoizeByTask<string[]>((currentTask, getParentDirectories) => {
      const parents = listParentTaskIds(currentTask).flatMap(getParentDirectories);
      // A later layer wins, so the last occurrence of a directory is the one to keep.
      return [...new Set([...parents, ...listStartDirectories(file, currentTask)].reverse())].reverse();
    }, file.tasks),
  );
  return getDirectories(task);
}

/** Returns a library for each existing directory. Its id is the base name, with a numeric suffix for a duplicate. */
export function findLibraries(codeDirectories: readonly string[]): TargetLibrary[] {
  const directories = [...new Set(codeDirectories)].filter((directory) => existsSync(`${directory}/.`));
  return directories.map((directory, index) => {
    const name = path.basename(directory);
    const duplicateCount = directories.slice(0, index).filter((other) => path.basename(other) === name).length;
    return { id: duplicateCount > 0 ? `${name}-${duplicateCount + 1}` : name, dir: directory };
  });
}

/** Returns the `libraries` that are not inside the task's start. */
export function selectLibraries(task: Task, file: TaskFile, libraries: readonly TargetLibrary[]): TargetLibrary[] {
  const starts = listRootDirectories(file, task).map((directory) => realpathSync(directory));
  return libraries.filter(
    ({ dir: directory }) => !starts.some((start) => isPathInside(start, realpathSync(directory))),
  );
}
