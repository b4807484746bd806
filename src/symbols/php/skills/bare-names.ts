import type { Document } from '../../../skills/types.js';
import type { MentionClaim } from '../checks/check.js';
import { checkSignatureTypes } from '../checks/short-name.js';
import type { ClassHierarchy } from '../types/hierarchy.js';
import { checkBareClasses, markMissingSiblings } from './bare-classes.js';
import { checkBareMembers, mayNameMembers } from './bare-members.js';
import type { ResolvedPage } from './read-skills.js';
import { groupCodeSpans } from './code-span-groups.js';

/**
 * Returns `documentClaims` plus the claims for each `method()` and `Class` that the document's prose names without an
 * owner or namespace.
 */
export function checkBareNames(
  { document, nameResolver }: ResolvedPage,
  documentClaims: readonly MentionClaim[],
  skillClaims: readonly MentionClaim[],
  hierarchy: ClassHierarchy,
): MentionClaim[] {
  const { library } = hierarchy;
  const groups = groupCodeSpans(document);
  const classes = groups.flatMap((group) => checkBareClasses(group, nameResolver, hierarchy));
  const foundClasses = new Set(
    [...skillClaims, ...classes].filter(({ status }) => status === 'found').map(({ symbol }) => symbol.split('::')[0]!),
  );
  const claims = markMissingSiblings([...documentClaims, ...classes], foundClasses, hierarchy);
  const memberGroups = groups.filter(mayNameMembers);
  if (memberGroups.length === 0) return claims;

  const contextWords = memberGroups.flatMap(({ lead }) => lead.match(/\b[A-Z]\w+/g) ?? []);
  const names = [...new Set([...foundClasses, ...contextWords])].flatMap((name) =>
    name.includes('\\') ? name : (nameResolver.getBoundNames(name)[0] ?? library.findClassesNamed(name)),
  );
  const relevantClasses = hierarchy.local.isAboutLibrary
    ? [...new Set(names)].flatMap((name) => library.getShapes(name))
    : [];
  const members = memberGroups.flatMap((group) => checkBareMembers(group, relevantClasses, hierarchy));
  const types = members.flatMap(({ status, offset }) =>
    status === 'found' ? checkSignatureTypes(getTableSignature(document, offset), offset, hierarchy) : [],
  );
  return [...claims, ...members, ...types.filter(({ symbol }) => nameResolver.getBoundNames(symbol).length === 0)];
}

/**
 * Returns the method signature at `offset` in a table row, with the next cell, which may hold its return type. Empty
 * outside a table.
 */
function getTableSignature({ file: { text } }: Document, offset: number): string {
  const isInRow = /^[\s>]*\|\s*`$/.test(text.slice(text.lastIndexOf('\n', offset) + 1, offset));
  return (isInRow && /^[^`]*`(?: \| `[^`]*` \|)?/.exec(text.slice(offset, offset + 400))?.[0]) || '';
}
