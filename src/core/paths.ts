import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';

/** Whether `file` exists and is a directory or a symlink to one. */
export function isDirectory(file: string): boolean {
  return statSync(file, { throwIfNoEntry: false })?.isDirectory() ?? false;
}

/** Yields `directory`, then each of its ancestors up to the root. */
export function* iterateAncestors(directory: string): Generator<string> {
  for (let current = path.resolve(directory); ; current = path.dirname(current)) {
    yield current;
    if (path.dirname(current) === current) return;
  }
}

/** Returns the path of the nearest entry called `name` in `directory` or one of its ancestors. */
export function findUpward(directory: string, name: string): string | undefined {
  for (const ancestor of iterateAncestors(directory)) {
    if (existsSync(path.join(ancestor, name))) return path.join(ancestor, name);
  }
  return undefined;
}

/** Returns the path of `file` for display in results: relative to `baseDirectory`, with forward slashes. */
export function formatRelativePath(baseDirectory: string, file: string): string {
  return path.relative(baseDirectory, file).split(path.sep).join('/') || '.';
}

/** Whether `file` is `directory` or is below it. The comparison is lexical: symlinks are not resolved. */
export function isPathInside(directory: string, file: string): boolean {
  const relativePath = path.relative(directory, file);
  return relativePath !== '..' && !relativePath.startsWith(`..${path.sep}`) && !path.isAbsolute(relativePath);
}

/**
 * Resolves `inputPath` as `path.resolve` does, but rewrites a path that reaches the real directory `root` through a
 * symlink, such as /tmp on macOS, to start with `root`.
 */
export function resolveFromRoot(root: string, inputPath: string): string {
  const file = path.resolve(root, inputPath);
  if (isPathInside(root, file)) return file;
  const alias = [...iterateAncestors(file)].findLast(
    (ancestor) => existsSync(ancestor) && realpathSync(ancestor) === root,
  );
  return alias ? path.join(root, path.relative(alias, file)) : file;
}

/** Returns the absolute path of a file in the bxshef package. Works both from the sources and from the bundle. */
export function resolvePackagePath(...parts: string[]): string {
  const entryScript = findUpward(import.meta.dirname, 'bin/run.js');
  if (!entryScript) throw new Error('Cannot locate the bxshef package: no ancestor directory contains bin/run.js.');
  return path.join(entryScript, '../..', ...parts);
}
