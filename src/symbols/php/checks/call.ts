import { t } from '../../../core/messages.js';
import { getMethod, type ClassShape, type Member } from '../declarations/shapes.js';
import { isPlaceholderName } from '../syntax/names.js';
import { resolveCalledMethod } from '../types/called-method.js';
import { findMember, type FoundMember } from '../types/members.js';
import type { Scope } from '../types/scope.js';
import { isObject, markUncertain, type KnownType } from '../types/type.js';
import {
  checkArguments,
  createCallViolation,
  isCallSketch,
  type CallArguments,
  type CallViolation,
} from './arguments.js';
import type { MentionClaim, NodeCheck } from './check.js';
import { applyTypeUncertainty, checkMember, type MemberUse } from './member.js';

interface MethodCallSite extends CallArguments {
  static: boolean;
}

/** Checks `$a->b()` and `A::b()`. */
export const methodCallCheck: NodeCheck<'call'> = {
  kinds: ['call'],
  check(node, scope) {
    const method = resolveCalledMethod(node, scope);
    if (!method || !/^\w/.test(method.name) || isPlaceholderName(method.name, '')) return [];
    if (scope.optionalMethods.has(method.name.toLowerCase())) return [];
    // `parent::b()` and `self::b()` preserve `$this`, so they are not static calls.
    const isStatic = node.what?.kind === 'staticlookup' && node.what.what?.kind === 'name';
    return checkCall({ ...method, kind: 'method' }, { node, args: node.arguments, static: isStatic }, scope);
  },
};

/** Checks `new A()` and `#[A()]`. */
export const constructorCallCheck: NodeCheck<'new' | 'attribute'> = {
  kinds: ['new', 'attribute'],
  check(node, scope) {
    const isNew = node.kind === 'new';
    const type = isNew ? scope.getType(node) : scope.resolveClass(node.name, node.start);
    if (!type.classes) return [];
    // An attribute of the reader's rarely has the same name as one of the library's.
    const on = !isNew && type.doubt ? markUncertain({ ...type, doubt: undefined }, 'likely') : type;
    const offset = (isNew ? node.what : node)?.start ?? node.start;
    // In an example, `#[A]` without parentheses only names the attribute.
    const isBareAttribute = !isNew && scope.hierarchy.local.isAbridged && !scope.getText(node).includes('(');
    if (isBareAttribute) return [];
    const call = { node, args: isNew ? node.arguments : node.args, static: false };
    return checkCall({ on, kind: 'method', name: '__construct', offset }, call, scope);
  },
};

/** Checks that the method exists and that PHP would accept `call` for at least one of its possible declarations. */
function checkCall(use: MemberUse, call: MethodCallSite, scope: Scope): MentionClaim[] {
  const { on, name, offset } = use;
  const claims = checkMember(use, scope.hierarchy);
  const [claim] = claims;
  if (
    !isObject(on) ||
    !claim ||
    !(claim.status === 'found' || (claim.status === 'drift' && claim.kind === 'deprecated'))
  )
    return claims;

  const location = { symbol: claim.symbol, offset };
  let violations: CallViolation[] | undefined;
  for (const found of iterateCallTargets(on, name, scope)) {
    const candidateViolations = findViolations(call, found, location, scope);
    if (candidateViolations.length === 0) return claims;
    violations ??= candidateViolations;
  }
  // A valid named argument confirms a guessed class as well as an existing member does.
  const hasValidNamedArgument =
    call.args.filter((argument) => argument?.kind === 'namedargument').length > (violations?.length ?? 0);
  const receiverType: KnownType =
    on.doubt && (hasValidNamedArgument || name !== '__construct') ? { ...on, doubt: 'likely' } : on;
  return violations?.map((violation) => applyTypeUncertainty(violation, receiverType, use, scope.hierarchy)) ?? claims;
}

/**
 * Yields each declaration that the call may dispatch to: also a duplicate of the class, a trait selected by
 * `insteadof`, or an override in a subclass.
 */
function* iterateCallTargets(
  { classes, exact }: KnownType,
  name: string,
  { hierarchy }: Scope,
): Generator<FoundMember> {
  for (const shape of classes) {
    const found = findMember(shape, 'method', name, hierarchy);
    if (!found) continue;
    yield found;
    const alternativeOwners = hierarchy
      .getLineage(found.receiver)
      .shapes.filter(
        (other) => other.name === found.owner.name || (other.kind === 'trait' && found.owner.kind === 'trait'),
      );
    for (const owner of alternativeOwners) {
      const member = getMethod(owner, name);
      if (member) yield { ...found, owner, member };
    }
  }
  for (const shape of exact ? [] : classes) {
    for (const owner of hierarchy.iterateDescendants(shape)) {
      const member = getMethod(owner, name);
      if (member) yield { member, owner, receiver: owner };
    }
  }
}

function findViolations(
  call: MethodCallSite,
  found: FoundMember,
  location: { symbol: string; offset: number },
  scope: Scope,
): CallViolation[] {
  const { member, receiver, forwarded } = found;
  if (!member.parameters) return [];
  const problem =
    forwarded || isCallSketch(call.node, scope)
      ? undefined
      : describeAccessViolation(call, found, location.symbol, scope);
  if (problem)
    return hasMagicCallFallback(receiver, member, scope) ? [] : [createCallViolation(problem, member, location)];
  const constructor = member.constructs ? findMember(receiver, 'method', '__construct', scope.hierarchy) : undefined;
  return checkArguments(call, constructor?.member ?? member, location, scope);
}

/** Returns a message if the caller cannot see `member`, or calls an instance method statically. */
function describeAccessViolation(
  call: MethodCallSite,
  { member, owner, receiver }: FoundMember,
  symbol: string,
  { owner: caller, hierarchy }: Scope,
): string | undefined {
  const callerShapes = typeof caller === 'object' ? hierarchy.getLineage(caller).shapes : [];
  const related = hierarchy.getLineage(receiver).shapes.filter(({ kind }) => kind !== 'interface');
  const isUnknown = caller === 'unknown' || callerShapes.some(({ name, open }) => open && name === '');
  const mayBeRelated = isUnknown || callerShapes.some(({ name }) => related.some((other) => other.name === name));
  const mayBeOwner = callerShapes.some(
    (shape) => shape.name === owner.name && (shape === caller || shape.kind === 'trait'),
  );
  if (member.visibility === 'private' ? !mayBeOwner : member.visibility && !mayBeRelated)
    return t('{symbol}() is {visibility}.', { symbol, visibility: member.visibility! });
  return call.static && !member.static && !mayBeRelated
    ? t('{symbol}() is not static, so it needs an instance.', { symbol })
    : undefined;
}

/** Whether PHP would forward a rejected call on `receiver` to `__call` or `__callStatic`. */
function hasMagicCallFallback(receiver: ClassShape, { name }: Member, { hierarchy }: Scope): boolean {
  const { shapes, outside } = hierarchy.getLineage(receiver);
  return (
    name !== '__construct' &&
    (outside.some((other) => other.startsWith('Illuminate\\')) ||
      shapes.some((shape) => getMethod(shape, '__call') ?? getMethod(shape, '__callStatic')))
  );
}
