import { LOCALES, type CallContext, type Locale } from './call-context.js';
import { isEncodingSupported } from './decode.js';
import { readVariable, type Environment } from './environment.js';
import { CannotCheckError } from './errors.js';
import { t } from './messages.js';
import { findUpward } from './paths.js';
import { CONFIG_FILE } from './project.js';
import { toRecordOrEmpty, toOptionalString, tryParseJson } from './records.js';
import { readTextFileLossy } from './text-file.js';

export function resolveCallContext(cwd: string, env: Environment): CallContext {
  const config = readUnvalidatedConfig(cwd);
  const encoding = toOptionalString(config.encoding);
  return {
    locale: resolveLocale(env, toOptionalString(config.lang)),
    encoding: encoding && isEncodingSupported(encoding) ? encoding : undefined,
  };
}

/** Returns the locale from `BXSHEF_LANG`, else `lang` in the config, else the system's locale, else English. */
function resolveLocale(env: Environment, configuredLocale: string | undefined): Locale {
  const requestedLocale = readVariable(env, 'BXSHEF_LANG');
  if (requestedLocale !== undefined && !parseLocale(requestedLocale)) {
    throw new CannotCheckError(
      t('BXSHEF_LANG is "{requestedLocale}".', { requestedLocale }),
      t('Set it to one of: {locales}.', { locales: LOCALES.join(', ') }),
    );
  }
  return parseLocale(requestedLocale ?? configuredLocale) ?? parseLocale(readSystemLocale(env)) ?? 'en';
}

/** Returns the supported locale that `tag` names: `ru`, `RU`, `ru-RU` and `ru_RU.UTF-8` all give `ru`. */
function parseLocale(tag: string | undefined): Locale | undefined {
  const language = tag?.toLowerCase().split(/[^a-z]/)[0];
  return LOCALES.find((locale) => locale === language);
}

/**
 * Reads the config and ignores its errors: help needs no valid config, and a command that loads the config reports
 * them.
 */
function readUnvalidatedConfig(cwd: string): Record<string, unknown> {
  try {
    const file = findUpward(cwd, CONFIG_FILE);
    return toRecordOrEmpty(file && tryParseJson(readTextFileLossy(file).text));
  } catch {
    return {};
  }
}

function readSystemLocale(env: Environment): string | undefined {
  const [variableLocale] = ['LC_ALL', 'LC_MESSAGES', 'LANG'].flatMap((name) => readVariable(env, name) ?? []);
  return variableLocale ?? (process.platform === 'win32' ? Intl.DateTimeFormat().resolvedOptions().locale : undefined);
}
