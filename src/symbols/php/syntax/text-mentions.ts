import { isPlaceholderName, HOMOGLYPH, normalizePhpName } from './names.js';

/** A PHP name in text that is not code: prose, a string, a comment, a shell command. */
export interface TextMention {
  offset: number;
  /** With single backslashes, and with the leading one if it was written. */
  written: string;
  /** True if it may be a pattern, a placeholder or an escape sequence, so its absence from the library is not drift. */
  vague: boolean;
  /** True if it is the name in a `namespace` statement. */
  declared: boolean;
  /** True if it starts a quoted string, or an ORM path such as `A\B:FIELD`. */
  quoted?: boolean;
  alias?: string;
  member?: { name: string; offset: number; kind: 'method' | 'property' | 'any'; vague: boolean };
}

const WORD = String.raw`(?!\d)(?:\w|${HOMOGLYPH}{1,4}[A-Za-z])+`;
const CANDIDATE = new RegExp(String.raw`(?<![\w\\$])\\{0,4}[A-Za-z_]\w*(?:(?:\\{1,4}${WORD})+\\*|\\+|(?=::|->))`, 'g');
const MEMBER = new RegExp(String.raw`(?:::|->)(\$?)(${WORD})(\s?\()?`, 'y');
/** What follows the class in `(new A($b))->c()`. */
const CONSTRUCTED = /^(?:\([^()]*\))?\)(?=->)/;
const GROUP = /\{([\w\s\\,]*,[\w\s\\,]*)\}/y;
const AFTER_PATH = /(?:\b[A-Za-z]:|[.%~}…\p{L}])$/u;
const FILE_EXTENSION = /^\.(?:php|inc|[a-z]{2,4}(?![\w(]))/;
const PLACEHOLDER_MEMBER = /^(?:method|methodName|someMethod|CONST|CONSTANT|CONST_NAME|Name|CaseName)$/;

/** Returns the qualified names and member references in `text`, with `baseOffset` added to their offsets. */
export function findTextMentions(text: string, baseOffset: number): TextMention[] {
  if (!/\\|::|->/.test(text)) return [];
  const mentions: TextMention[] = [];
  for (const { 0: raw, index } of text.matchAll(CANDIDATE)) {
    const end = index + raw.length;
    const before = text.slice(Math.max(0, index - 12), index);
    const after = text.slice(end, end + 80);
    const isAbsolute = raw.startsWith('\\');
    if ((isAbsolute && AFTER_PATH.test(before)) || FILE_EXTENSION.test(after) || /(?:->|::|\w-)$/.test(before))
      continue;
    // Underscores on both sides are Markdown's emphasis.
    const written = (isAbsolute ? '\\' : '') + normalizePhpName(raw).replace(/^(_{1,2})(.*\\.*)\1$/, '$2');

    GROUP.lastIndex = end;
    const group = raw.endsWith('\\') ? GROUP.exec(text) : null;
    if (group) {
      for (const item of group[0].matchAll(/(?<=[{,]\s*)[\w\\]+(?=\s*[,}]|\s+as\s)/g)) {
        const offset = baseOffset + end + item.index;
        mentions.push({ offset, written: `${written}\\${normalizePhpName(item[0])}`, vague: false, declared: false });
      }
      continue;
    }

    const isWildcard = raw.endsWith('\\') && after.startsWith('*');
    const isEmphasis = before.endsWith('*') && after.startsWith('*');
    // `Acme\n` and `Acme\_x` are escapes more often than names; a function has its parenthesis.
    const looksEscaped = /^\\?[A-Z].*\\(?:[nrt_]|[a-z]\w*$)/.test(written) && !after.startsWith('(');
    const constructorCall = before.endsWith('(new ') ? (CONSTRUCTED.exec(after)?.[0] ?? '') : '';
    mentions.push({
      offset: baseOffset + index,
      written,
      vague:
        looksEscaped || (!isWildcard && !isEmphasis && isPlaceholderName(raw.startsWith('_') ? written : raw, after)),
      quoted: /['"]$/.test(before) || /^:[A-Z]/.test(after),
      declared: /\bnamespace\s+$/.test(before) && (/^\s*[;{]/.test(after) || /`namespace\s+$/.test(before)),
      alias: /^\s+as\s+(\w+)\s*[;`]/.exec(after)?.[1],
      member: parseMember(text, end + constructorCall.length, baseOffset),
    });
  }
  return mentions;
}

function parseMember(text: string, separatorOffset: number, baseOffset: number): TextMention['member'] {
  MEMBER.lastIndex = separatorOffset;
  const [matchedText, dollar, name, parenthesis] = MEMBER.exec(text) ?? [];
  if (!matchedText || !name || name.toLowerCase() === 'class') return undefined;
  if (matchedText.startsWith('->') && parenthesis !== '(') return undefined;
  const nameEnd = separatorOffset + 2 + (dollar ? 1 : 0) + name.length;
  return {
    name,
    offset: baseOffset + separatorOffset + 2,
    kind: dollar ? 'property' : parenthesis === '(' ? 'method' : 'any',
    vague: PLACEHOLDER_MEMBER.test(name) || isPlaceholderName(name, text.slice(nameEnd, nameEnd + 40)),
  };
}
