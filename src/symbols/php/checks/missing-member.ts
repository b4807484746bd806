import { t } from '../../../core/messages.js';
import { findNearSpellings } from '../../../core/spelling.js';
import { formatAdvice, createUnchecked, type Resolution, type Unchecked } from '../../mention.js';
import {
  getMemberKey,
  listMembers,
  formatSignature,
  type ClassShape,
  type MemberKind,
} from '../declarations/shapes.js';
import { formatHomoglyphNote } from '../syntax/names.js';
import { suggestNames } from './suggestions.js';
import type { ClassHierarchy } from '../types/hierarchy.js';
import { explainUnlistedMembers, findMember, listForwardingTargets } from '../types/members.js';
import { isFrameworkStub } from '../types/class-stubs.js';
import type { KnownType } from '../types/type.js';
import type { RequiredEvidence } from './check.js';

export function createPartialExampleResolution(): Unchecked {
  return createUnchecked('example', t("could not tell: the example's class may be shown in part"));
}

interface MissingMemberUse {
  on: KnownType;
  name: string;
  kind: MemberKind | 'any';
  mayBeDynamic?: boolean;
}

/**
 * Decides whether a member that no class of `use.on` has is drift or cannot be checked. `libraryClass` is the nearest
 * library class among them and their ancestors.
 */
export function diagnoseMissingMember(
  use: MissingMemberUse,
  libraryClass: ClassShape,
  hierarchy: ClassHierarchy,
): Resolution & { needs?: RequiredEvidence } {
  const { on, name, kind } = use;
  const kinds = listPossibleKinds(use);
  const uncertainty = on.classes
    .flatMap((shape) => kinds.map((memberKind) => explainUnlistedMembers(shape, memberKind, hierarchy)))
    .find(Boolean);
  if (uncertainty) return uncertainty;

  const targets = on.classes.flatMap((shape) => listForwardingTargets(shape, hierarchy));
  const shapes = [...on.classes, ...targets].flatMap((shape) => hierarchy.getLineage(shape).shapes);
  const descendants = on.exact ? [] : on.classes.flatMap((shape) => [...hierarchy.iterateDescendants(shape)]);
  const subclass = descendants.find((shape) =>
    kinds.some(
      (memberKind) =>
        findMember(shape, memberKind, name, hierarchy) ?? explainUnlistedMembers(shape, memberKind, hierarchy),
    ),
  );
  if (subclass)
    return createUnchecked('unclear-owner', t('could not tell: the value may be a {heir}', { heir: subclass.name }));
  const isMarker =
    on.classes.some(({ abstract }) => abstract) &&
    (kind === 'property' || shapes.every((shape) => listMembers(shape, 'method').length === 0));
  if (!on.exact && (isMarker || on.classes.some((shape) => shape.kind === 'trait'))) {
    return createUnchecked('unclear-owner', t('could not tell: the value is of a class that the code does not show'));
  }
  const isExtensible = kind !== 'constant' && (targets.length > 0 || shapes.some(isFrameworkStub));
  if (isExtensible && (hierarchy.local.hasMacro(name) || hierarchy.library.shortNames.hasMacro(name))) {
    return createUnchecked('dynamic', t('a macro of that name is added at run time'));
  }

  const members = shapes
    .flatMap((shape) => kinds.flatMap((memberKind) => listMembers(shape, memberKind)))
    .filter(({ visibility }) => visibility !== 'private');
  const candidates = members.map((member) => member.name);
  const example = hierarchy.local.isAbridged ? on.classes.find(({ origin }) => origin === 'local') : undefined;
  const names = suggestNames(name, candidates);
  const prefix = `${libraryClass.name}::${kind === 'property' ? '$' : ''}`;
  const noun = kind === 'any' ? 'member' : kind === 'constant' && libraryClass.kind === 'enum' ? 'case' : kind;
  // An example may call helpers that it omits, so a name that is not a typo needs further evidence.
  const isTypo = findNearSpellings(name, candidates).some((similarName) => similarName[0] === name[0]);
  if (example && kind === 'property' && !isTypo) return createPartialExampleResolution();
  const isInherited = example && on.exact && on.classes.every((shape) => hasOnlyInheritedApi(shape, hierarchy));
  const problem = example
    ? t(
        "The example's class has no {noun, select, method {method} constant {constant} case {case} property {property} other {member}} {name}, and inherits none from {owner}.",
        { noun, name, owner: libraryClass.name },
      )
    : t(
        '{owner} has no {noun, select, method {method} constant {constant} case {case} property {property} other {member}} {name}.',
        { owner: libraryClass.name, noun, name },
      );
  return {
    status: 'drift',
    kind: 'unknown-member',
    proven: !example && !isExtensible && !use.mayBeDynamic,
    message: `${problem}${formatHomoglyphNote(name)} ${formatAdvice(names, t('Correct or remove the name.'))}`,
    suggestions: names.map((other) => prefix + other),
    signature: members.filter((member) => member.name === names[0]).map(formatSignature)[0],
    needs: example && !isTypo && !isInherited ? { of: 'another-example', example } : undefined,
  };
}

/** Returns the member kinds that `name` may denote. For kind `any`, an upper-case name is a constant. */
export function listPossibleKinds({ kind, name }: Pick<MissingMemberUse, 'kind' | 'name'>): MemberKind[] {
  return kind !== 'any' ? [kind] : name === name.toUpperCase() ? ['constant'] : ['method', 'constant'];
}

/**
 * Whether every public method of the example's class `shape` overrides an inherited one, so that an external call on it
 * must target the library.
 */
function hasOnlyInheritedApi(shape: ClassShape, hierarchy: ClassHierarchy): boolean {
  const ancestors = hierarchy.getLineage(shape).shapes.slice(1);
  const methods = listMembers(shape, 'method').filter(({ name, visibility }) => !visibility && !name.startsWith('__'));
  return methods.every(({ name }) => ancestors.some(({ members }) => members.has(getMemberKey('method', name))));
}
