import { t } from '../../../core/messages.js';
import { formatAdvice, FOUND, createUnchecked, type Resolution } from '../../mention.js';
import type { NameIndex } from '../declarations/name-index.js';
import { getCalleeName, getStringValue } from '../syntax/ast.js';
import { findTypoMatches } from './suggestions.js';
import type { NodeCheck } from './check.js';

const TAKES_MODULE = /^(?:(?:include|require)module|ismoduleinstalled)$/;
const TAKES_EVENT = /^(?:(?:add|(?:un)?register)eventhandler(?:compatible)?|(?:un)?registermoduledependences)$/;

/** Checks the module, component and event names in string arguments. Only a portal's name index lists them. */
export const bitrixNamesCheck: NodeCheck<'call'> = {
  kinds: ['call'],
  check(node, { hierarchy: { library } }) {
    const callee = getCalleeName(node);
    const [first, second] = node.arguments;
    const text = getStringValue(first) ?? '';
    // A module id with a vendor prefix may be the reader's own module.
    const isKernelModule = /^[a-z\d]+$/.test(text);
    const listIndexedNames = (getNames: (index: NameIndex) => string[]): string[] | undefined =>
      library.indexes.length > 0 ? library.indexes.flatMap(getNames) : undefined;

    if (first && isKernelModule && TAKES_MODULE.test(callee)) {
      const modules = listIndexedNames((index) => Object.keys(index.modules));
      return [{ offset: first.start + 1, symbol: text, ...resolveBitrixName('module', text, modules) }];
    }
    if (first && callee === 'includecomponent' && /^bitrix:[\w.]+$/.test(text)) {
      const components = listIndexedNames((index) => index.components);
      return [{ offset: first.start + 1, symbol: text, ...resolveBitrixName('component', text, components) }];
    }
    const event = getStringValue(second);
    if (!second || !event || !isKernelModule || !TAKES_EVENT.test(callee)) return [];
    const events = listIndexedNames((index) => (Object.hasOwn(index.events, text) ? index.events[text]! : []));
    return [{ offset: second.start + 1, symbol: `${text}:${event}`, ...resolveBitrixName('event', event, events) }];
  },
};

/**
 * Looks `name` up in `knownNames`, and reports drift only for a probable typo: a portal has only the modules of its
 * edition, and builds some event names at run time.
 */
function resolveBitrixName(
  noun: 'module' | 'component' | 'event',
  name: string,
  knownNames: string[] | undefined,
): Resolution {
  if (!knownNames)
    return createUnchecked(
      'bitrix',
      t('only a portal knows its {noun, select, module {modules} component {components} other {events}}', { noun }),
    );
  if (knownNames.some((other) => other.toLowerCase() === name.toLowerCase())) return FOUND;
  const suggestions = findTypoMatches(name, knownNames);
  if (suggestions.length === 0)
    return createUnchecked(
      'dynamic',
      t(
        'the index lists no such {noun, select, module {module} component {component} other {event}}, but another portal may have it',
        { noun },
      ),
    );
  const message = `${t('The portal has no {noun, select, module {module} component {component} other {event}} {name}.', { noun, name })} ${formatAdvice(suggestions, '')}`;
  return { status: 'drift', kind: 'unknown-bitrix-name', proven: false, message, suggestions };
}
