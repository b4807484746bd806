import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { reportFullDisk } from './disk-space.js';
import { isExecutable, isLink } from './entries.js';
import { readDirectoryTree, type ReadOptions } from './read-directory.js';
import { listParentPaths } from './paths.js';

/** File contents, keyed by path with forward slashes. A symlink is an entry only if it was read with `keepsLinks`. */
export type Files = ReadonlyMap<string, Buffer>;

const EXECUTABLE_SIGNATURES = ['#!', '\x7fELF'];

/** Reads the files under `directory` that pass `isIncluded`. Returns an empty map if `directory` does not exist. */
export function readFiles(directory: string, isIncluded?: (name: string) => boolean, options?: ReadOptions): Files {
  return new Map(
    existsSync(directory)
      ? readDirectoryTree(directory, isIncluded, options).files.map((file) => [file.path, file.content])
      : [],
  );
}

/**
 * Replaces the contents of `directory` with `files`. A script or a binary is made executable even if its source was
 * not.
 */
export function writeFiles(directory: string, files: Files, emptyDirectories: readonly string[] = []): void {
  const isPathFree = (relativePath: string): boolean =>
    ![relativePath, ...listParentPaths(relativePath)].some((name) => files.has(name));
  const directories = new Set([...[...files.keys()].map(path.posix.dirname), ...emptyDirectories.filter(isPathFree)]);
  reportFullDisk(directory, () => {
    rmSync(directory, { recursive: true, force: true });
    // Every directory exists before any symlink does, so nothing is written through one.
    for (const subdirectory of ['', ...directories]) mkdirSync(path.join(directory, subdirectory), { recursive: true });
    for (const [name, content] of files) {
      const hasSignature = EXECUTABLE_SIGNATURES.some(
        (signature) => content.toString('latin1', 0, signature.length) === signature,
      );
      if (isLink(content)) symlinkSync(content.toString(), path.join(directory, name));
      else
        writeFileSync(path.join(directory, name), content, {
          mode: hasSignature || isExecutable(content) ? 0o777 : 0o666,
        });
    }
  });
}

/** Returns the files inside `directory`, keyed by path relative to it. An empty `directory` is the root. */
export function selectSubtree(files: Files, directory: string): Files {
  if (directory === '') return files;
  const entries = [...files].filter(([name]) => name.startsWith(`${directory}/`));
  return new Map(entries.map(([name, content]) => [name.slice(directory.length + 1), content]));
}

export function prefixPaths(directory: string, files: Files): Files {
  return new Map([...files].map(([name, content]) => [`${directory}/${name}`, content]));
}

/** Merges `layers`. A later layer wins, even if it has a directory where an earlier one has a file. */
export function overlayFiles(layers: readonly Files[]): Files {
  const files = new Map(layers.flatMap((layer) => [...layer]));
  for (const ancestor of [...files.keys()].flatMap(listParentPaths)) files.delete(ancestor);
  return files;
}

/** Returns the paths that were added, changed or removed. */
export function listChangedPaths(before: Files, after: Files): string[] {
  const isSame = (name: string): boolean => {
    const [earlier, later] = [before.get(name), after.get(name)];
    return earlier !== undefined && later !== undefined && earlier.equals(later) && isLink(earlier) === isLink(later);
  };
  return [...new Set([...after.keys(), ...before.keys()])].filter((name) => !isSame(name));
}

/** Returns a 16-digit SHA-256 digest of JSON values and `Files` maps. Stored runs depend on this formula. */
export function computeInputDigest(...parts: unknown[]): string {
  const hash = createHash('sha256');
  for (const part of parts) {
    if (!(part instanceof Map)) hash.update(`${JSON.stringify(part)}\n`);
    else {
      const files = [...(part as Files)].sort(([a], [b]) => (a < b ? -1 : 1));
      for (const [name, content] of files) hash.update(`${name}\0${content.length}\0`).update(content);
    }
  }
  return hash.digest('hex').slice(0, 16);
}
