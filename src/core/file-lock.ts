import { existsSync, realpathSync, rmdirSync } from 'node:fs';
import path from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import { CannotCheckError, getErrorCode } from './errors.js';
import { acquireProcessLock } from './lock.js';
import { t } from './messages.js';

const TIMEOUT_MS = 60_000;
const MAX_RETRY_DELAY_MS = 50;

class FileLockedError extends CannotCheckError {}

/**
 * Waits for the exclusive lock on `file`, for a read-modify-write: `using _lock = await acquireFileLock(file)`.
 * The lock is a directory beside the file, and is removed on release.
 */
export async function acquireFileLock(file: string, timeoutMs: number = TIMEOUT_MS): Promise<Disposable> {
  const target = existsSync(file) ? realpathSync(file) : file;
  const directory = path.join(path.dirname(target), `.${path.basename(target)}.lock`);
  const createError = (pid: number): Error =>
    new FileLockedError(t('{file} is locked by process {pid}.', { file, pid: String(pid) }), t('Retry when it exits.'));
  const deadline = performance.now() + timeoutMs;
  for (;;) {
    try {
      const lock = await acquireProcessLock(directory, createError);
      return {
        [Symbol.dispose]() {
          lock[Symbol.dispose]();
          removeIfEmpty(directory);
        },
      };
    } catch (error) {
      // ENOENT: the previous holder removed the directory during this attempt.
      const isContended = error instanceof FileLockedError || getErrorCode(error) === 'ENOENT';
      if (!isContended || performance.now() > deadline) throw error;
      await delay(Math.random() * MAX_RETRY_DELAY_MS);
    }
  }
}

function removeIfEmpty(directory: string): void {
  try {
    rmdirSync(directory);
  } catch {
    // Another process has a claim in it, and removes it on release.
  }
}
