import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';

/** The suffix of the temporary file that a killed process can leave beside its target. */
export const TEMPORARY_FILE_SUFFIX = '.unfinished';

/**
 * Replaces `file` with `content`, or throws and leaves it unchanged. On return, the content and the directory entry
 * are on disk. An existing file keeps its mode and owner, and a symlink keeps pointing at it.
 */
export function writeFileAtomic(file: string, content: string | Uint8Array): void {
  const existingStats = fs.statSync(file, { throwIfNoEntry: false });
  const target = existingStats ? fs.realpathSync(file) : file;
  const temporaryFile = `${target}.${randomBytes(4).toString('hex')}${TEMPORARY_FILE_SUFFIX}`;
  try {
    // Unlike a single write(2), writeFileSync continues after a short write, so a full disk raises ENOSPC.
    fs.writeFileSync(temporaryFile, content, { flag: 'wx', flush: true, mode: existingStats?.mode });
    if (existingStats) copyPermissions(existingStats, temporaryFile);
    fs.renameSync(temporaryFile, target);
  } catch (error) {
    fs.rmSync(temporaryFile, { force: true });
    throw error;
  }
  syncDirectory(path.dirname(target));
}

function copyPermissions({ mode, uid, gid }: fs.Stats, file: string): void {
  try {
    fs.chmodSync(file, mode);
    fs.chownSync(file, uid, gid);
  } catch {
    // Only root may change the owner, and some file systems have no permissions.
  }
}

function syncDirectory(directory: string): void {
  let descriptor: number | undefined;
  try {
    descriptor = fs.openSync(directory, 'r');
    fs.fsyncSync(descriptor);
  } catch {
    // Windows and some network file systems cannot sync a directory. The rename has already succeeded.
  } finally {
    if (descriptor !== undefined) fs.closeSync(descriptor);
  }
}
