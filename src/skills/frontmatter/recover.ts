import { t } from '../../core/messages.js';
import type { Frontmatter, Problem, Span } from '../types.js';
import { parseFields, TEXT_FIELDS } from './parse.js';
import { foldLines, escapeLiteralBackslashes, unquoteYamlString } from './scalars.js';

const KEY_LINE = /^(?:([A-Za-z][\w-]*)[ \t]*:(?=[ \t\r\n])|(name|description):)/gm;

/** Fields whose value is a line of text, so that quoting an invalid value cannot change its meaning. */
const QUOTABLE_FIELDS = new Set([...TEXT_FIELDS, 'when_to_use', 'argument-hint', 'compatibility', 'license']);

const QUOTED_BEFORE_COMMENT = /^\s*"[^"]*"(?=[ \t]+# [^"\r\n]*$)/;

type Recovery = Pick<Frontmatter, 'fields' | 'problems'>;

/** Parses invalid frontmatter one top-level field at a time, so that one error loses at most one field. */
export function recoverFields(text: string, span: Span): Recovery {
  const recovery: Recovery = { fields: new Map(), problems: [] };
  const keys = [...text.slice(span.start, span.end).matchAll(KEY_LINE)];
  keys.forEach((match, index) => {
    const key = (match[1] ?? match[2])!;
    const start = span.start + match.index;
    const end = span.start + (keys[index + 1]?.index ?? span.end - span.start);
    if (recovery.fields.has(key)) {
      const message = t('"{key}" is given twice. Keep one of the two.', { key });
      recovery.problems.push({ message, offset: start, repeatedKey: key });
    }
    const { fields, problem } = parseFields(text, { start, end });
    const field = fields.get(key);
    if (field) {
      recovery.fields.set(key, field);
      return;
    }
    const value = findValueSpan(text, start + match[0].length, end);
    const source = text.slice(value.start, value.end);
    // An alias cannot be resolved when its field is parsed alone. If it is really unresolved, parsing the whole
    // frontmatter reports it.
    if (problem?.message.includes('Unresolved alias') && !(TEXT_FIELDS.has(key) && /\s/.test(source))) {
      recovery.fields.set(key, { keyOffset: start, span: value, value: undefined });
      return;
    }
    const typedValue = QUOTABLE_FIELDS.has(key) ? recoverTypedText(key, source) : undefined;
    const hasSpaceAfterColon = match[1] !== undefined;
    const isIndented = !/[\r\n]/.test(text.charAt(value.start - 1));
    recovery.fields.set(key, { keyOffset: start, span: value, value: typedValue?.text });
    recovery.problems.push(
      hasSpaceAfterColon && isIndented && typedValue?.certain
        ? { ...describeQuotingProblem(key, source, value.start), field: key }
        : (hasSpaceAfterColon && problem) || {
            message: t('Put a plain space after "{key}:".', { key }),
            offset: value.start,
          },
    );
  });
  return recovery;
}

/** Returns the span from the value's first character to its last, without the comment lines that follow it. */
function findValueSpan(text: string, start: number, end: number): Span {
  const lines = text.slice(start, end).split(/(?=[\r\n])/);
  while (lines.length > 1 && /^\s*(?:#|$)/.test(lines.at(-1)!)) lines.pop();
  const trimmedSource = lines.join('').trimEnd();
  const source = QUOTED_BEFORE_COMMENT.exec(trimmedSource)?.[0] ?? trimmedSource;
  return { start: start + source.length - source.trimStart().length, end: start + source.length };
}

/**
 * Returns the text that a person would read in `source`, a value that YAML rejects. `certain` is true if no other
 * interpretation is likely.
 */
function recoverTypedText(key: string, source: string): { text: string; certain: boolean } | undefined {
  if (key === 'name') return /^[\w.-]+$/.test(source) ? { text: source, certain: false } : undefined;
  // An unindented line could be a mistyped field, and a list could be intended as a list.
  const certain =
    !/[\r\n](?:\S|\s*- |\s*(?:name|description):)|[^\P{Cc}\t\r\n]/u.test(source) && !/^- .*[\r\n]/.test(source);
  const blockHeader = /^[|>][-+\d]*[ \t]*[\r\n]/.exec(source);
  if (blockHeader) return { text: foldLines(source.slice(blockHeader[0].length)), certain: false };

  const [quoteCharacter = ''] = /^["']/.exec(source) ?? [];
  const quoteCount = quoteCharacter ? source.replaceAll('\\"', '').split(quoteCharacter).length - 1 : 0;
  if (quoteCount === 1) return { text: foldLines(source.slice(1)), certain: false };
  if (quoteCount === 0 || !source.endsWith(quoteCharacter)) {
    return /\p{L}/u.test(source) ? { text: foldLines(source), certain } : undefined;
  }
  const innerText = foldLines(source.slice(1, -1));
  // In `"a" or "b"` the outer quotes belong to the text.
  if (
    new RegExp(`^[^${quoteCharacter}]*[^\\s(${quoteCharacter}]${quoteCharacter}[\\s,.;:]`).test(innerText) &&
    quoteCharacter === '"'
  ) {
    return { text: foldLines(source), certain };
  }
  if (quoteCharacter === "'") return { text: innerText.replaceAll("''", "'"), certain };
  const escapedText = escapeLiteralBackslashes(innerText).repaired.replace(/\\.|"|\\$|\n/g, (token) =>
    token.length === 1 ? JSON.stringify(token).slice(1, -1) : token,
  );
  return { text: unquoteYamlString(`"${escapedText}"`) ?? innerText, certain };
}

function describeQuotingProblem(key: string, source: string, start: number): Problem {
  const backslashIndex = source.startsWith('"') ? escapeLiteralBackslashes(source).first : undefined;
  if (backslashIndex !== undefined) {
    const message = t(
      'A backslash in double quotes starts a YAML escape, so strict clients leave the skill out. Double it.',
    );
    return { message, offset: start + backslashIndex };
  }
  if (/^["']/.test(source)) {
    return {
      message: t(
        'The quotes in "{key}" do not pair up in YAML, so strict clients leave the skill out. Escape the inner ones.',
        { key },
      ),
      offset: start,
    };
  }
  const colonIndex = source.search(/:(?:\s|$)/);
  return colonIndex >= 0
    ? {
        message: t(
          'An unquoted ": " in "{key}" is not valid YAML, so strict clients leave the skill out. Quote the value.',
          { key },
        ),
        offset: start + colonIndex,
      }
    : {
        message: t('YAML does not read "{key}" as text, so strict clients leave the skill out. Quote the value.', {
          key,
        }),
        offset: start,
      };
}
