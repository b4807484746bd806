import type { ts } from 'ts-morph';
import type { Mention } from '../../mention.js';
import type { Compilation } from '../compilation.js';
import type { CompilationUnit } from '../units.js';

/** Checks one kind of library usage. It is called for every node, and returns no mentions for nodes of other kinds. */
export type UsageCheck = (node: ts.Node, unit: CompilationUnit, compilation: Compilation) => Mention[];

/** Whether the statement that contains `node` is outside `unreliableSpans`. */
export function isReliablyParsed(node: ts.Node, { unreliableSpans }: CompilationUnit): boolean {
  return !unreliableSpans.some(({ start, end }) => start <= node.pos && node.pos < end);
}

/** Whether the line of `node` or the previous line has a comment that suppresses compiler errors. */
export function hasErrorSuppression(node: ts.Node): boolean {
  const linesAbove = node.getSourceFile().text.slice(0, node.getStart()).split('\n').slice(-2);
  return linesAbove.some((line) => /@ts-(?:expect-error|ignore)/.test(line));
}
