import { t } from '../../../core/messages.js';
import type { Mention } from '../../mention.js';
import { isClass } from '../syntax/ast.js';
import type { SyntaxTree } from '../syntax/parse.js';

/** Markers of pseudocode: `...`, a comment instead of a value, `{Name}`, `<name>`, `{{ name }}`, a diff line. */
const PSEUDOCODE =
  /\.{3}(?![$\w])|…|(?:=>?|[(,]|return)\s*\/\*[^]*?\*\/\s*[,;)]|\{\{|\{[A-Za-z_][\w-]*\}|<[A-Za-z_][\w -]*>(?<!array<\w+>)|^[+-](?![+>-])/m;
/** Valid PHP that php-parser rejects. */
const UNSUPPORTED_SYNTAX =
  /\{\s*(?:get|set)\s*;|::\s*\$?\w+(?:\(\))?::|\breadonly\s+class\b|\(\s*[\w\\]+\s*&\s*[\w\\]+|\|>|\(void\)/;

/**
 * Reports a syntax error in a snippet that is presented as a complete file. `text` is the snippet with its open tag.
 */
export function checkSyntax(syntax: SyntaxTree, text: string): Mention[] {
  const error = syntax.errors.find(({ message }) => message.includes('syntax error'));
  if (!error || !/^\s*<\?php\b/.test(text) || syntax.looseMembers) return [];
  const declaration = syntax.nodes.find((node) => (isClass(node) || node.kind === 'function') && node.name);
  const hasNamespace = syntax.nodes.some(({ kind }) => kind === 'namespace');
  if ((!declaration && !hasNamespace) || PSEUDOCODE.test(text)) return [];
  const lineStart = text.lastIndexOf('\n', error.offset) + 1;
  const line = text.slice(lineStart).split('\n', 1)[0]!;
  if (UNSUPPORTED_SYNTAX.test(line)) return [];
  const unexpected = /(?<=unexpected ).*?(?= \(T_|, expecting| on line)/.exec(error.message)?.[0];
  const problem =
    unexpected && error.offset < text.length ? t('unexpected {token}', { token: unexpected }) : t('it ends too early');
  return [
    {
      offset: Math.min(error.offset, text.trimEnd().length - 1),
      symbol: '<?php',
      status: 'drift',
      kind: 'php-syntax',
      proven: false,
      message: t(
        'This example reads as a whole file, and PHP cannot parse it: {problem}. Correct it, or mark what it leaves out with "...".',
        { problem },
      ),
      suggestions: [],
    },
  ];
}
