import { existsSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'jsonc-parser';
import { createGlobMatcher, type PathMatcher } from '../../core/glob.js';
import { readTextFileLossy } from '../../core/text-file.js';

export const MANIFEST_NAMES = ['package.json', 'composer.json'];
/** The directories that a package manager creates, each with a marker path that identifies it. */
const INSTALL_MARKERS = new Map([
  ['node_modules', '.'],
  ['vendor', 'autoload.php'],
  ['.venv', 'pyvenv.cfg'],
  ['venv', 'pyvenv.cfg'],
]);
const ENTRY_POINT_KEYS = ['main', 'module', 'types', 'typings', 'bin', 'exports', 'files'];

type PackageManifest = Record<string, unknown>;

export function isInstallDirectory(directory: string): boolean {
  const marker = INSTALL_MARKERS.get(path.basename(directory));
  return marker !== undefined && existsSync(`${directory}/${marker}`);
}

/** Parses a manifest. A malformed one yields the fields that can be recovered. */
export function parseManifest(text: string): PackageManifest {
  return { ...(parse(text) as PackageManifest | undefined) };
}

export function readPackageNames(directory: string): string[] {
  return MANIFEST_NAMES.map((name) => readManifest(path.join(directory, name)).name).filter(
    (name) => typeof name === 'string',
  );
}

/** Returns a matcher for the top-level entries that `package.json` publishes, such as `dist`. */
export function readPublishedEntries(directory: string): PathMatcher {
  const manifest = readManifest(path.join(directory, 'package.json'));
  const paths = listStrings(ENTRY_POINT_KEYS.map((key) => manifest[key]));
  return createGlobMatcher(paths.map((entry) => entry.replace(/^\.?\//, '').split('/')[0]!));
}

/** Returns the string leaves of a JSON value. */
export function listStrings(value: unknown): string[] {
  if (typeof value === 'string') return [value];
  return typeof value === 'object' && value !== null ? Object.values(value).flatMap(listStrings) : [];
}

function readManifest(file: string): PackageManifest {
  return existsSync(file) ? parseManifest(readTextFileLossy(file).text) : {};
}
