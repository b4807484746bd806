import { t } from '../../../core/messages.js';
import { findNearSpellings } from '../../../core/spelling.js';
import type { Drift, Mention } from '../../mention.js';
import { formatSignature, type Member } from '../declarations/shapes.js';
import type { Node } from '../syntax/ast.js';
import { ELIDED_EXPRESSION } from '../syntax/fragments.js';
import type { Scope } from '../types/scope.js';
import { appendSignature } from './check.js';

export interface CallArguments {
  /** The call expression. */
  node: Node;
  args: readonly (Node | undefined)[];
}

export type CallViolation = Mention & Drift;
type MentionLocation = Pick<Mention, 'symbol' | 'offset'>;

/** Returns a violation for each unknown named argument, or else one for the missing required arguments of `callee`. */
export function checkArguments(
  { node, args }: CallArguments,
  callee: Member,
  location: MentionLocation,
  scope: Scope,
): CallViolation[] {
  const { parameters } = callee;
  if (!parameters) return [];
  const names = parameters.map(({ name }) => name);
  const namedArguments = args.filter((argument) => argument?.kind === 'namedargument');
  const unknownArguments = parameters.some(({ variadic }) => variadic)
    ? []
    : namedArguments.filter(({ name }) => !names.includes(name));
  if (unknownArguments.length > 0) {
    return unknownArguments.map(({ name, start }) => {
      const [nearestName] = findNearSpellings(name, names);
      const problem = formatUnknownParameter(location.symbol, name, nearestName);
      return { ...createCallViolation(problem, callee, location), offset: start, proven: true };
    });
  }

  // An optional parameter before a required one is required too.
  const required = parameters.findLastIndex((parameter) => !parameter.default && !parameter.variadic) + 1;
  const missing = names
    .slice(args.length - namedArguments.length, required)
    .filter((name) => !namedArguments.some((argument) => argument.name === name));
  if (missing.length === 0 || hasElidedArguments({ node, args }, scope)) return [];
  const list = missing.map((name) => `$${name}`).join(', ');
  const problem = t(
    '{symbol}() needs {required, plural, one {# argument} other {# arguments}}, and the call leaves out {list}.',
    { symbol: location.symbol, required, list },
  );
  return [createCallViolation(problem, callee, location)];
}

export function formatUnknownParameter(symbol: string, name: string, nearestName?: string): string {
  const parameter = `$${name}`;
  return nearestName
    ? t('{symbol}() has no parameter named {parameter} (the nearest is {nearest}).', {
        symbol,
        parameter,
        nearest: `$${nearestName}`,
      })
    : t('{symbol}() has no parameter named {parameter}.', { symbol, parameter });
}

export function createCallViolation(problem: string, callee: Member, location: MentionLocation): CallViolation {
  const signature = formatSignature(callee);
  const message = appendSignature(problem, signature);
  return { ...location, status: 'drift', kind: 'call-signature', proven: false, message, suggestions: [], signature };
}

/** Whether the call unpacks arguments, or replaces some with `...` or a comment. */
function hasElidedArguments({ node, args }: CallArguments, scope: Scope): boolean {
  const isElision = (argument: Node | undefined): boolean =>
    !argument ||
    argument.kind.startsWith('variadic') ||
    (argument.kind === 'name' && ELIDED_EXPRESSION.test(argument.name));
  const lastEnd = args.at(-1)?.end ?? (node.kind === 'call' ? node.what?.end : undefined) ?? node.start;
  return (
    isCallSketch(node, scope) ||
    args.some(isElision) ||
    /\/[/*]|#|\.{3}|…/.test(scope.getText({ start: lastEnd, end: node.end }))
  );
}

/**
 * Whether `call` only names a method or shows its signature: its statement is a sketch, or it contains a syntax error.
 */
export function isCallSketch(call: Node, { isSketch, code }: Scope): boolean {
  return (
    isSketch ||
    code.syntax.errors.some(
      ({ offset }) =>
        offset > call.start &&
        offset <= call.end + 1 &&
        (offset < call.end || code.syntax.source[call.end - 1] !== ')'),
    )
  );
}
