/** A JSON object whose values have not been validated. */
export type JsonObject = Record<string, unknown>;

/** Whether `value` is an object other than an array. */
export function isRecord(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Returns `value` if it is an object other than an array, else an empty object. */
export function toRecordOrEmpty(value: unknown): JsonObject {
  return isRecord(value) ? value : {};
}

export function toArrayOrEmpty(value: unknown): unknown[] {
  return Array.isArray(value) ? value : [];
}

export function toOptionalString(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** Returns `value` if it is a string, else an empty string. */
export function toStringOrEmpty(value: unknown): string {
  return toOptionalString(value) ?? '';
}

/** Returns `value` if it is a finite number, else undefined. */
export function toOptionalNumber(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isFinite(value) ? value : undefined;
}

/** Parses `text`, or returns undefined if it is not valid JSON. */
export function tryParseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Returns all strings in `value`, at any depth. Object keys are not included. */
export function collectJsonStrings(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(collectJsonStrings) : [];
}
