import english from 'zod/v4/locales/en.js';
import russian from 'zod/v4/locales/ru.js';
import type * as z from 'zod/mini';
import { CannotCheckError } from '../errors.js';
import { parseJsonTree } from '../json.js';
import { LineIndex } from '../lines.js';
import { getCurrentLocale, t } from '../messages.js';
import { formatDidYouMean } from '../spelling.js';
import { readTextFile } from '../text-file.js';
import { configSchema, type Config } from './schema.js';

/** Reads and validates the config `file`. Throws a `CannotCheckError` that lists every problem. */
export function readConfig(file: string): Config {
  const { text } = readTextFile(file);
  const { error } = parseJsonTree(text);
  if (error) {
    const { line, column } = new LineIndex(text).getPosition(error.offset);
    throw new CannotCheckError(
      t('{location} is not valid JSON: {reason}.', { location: `${file}:${line}:${column}`, reason: error.message }),
      t('Correct the file.'),
    );
  }
  const config: unknown = JSON.parse(text);
  const problems = formatSchemaProblems(configSchema, config);
  if (problems === '') return config as Config;
  throw new CannotCheckError(
    t('{file} is not valid:', { file }) + problems,
    t('Correct it; see docs/configuration.md.'),
  );
}

/** Validates `settings` against `schema`. Returns each problem on a new line, or an empty string if there is none. */
export function formatSchemaProblems(schema: z.ZodMiniType, settings: unknown): string {
  const { localeError } = { en: english, ru: russian }[getCurrentLocale()]();
  const { error } = schema.safeParse(settings, { error: (issue) => describeCommonIssue(issue) ?? localeError(issue) });
  return (error?.issues ?? [])
    .flatMap((issue) => describeIssue(schema, issue))
    .map((problem) => `\n  ${problem}`)
    .join('');
}

/**
 * Returns our own message for a common issue, because zod's messages use programmers' terms and its Russian is half
 * English.
 */
function describeCommonIssue(issue: z.core.$ZodRawIssue): string | undefined {
  if (issue.code === 'invalid_value')
    return t('expected one of {words}', { words: issue.values.map(String).join(', ') });
  if (issue.code === 'invalid_type') {
    return t(
      'expected {type, select, string {text} number {a number} int {a whole number} boolean {true or false} array {a list} other {an object}}',
      { type: issue.expected },
    );
  }
  if (issue.code === 'too_big' && issue.origin === 'number' && issue.inclusive)
    return t('expected at most {limit}', { limit: Number(issue.maximum) });
  if (issue.code !== 'too_small' || issue.origin !== 'number') return undefined;
  const limit = Number(issue.minimum);
  return issue.inclusive ? t('expected at least {limit}', { limit }) : t('expected more than {limit}', { limit });
}

function describeIssue(schema: z.ZodMiniType, issue: z.core.$ZodIssue): string[] {
  const keyPath = issue.path.map(String);
  if (issue.code === 'unrecognized_keys') {
    return issue.keys.map(
      (key) =>
        t('unknown key "{key}".', { key: [...keyPath, key].join('.') }) + formatUnknownKeyHint(schema, key, keyPath),
    );
  }
  if (keyPath[0] === 'version') return [t('"version": expected the number 1. Upgrade bxshef to read a newer file.')];
  return [keyPath.length > 0 ? `"${keyPath.join('.')}": ${issue.message}` : issue.message];
}

function formatUnknownKeyHint(schema: z.ZodMiniType, key: string, keyPath: string[]): string {
  if (/key$|token$/i.test(key)) return ` ${t('Keys and tokens come from the environment only.')}`;
  const knownKeys = listSchemaKeys(schema, keyPath);
  return (
    formatDidYouMean(key, knownKeys) ||
    (knownKeys.length > 0 ? ` ${t('Known keys: {keys}.', { keys: knownKeys.join(', ') })}` : '')
  );
}

/** Returns the keys of the object schema at `keyPath`, or an empty array if there is no object there. */
function listSchemaKeys(schema: z.core.$ZodType | undefined, keyPath: string[]): string[] {
  const definition = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  if (definition?.type === 'optional') return listSchemaKeys(definition.innerType, keyPath);
  if (definition?.type !== 'object') return [];
  const [firstKey, ...remainingKeys] = keyPath;
  return firstKey === undefined
    ? Object.keys(definition.shape)
    : listSchemaKeys(definition.shape[firstKey], remainingKeys);
}
