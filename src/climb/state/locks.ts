import { createHash } from 'node:crypto';
import { closeSync, existsSync, lstatSync, openSync, readdirSync, readlinkSync, readSync, statSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { formatChangeLabel } from '../../output/change-label.js';
import { formatRelativePath, isPathInside, resolveFromRoot } from '../../core/paths.js';
import type { Climb } from './types.js';

const isException = (lock: string): boolean => lock.startsWith('!');

/** Converts `lock` to its stored form: relative to `root`, with forward slashes. */
export function normalizeLock(root: string, lock: string): string {
  const prefix = isException(lock) ? '!' : '';
  return prefix + formatRelativePath(root, resolveFromRoot(root, lock.slice(prefix.length)));
}

/** Throws if a lock does not exist, or covers `stateDirectory`, which every step changes. */
export function validateLocks(root: string, locks: string[], stateDirectory: string): void {
  for (const lock of locks.filter((candidate) => !isException(candidate))) {
    const file = path.resolve(root, lock);
    if (isPathInside(file, stateDirectory)) {
      throw new CannotCheckError(
        t("--lock {lock} covers the climb's own state.", { lock }),
        t('Lock the check and its data only.'),
      );
    }
    if (!existsSync(file)) {
      throw new CannotCheckError(
        t('--lock {lock} does not exist in {root}.', { lock, root }),
        t("Name a file or a directory, not a pattern, by its path from the repository's root."),
      );
    }
  }
}

/** Whether `file` matches a `!` exception: a path or, with no slash, a name at any depth, as in `!__pycache__`. */
function isExcepted(root: string, locks: string[], file: string): boolean {
  return locks.filter(isException).some((lock) => {
    const exception = lock.slice(1);
    if (exception.includes('/')) return isPathInside(path.resolve(root, exception), file);
    return formatRelativePath(root, file).split('/').includes(exception);
  });
}

export function isLocked(root: string, locks: string[], file: string): boolean {
  const isCovered = locks.some((lock) => !isException(lock) && isPathInside(path.resolve(root, lock), file));
  return isCovered && !isExcepted(root, locks, file);
}

/** Returns the digest of every file under `locks`, whether it is tracked, ignored or untracked. */
export function hashLockedFiles(root: string, locks: string[]): Record<string, string> {
  const digests = new Map<string, string>();
  const visitedDirectories = new Set<string>();
  // Paths are bytes here, since a name need not be UTF-8.
  const visitPath = (file: Buffer): void => {
    const name = file.toString();
    if (path.basename(name) === '.git' || isExcepted(root, locks, name)) return;
    const recordDigest = (digest: string): void => {
      const key = formatRelativePath(root, name);
      digests.set(key, (digests.get(key) ?? '') + digest);
    };
    if (lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink()) recordDigest(`link ${readlinkSync(file)} `);
    if (!existsSync(file)) return;
    const stats = statSync(file, { bigint: true });
    if (stats.isFile()) recordDigest(hashFile(file));
    if (!stats.isDirectory() || visitedDirectories.has(`${stats.dev}:${stats.ino}`)) return;
    visitedDirectories.add(`${stats.dev}:${stats.ino}`);
    for (const entry of readdirSync(file, 'buffer').sort((a, b) => a.compare(b))) {
      visitPath(Buffer.concat([file, Buffer.from(path.sep), entry]));
    }
  };
  const files = locks.filter((lock) => !isException(lock)).map((lock) => path.resolve(root, lock));
  for (const file of files) {
    if (!files.some((other) => other !== file && isPathInside(other, file))) visitPath(Buffer.from(file));
  }
  return Object.fromEntries(digests);
}

const readBuffer = Buffer.allocUnsafe(256 * 1024);

function hashFile(file: Buffer): string {
  const hash = createHash('sha256');
  const descriptor = openSync(file, 'r');
  try {
    for (let size; (size = readSync(descriptor, readBuffer)) > 0;) hash.update(readBuffer.subarray(0, size));
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('base64url');
}

export interface LockChange {
  file: string;
  kind: 'added' | 'changed' | 'deleted';
}

export function diffLockDigests(before: Record<string, string>, after: Record<string, string>): LockChange[] {
  return [...new Set([...Object.keys(before), ...Object.keys(after)])].sort().flatMap((file): LockChange[] => {
    if (!Object.hasOwn(before, file)) return [{ file, kind: 'added' }];
    if (!Object.hasOwn(after, file)) return [{ file, kind: 'deleted' }];
    return before[file] === after[file] ? [] : [{ file, kind: 'changed' }];
  });
}

export function describeLockChanges(changes: LockChange[]): string {
  return formatTruncatedList(changes.map(({ file, kind }) => `${file} (${formatChangeLabel(kind)})`));
}

type LockState = Pick<Climb, 'settings' | 'locked'>;

/** Describes how the locked files on disk differ from those that were measured. Returns '' if they are equal. */
export function describeChangedLocks(root: string, { settings, locked }: LockState): string {
  return describeLockChanges(diffLockDigests(locked, hashLockedFiles(root, settings.locks)));
}

export function verifyLocks(root: string, climb: LockState, phase: 'before' | 'after'): void {
  const lockDifference = describeChangedLocks(root, climb);
  if (lockDifference === '') return;
  if (phase === 'before') {
    throw new CannotCheckError(
      t('Locked files differ, so nothing was scored: {changed}.', { changed: lockDifference }),
      t('Restore them. If the check itself was wrong, accept the new one with bxshef climb relock --why "...".'),
    );
  }
  throw new CannotCheckError(
    t('Locked files changed while the check ran, so its score does not count: {changed}.', { changed: lockDifference }),
    t("Stop whatever writes there. To leave a cache out of a lock, give --lock '!PATH' to init or relock."),
  );
}
