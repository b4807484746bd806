import { writeFileAtomic } from './atomic-write.js';
import { CannotCheckError } from './errors.js';
import { t } from './messages.js';
import { toRecordOrEmpty, tryParseJson } from './records.js';
import { readTextFile } from './text-file.js';

const MAX_STORED_BYTES = 256 * 1024 * 1024;

/** The format of a JSON file that bxshef writes and that every later release must be able to read. */
export interface StoredFormat<Value> {
  /** The version that is written. Every earlier one is read too, and a file without one is version 1. */
  version: number;
  /** Validates `fields`, and migrates those of an earlier `version`. Returns undefined if they are damaged. */
  read: (fields: Record<string, unknown>, version: number) => Value | undefined;
  /** Creates the error for a damaged file. */
  damaged: (name: string) => Error;
}

export function readStoredFile<Value>(file: string, format: StoredFormat<Value>): Value {
  return parseStoredText(readTextFile(file, MAX_STORED_BYTES).text, file, format);
}

/** Parses `text` in `format`, and throws if it is damaged. `name` identifies the source of `text` in error messages. */
export function parseStoredText<Value>(text: string, name: string, format: StoredFormat<Value>): Value {
  const value = tryParseStoredText(text, name, format);
  if (value === undefined) throw format.damaged(name);
  return value;
}

/** As `parseStoredText`, but returns undefined if `text` is damaged. Still throws if a newer release wrote it. */
export function tryParseStoredText<Value>(
  text: string,
  name: string,
  format: Omit<StoredFormat<Value>, 'damaged'>,
): Value | undefined {
  const parsed = tryParseJson(text);
  if (parsed === undefined) return undefined;
  const { version = 1, ...fields } = toRecordOrEmpty(parsed);
  if (typeof version !== 'number' || version < 1) return undefined;
  if (version > format.version) {
    throw new CannotCheckError(
      t('{name} was written by a newer bxshef: it has format version {version}, and this one reads {known}.', {
        name,
        version,
        known: format.version,
      }),
      t('Upgrade bxshef.'),
    );
  }
  return format.read(fields, version);
}

/** Writes `version` and `fields` to `file` as JSON, atomically. */
export function writeStoredFile(
  file: string,
  { version, compact }: { version: number; compact?: boolean },
  fields: object,
): void {
  writeFileAtomic(file, `${JSON.stringify({ version, ...fields }, null, compact ? 0 : 2)}\n`);
}
