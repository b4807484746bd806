import { getStringValue, type Node, type NodeOf } from '../php/syntax/ast.js';
import { parsePhp, parseSnippet } from '../php/syntax/parse.js';
import { OPEN_SECTION, type ConfigSection, type KeyUse } from './section.js';

const STARTS_WITH_ENTRY = /^(?:\s|\/\/.*[\r\n]|\/\*(?:(?!\*\/)[^])*\*\/|\.{3},?)*['"][\w.-]+['"]\s*=>/;

/**
 * Returns the keys of the array that `source` returns or assigns last, or undefined if it has none or has syntax
 * errors.
 */
export function parseConfigFile(source: string): ConfigSection | undefined {
  const { body, errors } = parsePhp(source);
  const array = findLastArray(body, /^(?:return|expressionstatement)$/);
  return array && errors.length === 0 ? buildSection(array, true) : undefined;
}

/** Returns the keys of a snippet that returns an array, or that consists of array entries (`isExcerpt`). */
export function parseSnippetKeys(code: string, start: number): { keys: KeyUse[]; isExcerpt: boolean } {
  const isExcerpt = STARTS_WITH_ENTRY.test(code);
  const prefix = isExcerpt ? 'return [' : '';
  const { body } = parseSnippet(
    isExcerpt ? `${prefix}${code}\n];` : code.replace(/^\s*<\?php/, (tag) => ' '.repeat(tag.length)),
    'code',
  );
  return { keys: extractKeys(findLastArray(body, /^return$/), start - prefix.length), isExcerpt };
}

function findLastArray(body: Node[], kinds: RegExp): Node | undefined {
  const values = body.filter(({ kind }) => kinds.test(kind)).flatMap(({ children }) => children);
  return values.flatMap((value) => (value.kind === 'assign' ? value.children : value)).findLast(isArray);
}

function isArray(node: Node | undefined): boolean {
  return node?.kind === 'array';
}

/** Returns the entries of `array`. An item that is no entry, such as a spread, has neither `key` nor `value`. */
function listEntries(array: Node | undefined): Partial<Pick<NodeOf<'entry'>, 'key' | 'value'>>[] {
  return array?.kind === 'array' ? array.items.map((item) => (item?.kind === 'entry' ? item : {})) : [];
}

function buildSection(value: Node | undefined, isRoot: boolean = false): ConfigSection {
  const entries = listEntries(value);
  const namedSections = entries.flatMap(({ key, value }): [string, ConfigSection][] => {
    const name = getStringValue(key ?? undefined);
    return name === undefined ? [] : [[name, buildSection(value)]];
  });
  if (namedSections.length === 0) return OPEN_SECTION;
  // A section that contains only arrays, such as `connections`, is a list that users extend.
  const isList = !isRoot && entries.every((entry) => isArray(entry.value));
  return {
    keys: new Map(namedSections),
    wildcard: isList || namedSections.length < entries.length ? OPEN_SECTION : undefined,
  };
}

function extractKeys(array: Node | undefined, baseOffset: number): KeyUse[] {
  return listEntries(array).flatMap(({ key, value }) => {
    const name = getStringValue(key ?? undefined);
    return name === undefined
      ? []
      : { name, offset: baseOffset + key!.start + 1, children: extractKeys(value, baseOffset) };
  });
}
