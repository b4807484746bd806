import { t } from '../../../core/messages.js';
import { createUnchecked, type Unchecked } from '../../mention.js';
import {
  getMemberKey,
  getMethod,
  type ClassShape,
  type Member,
  type MemberKind,
  type TypeNames,
} from '../declarations/shapes.js';
import type { ClassHierarchy } from './hierarchy.js';
import {
  NON_OBJECT,
  allowSubclasses,
  createUnion,
  UNKNOWN,
  markUncertain,
  type KnownType,
  type ValueType,
} from './type.js';

export interface FoundMember {
  member: Member;
  /** The declaring class. */
  owner: ClassShape;
  /** The class that handles the call: the queried class, or its forwarding target. */
  receiver: ClassShape;
  forwarded?: boolean;
}

/** PHP's own interfaces that have no constants. */
const PLAIN_INTERFACE =
  /^(?:ArrayAccess|Countable|Iterator|IteratorAggregate|JsonSerializable|Serializable|Stringable|Traversable)$/i;
const MAGIC_METHODS: Record<MemberKind, string[]> = {
  method: ['__call', '__callStatic'],
  property: ['__get'],
  constant: [],
};

/**
 * Returns the nearest declaration of the member. The target of a facade or `@mixin` is searched too, and takes
 * precedence over a `@method` tag.
 */
export function findMember(
  shape: ClassShape,
  kind: MemberKind,
  name: string,
  hierarchy: ClassHierarchy,
): FoundMember | undefined {
  const inheritedMember = findInLineage(shape, getMemberKey(kind, name), hierarchy);
  if (
    kind === 'constant' ||
    (inheritedMember && (kind !== 'method' || inheritedMember.member.parameters)) ||
    name === '__construct'
  )
    return inheritedMember;
  for (const target of listForwardingTargets(shape, hierarchy)) {
    const found = findInLineage(target, getMemberKey(kind, name), hierarchy);
    if (found) return { ...found, forwarded: true };
  }
  return inheritedMember;
}

function findInLineage(receiver: ClassShape, key: string, hierarchy: ClassHierarchy): FoundMember | undefined {
  const { shapes, outside } = hierarchy.getLineage(receiver);
  // A concrete class must implement its interface methods, so an abstract declaration does not count.
  const needsBody = !receiver.abstract && receiver.origin === 'library' && outside.length === 0 && !receiver.open;
  const owner = shapes.find(({ members }) => members.has(key) && !(needsBody && members.get(key)?.abstract));
  return owner && { member: owner.members.get(key)!, owner, receiver };
}

/** Returns the classes to which `start` forwards calls as a facade or by `@mixin`, transitively. */
export function listForwardingTargets(start: ClassShape, hierarchy: ClassHierarchy): ClassShape[] {
  const seen = new Set([start]);
  for (const shape of seen) {
    for (const name of listForwardingTargetNames(shape, hierarchy))
      for (const target of hierarchy.getShapes(name)) seen.add(target);
  }
  return [...seen].slice(1);
}

function listForwardingTargetNames(shape: ClassShape, hierarchy: ClassHierarchy): string[] {
  return hierarchy
    .getLineage(shape)
    .shapes.flatMap(({ facadeOf, mixins }) => (facadeOf ? [facadeOf, ...mixins] : mixins));
}

/**
 * Returns the reason why `start` may have members of `kind` that the code does not declare, or undefined if the list is
 * complete.
 */
export function explainUnlistedMembers(
  start: ClassShape,
  kind: MemberKind,
  hierarchy: ClassHierarchy,
): Unchecked | undefined {
  for (const shape of kind === 'constant' ? [start] : [start, ...listForwardingTargets(start, hierarchy)]) {
    const { shapes, outside, outsideInterfaces } = hierarchy.getLineage(shape);
    const interfaces =
      kind === 'constant'
        ? outsideInterfaces.filter((name) => !PLAIN_INTERFACE.test(name))
        : shape.abstract
          ? outsideInterfaces
          : [];
    const [ancestor] = [...outside, ...interfaces];
    if (ancestor)
      return hierarchy.explainExternalClass(
        ancestor,
        t('could not tell: its ancestor {ancestor} is outside the code', { ancestor: ancestor.replace('?', '') }),
      );
    const openShape = shapes.find((other) => other.open);
    if (openShape)
      return createUnchecked(
        openShape.origin === 'local' ? 'example' : 'dynamic',
        openShape.name
          ? t('could not tell: {name} does not list all its members', { name: openShape.name })
          : t('could not tell: its class does not list all its members'),
      );
    if (kind === 'constant') continue;

    const targets = listForwardingTargetNames(shape, hierarchy);
    const externalTarget = targets.find((name) => hierarchy.getShapes(name).length === 0);
    if (externalTarget)
      return hierarchy.explainExternalClass(
        externalTarget,
        t('could not tell: {name} forwards to {unseen}, which is outside the code', {
          name: shape.name,
          unseen: externalTarget,
        }),
      );
    // Trust a class that declares where its magic methods forward to, and a facade's declaration about its target.
    const hasDeclaredTargets = targets.length > 0 || (shape.name === start.facadeOf && start.mixins.length > 0);
    for (const handler of hasDeclaredTargets && kind === 'method' ? [] : MAGIC_METHODS[kind]) {
      const owner = shapes.find((other) => getMethod(other, handler));
      if (owner)
        return createUnchecked('dynamic', t('could not tell: {owner} has {handler}', { owner: owner.name, handler }));
    }
  }
  return undefined;
}

/** Returns the type of a member's value or result. `getArgumentClass` returns the class that an argument names. */
export function inferMemberType(
  receiverType: KnownType,
  kind: MemberKind,
  name: string,
  hierarchy: ClassHierarchy,
  getArgumentClass: (argumentIndex: number) => ValueType = () => UNKNOWN,
): ValueType {
  // If the short name may mean a class with `__callStatic`, the member's type is unknown.
  if (receiverType.namesakes?.some((shape) => findMember(shape, 'method', '__callStatic', hierarchy))) return UNKNOWN;
  const types = receiverType.classes.flatMap((shape): ValueType[] => {
    const found = findMember(shape, kind, name, hierarchy);
    if (!found) return [explainUnlistedMembers(shape, kind, hierarchy) ?? []].flat().map((reason) => ({ why: reason }));
    // An override that declares no type keeps the one that it inherits.
    const declarations = hierarchy
      .getLineage(found.receiver)
      .shapes.map(({ members }) => members.get(getMemberKey(kind, name)));
    const names = declarations.find((member) => member?.type)?.type;
    const selfType = {
      classes: [found.receiver],
      exact: receiverType.exact && !found.forwarded,
      namesakes: receiverType.namesakes,
    };
    return [names ? resolveTypeNames(names, hierarchy, selfType, getArgumentClass) : UNKNOWN];
  });
  // Finding the member raises a `guessed` class to `likely`.
  return types.length > 0 ? markUncertain(createUnion(types), receiverType.doubt && 'likely') : UNKNOWN;
}

/**
 * Converts `names` to a type. `self` resolves to the receiver's class, since fluent methods declare it and return
 * `$this`.
 */
export function resolveTypeNames(
  names: TypeNames,
  hierarchy: ClassHierarchy,
  selfType: ValueType,
  getArgumentClass: (argumentIndex: number) => ValueType,
): ValueType {
  const resolveTypeName = (name: string): ValueType => {
    if (name.endsWith('[]')) return { ...NON_OBJECT, items: resolveTypeName(name.slice(0, -2)) };
    if (name === 'static') return selfType;
    return allowSubclasses(
      name === 'self'
        ? selfType
        : name.startsWith('$')
          ? getArgumentClass(Number(name.slice(1)))
          : hierarchy.getClassType(name),
    );
  };
  return createUnion(names.map(resolveTypeName));
}
