import { createRequire } from 'node:module';
import { getCallContext, runInCallContext, type Locale } from './call-context.js';
import { resolvePackagePath } from './paths.js';

type MessageValues = Readonly<Record<string, string | number>>;
/** Translations by English message. The build compiles one catalog for each locale. */
type Catalog = Record<string, string | ((values: MessageValues) => string) | undefined>;

const catalogs = new Map<Locale, Catalog>();

export function getCurrentLocale(): Locale {
  return getCallContext().locale;
}

/**
 * Translates `message` into the current locale. With `values`, `message` is in ICU MessageFormat: `t('{count, plural,
 * one {# skill} other {# skills}} in {directory}', { count, directory })`. The build extracts both arguments from the
 * source, so they must be literals, and it fails until `locales/` has the translation.
 */
export function t(message: string, values?: MessageValues): string {
  const locale = getCurrentLocale();
  if (locale === 'en' && !values) return message;
  const catalog = catalogs.getOrInsertComputed(locale, loadCatalog);
  const translation = Object.hasOwn(catalog, message) ? catalog[message] : undefined;
  return typeof translation === 'function' ? translation(values ?? {}) : (translation ?? message);
}

/**
 * Calls `callback` with the English locale. Use it for text that is sent to a model and shares messages with the user
 * interface: a result must not depend on the locale.
 */
export function runInEnglish<Result>(callback: () => Result): Result {
  return runInCallContext({ locale: 'en' }, callback);
}

/**
 * Translates `text` that the build extracts from oclif's manifest or the portal's PHP, rather than from a `t()` call.
 */
export function translateDynamicText(text: string, values?: MessageValues): string {
  return t(text, values);
}

function loadCatalog(locale: Locale): Catalog {
  return createRequire(import.meta.filename)(resolvePackagePath(`dist/messages/${locale}.js`)) as Catalog;
}
