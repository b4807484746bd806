import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { toArrayOrEmpty, toRecordOrEmpty } from '../core/records.js';
import { readStoredFile } from '../core/stored.js';
import type { EvalResult } from './types.js';

const ARRAY_FIELDS = ['interval', 'reasons', 'skills', 'withoutPhrases', 'notOffered', 'thefts', 'notes', 'cases'];

/** Reads the output of `eval --format json` or `check --format json`, without validating its shape. */
export function readResultJson(file: string): Record<string, unknown> {
  return readStoredFile(file, {
    version: 1,
    read: (fields) => toRecordOrEmpty(fields.eval ?? fields),
    damaged: createInvalidResultError,
  });
}

export function createInvalidResultError(file: string): CannotCheckError {
  return new CannotCheckError(
    t('{file} is not a result of eval.', { file }),
    t('Save one with bxshef eval --format json.'),
  );
}

export function readEvalResult(file: string): EvalResult {
  const value = readResultJson(file);
  const hasArrayFields = (record: unknown, keys: string[]): boolean =>
    keys.every((key) => Array.isArray(toRecordOrEmpty(record)[key]));
  const isCompleteResult = (result: Record<string, unknown>): boolean =>
    typeof result.gate === 'string' &&
    Boolean(result.usage) &&
    hasArrayFields(result, ARRAY_FIELDS) &&
    [...toArrayOrEmpty(result.cases), ...toArrayOrEmpty(result.differences)].every((entry) =>
      hasArrayFields(entry, ['picks', 'expected']),
    );
  if (![value, ...toArrayOrEmpty(value.selectors).map(toRecordOrEmpty)].every(isCompleteResult))
    throw createInvalidResultError(file);
  return value as unknown as EvalResult;
}
