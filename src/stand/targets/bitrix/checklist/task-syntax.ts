import { t } from '../../../../core/messages.js';
import type { TaskField } from '../../../tasks/sections.js';
import type { TaskSyntax, TaskSource } from '../../../tasks/syntax.js';
import type { ReportProblem, Task } from '../../../tasks/types.js';
import { parseFirstWord } from '../../../tasks/values.js';
import { PORTAL_CHECK_PARSERS } from './parse-checks.js';

const MODULES_PREFIX = 'local/modules/';
const MODULE_ID_SOURCE = '[a-z][a-z0-9_]*(?:\\.[a-z0-9_]+)*';
const REINSTALL_VALUE = /^[`*_"«]*(?:reinstall|переустановка)[`*_"».]*$/iu;

/** `reinstall` is absent unless it is set, since a task's properties are hashed. */
type InstalledTask = Task & { reinstall?: true };

export const bitrixSyntax: TaskSyntax = {
  checks: PORTAL_CHECK_PARSERS,
  labels: [],
  outsidePath: /^(local|bitrix)\/modules\//,
  preambleMark: MODULES_PREFIX,
  complete: (task, parsedTask, reportProblem) => ({
    ...task,
    module:
      parseModuleField(parsedTask.field('module'), reportProblem) ??
      findModuleInPreamble(task, parsedTask, reportProblem),
  }),
  completeWithoutPhrase: completeInstalledTask,
};

/** Whether the task has "Setup: reinstall", which permits uninstalling a module that holds a user's data. */
export function allowsReinstall(task: InstalledTask): boolean {
  return task.reinstall === true;
}

/** Completes a task with no phrase. The common preamble names the module that solvers write, so it is ignored here. */
function completeInstalledTask(task: Task, { field }: TaskSource, reportProblem: ReportProblem): InstalledTask {
  const titleIds = findModuleIds(task.title, '(?<![\\w./-])').filter(
    (word) => word.includes('.') && !/\.(php|md|js|json|csv|xml)$/.test(word),
  );
  const module = parseModuleField(field('module'), reportProblem) ?? (titleIds.length === 1 ? titleIds[0] : undefined);
  if (!module) {
    reportProblem(
      task.line,
      t(
        'Write "Фраза:" or "Phrase:" with the words that the solver gets; or, to check a module that is on the portal, "Модуль:" or "Module:".',
      ),
    );
  }
  const itemWithChecks = task.items.find(({ checks }) => checks.length > 0);
  if (module && itemWithChecks)
    reportProblem(
      itemWithChecks.line,
      t(
        'A task with no phrase takes no check comments. Write "Фраза:" or "Phrase:" with the words that the solver gets.',
      ),
    );
  const isReinstall = REINSTALL_VALUE.test(field('preparation')?.text.trim().split('\n')[0] ?? '');
  return { ...task, module: module ?? '', ...(isReinstall && { reinstall: true }) };
}

function findModuleInPreamble(task: Task, { ownPreamble, common }: TaskSource, reportProblem: ReportProblem): string {
  const findIds = (text: string = ''): string[] => findModuleIds(text, MODULES_PREFIX);
  const commonModuleId = parseModuleField(
    common.fields.find(({ label }) => label === 'module'),
    reportProblem,
  );
  const ids = [findIds(ownPreamble), commonModuleId ? [commonModuleId] : [], findIds(common.preamble)].find(
    (candidates) => candidates.length > 0,
  );
  if (ids?.length === 1) return ids[0]!;
  const { id } = task;
  reportProblem(
    task.line,
    ids
      ? t('The module of task {id} is unknown: its preamble names {ids}. Write "Модуль:" or "Module:".', {
          id,
          ids: ids.join(t(' and ')),
        })
      : t('The module of task {id} is unknown: no preamble names local/modules/<id>. Write "Модуль:" or "Module:".', {
          id,
        }),
  );
  return '';
}

function parseModuleField(field: TaskField | undefined, reportProblem: ReportProblem): string | undefined {
  if (!field) return undefined;
  const id = parseFirstWord(field.text);
  if (!new RegExp(`^${MODULE_ID_SOURCE}$`).test(id))
    reportProblem(field.line, t('"{id}" is not a module id such as acme.demo.', { id }));
  return id;
}

function findModuleIds(text: string, prefixPattern: string): string[] {
  const matches = text.matchAll(new RegExp(`${prefixPattern}(${MODULE_ID_SOURCE})(?![\\w-])`, 'g'));
  return [...new Set([...matches].map(([, id]) => id!))];
}
