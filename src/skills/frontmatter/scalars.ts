import { parseDocument } from 'yaml';

/** Joins the lines of `source` as YAML folds an unquoted value. */
export function foldLines(source: string): string {
  const lines = source.trim().split(/\r\n?|\n/);
  return lines
    .map((line) => line.trim())
    .join('\n')
    .replace(/\n+/g, (lineBreaks) => lineBreaks.slice(1) || ' ');
}

/** Parses the quoted YAML value `source`. Returns undefined if it is not a valid string. */
export function unquoteYamlString(source: string): string | undefined {
  const document = parseDocument(source, { prettyErrors: false, logLevel: 'error' });
  const value: unknown = document.errors.length === 0 ? document.toJS() : undefined;
  return typeof value === 'string' ? value : undefined;
}

const LONG_ESCAPES: Record<string, string> = { '\\t': '\\x09', '\\r': '\\x0D' };

/** Returns a single-line YAML value that every client parses as exactly `text`. */
export function quoteYamlString(text: string): string {
  // A short escape before a letter would look like part of a path.
  return JSON.stringify(text)
    .replace(/\\r\\n|\\./g, (escape) => LONG_ESCAPES[escape] ?? escape)
    .replace(
      /[\x7f-\x9f\u2028\u2029\ufeff]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
    )
    .replace(/(?<=[a-z]:)\\n/gi, '\\x0A')
    .replace(/(?<=-)-(?=-)/g, '\\x2D');
}

/** Escape sequences that authors and YAML serializers write intentionally. */
const INTENDED_ESCAPE = /^\\(?:["\\/\s]|x[\da-f]{2}|u[\da-f]{4}|r\\n|[nt]|_(?![a-z])|$)/i;
const UPPERCASE_ESCAPE = /^\\[NTRXU]/;

/**
 * Doubles the backslashes of a double-quoted value that belong to the text, as in `Bitrix\Loader` or `C:\new`.
 * `first` is the offset of the first of them.
 */
export function escapeLiteralBackslashes(source: string): { repaired: string; first?: number } {
  let first: number | undefined;
  const repaired = source.replace(/\S+/g, (word: string, wordOffset: number) => {
    const escapes = [...word.matchAll(/\\.?/g)];
    const isPathLike =
      /(?<!\p{L})[a-z]:\\[nt]|\w\\t[a-z]/iu.test(word) || escapes.some(({ index }) => !isIntendedEscape(word, index));
    if (!isPathLike) return word;
    return word.replace(/\\.?/g, (escape: string, offset: number) => {
      if (isIntendedEscape(word, offset) && !/^\\[ntr][a-z]/.test(word.slice(offset))) return escape;
      first ??= wordOffset + offset;
      return `\\${escape}`;
    });
  });
  return { repaired, first };
}

function isIntendedEscape(word: string, offset: number): boolean {
  const escape = word.slice(offset, offset + 10);
  return /^\\U000[\dA-F]{5}/i.test(escape) || (INTENDED_ESCAPE.test(escape) && !UPPERCASE_ESCAPE.test(escape));
}
