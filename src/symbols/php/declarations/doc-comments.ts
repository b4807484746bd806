import type { Span } from '../../../skills/types.js';
import type { SyntaxTree } from '../syntax/parse.js';

/**
 * Returns the text of the comments directly before `start` and between `start` and `end`, where a declaration has its
 * attributes.
 */
export function getLeadingComments({ source, comments }: SyntaxTree, start: number, end: number = start): string {
  let text = '';
  let next = start;
  for (let index = countSpansBefore(comments, end) - 1; index >= 0; index--) {
    const comment = comments[index]!;
    if (comment.end <= next && source.slice(comment.end, next).trim() !== '') break;
    text = `${source.slice(comment.start, comment.end)}\n${text}`;
    next = Math.min(next, comment.start);
  }
  return text;
}

function countSpansBefore(spans: readonly Span[], offset: number): number {
  let [low, high] = [0, spans.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (spans[middle]!.start < offset) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * Returns the text after each `@name` tag in `doc`, up to the line end. The `@phpstan-` and `@psalm-` variants are
 * included.
 */
export function findDocTags(doc: string, name: string): string[] {
  if (!doc.includes(name)) return [];
  const tags = doc.matchAll(new RegExp(String.raw`(?<=[*/]\s*)@(?:phpstan-|psalm-)?${name}(?![\w])(.*)`, 'g'));
  return [...tags].map(([, text = '']) => text.replace(/\*\/.*/, '').trim());
}

/** Returns the type at the start of a tag's `text`. The type may contain spaces inside brackets and around `|`. */
export function extractLeadingType(text: string): string {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/[<({]|[>)}]|(?<![|&:\s])\s+(?![|&\s])/g)) {
    if ('<({'.includes(token)) depth++;
    else if ('>)}'.includes(token)) depth--;
    else if (depth <= 0) return text.slice(0, index);
  }
  return text;
}

/** Returns the text of the `@deprecated` tag in `doc`, up to the next tag or blank line. */
export function parseDeprecatedTag(doc: string): string | undefined {
  const text = /\*\s*@deprecated\b([^]*?)(?:\*\/|\n[\s*]*@|\n[ \t]*\*?[ \t\r]*\n)/.exec(doc)?.[1];
  return text?.replace(/\s*\n\s*\*?\s*/g, ' ').trim();
}
