import type { MentionClaim } from '../checks/check.js';
import { checkShortName, mayBeMissingLibraryClass, createUnknownShortNameDrift } from '../checks/short-name.js';
import { getNamespace, normalizePhpName, getShortName, splitPascalCase } from '../syntax/names.js';
import type { ClassHierarchy } from '../types/hierarchy.js';
import type { CodeSpanGroup } from './code-span-groups.js';
import type { SkillNameResolver } from './skill-name-resolver.js';

/** `Name`, `Name(...)`, `new Name()` or `#[Name(...)]` */
const BARE_CLASS = /^(#\[|new )?([A-Z]+[a-z][A-Za-z\d]*)(?:\(.*\))?\]?$/;

/**
 * Checks the unqualified class names in a group of code spans. An undeclared name is drift if it is listed among
 * library classes.
 */
export function checkBareClasses(
  { spans, lead }: CodeSpanGroup,
  nameResolver: SkillNameResolver,
  hierarchy: ClassHierarchy,
): MentionClaim[] {
  const classMentions = spans.flatMap(({ text, start }) => {
    const [, opening = '', name] = BARE_CLASS.exec(text) ?? [];
    return name ? { name, offset: start + opening.length, classes: hierarchy.library.findClassesNamed(name) } : [];
  });
  const declaredMentions = classMentions.filter(({ classes }) => classes.length > 0);
  const namespaces = declaredMentions.length > 0 ? (lead.match(/\w+(?:\\+\w+)+/g) ?? []).map(normalizePhpName) : [];
  const isInMentionedNamespace = declaredMentions.some(({ classes }) =>
    classes.some((name) => namespaces.includes(getNamespace(name))),
  );
  const isMostlyDeclared = declaredMentions.length > 1 && declaredMentions.length > spans.length / 2;

  return classMentions.flatMap(({ name, offset }): MentionClaim[] => {
    // A name that is qualified elsewhere is reported there.
    const resolution = nameResolver.getBoundNames(name).length > 0 ? undefined : checkShortName(name, hierarchy);
    if (resolution?.status !== 'unchecked') return resolution ? [{ offset, symbol: name, ...resolution }] : [];
    const words = splitPascalCase(name);
    const hasSharedSuffix =
      words.length > 1 && declaredMentions.some((other) => splitPascalCase(other.name).at(-1) === words.at(-1));
    if ((isInMentionedNamespace || isMostlyDeclared || hasSharedSuffix) && mayBeMissingLibraryClass(name, hierarchy)) {
      return [{ offset, symbol: name, ...createUnknownShortNameDrift(name, hierarchy) }];
    }
    // A single capitalized word need not be a class.
    return words.length > 1 ? [{ offset, symbol: name, ...resolution }] : [];
  });
}

/**
 * Converts an unchecked class name to drift if it differs by one word from one of `foundClasses`: if a skill uses the
 * library's `StringStartsWith`, it expects `StringEndsWith` from the library too.
 */
export function markMissingSiblings(
  claims: readonly MentionClaim[],
  foundClasses: ReadonlySet<string>,
  hierarchy: ClassHierarchy,
): MentionClaim[] {
  const siblings = [...foundClasses]
    .map((name) => splitPascalCase(getShortName(name)))
    .filter((words) => words.length > 2);
  return claims.map((claim) => {
    const { status, symbol, offset } = claim;
    if (status !== 'unchecked' || !BARE_CLASS.test(symbol)) return claim;
    const words = splitPascalCase(symbol);
    const isSibling = siblings.some(
      (other) =>
        other.length === words.length &&
        other[0] === words[0] &&
        other.filter((word, wordIndex) => word !== words[wordIndex]).length === 1,
    );
    return isSibling && mayBeMissingLibraryClass(symbol, hierarchy)
      ? { offset, symbol, ...createUnknownShortNameDrift(symbol, hierarchy) }
      : claim;
  });
}
