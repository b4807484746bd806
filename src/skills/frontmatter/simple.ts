import type { Field, Span } from '../types.js';

/** Matches `key: text` or `key: "text"` with nothing that YAML or a client could interpret differently. */
const SIMPLE_LINE = /^([a-z][a-z_-]{0,40}): (?:"([^"\\]*)"|(\p{L}(?:[^:#]|:(?! |$))*(?<! )))$/u;
const SPECIAL_SEQUENCE = /[\p{Cc}\u2028\u2029\ufeff]|---/u;
const KEYWORD = /^(?:true|false|null)$/i;

/**
 * Parses frontmatter that consists of simple lines, several times faster than the YAML parser. Returns undefined for
 * any other frontmatter.
 */
export function readSimpleFields(text: string, { start, end }: Span): Map<string, Field> | undefined {
  const fields = new Map<string, Field>();
  let keyOffset = start;
  for (const lineWithEnding of text.slice(start, end).split(/(?<=\n)/)) {
    const line = lineWithEnding.replace(/\r?\n$/, '');
    const [, key, quotedValue, plainValue = ''] = (!SPECIAL_SEQUENCE.test(line) && SIMPLE_LINE.exec(line)) || [];
    if (key === undefined || fields.has(key) || KEYWORD.test(key) || KEYWORD.test(plainValue)) return undefined;
    const span = { start: keyOffset + `${key}: `.length, end: keyOffset + line.length };
    fields.set(key, { keyOffset, span, value: quotedValue ?? plainValue });
    keyOffset += lineWithEnding.length;
  }
  return fields;
}
