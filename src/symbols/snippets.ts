import type { Block, Document } from '../skills/types.js';

export type CodeBlock = Extract<Block, { kind: 'code' }>;

const PHP_LANGUAGE = /^(?:php\d?|phtml|(?:html|blade)[+-]php|php-inline)(?![\w-])/;
const LOOKS_LIKE_PHP =
  /<\?php|\$\w+(?:->|\s*=\s*new\s)|^[ \t>]*(?:use|namespace)\s+\\?\w+\\|\w::\w+\(.*\);|^[ \t>]*(?:final |abstract )?class \w+ (?:extends|implements) \\?\w+\\/m;

/**
 * Returns the code of `block`. Blockquote markers are replaced with spaces, so offsets stay relative to
 * `content.start`.
 */
export function getBlockCode({ file }: Document, block: CodeBlock): string {
  const code = file.text.slice(block.content.start, block.content.end);
  const quotePartCount = /^[\s>]*/.exec(file.text.slice(block.start, block.content.start))?.[0].split('>').length ?? 1;
  if (quotePartCount === 1) return code;
  return code.replace(new RegExp(`^(?:[ \\t]*>){1,${quotePartCount - 1}}`, 'gm'), (markers) =>
    ' '.repeat(markers.length),
  );
}

export function isPhpBlock(document: Document, block: CodeBlock): boolean {
  return block.language === '' ? LOOKS_LIKE_PHP.test(getBlockCode(document, block)) : PHP_LANGUAGE.test(block.language);
}

/**
 * Returns `code` with redundant open tags blanked, preserving its length, and whether it starts in HTML or code. A
 * snippet may have no open tag, or one for each file.
 */
export function toPhpSource(code: string): { source: string; startsIn: 'html' | 'code' } {
  const startsIn = /^\s*<(?!\?(?!xml))/.test(code) ? 'html' : 'code';
  let inCode = startsIn === 'code';
  const source = code.replace(/<\?(?!xml)(?:php\b|=|(?=\s))|\?>/gi, (tag) => {
    const isRedundantOpenTag = inCode && tag !== '?>';
    inCode = tag !== '?>';
    return isRedundantOpenTag ? ';'.padEnd(tag.length) : tag;
  });
  return { source, startsIn };
}
