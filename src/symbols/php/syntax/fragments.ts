// A snippet is rarely a complete program. These functions rewrite it so that php-parser accepts it, preserving all
// offsets.
import type { Span } from '../../../skills/types.js';
import { CodeCursor } from './code-cursor.js';

/** Matches the identifier that replaces an expression that an example omits. */
export const ELIDED_EXPRESSION = /^_+$/;

const ELLIPSIS = /(?:\.{3,}(?![.\w\\[(]| *\$)|…)/g;
const MODIFIER = String.raw`(?<![\w$>:\\])(?:(?:public|protected|private|abstract|final)(?=\s+[\w$?\\])|static(?=\s+function\s+\w))`;
const MAY_HAVE_LOOSE_MEMBER = new RegExp(String.raw`^[ \t]*(?:#\[|${MODIFIER})`, 'm');
const STRUCTURAL_TOKEN = new RegExp(
  String.raw`(@\[|${MODIFIER})|(?<![\w$>:\\])(class|interface|trait|enum)\b|[{}()[\];]`,
  'g',
);

/**
 * Replaces each `...` with spaces between statements, with a comment on a line of its own, and with an identifier
 * elsewhere.
 */
export function replaceEllipses(source: string, startsIn: 'html' | 'code'): string {
  const cursor = new CodeCursor(source, startsIn);
  return source.replace(ELLIPSIS, (dots, index: number) => {
    if (!cursor.isCode(index)) return dots;
    const before = source.slice(Math.max(0, index - 80), index);
    if (/\n\s*$/.test(before) && /^,?[ \t]*[\r\n]/.test(source.slice(index + dots.length, index + 80))) {
      return '#'.padEnd(dots.length);
    }
    return (/(?:^|[{};])\s*$/.test(before) ? ' ' : '_').repeat(dots.length);
  });
}

/** Returns the spans of the methods, properties and attributes that are outside any class. */
export function findLooseMembers(source: string): Span[] {
  if (!MAY_HAVE_LOOSE_MEMBER.test(source)) return [];
  // `CodeCursor` does not treat `#[` as code, so replace it.
  const maskedSource = source.replaceAll('#[', '@[');
  const cursor = new CodeCursor(maskedSource, 'code');
  const members: Span[] = [];
  let start: number | undefined;
  let depth = 0;
  for (const { 0: token, 1: opensMember, 2: opensClass, index } of maskedSource.matchAll(STRUCTURAL_TOKEN)) {
    if (!cursor.isCode(index)) continue;
    if (depth === 0 && opensMember) start ??= index;
    if (depth === 0 && opensClass) start = undefined;
    if (/[{([]$/.test(token)) depth++;
    else if (/[})\]]/.test(token)) depth = Math.max(0, depth - 1);
    if (depth === 0 && start !== undefined && (token === '}' || token === ';')) {
      members.push({ start, end: index + 1 });
      start = undefined;
    }
  }
  return start === undefined ? members : [...members, { start, end: source.length }];
}

/**
 * Returns two copies of `source` with the same offsets: one with `spans` blanked, and one with everything else blanked.
 */
export function partitionSource(source: string, spans: readonly Span[]): [rest: string, inside: string] {
  let outside = '';
  let inside = '';
  for (const { start, end } of spans) {
    outside = (outside + source.slice(outside.length, start)).padEnd(end);
    inside = inside.padEnd(start) + source.slice(start, end);
  }
  return [outside + source.slice(outside.length), inside];
}
