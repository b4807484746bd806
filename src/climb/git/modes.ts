import { chmodSync, lstatSync } from 'node:fs';
import { resolveRawPath, type Repository } from './repository.js';
import type { FileChange } from './snapshot.js';

/** Permissions by raw path. Git stores only 644 and 755, so a private file that it rewrites becomes world-readable. */
export type FileModes = Record<string, number>;

const isRegularFileMode = (gitMode: string): boolean => gitMode.startsWith('100');

/**
 * Returns the permissions that `side` of each change should have, where they differ from git's default. The `to` side
 * must be on disk.
 */
export function readFileModes(repository: Repository, changes: FileChange[], side: 'from' | 'to'): FileModes {
  const modes = changes.flatMap((change): [string, number][] => {
    const gitMode = change[side].mode;
    if (!isRegularFileMode(gitMode) || !isRegularFileMode(change.to.mode)) return [];
    const stats = lstatSync(resolveRawPath(repository, change.rawPath), { throwIfNoEntry: false });
    if (!stats?.isFile()) return [];
    const defaultMode = parseInt(gitMode, 8) & 0o777;
    const executableBits = ((stats.mode & 0o444) >> 2) & defaultMode;
    const mode = gitMode === change.to.mode ? stats.mode & 0o777 : (stats.mode & 0o666) | executableBits;
    return mode === defaultMode ? [] : [[change.rawPath, mode]];
  });
  return Object.fromEntries(modes);
}

/** Applies `modes` to the files of `changes`, after git has written their `from` side. */
export function applyFileModes(repository: Repository, changes: FileChange[], modes: FileModes): void {
  for (const { rawPath, from } of changes) {
    if (isRegularFileMode(from.mode) && Object.hasOwn(modes, rawPath))
      chmodSync(resolveRawPath(repository, rawPath), modes[rawPath]!);
  }
}
