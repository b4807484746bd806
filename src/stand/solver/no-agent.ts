import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import { readTextFile } from '../../core/text-file.js';
import type { TaskSet } from '../target.js';
import { throwIfProblems, getReferenceDirectory } from '../tasks/load.js';
import type { Task } from '../tasks/types.js';
import type { Files } from '../files/files.js';
import { applyReferenceSolution } from '../workspace/start.js';
import type { Assignment, Solver } from './types.js';

/** The file in a review's solution directory that holds the reference answer. */
const REVIEW_FILE = 'review.md';

/** Creates a solver that applies the author's solutions, to prove that the checklist can pass. */
export function createReferenceSolver(taskSet: TaskSet, tasks: readonly Task[]): Solver {
  const { file } = taskSet;
  const getReferencePath = (task: Task): string =>
    path.join(getReferenceDirectory(file, task), task.kind === 'review' ? REVIEW_FILE : '');
  const tasksWithoutReference = tasks.filter(
    (task) => task.kind !== 'installed' && !existsSync(getReferencePath(task)),
  );
  const describeMissingReference = (task: Task): string =>
    t('Task {id} has no reference solution. Put it in {path}, or name its directory with "Решение:" or "Solution:".', {
      id: task.id,
      path: formatRelativePath(file.dir, getReferencePath(task)),
    });
  throwIfProblems(
    file,
    tasksWithoutReference.map((task) => ({
      source: task.source,
      line: task.line,
      message: describeMissingReference(task),
    })),
  );
  return createFixedSolver('reference', ({ task, workspace }) => ({
    files: applyReferenceSolution(taskSet, task, workspace.files),
    answer: task.kind === 'review' ? readTextFile(getReferencePath(task)).text : '',
  }));
}

/** Creates a solver that changes nothing, to prove that the checklist can fail. */
export function createNoOpSolver(): Solver {
  return createFixedSolver('none', ({ workspace }) => ({ files: workspace.files, answer: '' }));
}

function createFixedSolver(
  identity: string,
  solve: (assignment: Assignment) => { files: Files; answer: string },
): Solver {
  return {
    identity,
    begin(assignment) {
      const { files, answer } = solve(assignment);
      const output = { files, report: { answer, skills: [], tickets: [], skipped: [] } };
      return Promise.resolve({ sendPrompt: () => Promise.resolve(output), close: () => Promise.resolve() });
    },
  };
}
