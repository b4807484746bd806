import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { createGlobMatcher, type PathMatcher } from '../../core/glob.js';
import { t } from '../../core/messages.js';
import { formatRelativePath, isPathInside } from '../../core/paths.js';
import { resolvePathSetting, type Project } from '../../core/project.js';
import { formatDidYouMean } from '../../core/spelling.js';
import { readTextFile } from '../../core/text-file.js';
import { NONE } from '../../skills/types.js';
import { readDirectoryTree } from '../files/read-directory.js';
import { parseTasks } from './parse.js';
import { formatProblem, recordProblems } from './problems.js';
import type { TaskSyntax } from './syntax.js';
import type { TaskProblem, Task, TaskFile } from './types.js';

/** The default directory of reference solutions, beside the task file. */
export const SOLUTIONS_DIRECTORY = 'solutions';
const DEFAULT_TASK_FILES = ['TASKS.md', 'stand/TASKS.md'] as const;

/** Returns `--tasks`, else `stand.tasks` from the config, else an existing TASKS.md. */
export function findTasksPath(project: Project, flag?: string): string | undefined {
  const defaultPaths = [project.cwd, project.configDir].flatMap((directory) =>
    DEFAULT_TASK_FILES.map((name) => path.join(directory, name)),
  );
  return resolvePathSetting(project, flag, project.config.stand?.tasks) ?? defaultPaths.find(existsSync);
}

export function createNoTasksError({ cwd }: Project): CannotCheckError {
  const [first, second] = DEFAULT_TASK_FILES;
  const cause = t(
    'No task file found. Looked for {first} and {second} in {cwd}, and for evals/evals.json in each skill.',
    { first, second, cwd },
  );
  return new CannotCheckError(cause, t('Name it with --tasks, or with "stand.tasks" in .bxshef.json.'));
}

/**
 * Reads and parses a task file. Throws for an error that affects every task; an error inside one task is recorded in
 * `unreadable`.
 */
export function readTaskFile(filePath: string, syntax: TaskSyntax, cwd: string): TaskFile {
  const name = formatRelativePath(cwd, filePath);
  const markdown = readTextFile(filePath);
  const { tasks, problems, notices } = parseTasks(markdown.text, syntax);
  const directory = path.dirname(realpathSync(filePath));
  const file = { path: filePath, markdown, dir: directory, name, tasks, unreadable: new Map() };
  return recordProblems({ ...file, notices: notices.map((notice) => formatProblem(name, notice)) }, problems);
}

/** Returns `file` with each of `selected` marked unreadable if its start, hidden tests or fixtures are missing. */
export function checkStartingFiles(file: TaskFile, selected: readonly Task[]): TaskFile {
  const tasks = selected.filter(({ id }) => !file.unreadable.has(id));
  const testProblems = new Map<string, TaskProblem[]>();
  const checkPathExists = (relativePath: string, line: number, type: 'directory' | 'any'): TaskProblem[] => {
    const stats = statSync(path.resolve(file.dir, relativePath), { throwIfNoEntry: false });
    if (type === 'directory' ? stats?.isDirectory() : stats) return [];
    const message =
      type === 'directory'
        ? t('There is no directory "{path}". Paths are relative to the task file.', { path: relativePath })
        : t('There is no file or directory "{path}". Paths are relative to the task file.', { path: relativePath });
    return [{ line, message }];
  };
  const findPathProblems = ({ start, fixtures, tests }: Task): TaskProblem[] => [
    ...(tests ? checkPathExists(tests.folder, tests.line, 'directory') : []),
    ...(tests
      ? testProblems.getOrInsertComputed(`${tests.line}`, () =>
          findUnreadableTests(path.resolve(file.dir, tests.folder), tests.line),
        )
      : []),
    ...start.flatMap((layer) => ('folder' in layer ? checkPathExists(layer.folder, layer.line, 'directory') : [])),
    ...fixtures.flatMap(({ source, line }) => checkPathExists(source, line, 'any')),
  ];
  const exposedTestProblems = tasks.flatMap((task) =>
    listTestDirectories(file, task).some((tests) =>
      listStartDirectories(file, task).some((start) => isPathInside(tests, start)),
    )
      ? [
          {
            taskId: task.id,
            line: task.tests!.line,
            message: t(
              'The tests directory contains the start, so it cannot be hidden. Move the tests to a separate directory.',
            ),
          },
        ]
      : [],
  );
  const problems = tasks.flatMap((task) => findPathProblems(task).map((problem) => ({ ...problem, taskId: task.id })));
  return recordProblems(file, [...problems, ...exposedTestProblems]);
}

/** Reports hidden tests that would not be copied, or an empty `directory`. A test runner would pass without them. */
function findUnreadableTests(directory: string, line: number): TaskProblem[] {
  if (!existsSync(`${directory}/.`)) return [];
  const { files, skipped } = readDirectoryTree(directory);
  const messages = skipped.map((name) =>
    t('The hidden test "{name}" is a symlink out of its directory, or not a regular file. Replace it with a copy.', {
      name,
    }),
  );
  if (files.length + skipped.length === 0)
    messages.push(t('The directory of the hidden tests is empty. Put the tests there.'));
  return messages.map((message) => ({ line, message }));
}

export function findUnknownSkills(tasks: readonly Task[], skills: readonly string[]): TaskProblem[] {
  return tasks
    .flatMap(({ expectedSkills }) => expectedSkills?.names.map((name) => ({ name, line: expectedSkills.line })) ?? [])
    .filter(({ name }) => name !== NONE && !skills.some((skill) => isExpectedSkill([name], skill)))
    .map(({ name, line }) => ({
      line,
      message: t('The set has no skill "{name}".', { name }) + formatDidYouMean(name, skills),
    }));
}

const maskMatchers = new Map<string, PathMatcher>();

export function isExpectedSkill(masks: readonly string[], skill: string): boolean {
  const getMatcher = (mask: string): PathMatcher =>
    maskMatchers.getOrInsertComputed(mask, () => createGlobMatcher([mask]));
  return masks.some((mask) => mask === skill || (/[*?[{]/.test(mask) && getMatcher(mask)(skill)));
}

/** Returns the directory of the task's reference solution, which may not exist. */
export function getReferenceDirectory(file: TaskFile, task: Task): string {
  return path.resolve(file.dir, task.solution ?? path.join(SOLUTIONS_DIRECTORY, task.id));
}

export function listStartDirectories(file: TaskFile, { start }: Task): string[] {
  return start.flatMap((layer) => ('folder' in layer ? [path.resolve(file.dir, layer.folder)] : []));
}

export function listTestDirectories(file: TaskFile, { tests }: Task): string[] {
  return tests ? [path.resolve(file.dir, tests.folder)] : [];
}

/** Returns the paths of the task file and of its tasks' solutions, starts, tests, fixtures and attachments. */
export function listAuthoredPaths(file: TaskFile): string[] {
  const referencedPaths = file.tasks.flatMap((task) => [
    getReferenceDirectory(file, task),
    ...listStartDirectories(file, task),
    ...listTestDirectories(file, task),
    ...[...task.fixtures, ...(task.attachments ?? [])].map(({ source }) => path.resolve(file.dir, source)),
  ]);
  return [...(file.markdown ? [file.path] : []), ...referencedPaths];
}

/** Throws a `CannotCheckError` that lists `problems`, if there are any. */
export function throwIfProblems(
  file: Pick<TaskFile, 'name'>,
  problems: readonly TaskProblem[],
  nextStep: string = t('Correct the task file; its format is in docs/tasks.md.'),
): void {
  if (problems.length === 0) return;
  const lines = new Set(problems.map((problem) => formatProblem(file.name, problem)));
  throw new CannotCheckError([...lines].join('\n'), nextStep);
}
