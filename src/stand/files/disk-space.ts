import { statfsSync } from 'node:fs';
import { CannotCheckError, getErrorCode } from '../../core/errors.js';
import { t } from '../../core/messages.js';

const MIN_FREE_BYTES = 1024 * 1024;

/** Calls `write`, and turns a full disk into an outage that names `directory`. */
export function reportFullDisk<Result>(directory: string, write: () => Result): Result {
  try {
    return write();
  } catch (error) {
    throw ['ENOSPC', 'EDQUOT'].includes(getErrorCode(error) ?? '') ? createFullDiskError(directory) : error;
  }
}

/** Throws if the file system of `directory` is nearly full, which may be why a command failed there. */
export function requireFreeSpace(directory: string): void {
  const { blocks, bavail, bsize, files, ffree } = statfsSync(directory);
  // A file system with no fixed size reports totals of 0.
  if ((blocks > 0 && bavail * bsize < MIN_FREE_BYTES) || (files > 0 && ffree === 0))
    throw createFullDiskError(directory);
}

function createFullDiskError(directory: string): CannotCheckError {
  return new CannotCheckError(
    t('The disk that holds {directory} is full.', { directory }),
    t('Free some space, or set TMPDIR to a directory on another disk.'),
  );
}
