// Type narrowing by `instanceof`, assertions and existence checks.
import {
  getCalleeName,
  getClassReference,
  isLookup,
  getStringValue,
  getVariableName,
  type Node,
  type NodeOf,
} from '../syntax/ast.js';
import type { Scope } from './scope.js';
import { allowSubclasses, createUnion, markUncertain, type ValueType } from './type.js';

const TESTS_CLASS = /^(?:is_a|is_subclass_of|assertinstanceof|isinstanceof|tobeinstanceof)$/;

/** Records that `subject` may have the members of `testedType` from here on. */
export function recordClassTest(subject: Node | undefined, testedType: ValueType, scope: Scope): void {
  const name = getVariableName(subject);
  if (name && name !== 'this')
    scope.variables.set(name, createUnion([scope.getType(subject), allowSubclasses(testedType)]));
  else if (subject) scope.refinedExpressions.add(scope.getText(subject));
}

/** Records the effect of a call such as `method_exists()` or `assertInstanceOf()` in `scope`. */
export function recordTypeGuardCall(call: NodeOf<'call'>, scope: Scope): void {
  const callee = getCalleeName(call);
  const [first, second] = call.arguments;
  if (callee === 'method_exists' || callee === 'is_callable') {
    const method = getStringValue(second) ?? /(\w+)['"]/.exec(scope.getText(call))?.[1];
    if (method) scope.optionalMethods.add(method.toLowerCase());
  } else if (TESTS_CLASS.test(callee)) {
    // `expect($a)->toBeInstanceOf(B::class)`
    const expected = isLookup(call.what) && call.what.what?.kind === 'call' ? call.what.what.arguments : [];
    const subject = [...call.arguments, ...expected].find((argument) => !getClassReference(argument));
    recordClassTest(subject, scope.resolveClassNode(getClassReference(first) ?? getClassReference(second)), scope);
  }
}

/** Assumes that `condition` is true: after `$a instanceof B`, a variable of unknown type is a `B` or a subclass. */
export function narrowByCondition(condition: Node | undefined, scope: Scope): void {
  if (condition?.kind !== 'bin') return;
  const { type, left, right } = condition;
  if (type === '&&' || type === 'and') for (const part of [left, right]) narrowByCondition(part, scope);
  const name = type === 'instanceof' && getVariableName(left);
  if (!name || name === 'this' || scope.variables.get(name)?.classes) return;
  scope.variables.set(name, markUncertain(allowSubclasses(scope.resolveClassNode(right)), 'likely'));
}
