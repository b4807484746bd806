import { t } from '../../core/messages.js';
import { NONE } from '../../skills/types.js';
import type { TaskField, Passage } from './sections.js';
import type { ReportProblem, Fixture, StartLayer } from './types.js';
import { trimSlashes } from '../files/paths.js';

const EMPTY_VALUE = /^(нет|не нужна|не требуется|none|no|nothing|[-–—])$/i;
const TASK_REFERENCE =
  /^(?:(?:результат|решение|the result of|the solution of|result of|solution of)\s+)?(?:задач[аи]|task)\s+№?([\p{L}\d._-]+)$/iu;
const DIRECTORY_REFERENCE =
  /^(?:(?:эталон|папка|каталог|модуль|reference|folder|module)\s+)?(?:`([^`]+)`|([\w.-]*[/\\][^\s`]*))$/i;
const FIXTURE_MAPPING = /^(?:`([^`]+)`|([^\s`]+))\s*(?:→|->|=>)\s*(?:`([^`]+)`|([^\s`]+))$/;
const LIST_SEPARATOR = /\s*[,;+]\s*(?:(?:or|and|или|и)\s+)?|\s+(?:or|and|или|и)\s+/iu;
const NEGATED_NAME = /(?<!\p{L})(?:не|not)\s+`[^`\s]+`|`[^`\s]+`[\s–—-]+(?:не нужен|is not needed)/giu;

/** Trims `text` and removes the quotation marks that enclose all of it. */
export function parsePhrase(text: string): string {
  const phrase = text.trim();
  return /^«((?:[^«»]|«[^«»]*»)*)»\.?$/.exec(phrase)?.[1] ?? /^["“]([^"“”]*)["”]\.?$/.exec(phrase)?.[1] ?? phrase;
}

/** Returns the names in backticks or, if there are none, the words that look like a skill name. */
export function parseExpectedSkills({ text, line }: Passage, reportProblem: ReportProblem): string[] {
  if (EMPTY_VALUE.test(stripFinalPunctuation(text))) return [NONE];
  const affirmativeText = text.replace(NEGATED_NAME, '');
  const backticked = [...affirmativeText.matchAll(/`([^`\s]+)`/g)].map(([, name]) => name!);
  const bare: string[] = affirmativeText.match(/(?<![\p{L}\d./-])[a-z\d*]+(?:-[a-z\d*]+)+|^[a-z\d*]+(?=\.?$)/gu) ?? [];
  // Beside names in backticks, a bare name counts only if it is a whole list entry.
  const bareEntries = stripFinalPunctuation(affirmativeText)
    .split(LIST_SEPARATOR)
    .filter((entry) => bare.includes(entry));
  const names = [
    ...new Set([
      ...(backticked.length > 0 ? [...backticked, ...bareEntries] : bare),
      ...(affirmativeText.includes(NONE) ? [NONE] : []),
    ]),
  ];
  if (names.length === 0)
    reportProblem(line, t('Name the skill in backticks: `acme-new-agent`, `acme-lib-*` or {none}.', { none: NONE }));
  return names;
}

/**
 * Parses a list of directories and tasks; returns undefined if a part is neither. With `earlierIds`, as for `Start:`, a
 * single word is accepted too: as a task if it is one of those ids, else as a directory.
 */
export function parseStartLayers({ text, line }: Passage, earlierIds?: ReadonlySet<string>): StartLayer[] | undefined {
  if (EMPTY_VALUE.test(stripFinalPunctuation(text))) return [];
  const layers = splitOutsideBackticks(text, /[,;+]/).map((part): StartLayer | undefined => {
    const [, backticked, bare] = DIRECTORY_REFERENCE.exec(part) ?? [];
    const word = backticked ?? bare ?? (earlierIds && /^[^\s`]+$/.test(part) ? part : undefined);
    const task =
      TASK_REFERENCE.exec(part.replaceAll('`', ''))?.[1] ?? (word && earlierIds?.has(word) ? word : undefined);
    return task ? { task, line } : word ? { folder: toForwardSlashes(word), line } : undefined;
  });
  return layers.length > 0 && layers.every((layer) => layer !== undefined) ? layers : undefined;
}

export function parseFixtures({ text, line }: Passage, reportProblem: ReportProblem): Fixture[] {
  return splitOutsideBackticks(text || '?', /[,;]/).flatMap((part) => {
    const [, codedSource, bareSource, codedTarget, bareTarget] = FIXTURE_MAPPING.exec(part) ?? [];
    const [source, target] = [
      codedSource ?? bareSource,
      trimSlashes(toForwardSlashes(codedTarget ?? bareTarget ?? '')),
    ];
    if (source && target !== '' && !target.split('/').includes('..')) {
      return [{ source: toForwardSlashes(source), target, line }];
    }
    reportProblem(
      line,
      t('Write a fixture as a file and its destination path: `fixtures/price.csv` -> `/upload/price.csv`.'),
    );
    return [];
  });
}

/** Parses a comma-separated list of paths, each bare or in backticks. */
export function parsePathList(text: string): string[] {
  const paths = splitOutsideBackticks(text, /[,;]/).flatMap((part) => {
    const backticked = [...part.matchAll(/`([^`]+)`/g)].map(([, path]) => path!.trim());
    // Beside paths in backticks, several bare words are a remark.
    return backticked.length > 0 ? backticked : text.includes('`') && /\s/.test(part) ? [] : [part];
  });
  return paths.map(toForwardSlashes);
}

/**
 * Reports a value of which only a part would be used, and returns `field`. A remark in parentheses or after a dash is
 * ignored.
 */
export function validateFieldValue(field: TaskField | undefined, reportProblem: ReportProblem): TaskField | undefined {
  if (!field) return undefined;
  const { label, text, line } = field;
  const value = stripFinalPunctuation(text.replace(/\s(?:\(.*\)\.?$|[-–—]\s.*)/, ''));
  if (label === 'changes' && !text.includes('`') && /[^\s,;]\s+[^\s,;]/.test(text)) {
    reportProblem(line, t('"{value}" is not a list of paths. Put each path in backticks.', { value: text }));
  }
  if (!['module', 'solution', 'tests'].includes(label)) return field;
  const codedCount = value.match(/`[^`]+`/g)?.length ?? 0;
  const hasSecondValue =
    codedCount === 0
      ? /\S[\s,;]+\S/.test(value)
      : codedCount > 1 || /`\s*[,;+]\s*[^\s`]+(?:$|[,;])|^[^\s`]+\s*[,;+]\s*`/.test(value);
  if (hasSecondValue)
    reportProblem(line, t('This label takes one value, but has "{value}". Keep one, in backticks.', { value }));
  return field;
}

/** Returns the content of the first code span in `text`, or else its first word. */
export function parseFirstWord(text: string): string {
  return toForwardSlashes(/`([^`]+)`/.exec(text)?.[1] ?? stripFinalPunctuation(text.split(/\s/)[0] ?? ''));
}

/** Splits `text` at each `separator` outside backticks, and drops empty parts. */
function splitOutsideBackticks(text: string, separator: RegExp): string[] {
  const parts = stripFinalPunctuation(text).match(new RegExp(`(?:\`[^\`]*\`|(?!${separator.source}).)+`, 'g')) ?? [];
  return parts.map((part) => part.trim()).filter((part) => part !== '');
}

function stripFinalPunctuation(text: string): string {
  return text.trim().replace(/(?<=[^./])[.,]$/, '');
}

function toForwardSlashes(path: string): string {
  return path.replaceAll('\\', '/');
}
