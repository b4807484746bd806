import { t } from '../../../core/messages.js';
import { CheckSyntaxError } from '../../tasks/check-scanner.js';
import { parseExpectations } from '../../tasks/checks.js';
import type { FieldLabel } from '../../tasks/labels.js';
import type { TaskField } from '../../tasks/sections.js';
import type { TaskSyntax, TaskSource } from '../../tasks/syntax.js';
import { formatPhraseHint } from '../../tasks/task.js';
import { isFileCheck, type ReportProblem, type Expectation, type Task } from '../../tasks/types.js';
import { parseFirstWord, parsePathList } from '../../tasks/values.js';
import { trimSlashes } from '../../files/paths.js';

export interface RunCheck {
  kind: 'run';
  command: string;
  expectations: Expectation[];
}

export const projectSyntax: TaskSyntax = {
  checks: {
    run(scanner, after): RunCheck {
      if (after) throw new CheckSyntaxError(t('A project has no phases. Join the commands with && instead.'));
      const command = scanner.isAtQuote ? scanner.readWord(t('a command')) : '';
      if (command === '') throw new CheckSyntaxError(t('Put the command in backticks: run `npm test`.'));
      return { kind: 'run', command, expectations: parseExpectations(scanner) };
    },
  },
  labels: ['tests', 'changes'],
  complete: completeTask,
  completeWithoutPhrase(task, _source, reportProblem) {
    reportProblem(task.line, formatPhraseHint());
    return task;
  },
};

export function listRunChecks(task: Task): RunCheck[] {
  return task.items.flatMap(({ checks }) => checks.filter((check): check is RunCheck => !isFileCheck(check)));
}

function completeTask(task: Task, { field: getField, common }: TaskSource, reportProblem: ReportProblem): Task {
  const getOwnOrCommonField = (label: FieldLabel): TaskField | undefined =>
    getField(label) ?? common.fields.find((field) => field.label === label);
  const [tests, changes, preparation] = [
    getOwnOrCommonField('tests'),
    getOwnOrCommonField('changes'),
    getOwnOrCommonField('preparation'),
  ];
  if (preparation && /^`[^`]* [^`]*`\.?$/.test(preparation.text)) {
    reportProblem(preparation.line, t('A set-up command belongs in .bxshef.json, as "stand.project.setup".'));
  }
  if (task.kind === 'solve' && task.items.length === 0) {
    reportProblem(
      task.line,
      t('Task {id} has no checklist. Add an item, such as: - [ ] the tests pass <!-- check: run `npm test` -->', {
        id: task.id,
      }),
    );
  }
  if (tests?.text === '') reportProblem(tests.line, t('Name the directory of the hidden tests.'));
  if (getField('tests') && listRunChecks(task).length === 0) {
    reportProblem(tests!.line, t('Nothing runs these tests. Give an item a check such as run `npm test`.'));
  }
  return {
    ...task,
    tests: tests && { folder: parseFirstWord(tests.text), line: tests.line },
    changes: changes && parseChangeGlobs(changes, reportProblem),
  };
}

function parseChangeGlobs({ text, line }: TaskField, reportProblem: ReportProblem): string[] {
  const globs = listPaths(text).map(trimSlashes);
  if (globs.length === 0 || globs.some((glob) => glob === '' || glob.split('/').includes('..'))) {
    reportProblem(line, t("List where changes are allowed, from the project's root: `src/**`, `README.md`."));
  }
  return globs;
}

/** Returns every path in a label's value, even if only some are in backticks or only spaces separate them. */
function listPaths(text: string): string[] {
  if (text.includes('`')) {
    const bareParts = text.split(/[,;](?=(?:[^`]*`[^`]*`)*[^`]*$)/).filter((part) => /^\s*[^\s`]+\s*$/.test(part));
    return [...new Set([...parsePathList(text), ...bareParts.flatMap(parsePathList)])];
  }
  return parsePathList(text).flatMap((part) => {
    const paths = part.split(/\s+/).filter((word) => /[/*]/.test(word));
    return paths.length > 1 ? paths : [part];
  });
}
