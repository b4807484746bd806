import type { Span } from '../../../skills/types.js';
import type { SyntaxTree } from './parse.js';
import { findTextMentions, type TextMention } from './text-mentions.js';

/** Returns the names in the string literals and inline HTML of `source`. */
export function findMentionsInStrings({ nodes, source }: SyntaxTree): TextMention[] {
  return nodes.flatMap(({ kind, start, end }) => {
    if (kind !== 'string' && kind !== 'nowdoc' && kind !== 'inline') return [];
    const text = source.slice(start, end);
    // `'Acme\Lib\On' . $event` and "Acme\Lib\On$event" are only the start of a name.
    const isConcatenated = /^(?:\s*\.\s*\$|\{?\$)/.test(source.slice(end, end + 20));
    return findTextMentions(isConcatenated ? `${text.replace(/['"]$/, '')}…` : text.replace(/%[sd]/g, '…%'), start);
  });
}

/** Returns the names in a snippet's comments and, after a syntax error, in any text that the parser skipped. */
export function findMentionsOutsideCode({ nodes, comments, errors, source }: SyntaxTree): TextMention[] {
  if (errors.length === 0)
    return comments.flatMap(({ start, end }) => findTextMentions(source.slice(start, end), start));
  const parsedSpans: Span[] = nodes.filter(({ kind }) =>
    /^(?:name|useitem|attribute|string|nowdoc|inline)$/.test(kind),
  );
  return findTextMentions(source, 0).filter(
    ({ offset }) => !parsedSpans.some(({ start, end }) => start <= offset && offset < end),
  );
}
