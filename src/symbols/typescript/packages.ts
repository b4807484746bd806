import { statSync } from 'node:fs';
import path from 'node:path';
import { collectJsonStrings, toRecordOrEmpty, type JsonObject } from '../../core/records.js';
import { readManifests } from '../manifests.js';
import type { SourceTree } from '../source-tree.js';

export interface NpmPackage {
  name: string;
  directory: string;
  manifest: JsonObject;
}

export type NpmPackages = Map<string, NpmPackage>;

const SOURCE_EXTENSIONS = ['.ts', '.tsx', '.mts', '.cts', '.d.ts', '.js', '.jsx', '.mjs', '.cjs'];
const EXTENSION = /(?:\.d)?\.[cm]?[jt]sx?$/;
const BUILD_DIRECTORY = /^(?:dist|build|out|output|lib|esm?|cjs|umd|types|typings|module|commonjs)(?:[-_.]\w+)?$/;

/**
 * Returns the packages under `--code`, by name. If two have the same name, a published one takes precedence over a
 * private one.
 */
export function findPackages(tree: SourceTree): NpmPackages {
  const packages = new Map<string, NpmPackage>();
  for (const { directory, json: manifest } of readManifests(tree.directories, tree.packageFiles, 'package.json')) {
    const { name } = manifest;
    if (typeof name !== 'string') continue;
    const previousManifest = packages.get(name)?.manifest;
    if (!previousManifest || previousManifest.private) packages.set(name, { name, directory, manifest });
  }
  return packages;
}

/** Splits `@scope/name/sub` into the package `@scope/name` and the subpath `./sub`. */
export function splitSpecifier(specifier: string): { name: string; subpath: string } {
  const name = specifier
    .split('/')
    .slice(0, specifier.startsWith('@') ? 2 : 1)
    .join('/');
  return { name, subpath: `.${specifier.slice(name.length)}` };
}

/** Returns the manifest's `exports` by subpath, or undefined if it has none, in which case any file may be imported. */
export function getExportMap({ manifest }: NpmPackage): JsonObject | undefined {
  const maps = [manifest.exports, toRecordOrEmpty(manifest.publishConfig).exports]
    .filter((exports) => exports != null)
    .map((exports) =>
      Object.keys(toRecordOrEmpty(exports)).some((key) => key.startsWith('.'))
        ? toRecordOrEmpty(exports)
        : { '.': exports },
    );
  return maps.length > 0 ? { ...maps[1], ...maps[0] } : undefined;
}

/**
 * Returns the files of the entry point `subpath`, one for each resolvable condition. Source files are preferred, since
 * a build may be missing or stale. Returns `closed` if the manifest does not export `subpath`.
 */
export function resolveEntryFiles(npmPackage: NpmPackage, subpath: string): string[] | 'closed' {
  const map = getExportMap(npmPackage);
  const { source, types, typings, module, main } = npmPackage.manifest;
  const declaredTargets = collectJsonStrings([source, types, typings, module, main]);
  const targets = map
    ? matchExportTargets(map, subpath)
    : subpath !== '.'
      ? [subpath]
      : declaredTargets.length > 0
        ? declaredTargets
        : ['index'];
  if (targets.length === 0) return 'closed';
  const sources = targets.flatMap((target) => findSourceFile(npmPackage.directory, target) ?? []);
  const files =
    sources.length > 0
      ? sources
      : targets.flatMap((target) => resolveModuleFile(path.join(npmPackage.directory, target)) ?? []);
  if (files.length > 0 || subpath !== '.') return [...new Set(files)];
  const indexFile =
    targets.some((target) => isMainBundle(target, npmPackage.name)) &&
    resolveModuleFile(path.join(npmPackage.directory, 'src/index'));
  return indexFile ? [indexFile] : [];
}

/**
 * Whether `target` may be the build of `src/index.ts`, which bundlers name after the package or the format:
 * `dist/kit.js`, `dist/index.esm.js`.
 */
function isMainBundle(target: string, packageName: string): boolean {
  const [stem] = path.posix.basename(target).split('.');
  return stem === 'index' || stem === path.posix.basename(packageName);
}

function matchExportTargets(map: JsonObject, subpath: string): string[] {
  if (subpath in map) return collectJsonStrings(map[subpath]);
  for (const key of Object.keys(map).sort((a, b) => b.indexOf('*') - a.indexOf('*'))) {
    const [prefix = '', suffix] = key.split('*');
    if (suffix === undefined || !subpath.startsWith(prefix) || !subpath.endsWith(suffix)) continue;
    const wildcardMatch = subpath.slice(prefix.length, subpath.length - suffix.length);
    return collectJsonStrings(map[key]).map((target) => target.replaceAll('*', () => wildcardMatch));
  }
  return [];
}

/** Returns the source file of the build output `target`: `src/a/index.ts` for `dist/esm/a/index.d.ts`. */
function findSourceFile(directory: string, target: string): string | undefined {
  const segments = path.posix.normalize(target).split('/');
  for (
    let droppedCount = 1;
    droppedCount < segments.length && BUILD_DIRECTORY.test(segments[droppedCount - 1] ?? '');
    droppedCount++
  ) {
    for (const root of ['src', 'source', 'lib', '.']) {
      const file = resolveModuleFile(path.join(directory, root, ...segments.slice(droppedCount)));
      const isSource = root === 'src' || root === 'source' || /(?<!\.d)\.[cm]?tsx?$/.test(file ?? '');
      if (file && isSource) return file;
    }
  }
  return undefined;
}

/** Returns the file that `importPath` refers to. The path may omit the extension. */
export function resolveModuleFile(importPath: string): string | undefined {
  const stem = importPath.replace(EXTENSION, '');
  const candidates = [
    ...(/\.[cm]?tsx?$/.test(importPath) ? [importPath] : []),
    ...SOURCE_EXTENSIONS.flatMap((extension) => stem + extension),
    ...['.d.mts', '.d.cts'].map((extension) => stem + extension),
    ...SOURCE_EXTENSIONS.map((extension) => path.join(stem, `index${extension}`)),
  ];
  return candidates.find(isFile);
}

function isFile(file: string): boolean {
  try {
    return statSync(file, { throwIfNoEntry: false })?.isFile() ?? false;
  } catch {
    return false;
  }
}
