import { existsSync } from 'node:fs';
import { formatRelativePath, isPathInside, resolveFromRoot } from '../../../core/paths.js';
import { isLocked } from '../../state/locks.js';
import type { ClimbSettings } from '../../state/types.js';

const HOLDOUT_NAME_PATTERN = /hold[-_ ]?out|held[-_ ]?out/i;

/**
 * Returns a predicate for holdout files: paths that only the holdout command names, and locked paths that match
 * `HOLDOUT_NAME_PATTERN`.
 */
export function createHoldoutFileMatcher(root: string, settings: ClimbSettings): (file: string) => boolean {
  const { holdout, checks, guards, locks, prepare = '' } = settings;
  const sharedPaths = listCommandPaths(root, [...checks, ...guards, prepare].join(' '));
  const holdoutPaths = listCommandPaths(root, holdout ?? '').filter(
    (holdoutPath) => !sharedPaths.some((sharedPath) => isPathInside(holdoutPath, sharedPath)),
  );
  return (file) =>
    holdoutPaths.some((holdoutPath) => isPathInside(holdoutPath, file)) ||
    (holdout !== undefined && HOLDOUT_NAME_PATTERN.test(formatRelativePath(root, file)) && isLocked(root, locks, file));
}

/**
 * Returns the existing files and directories that `command` names. A glob yields the directory before its first
 * wildcard.
 */
function listCommandPaths(root: string, command: string): string[] {
  const words = [...command.matchAll(/'([^']+)'|"([^"]+)"|([^\s'"=<>|;&()]+)/g)].map((match) =>
    match.slice(1).join(''),
  );
  return words
    .map((word) => resolveFromRoot(root, word.replace(/[^/]*[*?[].*/s, '')))
    .filter((file) => !isPathInside(file, root) && existsSync(file));
}
