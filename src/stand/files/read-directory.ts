import { readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath, isPathInside } from '../../core/paths.js';
import { createLink, markExecutable, markReadThroughLink, type LinkEntry } from './entries.js';

const MAX_BYTES = 256 * 1024 * 1024;
const MAX_ENTRIES = 100_000;
const SKIPPED_NAMES = new Set(['.git', 'node_modules']);

export interface DirectoryContents {
  directories: string[];
  files: { path: string; content: Buffer; executable: boolean }[];
  /** Symlinks that are dangling, circular or lead out of the directory; pipes and sockets. */
  skipped: string[];
}

export interface ReadOptions {
  /** Return a symlink that stays inside the directory as a link entry, instead of following it. */
  keepsLinks?: boolean;
}

/**
 * Recursively reads a `directory` that may be untrusted. By default, a symlink that stays inside it is read as its
 * target.
 */
export function readDirectoryTree(
  directory: string,
  isIncluded: (name: string) => boolean = () => true,
  { keepsLinks = false }: ReadOptions = {},
): DirectoryContents {
  const root = realpathSync(directory);
  const contents: DirectoryContents = { directories: [], files: [], skipped: [] };
  let byteCount = 0;
  const visitDirectory = (
    currentDirectory: string,
    prefix: string,
    ancestors: readonly string[],
    outerLink?: LinkEntry,
  ): void => {
    for (const entry of readdirSync(currentDirectory, { withFileTypes: true }).sort((a, b) =>
      a.name < b.name ? -1 : 1,
    )) {
      const [name, file] = [prefix + entry.name, path.join(currentDirectory, entry.name)];
      if (!isIncluded(name) || SKIPPED_NAMES.has(entry.name)) continue;
      const link = entry.isSymbolicLink() ? readInternalLink(root, file) : undefined;
      if (link && keepsLinks) {
        contents.files.push({ path: name, content: link, executable: false });
        continue;
      }
      const realPath = entry.isSymbolicLink() ? tryRealPath(file) : file;
      const stats =
        realPath && isPathInside(root, realPath) && !ancestors.includes(realPath) ? statSync(realPath) : undefined;
      byteCount += stats?.isFile() ? stats.size : 0;
      requireWithinLimits(directory, byteCount, contents.files.length + contents.directories.length);
      const followedLink = outerLink ?? (link && [name, link]);
      if (realPath && stats?.isDirectory()) {
        contents.directories.push(name);
        visitDirectory(realPath, `${name}/`, [...ancestors, realPath], followedLink);
      } else if (realPath && stats?.isFile()) {
        const [content, executable] = [readFileSync(realPath), (stats.mode & 0o100) > 0];
        if (executable) markExecutable(content);
        if (followedLink) markReadThroughLink(content, followedLink);
        contents.files.push({ path: name, content, executable });
      } else {
        contents.skipped.push(name);
      }
    }
  };
  visitDirectory(root, '', [root]);
  return contents;
}

/** Reads one regular file. Throws if it exceeds `MAX_BYTES`. */
export function readLimitedFile(file: string): Buffer {
  const stats = statSync(file);
  if (!stats.isFile() || stats.size > MAX_BYTES) {
    throw new CannotCheckError(
      t('{file} is not a regular file of at most {megabytes} MB.', { file, megabytes: MAX_BYTES / 1024 / 1024 }),
      t('Use a smaller file.'),
    );
  }
  const content = readFileSync(file);
  if (stats.mode & 0o100) markExecutable(content);
  return content;
}

function requireWithinLimits(directory: string, byteCount: number, entryCount: number): void {
  if (byteCount <= MAX_BYTES && entryCount <= MAX_ENTRIES) return;
  const megabytes = MAX_BYTES / 1024 / 1024;
  throw new CannotCheckError(
    t('{directory} contains more than {megabytes} MB or {files} files.', { directory, megabytes, files: MAX_ENTRIES }),
    t('Leave only the sources in that directory.'),
  );
}

/**
 * Returns a link entry if the symlink `file` stays inside `root`. The target is normalized, so that `..` occurs only at
 * its start and no chain of links can leave `root`.
 */
function readInternalLink(root: string, file: string): Buffer | undefined {
  const target = path.resolve(path.dirname(file), readlinkSync(file));
  const isInternal = isPathInside(root, target) && isPathInside(root, tryRealPath(file) ?? target);
  return isInternal ? createLink(formatRelativePath(path.dirname(file), target)) : undefined;
}

function tryRealPath(file: string): string | undefined {
  try {
    return realpathSync(file);
  } catch {
    return undefined;
  }
}
