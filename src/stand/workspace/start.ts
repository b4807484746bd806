import { statSync } from 'node:fs';
import path from 'node:path';
import { TempDirectory } from '../../core/temp-directory.js';
import type { TaskSet } from '../target.js';
import { getReferenceDirectory } from '../tasks/load.js';
import type { Fixture, Task, TaskFile } from '../tasks/types.js';
import { overlayFiles, prefixPaths, readFiles, writeFiles, type Files } from '../files/files.js';
import { readLimitedFile } from '../files/read-directory.js';
import { readVisibleFiles } from './visibility.js';

/**
 * Returns the files that a solver starts with: the task's start directories, its parent tasks' solutions, and its
 * attachments.
 */
export function buildStartFiles(taskSet: TaskSet, task: Task, getSolution: (task: string) => Files): Files {
  const { file } = taskSet;
  const layers = task.start.map((layer) =>
    'task' in layer ? getSolution(layer.task) : readVisibleLayer(taskSet, path.resolve(file.dir, layer.folder), task),
  );
  return overlayFiles([
    ...layers,
    readFixtureFiles(file, task.attachments, (directory) => readVisibleFiles(directory, file)),
  ]);
}

/** Enough for a chain of tasks to read each layer once. An unbounded cache would keep every start in memory. */
const MAX_RECENT_SOLUTIONS = 2;
const recentSolutionsByFile = new WeakMap<TaskFile, Map<string, Files>>();

/** Returns the start of `task` when every earlier task is solved by its reference solution. */
export function buildReferenceStart(taskSet: TaskSet, task: Task): Files {
  // Tasks may share earlier ones, and plain recursion would then be exponential.
  const solutions = new Map(recentSolutionsByFile.get(taskSet.file));
  const getSolution = (id: string): Files =>
    solutions.getOrInsertComputed(id, () => {
      const parentTask = taskSet.file.tasks.find((other) => other.id === id)!;
      return applyReferenceSolution(taskSet, parentTask, buildStartFiles(taskSet, parentTask, getSolution));
    });
  const start = buildStartFiles(taskSet, task, getSolution);
  recentSolutionsByFile.set(taskSet.file, new Map([...solutions].slice(-MAX_RECENT_SOLUTIONS)));
  return start;
}

/**
 * Overlays the reference solution, which has only the added and changed files, on `start`. A review changes nothing.
 */
export function applyReferenceSolution(taskSet: TaskSet, task: Task, start: Files): Files {
  return task.kind === 'review'
    ? start
    : overlayFiles([start, readVisibleLayer(taskSet, getReferenceDirectory(taskSet.file, task), task)]);
}

/** Reads `fixtures`, keyed by their target paths. */
export function readFixtureFiles(
  file: TaskFile,
  fixtures: readonly Fixture[] = [],
  readDirectory: (directory: string) => Files = readFiles,
): Files {
  const layers = fixtures.map(({ source, target }) => {
    const sourcePath = path.resolve(file.dir, source);
    return statSync(sourcePath).isDirectory()
      ? prefixPaths(target, readDirectory(sourcePath))
      : new Map([[target, readLimitedFile(sourcePath)]]);
  });
  return overlayFiles(layers);
}

/**
 * Reads a start or solution layer. A target that does not apply the visibility policy itself reads a copy with only the
 * visible files.
 */
function readVisibleLayer({ file, target }: TaskSet, directory: string, task: Task): Files {
  if (target.appliesVisibilityPolicy) return target.readLayer(directory, task, file);
  using copy = new TempDirectory('layer');
  writeFiles(copy.path, readVisibleFiles(directory, file));
  return target.readLayer(copy.path, task, file);
}
