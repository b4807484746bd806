import { expect } from 'vitest';
import { isRecorded, readFixture, RECORDING, RELEASES, writeFixture } from './releases.js';

/** Returns each path in the JSON `value`, with and without its type. For a null, only the path is listed. */
function listFields(value: unknown, fieldPath = ''): string[] {
  if (value === null) return [fieldPath];
  if (Array.isArray(value))
    return [fieldPath, `${fieldPath}: array`, ...value.flatMap((item) => listFields(item, `${fieldPath}[]`))];
  const entries = typeof value === 'object' ? Object.entries(value) : [];
  return [
    fieldPath,
    `${fieldPath}: ${typeof value}`,
    ...entries.flatMap(([key, child]) => listFields(child, `${fieldPath}.${key}`)),
  ];
}

/**
 * Expects `value` to have every field that `release` printed for the same input. `label` is the command or route and,
 * after a comma, the case.
 */
export function expectFields(release: string, label: string, value: unknown) {
  const currentFields = new Set(listFields(value));
  const name = getFieldsFixtureName(label);
  if (RECORDING && !isRecorded(release, name)) {
    const distinctFields = [...currentFields].filter((field) => !hasType(field, currentFields));
    writeFixture(release, name, distinctFields);
  }
  const releases = RELEASES.filter((candidate) => isRecorded(candidate, name));
  expect(releases, `releases that recorded "${label}"`).not.toEqual([]);
  if (!releases.includes(release)) return;
  const missingFields = readFixture(release, name).filter((field) => !currentFields.has(field));
  expect(missingFields, `fields lost from ${label}`).toEqual([]);
}

const hasType = (field: string, fields: Set<string>) => [...fields].some((other) => other.startsWith(`${field}: `));

export const getFieldsFixtureName = (label: string) =>
  `fields/${label.replace(', ', '.').replaceAll(' ', '-').toLowerCase()}`;
