import { isLookup, getMemberIdentifier, type NodeOf } from '../syntax/ast.js';
import type { Scope } from './scope.js';
import { UNKNOWN, type ValueType } from './type.js';

export interface CalledMethod {
  on: ValueType;
  name: string;
  offset: number;
}

/**
 * Returns the receiver type and name of the called method, or undefined if the callee is a function or a computed name.
 */
export function resolveCalledMethod({ what }: NodeOf<'call'>, scope: Scope): CalledMethod | undefined {
  if (isLookup(what)) {
    const method = getMemberIdentifier(what);
    const on = what.kind === 'staticlookup' ? scope.resolveClassNode(what.what) : scope.getType(what.what);
    return method && { on, name: method.name, offset: method.start };
  }
  if (what?.kind !== 'name') return undefined;
  // The parser drops the arrow of a chain whose start is omitted. Use the receiver that this method had in an earlier
  // snippet.
  const isInChain = /(?:->|::)\s*$/.test(scope.getText({ start: Math.max(0, what.start - 8), end: what.start }));
  const on = scope.snippetVariables?.get(`${what.name}()`) ?? UNKNOWN;
  return isInChain ? { on, name: what.name, offset: what.start } : undefined;
}
