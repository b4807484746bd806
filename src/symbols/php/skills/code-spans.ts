import type { Span } from '../../../skills/types.js';

export interface CodeSpan extends Span {
  text: string;
}

/** Returns the contents of the inline code spans between `start` and `end` of `text`. */
export function findCodeSpans(text: string, { start, end }: Span): CodeSpan[] {
  return [...text.slice(start, end).matchAll(/`([^`\n]+)`/g)].map(({ 1: code = '', index }) => ({
    text: code,
    start: start + index + 1,
    end: start + index + 1 + code.length,
  }));
}
