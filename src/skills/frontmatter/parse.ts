import { isMap, isNode, isScalar, parseDocument, type Document, type Pair } from 'yaml';
import { t } from '../../core/messages.js';
import { getErrorMessage } from '../../core/errors.js';
import type { Field, Problem, Span } from '../types.js';
import { detectAlteration } from './altered.js';

/** The fields that clients require to be strings. */
export const TEXT_FIELDS = new Set(['name', 'description']);

interface ParsedFields {
  fields: Map<string, Field>;
  problem?: Problem;
}

/** Parses `span` of `text` as strict YAML. Returns the fields, or the first problem. */
export function parseFields(text: string, span: Span): ParsedFields {
  const createFailure = (message: string, offset: number): ParsedFields => ({
    fields: new Map(),
    problem: { message, offset: span.start + offset },
  });
  // The parser does not treat a lone CR as a line ending. Replacing it preserves every offset.
  const source = text.slice(span.start, span.end).replace(/\r(?!\n)/g, '\n');
  let document: Document.Parsed;
  let values: unknown;
  try {
    document = parseDocument(source, { prettyErrors: false, logLevel: 'error' });
    const [error] = document.errors;
    if (error)
      return createFailure(
        t('The YAML is not valid: {message}. Correct this line.', { message: error.message }),
        error.pos[0],
      );
    values = document.toJS();
  } catch (error) {
    return createFailure(
      t('The YAML cannot be expanded: {cause}. Write the values out, without aliases.', {
        cause: getErrorMessage(error),
      }),
      0,
    );
  }
  // Strict parsers reject control characters, although the `yaml` package accepts them.
  const controlCharacterIndex = source.search(/[^\P{Cc}\t\r\n\x85]/u);
  if (controlCharacterIndex >= 0)
    return createFailure(t('YAML allows no control characters. Remove this one.'), controlCharacterIndex);
  if (document.contents === null || values === null) return { fields: new Map() };
  if (!isMap(document.contents)) return createFailure(t('The frontmatter must be lines of "key: value".'), 0);

  const fields = new Map<string, Field>();
  for (const pair of document.contents.items) {
    const key = String(isScalar(pair.key) ? pair.key.value : pair.key);
    const field = toField(pair, (values as Record<string, unknown>)[key] ?? null, span.start);
    if (TEXT_FIELDS.has(key) && field.value !== null) {
      if (typeof field.value === 'object') {
        const message = t('"{key}" reads as a list or a mapping, not as text. Put the value in quotes.', { key });
        return createFailure(message, field.span.start - span.start);
      }
      if (typeof field.value !== 'string') field.value = text.slice(field.span.start, field.span.end);
    }
    fields.set(key, key === 'description' ? detectAlteration(text, field) : field);
  }
  return { fields };
}

function toField({ key, value }: Pair, parsedValue: unknown, baseOffset: number): Field {
  const [keyStart = 0, keyEnd = 0] = (isNode(key) && key.range) || [];
  const [start = keyEnd, end = keyEnd] = (isNode(value) && value.range) || [];
  return {
    keyOffset: baseOffset + keyStart,
    span: { start: baseOffset + start, end: baseOffset + end },
    value: parsedValue,
  };
}
