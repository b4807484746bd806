import path from 'node:path';
import { t } from '../../../core/messages.js';
import { findNearSpellings } from '../../../core/spelling.js';
import { formatAdvice, FOUND, createUnchecked, type Resolution } from '../../mention.js';
import type { PhpLibrary } from '../declarations/library.js';
import type { LocalCode } from '../declarations/local-code.js';
import {
  isBitrixName,
  mayBeRelativeBitrixName,
  getNamespace,
  formatHomoglyphNote,
  listNamePrefixes,
  qualifyName,
  getRootSegment,
  getShortName,
} from '../syntax/names.js';
import { suggestClasses } from './suggestions.js';
import { createDeprecationDrift } from './check.js';

/**
 * Classes that Bitrix's ORM creates at run time. `Bitrix\Main\Entity` holds former class names, which its loader
 * defines as aliases.
 */
const GENERATED = /\\EO_\w+$|^Bitrix\\(?:Iblock\\Elements|Main\\Entity)(?:\\|$)/i;

export interface NameUse {
  name: string;
  /** `class` where a namespace is not valid, as after `new`. */
  as: 'class' | 'function' | 'anything';
  /** True in a string, where Bitrix's ORM names an entity by its class name without the `Table` suffix. */
  mayBeEntity?: boolean;
}

/**
 * Resolves a qualified name. A missing name is drift only if it is in a namespace that `library` owns, or is a misspelt
 * partial name.
 */
export function checkName({ name, as, mayBeEntity }: NameUse, library: PhpLibrary, local: LocalCode): Resolution {
  if (as === 'function' && isFunctionOrConstant(name, library)) return FOUND;
  const declarations = library.findDeclarations(name);
  const classes = declarations.map((declaration) => declaration.name);
  const namespaces = library.getNamespaceSpellings(name);
  // Bitrix's autoloader is case-insensitive, and its code spells some names inconsistently.
  if (classes.includes(name) || declarations.some(({ indexed }) => indexed)) return resolveDeclaredClass(name, library);
  if (as !== 'class' && namespaces.includes(name)) return FOUND;
  if (local.declares(name) && classes.length === 0) return createUnchecked('example', t('the example declares it'));

  const suffixMatches = library.findClassesEndingIn(name).map((fullName) => fullName.slice(-name.length));
  if (suffixMatches.includes(name)) return FOUND;
  const [spelling] = [...classes, ...(as === 'class' ? [] : namespaces), ...suffixMatches];
  if (spelling) return createWrongCaseDrift(name, spelling);
  if (as !== 'class' && library.hasNamespaceEndingIn(name)) return FOUND;

  const ownDepth = library.getOwnedDepth(name);
  const rootDepth = library.getRootDepth(name);
  if (ownDepth === 0) {
    const reason = t('the code declares nothing under {root}', { root: listNamePrefixes(name)[rootDepth - 1]! });
    return (
      checkMisspeltPartialName(name, library) ?? createUnchecked(isBitrixName(name) ? 'bitrix' : 'outside-code', reason)
    );
  }

  const siblingNames = listSiblingFunctionsAndConstants(name, library);
  if ((as !== 'class' && siblingNames.includes(name)) || library.isAlias(name)) return FOUND;
  const dependency = library.composer.findDependency(name, ownDepth);
  if (dependency)
    return createUnchecked(
      'outside-code',
      t('it belongs to the dependency {dependency}, which is not under --code', { dependency }),
    );
  const undeclaredPrefix = listNamePrefixes(name)[ownDepth];
  if (undeclaredPrefix && local.hasNamespace(undeclaredPrefix))
    return createUnchecked('example', t("{foreign} is the example's own namespace", { foreign: undeclaredPrefix }));
  if (GENERATED.test(name)) return createUnchecked('dynamic', t("Bitrix's ORM generates it at run time"));
  if (mayBeEntity && library.findDeclarations(`${name}Table`).length > 0) {
    return createUnchecked('dynamic', t("it is the ORM's name for the entity of {name}Table", { name }));
  }
  if (undeclaredPrefix !== name && /\\vendor$/i.test(undeclaredPrefix ?? ''))
    return createUnchecked('outside-code', t('directories named vendor are not read'));

  if (as === 'function') {
    const similarNames = findNearSpellings(getShortName(name), siblingNames.map(getShortName));
    const suggestions = similarNames.map((shortName) => qualifyName(getNamespace(name), shortName));
    const message = `${t('The code has no function or constant {name}.', { name })} ${formatAdvice(suggestions, t('Correct or remove the name.'))}`;
    return { status: 'drift', kind: 'unknown-class', proven: true, message, suggestions };
  }
  const suggestions = suggestClasses(name, library);
  if (namespaces.length > 0) {
    const message = `${t('{name} is a namespace in the code, not a class.', { name })} ${formatAdvice(suggestions, t('Name a class in it.'))}`;
    return { status: 'drift', kind: 'namespace-as-class', proven: true, message, suggestions };
  }
  const mayBeSibling = ownDepth === rootDepth && undeclaredPrefix !== name;
  const fallbackAdvice = mayBeSibling
    ? t('If {foreign} is another package of {root}, add it with --code or leave it out with --ignore.', {
        foreign: undeclaredPrefix!,
        root: getRootSegment(name),
      })
    : t('Correct or remove the name.');
  // Another package of the same vendor may be a transitive dependency, which no manifest here lists.
  const isUnproven =
    mayBeSibling && library.composer.isOutsideAutoload(name) && library.findByShortName(name).length === 0;
  const message = `${describeAbsence(name, library)} ${formatAdvice(isUnproven ? [] : suggestions, fallbackAdvice)}`;
  return { status: 'drift', kind: 'unknown-class', proven: !isUnproven, message, suggestions };
}

/** Returns `FOUND` for a class that `library` declares, or drift if all its declarations are deprecated. */
export function resolveDeclaredClass(name: string, library: PhpLibrary): Resolution {
  const deprecationNotes = library.mayBeDeprecated(name)
    ? library.getShapes(name).map(({ deprecated }) => deprecated)
    : [];
  return deprecationNotes.length > 0 && deprecationNotes.every((text) => text !== undefined)
    ? createDeprecationDrift(name, deprecationNotes[0]!)
    : FOUND;
}

/**
 * Reports a partial name such as `Security\FixUsr`, whose root is not the library's but which nearly matches the end of
 * a class name.
 */
function checkMisspeltPartialName(name: string, library: PhpLibrary): Resolution | undefined {
  if (mayBeRelativeBitrixName(name) || !library.hasNamespaceEndingIn(getNamespace(name))) return undefined;
  const shortName = getShortName(name);
  const suggestions = suggestClasses(name, library)
    .filter((other) => getNamespace(other).endsWith(`\\${getNamespace(name)}`))
    .filter((other) => findNearSpellings(shortName, [getShortName(other)]).length > 0);
  if (suggestions.length === 0) return undefined;
  const message = `${t('No class of the code ends in {name}.', { name })} ${formatAdvice(suggestions, '')}`;
  return { status: 'drift', kind: 'unknown-class', message, suggestions, proven: false };
}

function listSiblingFunctionsAndConstants(name: string, library: PhpLibrary): string[] {
  const namespace = getNamespace(name);
  const constants = library.listConstants(namespace).filter((other) => getNamespace(other) === namespace);
  return [...library.listFunctions(namespace).map((other) => other.name), ...constants];
}

function isFunctionOrConstant(name: string, library: PhpLibrary): boolean {
  return listSiblingFunctionsAndConstants(name, library).some((other) => other.toLowerCase() === name.toLowerCase());
}

function describeAbsence(name: string, library: PhpLibrary): string {
  const stub = library.findByShortName(name).find((declaration) => declaration.name === name);
  if (stub) return t('{name} is declared only by a stub or a test ({file}).', { name, file: path.basename(stub.file) });
  return t('{name} does not exist in the code.', { name }) + formatHomoglyphNote(name);
}

function createWrongCaseDrift(name: string, spelling: string): Resolution {
  const message = t(
    'The code spells {name} as {spelling}. PHP ignores case, but an autoloader may not: write it as the code does.',
    { name, spelling },
  );
  return { status: 'drift', kind: 'wrong-case', proven: false, message, suggestions: [spelling] };
}
