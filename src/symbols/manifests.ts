import { existsSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError, getErrorMessage } from '../core/errors.js';
import { t } from '../core/messages.js';
import { iterateAncestors } from '../core/paths.js';
import { toRecordOrEmpty, type JsonObject } from '../core/records.js';
import { readTextFileLossy } from '../core/text-file.js';
import type { SourceFile } from './source-tree.js';

const MAX_MANIFEST_BYTES = 64 * 1024 * 1024;

export interface Manifest {
  directory: string;
  json: JsonObject;
}

/**
 * Reads the manifests called `name`: the library's among `nestedFiles`, and the nearest one at or above each of
 * `directories`, which may be a subdirectory such as `src`.
 */
export function readManifests(
  directories: readonly string[],
  nestedFiles: readonly SourceFile[],
  name: string,
): Manifest[] {
  const rootManifests = directories.flatMap((directory) => findNearestInRepository(directory, name) ?? []);
  const files = new Set([
    ...rootManifests,
    ...nestedFiles.filter(({ role }) => role === 'library').map((file) => file.path),
  ]);
  return [...files].flatMap((file) => {
    try {
      return { directory: path.dirname(file), json: readManifest(file) };
    } catch (error) {
      // A nested manifest that does not parse is assumed to be a template.
      if (rootManifests.includes(file)) throw error;
      return [];
    }
  });
}

/**
 * Returns the path of the file `name` in `directory` or its nearest ancestor, searching no higher than the repository
 * root.
 */
export function findNearestInRepository(directory: string, name: string): string | undefined {
  for (const ancestor of iterateAncestors(directory)) {
    if (existsSync(path.join(ancestor, name))) return path.join(ancestor, name);
    if (existsSync(path.join(ancestor, '.git'))) break;
  }
  return undefined;
}

export function readManifest(file: string): JsonObject {
  const { text } = readTextFileLossy(file, MAX_MANIFEST_BYTES);
  try {
    return toRecordOrEmpty(JSON.parse(text));
  } catch (error) {
    throw new CannotCheckError(
      t('{file} is not valid JSON: {reason}.', { file, reason: getErrorMessage(error) }),
      t('Repair it: it tells which names belong to the library.'),
    );
  }
}
