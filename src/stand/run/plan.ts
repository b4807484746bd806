import { existsSync } from 'node:fs';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import { escapeControlCharacters, toPrintableLine, type Paint } from '../../output/terminal.js';
import { listCommonItems } from '../grading/items.js';
import type { CheckDraft } from '../grading/judge/draft.js';
import { buildTaskPrompt } from '../solver/prompts.js';
import { getReferenceDirectory } from '../tasks/load.js';
import type { Task } from '../tasks/types.js';
import { loadInputs, openJudge, type RunInputs } from './inputs.js';
import type { CheckOptions } from './options.js';

export interface PlannedTask extends Pick<Task, 'id' | 'title' | 'kind' | 'module' | 'line' | 'source' | 'changes'> {
  /** The exact prompt that the solver gets; null if the task has no solver. */
  prompt: string | null;
  expectedSkills: string[];
  start: ({ folder: string } | { task: string })[];
  fixtures: string[];
  /** The directory of hidden tests. */
  tests?: string;
  /** The workspace paths of the libraries that the solver can read. */
  libraries: string[];
  /** The reference solution's directory, if it exists. */
  solution: string | null;
  /** The item count for an agent in mode B, including the common items. */
  items: number;
  unverifiable: { id: string; text: string; line: number }[];
}

export interface StandPlan {
  file: string;
  /** Describes the workspace of a task that has no start. */
  emptyStart: string;
  tasks: PlannedTask[];
  draft?: CheckDraft;
}

/** Returns what a run would do. It starts no portal, and calls a model only with `draft`. */
export async function planStand(options: CheckOptions & { draft?: boolean }): Promise<StandPlan> {
  const inputs = loadInputs(options);
  const { file, target, tasks } = inputs;
  const plan = {
    file: file.name,
    emptyStart: target.prompts.describeEmptyStart(),
    tasks: tasks.map((task) => planTask(inputs, task)),
  };
  if (!options.draft) return plan;
  if (!file.markdown)
    throw new CannotCheckError(
      t('Checks cannot be written into {name}.', { name: file.name }),
      t('Move the cases to a TASKS.md, or run them with --judge.'),
    );
  if (file.markdown.encoding !== 'utf-8')
    options.onNotice?.(t('The diff is in UTF-8: save {name} so before applying it.', { name: file.name }));
  const { draftChecks } = await import('../grading/judge/draft.js');
  return {
    ...plan,
    draft: await draftChecks(await openJudge(target, options, t('Drafting checks')), inputs, file.markdown, tasks),
  };
}

function planTask({ file, target, libraries, solverInputs }: RunInputs, task: Task): PlannedTask {
  const { id, title, kind, module, line, source, changes } = task;
  const solution = getReferenceDirectory(file, task);
  return {
    ...{ id, title, kind, module, line, source, changes },
    prompt: kind === 'installed' ? null : buildTaskPrompt(task, target.prompts),
    expectedSkills: task.expectedSkills?.names ?? [],
    start: task.start.map(({ line: _line, ...layer }) => layer),
    fixtures: task.fixtures.map(({ target }) => `/${target}`),
    tests: task.tests?.folder,
    libraries: target
      .selectLibraries(task, file, libraries)
      .map(({ id: library }) => `${target.libraryDirectory}/${library}`),
    solution: existsSync(solution) ? formatRelativePath(file.dir, solution) : null,
    items: listCommonItems(target, task, target.expectsTicket(solverInputs.skills)).length + task.items.length,
    unverifiable: task.items
      .filter(({ checks }) => checks.length === 0)
      .map((item) => ({ id: item.id, text: item.text, line: item.line })),
  };
}

export function formatStandPlan({ file, emptyStart, tasks }: StandPlan, paint: Paint): string {
  const blocks = tasks.map((task) => {
    const layers = task.start.map((layer) =>
      'task' in layer ? t('the solution of task {task}', { task: layer.task }) : layer.folder,
    );
    const start =
      task.kind === 'installed' ? t('what is installed, which is uninstalled and installed again') : layers.join(' + ');
    const facts = [
      [
        t('module'),
        task.module && (task.kind === 'review' ? t('{module} (review)', { module: task.module }) : task.module),
      ],
      [t('prompt'), task.prompt ?? ''],
      [t('skill'), task.expectedSkills.join(` ${t('or')} `)],
      [t('start'), start || emptyStart],
      [t('library'), task.libraries.join(', ')],
      [t('changes'), task.changes?.join(', ')],
      [t('tests'), task.tests],
      [t('fixtures'), task.fixtures.join(', ')],
      [t('reference'), task.solution ?? ''],
      [t('items'), t('{items}, {count} with no check', { items: task.items, count: task.unverifiable.length })],
      ...task.unverifiable.map(({ id, text, line }) => [
        t('no check'),
        `${id}. ${text} (${task.source ?? file}:${line})`,
      ]),
    ];
    const lines = facts
      .filter(([, value]) => value)
      .map(
        ([label = '', value = '']) =>
          `  ${paint('dim', label.padEnd(10))} ${escapeControlCharacters(value).replaceAll('\n', `\n${' '.repeat(13)}`)}`,
      );
    return [paint('bold', toPrintableLine(`${task.id}. ${task.title}`)), ...lines].join('\n');
  });
  const uncheckedCount = tasks.flatMap(({ unverifiable }) => unverifiable).length;
  const total = t(
    '{tasks, plural, one {# task} other {# tasks}}, {open, plural, one {# item} other {# items}} that nothing can verify yet',
    { tasks: tasks.length, open: uncheckedCount },
  );
  return [
    ...blocks,
    uncheckedCount > 0 ? t('{total}: add checks (--draft proposes some), or run with --judge', { total }) : total,
  ].join('\n\n');
}
