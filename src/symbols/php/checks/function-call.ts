import { t } from '../../../core/messages.js';
import { formatAdvice, FOUND, createUnchecked, type Resolution } from '../../mention.js';
import { isBuiltinFunction } from '../syntax/builtins.js';
import type { PhpLibrary } from '../declarations/library.js';
import { getFirstWord, isPlaceholderName } from '../syntax/names.js';
import { suggestNames, findTypoMatches } from './suggestions.js';
import { resolveCalledMethod } from '../types/called-method.js';
import { checkArguments } from './arguments.js';
import { createDeprecationDrift, type NodeCheck } from './check.js';

const COMMON_PREFIX = /^(?:add|array|create|get|has|is|make|set|str|to|wp)$/;

/** Checks `a()`. The existence of a namespaced function is checked by `checkName`, like that of a class. */
export const functionCallCheck: NodeCheck<'call'> = {
  kinds: ['call'],
  check(node, scope) {
    const { what } = node;
    if (
      what?.kind !== 'name' ||
      what.name === '' ||
      isPlaceholderName(what.name, '') ||
      resolveCalledMethod(node, scope)
    )
      return [];
    const offset = what.start;
    const { name: symbol, declared, isLocal } = scope.resolveFunction(what.name, offset);
    if (isLocal || isBuiltinFunction(symbol)) return [];
    if (!declared)
      return symbol.includes('\\') ? [] : [{ offset, symbol, ...checkGlobalFunction(symbol, scope.hierarchy.library) }];

    const violations = checkArguments({ node, args: node.arguments }, declared, { symbol, offset }, scope);
    if (violations.length > 0) return violations;
    return [
      {
        offset,
        symbol,
        ...(declared.deprecated === undefined ? FOUND : createDeprecationDrift(`${symbol}()`, declared.deprecated)),
      },
    ];
  },
};

/**
 * Resolves a global function that `library` does not declare. Any package may declare it, so it is drift only if `name`
 * resembles the library's functions.
 */
export function checkGlobalFunction(name: string, library: PhpLibrary): Resolution {
  const knownNames = library.listFunctions('').map((other) => other.name);
  const prefix = getFirstWord(name);
  const samePrefixNames = knownNames.filter((other) => getFirstWord(other) === prefix);
  const hasLibraryPrefix =
    prefix !== name.toLowerCase() &&
    !COMMON_PREFIX.test(prefix) &&
    (library.ownNamespaces.has(prefix) || (samePrefixNames.length > 1 && samePrefixNames.length === knownNames.length));
  const typoMatches = findTypoMatches(name, knownNames);
  if (typoMatches.length === 0 && !(hasLibraryPrefix && samePrefixNames.length > 0)) {
    // Capitalized function names are rare outside Bitrix.
    const cause = /^[A-Z]|^bx|^bitrix_/.test(name) && library.indexes.length === 0 ? 'bitrix' : 'outside-code';
    return createUnchecked(cause, t('the code has no such function, and it may be of another package'));
  }
  const suggestions = [...new Set([...typoMatches, ...suggestNames(name, knownNames), ...samePrefixNames])].slice(0, 5);
  const message = `${t('The code has no function {name}.', { name })} ${formatAdvice(suggestions, '')}`;
  return { status: 'drift', kind: 'unknown-class', proven: false, message, suggestions };
}
