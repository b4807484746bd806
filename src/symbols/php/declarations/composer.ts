import { existsSync } from 'node:fs';
import path from 'node:path';
import { collectJsonStrings, toRecordOrEmpty, type JsonObject } from '../../../core/records.js';
import { readManifest, readManifests } from '../../manifests.js';
import type { SourceTree } from '../../source-tree.js';
import { normalizePhpName, listNamePrefixes } from '../syntax/names.js';

/** Segments that vendors put in namespaces but not in package names. */
const GENERIC_SEGMENT = /^(?:component|bundle|bridge|contracts?)$/;

/** The autoload rules and dependencies from the library's composer.json and composer.lock files. */
export class ComposerMetadata {
  /** PSR-4 namespace prefixes, in lower case, with their directories. */
  private readonly autoloaded: { prefix: string; directory: string }[] = [];
  /** Maps a lower-case namespace to the package that provides it according to the lock file. */
  private readonly packagesByNamespace = new Map<string, string>();
  /** Dependencies whose namespaces are unknown. */
  private readonly nameOnlyPackages = new Set<string>();
  private readonly devPaths: string[] = [];

  constructor(tree: SourceTree) {
    const manifests = readManifests(tree.directories, tree.composerFiles, 'composer.json');
    const localPackageNames = new Set(manifests.map(({ json }) => json.name));
    const lockedNames = new Set<unknown>();
    for (const { directory, json } of manifests) {
      const autoload = toRecordOrEmpty(json.autoload);
      for (const [prefix, sourcePaths] of Object.entries(toRecordOrEmpty(autoload['psr-4']))) {
        for (const sourcePath of collectJsonStrings(sourcePaths)) {
          this.autoloaded.push({
            prefix: normalizePhpName(prefix).toLowerCase(),
            directory: path.resolve(directory, sourcePath),
          });
        }
      }
      const productionPaths = collectJsonStrings(autoload).map((entry) => path.resolve(directory, entry) + path.sep);
      for (const entry of collectJsonStrings(json['autoload-dev'])) {
        const devPath = path.resolve(directory, entry) + path.sep;
        const isInDevPath = (candidatePath: string): boolean => (candidatePath + path.sep).startsWith(devPath);
        if (!productionPaths.some(isInDevPath) && !tree.directories.some(isInDevPath)) this.devPaths.push(devPath);
      }
      for (const lockedPackage of readLockedPackages(directory)) {
        const { name } = lockedPackage;
        if (typeof name !== 'string' || localPackageNames.has(name)) continue;
        const { 'psr-4': psr4, 'psr-0': psr0 } = toRecordOrEmpty(lockedPackage.autoload);
        const prefixes = Object.keys({ ...toRecordOrEmpty(psr4), ...toRecordOrEmpty(psr0) }).filter(
          (prefix) => prefix !== '',
        );
        for (const prefix of prefixes) this.packagesByNamespace.set(normalizePhpName(prefix).toLowerCase(), name);
        if (prefixes.length > 0) lockedNames.add(name);
        else this.nameOnlyPackages.add(name);
      }
    }
    for (const { json } of manifests) {
      for (const name of ['require', 'require-dev', 'suggest'].flatMap((key) =>
        Object.keys(toRecordOrEmpty(json[key])),
      )) {
        if (name.includes('/') && !localPackageNames.has(name) && !lockedNames.has(name))
          this.nameOnlyPackages.add(name);
      }
    }
  }

  /** Whether only `autoload-dev` loads the file. */
  isDevFile(file: string): boolean {
    return this.devPaths.some((devPath) => (file + path.sep).startsWith(devPath));
  }

  /** Whether the package's PSR-4 rules map the class `name` to `file`. */
  isAutoloadedFrom(name: string, file: string): boolean {
    const lowerCaseName = name.toLowerCase();
    return this.autoloaded.some(
      ({ prefix, directory }) =>
        lowerCaseName.startsWith(`${prefix}\\`) &&
        file === `${path.join(directory, ...name.slice(prefix.length).split('\\'))}.php`,
    );
  }

  /** Whether the manifests have PSR-4 rules and none of them covers `name`. */
  isOutsideAutoload(name: string): boolean {
    const lowerCaseName = `${name.toLowerCase()}\\`;
    return (
      this.autoloaded.length > 0 &&
      !this.autoloaded.some(({ prefix }) => prefix === '' || lowerCaseName.startsWith(`${prefix}\\`))
    );
  }

  /**
   * Returns the dependency that provides `name`. `ownDepth` is the number of its leading segments that form a namespace
   * of the library.
   */
  findDependency(name: string, ownDepth: number): string | undefined {
    const lowerCaseName = name.toLowerCase();
    const provider = listNamePrefixes(lowerCaseName)
      .slice(Math.max(0, ownDepth - 1))
      .findLast((prefix) => this.packagesByNamespace.has(prefix));
    if (provider) return this.packagesByNamespace.get(provider);
    return [...this.nameOnlyPackages].find((dependency) =>
      isNamedAfter(dependency, lowerCaseName.split('\\'), ownDepth),
    );
  }
}

function readLockedPackages(directory: string): JsonObject[] {
  const file = path.join(directory, 'composer.lock');
  if (!existsSync(file)) return [];
  const lock = readManifest(file);
  return [lock.packages, lock['packages-dev']].flat().map(toRecordOrEmpty);
}

/**
 * Whether the package name `dependency` matches the namespace segments, for use without a lock file: `acme/http-client`
 * provides `Acme\HttpClient` or `Acme\Component\HttpClient`. It must match the first segment that the library does not
 * declare.
 */
function isNamedAfter(dependency: string, [root = '', ...remainingSegments]: string[], ownDepth: number): boolean {
  const normalizeName = (text: string): string => text.toLowerCase().replace(/[^a-z\d]/g, '');
  const [vendor = '', project = ''] = dependency.split('/').map(normalizeName);
  if (
    !vendor.includes(normalizeName(root)) &&
    !normalizeName(root).includes(vendor) &&
    !project.startsWith(normalizeName(root))
  )
    return false;
  let end = Math.max(1, ownDepth);
  while (GENERIC_SEGMENT.test(remainingSegments[end - 1] ?? '') && end < remainingSegments.length) end++;
  const segments = remainingSegments.slice(0, end).filter((segment) => !GENERIC_SEGMENT.test(segment));
  const words = dependency
    .slice(dependency.indexOf('/') + 1)
    .toLowerCase()
    .split(/[-_.]/);
  return segments.length > 0 && segments.every((segment) => matchesAdjacentWords(words, normalizeName(segment)));
}

/** Whether `segment` equals a concatenation of adjacent `words`, ignoring a plural `s`. */
function matchesAdjacentWords(words: string[], segment: string): boolean {
  const toSingular = (word: string): string => word.replace(/s$/, '');
  return words.some((_, start) =>
    words
      .slice(start)
      .some((_, count) => toSingular(words.slice(start, start + count + 1).join('')) === toSingular(segment)),
  );
}
