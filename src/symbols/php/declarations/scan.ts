import { CodeCursor } from '../syntax/code-cursor.js';
import { qualifyName, getShortName } from '../syntax/names.js';

export interface ScannedClass {
  name: string;
  /** Lower-case short names of what it extends and implements: enough to find a type's possible subtypes. */
  supertypeHints: string[];
}

export interface ScannedFile {
  classes: ScannedClass[];
  namespaces: string[];
  callsClassAlias: boolean;
}

const WORD = String.raw`[A-Za-z_\x80-\xff][\w\x80-\xff]*`;
const COMMENT = String.raw`/\*[^*]*\*+(?:[^*/][^*]*\*+)*/|(?://|#(?!\[))[^\r\n]*[\r\n]`;
const TRIVIA = String.raw`(?:[ \t\r\n]|${COMMENT})`;
/**
 * A lookahead that rejects obvious prose inside the regular expression, since handling a match costs far more than
 * searching.
 */
const BEFORE_NAME = String.raw`(?=\s*[/#{]|\s+[\w\x80-\xff\\]+\s*(?:[{:;/#?]|extends|implements))`;
/**
 * Searches for five letters of each keyword, then matches the whole keyword by lookbehind: V8 skips further if the
 * alternatives have equal length.
 */
const KEYWORD = new RegExp(
  String.raw`(?:(?:class|rface|trait|space)(?:${BEFORE_NAME}|_alias\b)|enum[\s/#])` +
    String.raw`(?<=\b(class_alias|class|interface|trait|namespace|enum)([\s/#]?))`,
  'gi',
);
const CLASS_HEAD = new RegExp(
  String.raw`${TRIVIA}+(?!(?:extends|implements)[\s\\/#])(${WORD})(?:${TRIVIA}*[{:]|${TRIVIA}+(?:extends|implements)\b)`,
  'iy',
);
const SUPERTYPES = new RegExp(String.raw`(?:[\w\x80-\xff\\,:]|${TRIVIA}){0,4000}`, 'y');
const NAMESPACE_HEAD = new RegExp(String.raw`(?:${TRIVIA}+(${WORD}(?:\\${WORD})*))?${TRIVIA}*([;{]|\?>)`, 'y');
const IMPORT_ALIAS = /\sas\s+(\w+)\s*[;,}]/gi;
const PART_OF_EXPRESSION = /(?:[$\\\x80-\xff]|(?:->|::)\s*)$/;
const FUNCTION = /\bfunction\s+&?\w/i;
/** Distinguishes a function from a method by its lack of indentation, or by a `function_exists` guard. */
const FUNCTION_BESIDE_CLASS = /^(?:<\?(?:php)?\s+)?function\s+&?\w|function_exists/im;
/** Longer than any name. */
const scratchBuffer = Buffer.allocUnsafe(4096);
const NAMES = /[\w\x80-\xff\\]+/g;

/**
 * Lists the classes, interfaces, traits and enums that a PHP file declares. Takes one pass, and accepts any 8-bit
 * encoding.
 */
export function scanDeclarations(bytes: Buffer): ScannedFile {
  const source = isDataFile(bytes) ? '' : bytes.toString('latin1');
  const cursor = new CodeCursor(source);
  const file: ScannedFile = { classes: [], namespaces: [], callsClassAlias: false };
  // A slice of `source` would keep the whole file in memory for as long as the name lives.
  const copyAsUtf8 = (text: string): string => scratchBuffer.toString('utf8', 0, scratchBuffer.write(text, 'latin1'));
  let namespace = '';
  let aliases: Map<string, string> | undefined;

  KEYWORD.lastIndex = 0;
  for (let match = KEYWORD.exec(source); match; match = KEYWORD.exec(source)) {
    const keyword = match[1]!.toLowerCase();
    const end = KEYWORD.lastIndex - match[2]!.length;
    const start = end - keyword.length;
    const head = keyword === 'namespace' ? NAMESPACE_HEAD : CLASS_HEAD;
    head.lastIndex = end;
    const headMatch = head.exec(source);
    if (!headMatch && keyword !== 'class_alias') continue;
    if (!cursor.isCode(start)) continue;
    if (keyword === 'class_alias') {
      file.callsClassAlias = true;
    } else if (!headMatch || isPartOfExpression(source, start)) {
      continue;
    } else if (keyword === 'namespace') {
      if (!headMatch[1] && headMatch[2] !== '{') continue;
      namespace = copyAsUtf8(headMatch[1] ?? '');
      file.namespaces.push(namespace);
      aliases = undefined;
    } else if (keyword === 'enum' || !headMatch[0].endsWith(':')) {
      const supertypeHints: string[] = [];
      if (!headMatch[0].endsWith('{')) {
        aliases ??= parseImportAliases(source.slice(0, start));
        SUPERTYPES.lastIndex = head.lastIndex;
        for (const written of SUPERTYPES.exec(source)?.[0].toLowerCase().match(NAMES) ?? []) {
          if (written !== 'implements') supertypeHints.push(copyAsUtf8(aliases.get(written) ?? getShortName(written)));
        }
      }
      file.classes.push({ name: qualifyName(namespace, copyAsUtf8(headMatch[1] ?? '')), supertypeHints });
    }
  }
  return file;
}

export function mayDeclareGlobalFunction(bytes: Buffer, { namespaces, classes }: ScannedFile): boolean {
  if ((namespaces.length > 0 && !namespaces.includes('')) || isDataFile(bytes)) return false;
  return (classes.length > 0 ? FUNCTION_BESIDE_CLASS : FUNCTION).test(bytes.toString('latin1'));
}

/**
 * Whether the file is only `return [ … ];`, like locales, translations and maps. Such files can be most of a library's
 * bytes.
 */
function isDataFile(bytes: Buffer): boolean {
  if (bytes.length < 4096) return false;
  const [head, tail] = [bytes.toString('latin1', 0, 512), bytes.toString('latin1', bytes.length - 16)];
  return /^<\?php\s+(?:\/\*[^]*?\*\/\s*)?return (?:\[|array ?\()/.test(head) && /\n[\])];\s*$/.test(tail);
}

/** Whether the keyword at `keywordOffset` is an identifier, as in `$class`, `Foo::class` or `$node->namespace`. */
function isPartOfExpression(source: string, keywordOffset: number): boolean {
  const before = source.slice(Math.max(0, keywordOffset - 4), keywordOffset);
  // On an earlier line, an arrow is more likely the end of a comment.
  return PART_OF_EXPRESSION.test(before) && !/[\r\n]/.test(before);
}

/** Maps each import alias in `head` to the short name of the imported class, both in lower case. */
function parseImportAliases(head: string): Map<string, string> {
  const aliases = new Map<string, string>();
  for (const match of head.matchAll(IMPORT_ALIAS)) {
    const original = /\w+(?=\s*$)/.exec(head.slice(Math.max(0, match.index - 80), match.index))?.[0];
    if (original && match[1]) aliases.set(match[1].toLowerCase(), original.toLowerCase());
  }
  return aliases;
}
