import { t } from '../../../core/messages.js';
import { formatAdvice, FOUND, createUnchecked, type Resolution } from '../../mention.js';
import { isBuiltinClass } from '../syntax/builtins.js';
import type { PhpLibrary } from '../declarations/library.js';
import { getFirstWord, isBitrixName, isPlaceholderName, getShortName } from '../syntax/names.js';
import { suggestClasses, findTypoMatches } from './suggestions.js';
import type { ClassHierarchy } from '../types/hierarchy.js';
import type { MentionClaim } from './check.js';
import { resolveDeclaredClass } from './name.js';

const PLACEHOLDER_CLASS = /^(?:My|Your|Custom|Example|Some|Foo)[A-Z][a-z]/;

/**
 * Resolves a class name that has no namespace and no import. Returns undefined for a built-in class, a placeholder, or
 * a class that the text declares.
 */
export function checkShortName(name: string, hierarchy: ClassHierarchy): Resolution | undefined {
  const { library, local } = hierarchy;
  if (isBuiltinClass(name) || local.findByShortName(name).length > 0 || isPlaceholderName(name, '')) return undefined;
  if (library.findDeclarations(name).length > 0) return resolveDeclaredClass(name, library);
  if (local.isAboutLibrary) {
    if (library.findClassesNamed(name).length > 0) return FOUND;
    const resemblesLibraryClass = isTypoOfLibraryClass(name, library) || hasGlobalClassPrefix(name, library);
    if (resemblesLibraryClass && mayBeMissingLibraryClass(name, hierarchy))
      return createUnknownShortNameDrift(name, hierarchy);
  }
  return isBitrixName(name)
    ? hierarchy.explainExternalClass(name)
    : createUnchecked('unclear-owner', t('the text does not give its namespace'));
}

/** Whether the short `name` has no explanation other than being a class that the library lacks. */
export function mayBeMissingLibraryClass(name: string, { library, local }: ClassHierarchy): boolean {
  return (
    local.isAboutLibrary &&
    !PLACEHOLDER_CLASS.test(name) &&
    !local.isDeclaredInAnyExample(name) &&
    [name, name.replace(/s$/, '')].every((form) => library.findByShortName(form).length === 0) &&
    !library.hasNamespaceEndingIn(name) &&
    !library.shortNames.hasForeignClass(name)
  );
}

export function createUnknownShortNameDrift(name: string, { library }: ClassHierarchy): Resolution {
  const suggestions = suggestClasses(name, library);
  const nextStep = formatAdvice(
    [...new Set(suggestions.map(getShortName))],
    t('Correct or remove the name, or give its namespace.'),
  );
  const message = t('No class of the code is called {name}. {nextStep}', { name, nextStep });
  return { status: 'drift', kind: 'unknown-class', proven: false, message, suggestions };
}

function isTypoOfLibraryClass(name: string, library: PhpLibrary): boolean {
  const typoMatches = findTypoMatches(name, library.byShortName.keys());
  return typoMatches.some((match) => library.findByShortName(match).some(({ role }) => role === 'library'));
}

/**
 * Whether `name` has the prefix of most of the library's global classes. A library without namespaces prefixes its
 * class names: `Jobkit_Queue`, `CShopOrder`.
 */
function hasGlobalClassPrefix(name: string, { globalClasses, ownNamespaces }: PhpLibrary): boolean {
  const prefix = getFirstWord(name);
  const writtenPrefix = name.slice(0, prefix.length);
  const samePrefixClasses = globalClasses.filter(
    (other) => other.startsWith(writtenPrefix) && getFirstWord(other) === prefix,
  );
  const isLibraryPrefix =
    ownNamespaces.has(prefix) || name.startsWith(`${writtenPrefix}_`) || samePrefixClasses.length > 1;
  return writtenPrefix !== name && samePrefixClasses.length > globalClasses.length / 2 && isLibraryPrefix;
}

/** Matches a class name before a parameter, after the colon of a return type, or alone in a table cell. */
const CLASS_IN_SIGNATURE =
  /(?<=[(,|?]\s*)[A-Z][a-z]\w*(?=(?:\|[\w|]+)?\s+(?:\.{3})?\$)|(?<=\): \??)[A-Z][a-z]\w*(?![\w\\<])|(?<=\| `\??)[A-Z][a-z]\w*(?=(?:\[\])?` \|)/g;

/**
 * Reports the types in `signature`, the text of a library method's signature, that the library neither declares nor
 * imports.
 */
export function checkSignatureTypes(signature: string, start: number, hierarchy: ClassHierarchy): MentionClaim[] {
  return [...signature.matchAll(CLASS_IN_SIGNATURE)]
    .filter(([name]) => !isBuiltinClass(name) && mayBeMissingLibraryClass(name, hierarchy))
    .map(({ 0: name, index }) => ({
      offset: start + index,
      symbol: name,
      ...createUnknownShortNameDrift(name, hierarchy),
    }));
}
