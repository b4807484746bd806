import { spawnSync } from 'node:child_process';
import { lstatSync, mkdtempSync, readdirSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { isProcessAlive } from './processes.js';

/** A private temp directory that is removed on disposal: `using directory = new TempDirectory('purpose')`. */
export class TempDirectory implements Disposable {
  readonly path: string;

  constructor(purpose: string) {
    this.path = createTempDirectory(purpose);
  }

  [Symbol.dispose](): void {
    removeDirectoryTree(this.path);
  }
}

/**
 * Creates the private directory `bxshef-<purpose>-<pid>-*` in the temp directory, and deletes those whose process has
 * exited.
 */
function createTempDirectory(purpose: string): string {
  const prefix = `bxshef-${purpose}-`;
  for (const name of readdirSync(tmpdir())) {
    const ownerPid = name.startsWith(prefix) ? Number(/^(\d+)-/.exec(name.slice(prefix.length))?.[1]) : NaN;
    if (ownerPid > 0 && !isProcessAlive(ownerPid)) removeIfOwnedByUser(path.join(tmpdir(), name));
  }
  // Return the path as a child process sees it: on macOS the temp directory is behind a symlink, and Windows may give a
  // short name such as RUNNER~1.
  return realpathSync.native(mkdtempSync(path.join(tmpdir(), `${prefix}${process.pid}-`)));
}

export function removeDirectoryTree(directory: string): void {
  const removeRecursively = (): void => rmSync(directory, { recursive: true, force: true, maxRetries: 5 });
  try {
    removeRecursively();
  } catch {
    // A process that ran there may have removed the permissions of a subdirectory.
    spawnSync('chmod', ['-R', 'u+rwx', directory]);
    removeRecursively();
  }
}

function removeIfOwnedByUser(directory: string): void {
  try {
    const stats = lstatSync(directory);
    // Windows has no user ids, but has a separate temp directory for each user.
    if (stats.isDirectory() && (!process.getuid || stats.uid === process.getuid())) removeDirectoryTree(directory);
  } catch {
    // Another process is removing it concurrently.
  }
}
