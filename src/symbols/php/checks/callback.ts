import { isPlaceholderName, normalizePhpName } from '../syntax/names.js';
import { getCalleeName, getClassReference, getStringValue, type Node, type NodeOf } from '../syntax/ast.js';
import type { NodeCheck } from './check.js';
import { checkMember } from './member.js';

/** Bitrix functions that take the class and method of a persistent event handler as the fourth and fifth arguments. */
const REGISTERS_HANDLER = /^(?:un)?register(?:eventhandler(?:compatible)?|moduledependences)$/;
/** Functions that take a callable. In other calls, an array of a class and a string may be plain data. */
const TAKES_CALLABLE =
  /^(?:addeventhandler(?:compatible)?|addbackgroundjob|call_user_func(?:_array)?|register_shutdown_function|array_map)$/;

/** Checks a method that is named by a string, as an event handler or a callable. */
export const callbackCheck: NodeCheck<'call'> = {
  kinds: ['call'],
  check(node, scope) {
    const [owner, method] = findClassAndMethodArguments(node);
    const name = getStringValue(method);
    if (!owner || !method || !name || !/^\w+$/.test(name) || isPlaceholderName(name, '')) return [];
    const literalClassName = /^['"]([\w\\]+)['"]$/.exec(scope.getText(owner))?.[1];
    const on = literalClassName
      ? scope.resolveClass(`\\${normalizePhpName(literalClassName)}`, owner.start)
      : scope.resolveClassNode(getClassReference(owner));
    return checkMember({ on, kind: 'method', name, offset: method.start + 1 }, scope.hierarchy);
  },
};

function findClassAndMethodArguments(call: NodeOf<'call'>): (Node | undefined)[] {
  const callee = getCalleeName(call);
  if (REGISTERS_HANDLER.test(callee)) return call.arguments.slice(3, 5);
  const callable = TAKES_CALLABLE.test(callee)
    ? call.arguments[callee.startsWith('addeventhandler') ? 2 : 0]
    : undefined;
  return callable?.kind === 'array' ? callable.items.map((item) => (item.kind === 'entry' ? item.value : item)) : [];
}
