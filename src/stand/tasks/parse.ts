import { t } from '../../core/messages.js';
import { scanLines } from './lines.js';
import { createPlaceholderTask } from './problems.js';
import { readSections, type TaskSection } from './sections.js';
import type { TaskSyntax } from './syntax.js';
import { readCommonSection, readTask, type TaskHeading } from './task.js';
import type { ReportProblem, TaskProblem, Task } from './types.js';

const TASK_HEADING = /^[*_]{0,2}(?:(?:задача|task)\s+)?([\p{L}\d][\p{L}\d_.-]{0,39}?)\\?[.):](?:[*_]{0,2}\s+(.*))?$/iu;

export interface ParsedTasks {
  tasks: Task[];
  problems: TaskProblem[];
  /** Text in a task that has no effect. */
  notices: TaskProblem[];
}

/**
 * Parses the text of a task file. It never throws or guesses: a task is valid only if no entry of `problems` refers to
 * it.
 */
export function parseTasks(source: string, syntax: TaskSyntax): ParsedTasks {
  const [problems, notices] = [new Map<string, TaskProblem>(), new Map<string, TaskProblem>()];
  const reportProblem: ReportProblem = (line, message) => void problems.set(`${line} ${message}`, { line, message });
  const reportNotice: ReportProblem = (line, message) => void notices.set(`${line} ${message}`, { line, message });
  const sections = readSections(scanLines(source, reportProblem), syntax, reportProblem);
  const headings = sections.map(parseTaskHeading);
  const firstTask = headings.findIndex((heading) => heading !== undefined);
  const common = readCommonSection(firstTask < 0 ? sections : sections.slice(0, firstTask), syntax, reportProblem);
  // Ids become directory names, and some file systems are case-insensitive.
  const tasksById = new Map<string, Task>();
  const earlierIds = new Set<string>();
  const taskIdByLine: string[] = [];
  for (const [index, section] of sections.entries()) {
    const heading = headings[index];
    const duplicate = heading && tasksById.get(heading.id.toLowerCase());
    let task: Task;
    if (heading && !duplicate) {
      task = readTask(heading, section, { syntax, common, earlierIds, notify: reportNotice }, reportProblem);
      if (task.kind !== 'installed') earlierIds.add(task.id);
    } else {
      const isAfterFirstTask = tasksById.size > 0;
      if (duplicate) {
        const message = t('Task {id} is on line {line} already. Give this one another id.', {
          id: duplicate.id,
          line: duplicate.line,
        });
        reportProblem(heading.line, message);
      } else if (validateProseSection(section, isAfterFirstTask, reportProblem, reportNotice) || !isAfterFirstTask)
        continue;
      const { line, text } = section.heading!;
      task = createPlaceholderTask({ id: `line-${line}`, title: text, line });
    }
    tasksById.set(task.id.toLowerCase(), task);
    for (let line = task.line; line <= section.lastLine; line++) taskIdByLine[line] = task.id;
  }
  if (tasksById.size + problems.size === 0)
    reportProblem(1, t('The file has no task. Start the task with a heading such as "## 1. Title".'));
  const sortByLine = (problemsByKey: Map<string, TaskProblem>): TaskProblem[] =>
    [...problemsByKey.values()].sort((a, b) => a.line - b.line);
  return {
    tasks: [...tasksById.values()],
    problems: sortByLine(problems).map((problem) => ({ ...problem, taskId: taskIdByLine[problem.line] })),
    notices: sortByLine(notices),
  };
}

/**
 * Returns the section's task heading, if it is one. An id with no digit needs a phrase, so that "## Notes. Read first"
 * stays prose.
 */
function parseTaskHeading({ heading, fields }: TaskSection): TaskHeading | undefined {
  const [, id, title = ''] = TASK_HEADING.exec(heading?.text ?? '') ?? [];
  if (!heading || !id || !(/\d/.test(id) || fields.some(({ label }) => label === 'phrase'))) return undefined;
  return { id, title: title.trim(), line: heading.line };
}

/**
 * Returns whether a section without a task heading is only prose. Reports task content in it, which would otherwise be
 * dropped silently.
 */
function validateProseSection(
  { fields, entries }: TaskSection,
  isAfterFirstTask: boolean,
  reportProblem: ReportProblem,
  reportNotice: ReportProblem,
): boolean {
  const field = fields.find(({ label }) => ['phrase', 'skills', 'start'].includes(label));
  const orphan = field ?? (isAfterFirstTask ? entries[0] : undefined);
  const message = t('This belongs to no task. Start the task with a heading such as "## 1. Title".');
  if (orphan) reportProblem(orphan.line, message);
  else
    for (const { label, line } of fields)
      if (isAfterFirstTask || ['solution', 'review'].includes(label)) reportNotice(line, message);
  return !orphan;
}
