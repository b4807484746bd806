import { CodeCursor } from '../syntax/code-cursor.js';

const STRUCTURAL_TOKEN = /(?<![$>:\\])\b(?:function|class|interface|trait|enum)(?=[\s(&])|[{};]/gi;
const NESTED_DECLARATION =
  /\b(?:class|interface|trait|enum|function)\s+\w+\s*(?:[{(:]|extends|implements)|class_alias|\bdefine\s*\(/i;
const RETURNS_CLASS = /^\s*return\s+(?:[\w\\]+::class|new static\(\.\.\.\$\w+\));\s*$/;
const RETURNS_INSTANCE = /\breturn\s+(?:new\b|\$this\s*;)|=\s*new\s+(?:self|static)\b/;

/**
 * Empties the function bodies in `source` that contain no declaration and reveal no return type. Bodies are most of a
 * file's tokens.
 */
export function stripFunctionBodies(source: string): string {
  const cursor = new CodeCursor(source);
  let output = '';
  let copiedOffset = 0;
  let inSignature = false;
  let bodyStart = 0;
  let depth = 0;
  for (const { 0: token, index } of source.matchAll(STRUCTURAL_TOKEN)) {
    if (!cursor.isCode(index)) continue;
    if (depth === 0) {
      if (token === '{' && inSignature) [depth, bodyStart] = [1, index + 1];
      inSignature = token.toLowerCase() === 'function';
    } else if (token === '{') {
      depth++;
    } else if (token === '}' && --depth === 0) {
      const body = source.slice(bodyStart, index);
      const isUntyped = /\)\s*\{$/.test(source.slice(Math.max(0, bodyStart - 40), bodyStart));
      if (NESTED_DECLARATION.test(body) || RETURNS_CLASS.test(body) || (isUntyped && RETURNS_INSTANCE.test(body)))
        continue;
      output += source.slice(copiedOffset, bodyStart);
      copiedOffset = index;
    }
  }
  return output + source.slice(copiedOffset);
}
