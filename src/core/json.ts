import { parseTree, printParseErrorCode, type Node, type ParseError } from 'jsonc-parser';
import { t } from './messages.js';

export type JsonNode = Node;

export type ParsedJson = { root: JsonNode; error?: undefined } | { error: { message: string; offset: number } };

/**
 * Parses strict JSON into a tree with the offset of every value. On failure, returns the offset of the first error and
 * a message that says what to change.
 */
export function parseJsonTree(text: string): ParsedJson {
  if (text.trim() === '') return { error: { message: t('the file is empty'), offset: 0 } };
  const errors: ParseError[] = [];
  let root: Node | undefined;
  try {
    root = parseTree(text, errors, { disallowComments: true });
  } catch (error) {
    if (error instanceof RangeError) return { error: { message: t('it is nested too deeply'), offset: 0 } };
    throw error;
  }
  const [firstError] = errors;
  if (firstError) return { error: { message: describeParseError(text, firstError), offset: firstError.offset } };
  if (!root) return { error: { message: t('it holds no value'), offset: 0 } };
  const duplicate = findDuplicateKey(root);
  if (!duplicate) return { root };
  const message = t('the key "{key}" occurs twice in one object', { key: String(duplicate.value) });
  return { error: { message, offset: duplicate.offset } };
}

/** `JSON.parse` keeps the last value of a duplicate key, and silently drops the others. */
function findDuplicateKey(root: Node): Node | undefined {
  const queue = [root];
  for (const { type, children = [] } of queue) {
    const keys = new Set<unknown>();
    for (const child of children) {
      queue.push(child);
      const key = type === 'object' ? child.children?.[0] : undefined;
      if (key && keys.has(key.value)) return key;
      if (key) keys.add(key.value);
    }
  }
  return undefined;
}

function describeParseError(text: string, { error, offset }: ParseError): string {
  const found = text.charAt(offset);
  if (/[\]}]/.test(found) && text.slice(0, offset).trimEnd().endsWith(',')) {
    return t('remove the comma before "{found}"', { found });
  }
  if (/['«»“”„]/.test(found)) return t('strings need straight double quotes, not {found}', { found });
  if (found === '`') return t('remove the Markdown fence around it');
  if (/\s/.test(found)) return t('replace the non-breaking or unusual space with a plain one');
  const code = printParseErrorCode(error);
  if (code === 'InvalidCommentToken') return t('JSON has no comments; remove this one');
  if (code === 'InvalidEscapeCharacter') return t('a backslash in a string must be doubled');
  if (code === 'CommaExpected') return t('comma expected');
  if (code === 'ColonExpected') return t('colon expected');
  if (code === 'ValueExpected') return t('value expected');
  if (code === 'PropertyNameExpected') return t('property name expected');
  if (/^Close/.test(code)) return t('a bracket is not closed');
  if (code === 'UnexpectedEndOfString') return t('unexpected end of string');
  return t('unexpected text');
}

/** Returns the value node of property `key`, or undefined if `object` is not an object or has no such property. */
export function findJsonProperty(object: JsonNode, key: string): JsonNode | undefined {
  if (object.type !== 'object') return undefined;
  return object.children?.find((property) => property.children?.[0]?.value === key)?.children?.[1];
}
