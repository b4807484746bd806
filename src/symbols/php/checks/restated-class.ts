import { listMembers, type ClassShape } from '../declarations/shapes.js';
import { getShortName } from '../syntax/names.js';
import type { ClassNode, NodeOf } from '../syntax/ast.js';
import { findMember } from '../types/members.js';
import type { Scope } from '../types/scope.js';
import type { KnownType } from '../types/type.js';
import { createCallViolation, formatUnknownParameter } from './arguments.js';
import type { NodeCheck, MentionClaim } from './check.js';
import { checkMember } from './member.js';
import { checkSignatureTypes, mayBeMissingLibraryClass, createUnknownShortNameDrift } from './short-name.js';

/**
 * Checks a snippet that repeats the declaration of a library class, as reference pages do. Each member in it must
 * exist.
 */
export const restatedClassCheck: NodeCheck<'class' | 'interface' | 'trait' | 'enum'> = {
  kinds: ['class', 'interface', 'trait', 'enum'],
  check(node, scope) {
    const { hierarchy } = scope;
    const restatedShape = scope.code.declarations.classes.get(node);
    const classes = restatedShape && hierarchy.local.isAbridged ? hierarchy.library.getShapes(restatedShape.name) : [];
    const libraryClasses = classes.filter(
      ({ kind, name }) =>
        kind === node.kind && hierarchy.library.findDeclarations(name).some(({ role }) => role === 'library'),
    );
    if (!restatedShape || !libraryClasses[0]) return [];
    // If few methods match, the class is the reader's own and only shares the name.
    const methods = listMembers(restatedShape, 'method').filter(
      ({ name, visibility }) => name !== '__construct' && visibility !== 'private',
    );
    const sharedMethods = methods.filter(({ name }) => findMember(libraryClasses[0]!, 'method', name, hierarchy));
    if (sharedMethods.length < Math.floor(methods.length / 2) || (restatedShape.parent && !libraryClasses[0].parent))
      return [];
    const on: KnownType = { classes: libraryClasses, exact: true, doubt: 'likely' };

    const memberClaims = (node.body ?? []).flatMap((member): MentionClaim[] => {
      if (member.kind === 'method' && member.visibility !== 'private') {
        const { name, start: offset } = member.name;
        return [
          ...checkMember({ on, kind: 'method', name, offset }, hierarchy),
          ...checkParameterNames(member, libraryClasses[0]!, scope),
          ...checkSignatureTypes(
            scope.getText({ start: offset, end: member.body?.start ?? member.end }),
            offset,
            hierarchy,
          ),
        ];
      }
      const names =
        member.kind === 'enumcase'
          ? [member.name]
          : member.kind === 'classconstant'
            ? member.constants.flatMap(({ name }) => name ?? [])
            : [];
      return names.flatMap(({ name, start: offset }) => checkMember({ on, kind: 'constant', name, offset }, hierarchy));
    });
    return [...checkSupertypes(node, libraryClasses[0], scope), ...memberClaims];
  },
};

/** Reports the supertypes of `restatedNode` that are neither library classes nor ancestors of `libraryClass`. */
function checkSupertypes(
  restatedNode: ClassNode,
  libraryClass: ClassShape,
  { code, nameResolver, hierarchy }: Scope,
): MentionClaim[] {
  const { shapes, outside, outsideInterfaces } = hierarchy.getLineage(libraryClass);
  const ancestors = [...shapes.map(({ name }) => name), ...outside, ...outsideInterfaces].map(getShortName);
  return [restatedNode.extends, restatedNode.implements].flat().flatMap((node): MentionClaim[] => {
    if (node?.kind !== 'name' || ancestors.includes(node.name)) return [];
    const { name, start: offset } = node;
    // An imported or fully qualified name is reported where it is qualified.
    const isUnresolved = nameResolver.resolve(name, code.imports.getContext(offset)).startsWith('?');
    return isUnresolved && mayBeMissingLibraryClass(name, hierarchy)
      ? [{ offset, symbol: name, ...createUnknownShortNameDrift(name, hierarchy) }]
      : [];
  });
}

/** Reports parameter names that differ from the library's, since a reader may use them as named arguments. */
function checkParameterNames(
  restatedMethod: NodeOf<'method'>,
  libraryClass: ClassShape,
  { hierarchy }: Scope,
): MentionClaim[] {
  const method = findMember(libraryClass, 'method', restatedMethod.name.name, hierarchy)?.member;
  const names = method?.parameters?.map(({ name }) => name);
  if (!method || !names) return [];
  const symbol = `${libraryClass.name}::${method.name}`;
  return restatedMethod.arguments.flatMap(({ name }) =>
    !name || names.includes(name.name)
      ? []
      : createCallViolation(formatUnknownParameter(symbol, name.name), method, { symbol, offset: name.start }),
  );
}
