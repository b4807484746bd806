import type { Document, Span } from '../skills/types.js';

/** Whether an offset is in a document's prose or headings, outside code blocks and code spans. */
export function isInProse({ file, blocks }: Document, offset: number): boolean {
  const block = findSpanAt(blocks, offset);
  if (!block || block.kind === 'code') return false;
  return !findSpanAt(findCodeSpans(file.text, block), offset);
}

/**
 * Returns the matches of the global `pattern` that start in prose. Searching the whole text and then filtering is much
 * faster than searching each block.
 */
export function findMatchesInProse(document: Document, pattern: RegExp): RegExpExecArray[] {
  return [...document.file.text.matchAll(pattern)].filter((match) => isInProse(document, match.index));
}

/** Returns the span that contains `offset`, by binary search in the sorted `spans`. */
export function findSpanAt<T extends Span>(spans: readonly T[], offset: number): T | undefined {
  let low = 0;
  let high = spans.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle]!.end <= offset) low = middle + 1;
    else high = middle;
  }
  const span = spans[low];
  return span && span.start <= offset ? span : undefined;
}

const codeSpanCache = new WeakMap<Span, Span[]>();

function findCodeSpans(text: string, block: Span): Span[] {
  return codeSpanCache.getOrInsertComputed(block, () => parseCodeSpans(text, block));
}

function parseCodeSpans(text: string, block: Span): Span[] {
  const spans: Span[] = [];
  const backtickRuns = [...text.slice(block.start, block.end).matchAll(/`+/g)];
  const lastRunByLength = new Map(backtickRuns.map((run) => [run[0].length, run]));
  let openingRun: RegExpExecArray | undefined;
  for (const run of backtickRuns) {
    if (openingRun?.[0] === run[0]) {
      spans.push({ start: block.start + openingRun.index, end: block.start + run.index + run[0].length });
      openingRun = undefined;
    } else if (!openingRun && lastRunByLength.get(run[0].length) !== run) {
      openingRun = run;
    }
  }
  return spans;
}
