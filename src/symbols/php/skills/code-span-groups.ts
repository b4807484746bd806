import type { Block, Document, Span } from '../../../skills/types.js';
import { findCodeSpans, type CodeSpan } from './code-spans.js';

/** Code spans that name items of one kind: the first spans of list items, a table column, or "`a`, `b` and `c`". */
export interface CodeSpanGroup {
  spans: CodeSpan[];
  /** The text that describes the spans: the headings and the paragraph before the list, or the surrounding sentence. */
  lead: string;
}

const LIST_ITEM = /^([\s>]*)(?:[-*+]|\d+[.)])\s+[*_]*/;
const BETWEEN_ITEMS = /^`[*_]*(?:,|\s*\/|,? (?:and|or|и|или))\s*[*_]*`$/;
const SENTENCE_START = /(?:[.!?]\s|\|)(?![^]*(?:[.!?]\s|\|))/;

/** Partitions the code spans in a document's prose into groups. A group may have a single span. */
export function groupCodeSpans({ file: { text }, blocks }: Document): CodeSpanGroup[] {
  const groups: CodeSpanGroup[] = [];
  /** The current heading of each level. */
  const headings: string[] = [];
  let lead = '';
  /** The groups of the open lists, by indentation. */
  const lists = new Map<number, CodeSpanGroup>();
  const addGroup = (group: CodeSpanGroup): CodeSpanGroup => groups[groups.push(group) - 1]!;

  for (const block of blocks) {
    const content = text.slice(block.start, block.end);
    const item = block.kind === 'prose' ? LIST_ITEM.exec(content) : null;
    if (!item && !/^\s/.test(content)) lists.clear();
    if (block.kind === 'heading') {
      headings.length = block.level;
      headings.push(content);
    }
    const spans = block.kind === 'code' ? [] : findCodeSpans(text, block);
    const columns = new Map<number, CodeSpanGroup>();
    for (const enumeration of splitIntoEnumerations(spans, text)) {
      const { start } = enumeration[0]!;
      const column = findTableColumn(text, block, start);
      const createListGroup = (): CodeSpanGroup =>
        addGroup({
          spans: [],
          lead: `${headings.slice(2).join('') || (headings[1] ?? '')}${lead}${column === undefined ? '' : content.split('\n', 1)[0]}`,
        });
      if (item && start === block.start + item[0].length + 1)
        lists.getOrInsertComputed(item[1]!.length, createListGroup).spans.push(...enumeration);
      else if (column !== undefined) columns.getOrInsertComputed(column, createListGroup).spans.push(...enumeration);
      else addGroup({ spans: enumeration, lead: getSurroundingSentence(text, block, enumeration) });
    }
    if (!item) lead = block.kind === 'prose' ? content : '';
  }
  return groups;
}

function splitIntoEnumerations(spans: readonly CodeSpan[], text: string): CodeSpan[][] {
  const enumerations: CodeSpan[][] = [];
  for (const span of spans) {
    const enumeration = enumerations.at(-1);
    if (enumeration && BETWEEN_ITEMS.test(text.slice(enumeration.at(-1)!.end, span.start))) enumeration.push(span);
    else enumerations.push([span]);
  }
  return enumerations;
}

/** Returns the number of the table column whose cell starts with the span at `offset`, or undefined if no cell does. */
function findTableColumn(text: string, block: Block, offset: number): number | undefined {
  const row = text.slice(Math.max(block.start, text.lastIndexOf('\n', offset) + 1), offset);
  return /^[\s>]*\|/.test(row) && /\|\s*[*_]*`$/.test(row) ? row.split(/(?<!\\)\|/).length : undefined;
}

function getSurroundingSentence(text: string, block: Span, enumeration: readonly CodeSpan[]): string {
  const [start, end] = [enumeration[0]!.start, enumeration.at(-1)!.end];
  const before = text.slice(Math.max(block.start, start - 200), start);
  const after = text.slice(end, Math.min(block.end, end + 100)).split(/[.!?]\s|\|/, 1)[0]!;
  return before.slice(Math.max(0, before.search(SENTENCE_START))) + after;
}
