import { t } from '../../core/messages.js';
import { parseItems } from './items.js';
import type { FieldLabel } from './labels.js';
import { describeAmbiguousLabel, type TaskField, type Passage, type TaskSection } from './sections.js';
import type { CommonSection, TaskSyntax } from './syntax.js';
import type { ReportProblem, StartLayer, Task } from './types.js';
import {
  validateFieldValue,
  parseFirstWord,
  parseFixtures,
  parseStartLayers,
  parsePhrase,
  parseExpectedSkills,
} from './values.js';

export type TaskHeading = Pick<Task, 'id' | 'title' | 'line'>;

const EMPTY_SOLVER_FIELDS = {
  module: '',
  preamble: '',
  phrase: '',
  expectedSkills: undefined,
  start: [],
  solution: undefined,
  fixtures: [],
};

export function formatPhraseHint(): string {
  return t('Write "Фраза:" or "Phrase:" with the words that the solver gets.');
}

export function readCommonSection(
  sections: readonly TaskSection[],
  syntax: TaskSyntax,
  reportProblem: ReportProblem,
): CommonSection {
  const quotes = sections.flatMap((section) => section.quotes);
  const fields = sections.flatMap((section) => section.fields);
  for (const label of ['module', 'tests', 'changes'] as const)
    validateFieldValue(findUniqueField({ fields }, label, reportProblem), reportProblem);
  return {
    preamble: selectPreamble(quotes, syntax, reportProblem) ?? '',
    fields,
    items: parseItems(sections, 'C', syntax, reportProblem),
  };
}

interface TaskContext {
  syntax: TaskSyntax;
  common: CommonSection;
  earlierIds: ReadonlySet<string>;
  /** Reports text that has no effect but is not an error. */
  notify: ReportProblem;
}

/** Parses a task, then reports the unused text in its section. */
export function readTask(
  heading: TaskHeading,
  section: TaskSection,
  context: TaskContext,
  reportProblem: ReportProblem,
): Task {
  const usedLabels = new Set<FieldLabel>(['fixtures']);
  const getField = (label: FieldLabel): TaskField | undefined => {
    usedLabels.add(label);
    return validateFieldValue(findUniqueField(section, label, reportProblem), reportProblem);
  };
  const task = buildTask(heading, section, getField, context, reportProblem);
  if (task.kind === 'installed') return task;
  const hasStart = section.fields.some(({ label, text }) => label === 'start' || (label === 'review' && text !== ''));
  for (const { label, text, line, interruptsPhrase } of section.fields) {
    // A preparation beside `Start:` is only documentation, as is the text after `Checklist:`.
    const isProse = label === 'checklist' || (label === 'preparation' && hasStart);
    if (isProse ? !interruptsPhrase || text === '' : usedLabels.has(label)) continue;
    if (interruptsPhrase && !isProse) reportProblem(line, describeAmbiguousLabel());
    else context.notify(line, describeIgnoredText());
  }
  for (const line of section.ignoredLines) context.notify(line, describeIgnoredText());
  return task;
}

function describeIgnoredText(): string {
  return t(
    'This text is ignored. If it is for the solver, put it right after the phrase; if it is a note, in <!-- -->.',
  );
}

function buildTask(
  heading: TaskHeading,
  section: TaskSection,
  getField: (label: FieldLabel) => TaskField | undefined,
  { syntax, common, earlierIds }: TaskContext,
  reportProblem: ReportProblem,
): Task {
  const [phrase, skills, solution] = [getField('phrase'), getField('skills'), getField('solution')];
  const [review, start, preparation] = [getField('review'), getField('start'), getField('preparation')];
  const taskItems = parseItems([section], '', syntax, reportProblem);
  if (!phrase) {
    const solverField = skills ?? review ?? start ?? solution;
    if (solverField)
      reportProblem(
        solverField.line,
        `${t('Task {id} has this but no phrase.', { id: heading.id })} ${formatPhraseHint()}`,
      );
    const task: Task = { ...heading, kind: 'installed', ...EMPTY_SOLVER_FIELDS, items: taskItems };
    return syntax.completeWithoutPhrase(
      task,
      { field: getField, ownPreamble: undefined, common },
      solverField ? () => {} : reportProblem,
    );
  }
  if (phrase.text.trim() === '') reportProblem(phrase.line, `${t('The phrase is empty.')} ${formatPhraseHint()}`);
  if (solution?.text === '') reportProblem(solution.line, t("Name the reference solution's directory."));
  if (!review && taskItems.length === 0 && /(?<!\p{L})(ревизи[яю]|ревью|review)(?!\p{L})/iu.test(heading.title)) {
    reportProblem(
      heading.line,
      t('For a review, write "Ревизия:" or "Review:" with the directory to review; else add a checklist.'),
    );
  }
  const quotes = section.quotes.filter((quote) => quote.line < phrase.line || hasPreambleMark(quote, syntax));
  const ownPreamble = selectPreamble(quotes, syntax, reportProblem);
  const layers = parseStart([start, review?.text ? review : undefined], preparation, earlierIds, reportProblem);
  if (review && !review.text && !start)
    reportProblem(review.line, t('Name the directory or the earlier task to review.'));
  const fixtures = [...common.fields, ...section.fields]
    .filter(({ label }) => label === 'fixtures')
    .flatMap((fixtureField) => parseFixtures(fixtureField, reportProblem));
  const items = [...(review ? [] : common.items), ...taskItems];
  const repeated = items.find((item, index) => items.findIndex(({ id }) => id === item.id) < index);
  if (repeated)
    reportProblem(
      repeated.line,
      t('There is an item {id} already. Give this one another number.', { id: repeated.id }),
    );
  const task: Task = {
    ...heading,
    kind: review ? 'review' : 'solve',
    module: '',
    preamble: ownPreamble ?? common.preamble,
    phrase: parsePhrase(phrase.text),
    expectedSkills: skills && { names: parseExpectedSkills(skills, reportProblem), line: skills.line },
    start: layers,
    solution: solution && parseFirstWord(solution.text),
    fixtures,
    items,
  };
  return syntax.complete(task, { field: getField, ownPreamble, common }, reportProblem);
}

/**
 * Parses the start layers from `fields`, or from `preparation` if there are none. Otherwise `preparation` is only
 * documentation.
 */
function parseStart(
  fields: readonly (TaskField | undefined)[],
  preparation: TaskField | undefined,
  earlierIds: ReadonlySet<string>,
  reportProblem: ReportProblem,
): StartLayer[] {
  const startFields = fields.filter((field) => field !== undefined);
  const layers = (startFields.length > 0 ? startFields : preparation ? [preparation] : []).flatMap((field) => {
    const parsedLayers = parseStartLayers(field, field === preparation ? undefined : earlierIds);
    if (!parsedLayers)
      reportProblem(
        field.line,
        t(
          'The stand cannot act on this. Write "Старт:" or "Start:" with a directory in backticks, an earlier task ("task 3"), or both joined by +.',
        ),
      );
    return parsedLayers ?? [];
  });
  return layers.filter((layer) => {
    if (!('task' in layer) || earlierIds.has(layer.task)) return true;
    reportProblem(layer.line, t('There is no task {task} with a phrase above this one.', { task: layer.task }));
    return false;
  });
}

function hasPreambleMark({ text }: Passage, { preambleMark }: TaskSyntax): boolean {
  return preambleMark !== undefined && text.includes(preambleMark);
}

function selectPreamble(
  quotes: readonly Passage[],
  syntax: TaskSyntax,
  reportProblem: ReportProblem,
): string | undefined {
  const markedQuotes = quotes.filter((quote) => hasPreambleMark(quote, syntax));
  const [first, second] = markedQuotes.length > 0 ? markedQuotes : quotes;
  if (first && second) {
    reportProblem(
      second.line,
      t('Both this quote and the one on line {line} could be the preamble. Keep one.', { line: first.line }),
    );
  }
  return first?.text.trim();
}

function findUniqueField(
  section: Pick<TaskSection, 'fields'>,
  label: FieldLabel,
  reportProblem: ReportProblem,
): TaskField | undefined {
  const [first, second] = section.fields.filter((field) => field.label === label);
  if (first && second) {
    reportProblem(
      second.line,
      t('This label is on line {line} already. A new task starts with "## <id>. <title>".', { line: first.line }),
    );
  }
  return first;
}
