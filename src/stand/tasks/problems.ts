import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { listParentTaskIds } from './select.js';
import type { TaskProblem, Task, TaskFile } from './types.js';

export function formatProblem(fileName: string, { source = fileName, line, message }: TaskProblem): string {
  return `${source}:${line}: ${message}`;
}

export function createTaskFileError({ markdown }: TaskFile, messages: readonly string[]): CannotCheckError {
  const nextStep = markdown
    ? t('Correct the task file, or name the --target that it is written for; see docs/tasks.md.')
    : t("Correct it; skill-creator's format is in docs/projects.md.");
  return new CannotCheckError([...new Set(messages)].join('\n'), nextStep);
}

/**
 * Marks each problem's task as unreadable, and also the tasks that start from it. If a problem has no `taskId`, it
 * affects every task, and this throws with all `problems`.
 */
export function recordProblems(file: TaskFile, problems: readonly TaskProblem[]): TaskFile {
  if (problems.length === 0) return file;
  const formatFileProblem = (problem: TaskProblem): string => formatProblem(file.name, problem);
  if (problems.some(({ taskId }) => taskId === undefined))
    throw createTaskFileError(file, problems.map(formatFileProblem));
  const unreadable = new Map(file.unreadable);
  for (const [id, taskProblems] of Map.groupBy(problems, ({ taskId }) => taskId!)) {
    unreadable.set(id, [...(unreadable.get(id) ?? []), ...taskProblems.map(formatFileProblem)]);
  }
  for (const task of file.tasks) {
    const parentId = listParentTaskIds(task).find((id) => unreadable.has(id));
    if (parentId === undefined || unreadable.has(task.id)) continue;
    const message = t('It starts from task {task}, which cannot be read.', { task: parentId });
    unreadable.set(task.id, [formatFileProblem({ source: task.source, line: task.line, message })]);
  }
  return { ...file, unreadable };
}

/** Creates the task that represents, in the results, one whose heading or prompt could not be parsed. */
export function createPlaceholderTask(heading: Pick<Task, 'id' | 'title' | 'line' | 'source'>): Task {
  return {
    ...heading,
    kind: 'solve',
    module: '',
    preamble: '',
    phrase: '',
    expectedSkills: undefined,
    start: [],
    solution: undefined,
    fixtures: [],
    items: [],
  };
}
