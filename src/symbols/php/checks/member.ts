import { t } from '../../../core/messages.js';
import { FOUND, createUnchecked, type Drift } from '../../mention.js';
import type { ClassShape, MemberKind } from '../declarations/shapes.js';
import { getMemberIdentifier, getVariableName } from '../syntax/ast.js';
import { getShortName, isPlaceholderName, splitPascalCase } from '../syntax/names.js';
import type { ClassHierarchy } from '../types/hierarchy.js';
import { explainUnlistedMembers, findMember, type FoundMember } from '../types/members.js';
import { isObject, UNKNOWN, type KnownType, type ValueType } from '../types/type.js';
import { createDeprecationDrift, type MentionClaim, type NodeCheck } from './check.js';
import { listPossibleKinds, diagnoseMissingMember } from './missing-member.js';

export interface MemberUse {
  /** The type of the receiver. */
  on: ValueType;
  name: string;
  offset: number;
  /** `any` if the text does not show the kind of member. */
  kind: MemberKind | 'any';
  /** True for an instance property, which any code may add at run time. */
  mayBeDynamic?: boolean;
}

/** Checks `A::B`, `A::$b` and `$a->b`. */
export const memberAccessCheck: NodeCheck<'staticlookup' | 'propertylookup' | 'nullsafepropertylookup'> = {
  kinds: ['staticlookup', 'propertylookup', 'nullsafepropertylookup'],
  check(node, scope) {
    const isStatic = node.kind === 'staticlookup';
    const staticProperty = isStatic ? getVariableName(node.offset) : undefined;
    const name = staticProperty ?? getMemberIdentifier(node)?.name;
    if (!name || !node.offset || !/^\w/.test(name) || name.toLowerCase() === 'class') return [];
    const { start: offset, end } = node.offset;
    if (isPlaceholderName(name, '') || /^(?:\*\s*[(;,\n]|\{\w+\})/.test(scope.getText({ start: end, end: end + 40 })))
      return [];
    const on = isStatic ? scope.resolveClassNode(node.what) : scope.getType(node.what);
    // On a line of its own, `A::b` is an item in a list of members, and may be of any kind.
    const kind = staticProperty ? 'property' : scope.isSketch ? 'any' : isStatic ? 'constant' : 'property';
    return checkMember({ on, kind, name, offset, mayBeDynamic: !isStatic }, scope.hierarchy);
  },
};

/** Checks that the member exists. Returns no claim for a member that the checked text declares itself. */
export function checkMember(use: MemberUse, hierarchy: ClassHierarchy): MentionClaim[] {
  const { on, name, offset, kind } = use;
  const formatSymbol = (owner: string | undefined): string =>
    owner ? `${owner}::${kind === 'property' ? '$' : ''}${name}` : `->${name}`;
  if (!isObject(on)) {
    const { why, name: owner } = on.classes ? UNKNOWN : on;
    return why ? [{ offset, symbol: formatSymbol(owner), ...why }] : [];
  }

  const findLibraryClass = (classes: readonly ClassShape[]): ClassShape | undefined =>
    classes.flatMap((shape) => hierarchy.getLineage(shape).shapes).find(({ origin }) => origin === 'library');
  for (const shape of on.classes) {
    const found = findUsedMember(shape, use, hierarchy);
    if (!found) continue;
    if (found.owner.origin !== 'library') return [];
    const symbol = formatSymbol((findLibraryClass([shape]) ?? found.owner).name);
    const { deprecated } = found.member;
    if (deprecated === undefined || on.classes.length > 1) {
      return [{ offset, symbol, ...FOUND, confirmsGuess: on.doubt === 'guessed' && name !== '__construct' }];
    }
    return [
      applyTypeUncertainty({ offset, symbol, ...createDeprecationDrift(symbol, deprecated) }, on, use, hierarchy),
    ];
  }

  if (name === '__construct') return [];
  const libraryClass = findLibraryClass(on.classes);
  if (libraryClass) {
    const claim = {
      offset,
      symbol: formatSymbol(libraryClass.name),
      ...diagnoseMissingMember({ ...use, on }, libraryClass, hierarchy),
    };
    return [claim.status === 'drift' ? applyTypeUncertainty(claim, on, use, hierarchy) : claim];
  }
  const [ancestor] = on.classes.flatMap((shape) => hierarchy.getLineage(shape).outside);
  if (ancestor)
    return [{ offset, symbol: formatSymbol(ancestor.replace('?', '')), ...hierarchy.explainExternalClass(ancestor) }];
  return on.classes.some(({ name: className }) => className === '')
    ? [{ offset, symbol: formatSymbol(undefined), ...UNKNOWN.why! }]
    : [];
}

/** Downgrades `drift` to unproven or unchecked if the class of the receiver `on` is uncertain. */
export function applyTypeUncertainty(
  drift: MentionClaim & Drift,
  on: KnownType,
  use: MemberUse,
  hierarchy: ClassHierarchy,
): MentionClaim {
  const { doubt, namesakes } = on;
  const namesake = namesakes?.find(
    (shape) =>
      findUsedMember(shape, use, hierarchy) ??
      listPossibleKinds(use).some((kind) => explainUnlistedMembers(shape, kind, hierarchy)),
  );
  if (namesake) {
    const { offset, symbol } = drift;
    return {
      offset,
      symbol,
      ...createUnchecked(
        'unclear-owner',
        t('could not tell: the short name may mean {namesake}', { namesake: namesake.name }),
      ),
    };
  }
  if (!doubt) return drift;
  const mayBeOtherClass = doubt === 'guessed' && !hasDistinctiveName(on, hierarchy);
  return { ...drift, proven: false, needs: drift.needs ?? (mayBeOtherClass ? { of: 'class' } : undefined) };
}

/**
 * Whether the class's short name has three or more words and no other use. Many packages have an `Assert` or a
 * `QueryBuilder`, but longer names rarely collide.
 */
function hasDistinctiveName(
  { classes: [firstClass, ...others], exact }: KnownType,
  { library, local }: ClassHierarchy,
): boolean {
  if (!firstClass || others.length > 0 || !exact) return false;
  const name = getShortName(firstClass.name);
  return (
    splitPascalCase(name).length > 2 && !local.isDeclaredInAnyExample(name) && !library.shortNames.hasForeignClass(name)
  );
}

function findUsedMember(shape: ClassShape, use: MemberUse, hierarchy: ClassHierarchy): FoundMember | undefined {
  const kinds: MemberKind[] = use.kind === 'any' ? ['method', 'constant', 'property'] : [use.kind];
  return kinds.map((kind) => findMember(shape, kind, use.name, hierarchy)).find(Boolean);
}
