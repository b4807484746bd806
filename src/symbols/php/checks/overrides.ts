import { t } from '../../../core/messages.js';
import { findNearSpellings } from '../../../core/spelling.js';
import { formatAdvice, FOUND, type Drift } from '../../mention.js';
import { findAttribute } from '../declarations/read-function.js';
import { listMembers, getMethod, formatSignature, type ClassShape, type Member } from '../declarations/shapes.js';
import type { NodeOf } from '../syntax/ast.js';
import type { Scope } from '../types/scope.js';
import { appendSignature, type NodeCheck, type MentionClaim } from './check.js';
import { checkMissingImplementations, findUnimplementedMethods } from './missing-implementations.js';

const VISIBILITY_RANK = { private: 0, protected: 1, public: 2 };

/** Checks a class against its library ancestors. An override counts as a mention of the overridden method. */
export const overridesCheck: NodeCheck<'class' | 'enum'> = {
  kinds: ['class', 'enum'],
  check(node, scope) {
    const shape = scope.code.declarations.classes.get(node);
    if (!shape) return [];
    const ancestors = scope.hierarchy.getLineage(shape).shapes.slice(1);
    const libraryAncestors = ancestors.filter(({ origin }) => origin === 'library');
    const base = libraryAncestors.find(({ kind }) => kind !== 'trait') ?? libraryAncestors[0];
    if (!base) return [];

    const claims = (node.body ?? []).flatMap((member): MentionClaim[] => {
      const method = member.kind === 'method' && getMethod(shape, member.name.name || '');
      if (!method || method.name.startsWith('__')) return [];
      const location = { offset: member.name.start, symbol: `${base.name}::${method.name}` };
      const owners = ancestors.filter((ancestor) => getMethod(ancestor, method.name));
      if (owners.length === 0)
        return checkNonOverridingMethod(member, shape, base, scope).map((resolution) => ({
          ...location,
          ...resolution,
        }));
      if (owners[0]?.origin !== 'library') return [];
      const [violation] = owners.flatMap((owner) => checkOverrideCompatibility(method, owner, shape, scope) ?? []);
      return [{ ...location, ...(violation ?? FOUND) }];
    });
    const parent = libraryAncestors.find(({ name }) => name === shape.parent);
    if (parent?.final && scope.hierarchy.getShapes(parent.name).length === 1) {
      const message = t('{parent} is final, so no class can extend it.', { parent: parent.name });
      claims.push({
        offset: node.name?.start ?? node.start,
        symbol: parent.name,
        status: 'drift',
        kind: 'invalid-override',
        proven: true,
        message,
        suggestions: [],
      });
    }
    // A method that is reported as misnamed already accounts for the missing implementation.
    const isExplained = claims.some((claim) => claim.status === 'drift' && !claim.needs);
    return isExplained ? claims : [...claims, ...checkMissingImplementations(node, shape, scope)];
  },
};

/** Returns drift if PHP would reject `method` as an override of the method in `owner`. */
function checkOverrideCompatibility(
  method: Member,
  owner: ClassShape,
  subclass: ClassShape,
  scope: Scope,
): Drift | undefined {
  const inherited = getMethod(owner, method.name)!;
  if (
    owner.origin !== 'library' ||
    !inherited.parameters ||
    (inherited.visibility === 'private' && !inherited.abstract)
  )
    return undefined;
  // A class may replace a method of its own trait freely. Only an abstract one constrains it, and not its visibility.
  const isFromDirectTrait = owner.kind === 'trait' && !isInheritedFromParent(owner, subclass, scope);
  if (isFromDirectTrait && !inherited.abstract) return undefined;
  if (
    owner.kind === 'trait' &&
    !isFromDirectTrait &&
    scope.hierarchy
      .getLineage(subclass)
      .shapes.slice(1)
      .find((shape) => getMethod(shape, method.name)) !== owner
  )
    return undefined;

  const name = `${owner.name}::${inherited.name}()`;
  const [visibility, inheritedVisibility] = [method.visibility ?? 'public', inherited.visibility ?? 'public'] as const;
  const problem = inherited.final
    ? t('{name} is final, so it cannot be overridden.', { name })
    : inherited.static !== method.static
      ? inherited.static
        ? t('{name} is static, so its override must be static too.', { name })
        : t('{name} is not static, so its override cannot be.', { name })
      : !isFromDirectTrait && VISIBILITY_RANK[visibility] < VISIBILITY_RANK[inheritedVisibility]
        ? t('{name} is {needed}, so its override cannot be {visibility}.', {
            name,
            needed: inheritedVisibility,
            visibility,
          })
        : undefined;
  if (!problem) return undefined;
  const signature = formatSignature(inherited);
  const proven = scope.hierarchy.getShapes(owner.name).length === 1;
  return {
    status: 'drift',
    kind: 'invalid-override',
    proven,
    message: appendSignature(problem, signature),
    suggestions: [],
    signature,
  };
}

function isInheritedFromParent(trait: ClassShape, { parent }: ClassShape, { hierarchy }: Scope): boolean {
  return hierarchy.getShapes(parent ?? '').some((shape) => hierarchy.getLineage(shape).shapes.includes(trait));
}

/**
 * Checks a method that overrides nothing. Such a method is usually the class's own, so it is reported only if it can
 * have no purpose other than overriding.
 */
function checkNonOverridingMethod(
  node: NodeOf<'method'>,
  shape: ClassShape,
  base: ClassShape,
  scope: Scope,
): (Drift & Pick<MentionClaim, 'needs'>)[] {
  const { shapes, outside, outsideInterfaces } = scope.hierarchy.getLineage(shape);
  const ancestors = shapes.slice(1);
  if (outside.length + outsideInterfaces.length > 0 || ancestors.some(({ open, mixins }) => open || mixins.length > 0))
    return [];
  const { name, visibility } = getMethod(shape, node.name.name)!;
  const hasOverrideAttribute = findAttribute(node, 'Override') !== undefined;
  const isUsed =
    new RegExp(`(?:->|::|['"])${name.replace(/\W/g, '.')}\\b`, 'i').test(scope.code.syntax.source) ||
    node.attrGroups?.length;
  if (!hasOverrideAttribute && (isUsed || visibility === 'private')) return [];

  const unimplemented = shape.abstract ? [] : findUnimplementedMethods(shapes).map(({ member }) => member);
  const inherited = ancestors
    .flatMap((ancestor) => listMembers(ancestor, 'method'))
    .filter((method) => method.visibility !== 'private');
  const similarNames = findNearSpellings(
    name,
    unimplemented.map((method) => method.name),
  );
  const isHook = visibility === 'protected';
  const isCalledByName = ancestors.some(({ callsByName }) => callsByName);
  const proven = hasOverrideAttribute || (isHook && !!shape.final && !isCalledByName && base.kind !== 'trait');
  const isLikely = similarNames.length > 0 || (isHook && unimplemented.length > 0);
  if (!proven && !isLikely && !(isHook && !isCalledByName && scope.hierarchy.local.isAbridged)) return [];

  const candidates = [
    similarNames,
    unimplemented.map((method) => method.name),
    findNearSpellings(
      name,
      inherited.map((method) => method.name),
    ),
  ];
  const names = candidates.find((list) => list.length > 0) ?? [];
  return [
    {
      status: 'drift',
      kind: 'unknown-member',
      proven,
      message: `${t('{base} has no method {name} to override.', { base: base.name, name })} ${formatAdvice(names, t('Correct or remove the method.'))}`,
      suggestions: names.map((suggestedName) => `${base.name}::${suggestedName}`),
      signature: inherited.filter((method) => method.name === names[0]).map(formatSignature)[0],
      needs: proven || isLikely ? undefined : { of: 'another-example', example: shape },
    },
  ];
}
