import { t } from '../../core/messages.js';
import { parseLabel, suggestLabel, type FieldLabel } from './labels.js';
import type { MarkdownComment, MarkdownLine } from './lines.js';
import type { ReportProblem } from './types.js';

/** Text that may span several lines, with the number of its first line. */
export interface Passage {
  text: string;
  line: number;
}

export type TaskField = Passage & {
  label: FieldLabel;
  /** Whether it directly follows a line of the phrase, so that the author may have meant it as part of the phrase. */
  interruptsPhrase?: boolean;
};
export type ListEntry = Passage & { lastLine: number; comments: MarkdownComment[] };

/** The content under one `##` heading, or before the first. */
export interface TaskSection {
  heading: Passage | undefined;
  fields: TaskField[];
  quotes: Passage[];
  entries: ListEntry[];
  /** Comments that belong to no checklist item. */
  strayComments: MarkdownComment[];
  /** The first line of each block of text that belongs to no field, quote or item. */
  ignoredLines: number[];
  lastLine: number;
}

const HEADING = /^\s{0,3}##(?!#)\s*(.*)$/;
const CHECKBOX = /^\s*(?:[-*+•–—]|\d+[.)])\s*\\?\[[\sxXхХ]?\\?\](?!\()\s*(.*)$/;
const BULLET = /^(?:[-*+•–—]|\d+[.)])\s+(.*)$/;
const QUOTE = /^\s{0,3}>\s?(.*)$/;
const BLOCK_BREAK = /^\s{0,3}(#{1,6}\s|([-*_=])\2{2,}$)/;

const INDENTED_BULLET = /^\s*[-*+]\s+/;
/** Match a list that continues on the next line, and a line that continues a list. */
const TRAILING_SEPARATOR = /(?:[,;+→]|[-=]>|\s(?:or|and|или|и))$/iu;
const LEADING_SEPARATOR = /^(?:\s|[,;+→`]|[-=]>|(?:or|and|или|и)\s|<none>)/u;

export function describeAmbiguousLabel(): string {
  return t(
    'This line could be a label or a part of the phrase. Move a label above the phrase; start a line of the phrase with ">".',
  );
}

/** Splits `lines` at each `##` heading, and parses the fields, quotes and checklist entries of each section. */
export function readSections(
  lines: readonly MarkdownLine[],
  syntax: { labels: readonly FieldLabel[]; preambleMark?: string },
  reportProblem: ReportProblem,
): TaskSection[] {
  const groups: MarkdownLine[][] = [[]];
  for (const line of lines) {
    if (!line.fenced && HEADING.test(line.text)) groups.push([]);
    groups.at(-1)!.push(line);
  }
  return groups.map((group, index) => {
    const lastLine = group.at(-1)?.lastNumber ?? 0;
    const head = index > 0 ? group.shift() : undefined;
    const reader = new SectionReader(syntax.labels, findPreambleLines(group, syntax.preambleMark), reportProblem);
    group.forEach((line) => reader.read(line));
    const heading = head && { text: HEADING.exec(head.text)![1]!.replace(/\s#+$/, ''), line: head.number };
    const strayComments = [...(head?.comments ?? []), ...reader.section.strayComments];
    return { ...reader.section, heading, strayComments, lastLine };
  });
}

/** Returns the first line number of each blockquote that contains `preambleMark`. */
function findPreambleLines(lines: readonly MarkdownLine[], preambleMark: string | undefined): Set<number> {
  const firstLines = new Set<number>();
  let firstLine: number | undefined;
  for (const { text, number, fenced } of lines) {
    firstLine = !fenced && QUOTE.test(text) ? (firstLine ?? number) : undefined;
    if (firstLine && preambleMark && text.includes(preambleMark)) firstLines.add(firstLine);
  }
  return firstLines;
}

class SectionReader {
  readonly section: Omit<TaskSection, 'heading' | 'lastLine'> = {
    fields: [],
    quotes: [],
    entries: [],
    strayComments: [],
    ignoredLines: [],
  };
  /** The open blocks that the next line may continue. */
  private phrase: TaskField | undefined;
  private quote: Passage | undefined;
  private entry: ListEntry | undefined;
  private list: TaskField | undefined;
  private value: TaskField | undefined;
  /** The bullet before the phrase's label, with its indentation. */
  private phraseBullet: string | undefined;
  private followsBlankLine = false;
  private lastIgnoredLine = -1;

  constructor(
    private readonly enabledLabels: readonly FieldLabel[],
    private readonly preambleLines: ReadonlySet<number>,
    private readonly reportProblem: ReportProblem,
  ) {}

  read(line: MarkdownLine): void {
    const isBlank = !line.fenced && line.text.trim() === '';
    if (line.fenced) this.readCode(line);
    else if (!isBlank) this.readText(line);
    else if (line.comments.length === 0) this.quote = undefined;
    if (!isBlank || line.comments.length === 0) this.followsBlankLine = isBlank;
    if (this.entry && (!isBlank || line.comments.length > 0)) this.entry.lastLine = line.lastNumber;
    (this.entry?.comments ?? this.section.strayComments).push(...line.comments);
  }

  private readCode({ text, number }: MarkdownLine): void {
    if (this.phrase) this.appendToPhrase(text);
    else this.ignoreLine(number);
    this.quote = this.entry = this.value = undefined;
  }

  private readText({ text, number: line }: MarkdownLine): void {
    const field = this.readLabel(text, line);
    const item = CHECKBOX.exec(text) ?? (this.list?.label === 'checklist' && !field ? BULLET.exec(text) : null);
    const quoteText = QUOTE.exec(text)?.[1];
    const bulletText = BULLET.exec(text.trim())?.[1];
    const isWrapped =
      !this.followsBlankLine && quoteText === undefined && bulletText === undefined && !BLOCK_BREAK.test(text);
    const startsPreamble = this.followsBlankLine && this.phrase?.text !== '' && this.preambleLines.has(line);
    if (!item && !field) this.checkSpelling(text, line);
    if (item) {
      this.phrase = this.quote = this.value = undefined;
      this.entry = { text: item[1]!, line, lastLine: line, comments: [] };
      this.section.entries.push(this.entry);
    } else if (field) {
      const interruptsPhrase = this.phrase !== undefined && !this.followsBlankLine;
      this.startField({ label: field.label, text: field.value, line, interruptsPhrase });
      this.phraseBullet = INDENTED_BULLET.exec(text)?.[0];
    } else if (this.entry && (isWrapped || /^\s/.test(text))) {
      this.entry.text += ` ${text.trim()}`;
    } else if (this.phrase && !BLOCK_BREAK.test(text) && !startsPreamble) {
      this.appendToPhrase(quoteText ?? text);
    } else if (quoteText !== undefined || (this.quote && isWrapped)) {
      if (this.quote) this.quote.text += `\n${quoteText ?? text}`;
      else this.section.quotes.push((this.quote = { text: quoteText!, line }));
      this.phrase = this.entry = this.list = this.value = undefined;
    } else if (
      this.value &&
      bulletText !== undefined &&
      (this.list || (!this.followsBlankLine && /^(\s|\S+\s+`)/.test(text)))
    ) {
      this.value.text += `${this.value.text && ', '}${bulletText}`;
    } else if (
      this.value &&
      (this.value.text === '' ? !BLOCK_BREAK.test(text) : isWrapped && isValueContinuation(this.value, text))
    ) {
      this.value.text += `${getSeparator(this.value, text)}${text.trim()}`;
    } else {
      if (!BLOCK_BREAK.test(text)) this.ignoreLine(line);
      this.phrase = this.quote = this.entry = this.list = this.value = undefined;
    }
  }

  /**
   * Parses a labelled line. A list inside a phrase is part of the phrase, even if an entry starts with a label's word.
   */
  private readLabel(text: string, line: number): ReturnType<typeof parseLabel> {
    const field = parseLabel(text, this.enabledLabels);
    const bullet = INDENTED_BULLET.exec(text)?.[0];
    if (!field || !this.phrase || bullet === undefined || bullet === this.phraseBullet) return field;
    const isPath = /^(?:`[^`]+`(?:\s*(?:[,;+→]|[-=]>)\s*`[^`]+`)*|(?:(?:task|задача)\s+)?\S+)\.?$/iu.test(field.value);
    if (field.label === 'skills' || (field.label === 'checklist' && field.value === '')) return field;
    if (isPath) this.reportProblem(line, describeAmbiguousLabel());
    return undefined;
  }

  private appendToPhrase(text: string): void {
    this.phrase!.text += `${this.phrase!.text && (this.followsBlankLine ? '\n\n' : '\n')}${text}`;
  }

  private ignoreLine(line: number): void {
    if (line > this.lastIgnoredLine + 1) this.section.ignoredLines.push(line);
    this.lastIgnoredLine = line;
  }

  private startField(field: TaskField): void {
    this.section.fields.push(field);
    this.phrase = field.label === 'phrase' ? field : undefined;
    this.value = this.phrase || field.label === 'checklist' ? undefined : field;
    this.list = field.label === 'checklist' || (field.text === '' && !this.phrase) ? field : undefined;
    this.quote = this.entry = undefined;
  }

  private checkSpelling(text: string, line: number): void {
    const suggestion = suggestLabel(text);
    if (suggestion) this.reportProblem(line, t('This is not a label. Did you mean "{meant}:"?', { meant: suggestion }));
  }
}

/** Returns whether `nextLine` continues a field's wrapped value, rather than starting a new sentence. */
function isValueContinuation({ label, text }: TaskField, nextLine: string): boolean {
  if (TRAILING_SEPARATOR.test(text) || LEADING_SEPARATOR.test(nextLine)) return true;
  if (text.endsWith('.')) return false;
  return label === 'preparation' || /^\p{Ll}/u.test(nextLine) || !/\s/.test(nextLine);
}

/** Returns the separator for appending `nextLine`. Two code spans on consecutive lines form a list. */
function getSeparator({ text }: TaskField, nextLine: string): string {
  if (text === '') return '';
  return text.endsWith('`') && nextLine.trim().startsWith('`') ? ', ' : ' ';
}
