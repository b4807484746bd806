import { formatAlternatives } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { findNearSpellings } from '../../core/spelling.js';
import type { Language } from '../language.js';
import { formatAdvice, FOUND, createUnchecked, type Resolution, type Mention } from '../mention.js';
import { createPlainTextLanguage } from '../plain-text.js';
import { mayCallRest, findRestUses, type RestUse } from './calls.js';
import { readRestNames, type RestNames } from './names.js';

const PLACEHOLDER = /(?:^|\.)(?:method|(?:my|your|some)\w*|xxx|foo|example)(?:\.|$)|method_?name/i;
/** The event in whose handler a module registers custom REST methods and events. */
const DECLARES_CUSTOM_NAMES = /OnRestServiceBuildDescription/i;
const IN_BACKTICKS = /(?<=`)(?:[a-z]\w*(?:\.\w+)+|[oO][nN][A-Z]\w+)(?=`)/g;

/** Returns the `Language` that checks Bitrix24's REST methods and events, which do not depend on the library. */
export function openRest(): Language {
  let names: RestNames | undefined;
  return createPlainTextLanguage((texts) => {
    if (!texts.some(mayCallRest)) return [];
    names ??= readRestNames();
    const declaresCustomNames = texts.some((text) => DECLARES_CUSTOM_NAMES.test(text));
    return texts.map((text) => findRestMentions(text, names!, declaresCustomNames));
  });
}

function findRestMentions(text: string, names: RestNames, declaresCustomNames: boolean): Mention[] {
  const scopes = new Set([...names.method.keys()].map(getRestScope));
  const callMentions = findRestUses(text)
    .filter(({ name, isSurelyRest }) => isSurelyRest || (name.includes('.') && scopes.has(getRestScope(name))))
    .map((use) => ({ offset: use.offset, symbol: use.name, ...checkRestUse(use, names, declaresCustomNames) }));
  // Outside a call, a dotted name may be a component, a module or a field, so it is never drift.
  const proseMentions = [...text.matchAll(IN_BACKTICKS)].flatMap(({ 0: symbol, index: offset }): Mention[] => {
    const key = symbol.toLowerCase();
    if (names.method.has(key) || names.event.has(key)) return [{ offset, symbol, ...FOUND }];
    const mayBeMethod = symbol.split('.').length > 2 && scopes.has(getRestScope(symbol));
    return mayBeMethod ? [{ offset, symbol, ...createUnchecked('unclear-owner', t('it is not in a REST call')) }] : [];
  });
  return [...callMentions, ...proseMentions];
}

function checkRestUse({ kind, name }: RestUse, names: RestNames, declaresCustomNames: boolean): Resolution {
  const documentedName = names[kind].get(name.toLowerCase());
  if (documentedName?.replacements) {
    const { replacements } = documentedName;
    const nextStep =
      replacements.length > 0
        ? t('Use {names}.', { names: formatAlternatives(replacements) })
        : t('Nothing is named to replace it.');
    const message = t('The REST {kind, select, method {method} other {event}} {name} is deprecated. {nextStep}', {
      kind,
      name: documentedName.name,
      nextStep,
    });
    return { status: 'drift', kind: 'deprecated-rest-name', proven: true, message, suggestions: replacements };
  }
  if (documentedName) return FOUND;
  if (PLACEHOLDER.test(name)) return createUnchecked('placeholder', t('it stands for any name'));
  const spellings = [...names[kind].values()].map((restName) => restName.name);
  const suggestions = findNearSpellings(name, spellings).slice(0, 5);
  if (declaresCustomNames && suggestions.length === 0)
    return createUnchecked('example', t('the example adds REST names of its own'));
  const nextStep = formatAdvice(
    suggestions,
    t('Correct it, or name it in --ignore if a module of the portal adds it.'),
  );
  const message = t(
    "Bitrix24's documentation has no REST {kind, select, method {method} other {event}} {name}. {nextStep}",
    { kind, name, nextStep },
  );
  // Not proven: the documentation lags behind the product, and any module may add names.
  return { status: 'drift', kind: 'unknown-rest-name', proven: false, message, suggestions };
}

function getRestScope(method: string): string {
  return method.split('.')[0]!.toLowerCase();
}
