import { createHash } from 'node:crypto';
import { expect } from 'vitest';

export type FixtureFiles = Record<string, string>;
/** The machine-specific values, by placeholder name. */
export type PlaceholderValues = Record<string, string>;

// A climb stores a checksum in its files and digests of the locked files, so both must be recomputed after a
// placeholder is filled. These are the released formulas.
const computeDigest = (text: string) => createHash('sha256').update(text).digest('base64url');

function fillChecksum(text: string) {
  if (!text.includes('{{seal}}')) return text;
  const { version: _version, seal: _seal, ...content } = JSON.parse(text);
  return text.replace('{{seal}}', createHash('sha256').update(JSON.stringify(content)).digest('hex'));
}

export function fillPlaceholders(files: FixtureFiles, placeholderValues: PlaceholderValues): FixtureFiles {
  const substituteValues = (text: string) =>
    text.replace(/\{\{(\w+)\}\}/g, (placeholder, name) => placeholderValues[name] ?? placeholder);
  const fillFile = (name: string) =>
    fillChecksum(
      substituteValues(files[name]).replace(/\{\{digest:(.+?)\}\}/g, (_, otherName) =>
        computeDigest(fillFile(otherName)),
      ),
    );
  return Object.fromEntries(Object.keys(files).map((name) => [substituteValues(name), fillFile(name)]));
}

/** The inverse of `fillPlaceholders`. Asserts that filling the result gives `files` again. */
export function insertPlaceholders(files: FixtureFiles, placeholderValues: PlaceholderValues): FixtureFiles {
  const replaceValues = (text: string, values: PlaceholderValues) =>
    Object.entries(values).reduce((result, [name, value]) => result.replaceAll(value, `{{${name}}}`), text);
  const varyingFiles = Object.entries(files).filter(([, text]) => replaceValues(text, placeholderValues) !== text);
  const digests = Object.fromEntries(varyingFiles.map(([name, text]) => [`digest:${name}`, computeDigest(text)]));
  const result = Object.fromEntries(
    Object.entries(files).map(([name, text]) => {
      const template = replaceValues(text, { ...placeholderValues, ...digests });
      return [
        replaceValues(name, placeholderValues),
        template === text ? text : template.replace(/(?<="seal": ")\w+/, '{{seal}}'),
      ];
    }),
  );
  expect(fillPlaceholders(result, placeholderValues)).toEqual(files);
  return result;
}
