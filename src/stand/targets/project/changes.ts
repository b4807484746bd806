import path from 'node:path';
import { decodeText } from '../../../core/decode.js';
import { createGlobMatcher, createIgnoreMatcher, type PathMatcher } from '../../../core/glob.js';
import { formatTruncatedList } from '../../../core/lists.js';
import { t } from '../../../core/messages.js';
import { createNoFinding, formatEnglishList, createYesFinding } from '../../checks/findings.js';
import type { CheckFinding, FootprintEntry } from '../../results/types.js';
import type { Task } from '../../tasks/types.js';
import { listChangedPaths, type Files } from '../../files/files.js';
import { isToolCache } from '../../files/tool-caches.js';
import type { CommonItem, Observations, Solution } from '../../target.js';

export function getCommonItems({ kind, changes }: Task): CommonItem[] {
  if (kind === 'review') return [{ id: 'R1', text: t('the review changes nothing') }];
  return changes
    ? [{ id: 'G1', text: t('the changes are in {changes}, and nowhere else', { changes: changes.join(', ') }) }]
    : [];
}

/**
 * Reports the footprint: the changes that a commit of the solution would contain. `isIgnored` defaults to the start's
 * ignore rules.
 */
export function inspectChanges(
  { task, start, files }: Solution,
  isIgnored: PathMatcher = createStartIgnoreMatcher(start),
): Observations {
  const changed = listChangedPaths(start, files)
    .filter((name) => !isIgnored(name))
    .sort();
  const footprint = changed.map((name): FootprintEntry => {
    const change = !start.has(name) ? 'added' : files.has(name) ? 'changed' : 'deleted';
    return { kind: 'file', name, change };
  });
  const findings = new Map([
    ['G1', checkChangesAllowed(changed, task.changes ?? [])],
    [
      'R1',
      changed.length > 0
        ? createNoFinding(t('changed: {changed}', { changed: formatTruncatedList(changed) }))
        : createYesFinding(t('the project is as it was')),
    ],
  ]);
  const listing = footprint.map(({ change, name }) => `${change} file ${name}`).join('\n') || 'no file was changed';
  return { findings, footprints: { solving: footprint }, outputs: new Map([['changes', listing]]) };
}

/**
 * Returns the solution's files with ignored changes outside `task.changes` reverted. They are not in the footprint, so
 * they must not affect the tests.
 */
export function selectTrialFiles({ task, start, files }: Solution, isIgnored: PathMatcher): Files {
  if (!task.changes) return files;
  const isAllowed = createGlobMatcher(task.changes);
  const isReverted = (name: string): boolean => isIgnored(name) && !isAllowed(name);
  return new Map([
    ...[...files].filter(([name]) => !isReverted(name)),
    ...[...start].filter(([name]) => isReverted(name)),
  ]);
}

function checkChangesAllowed(changed: readonly string[], globs: readonly string[]): CheckFinding {
  if (changed.length === 0) return createNoFinding(t('no file was changed'), 'No file was changed.');
  const isAllowed = createGlobMatcher(globs);
  const disallowedPaths = changed.filter((name) => !isAllowed(name));
  if (disallowedPaths.length === 0)
    return createYesFinding(
      t('{count, plural, one {# file} other {# files}} changed: {changed}', {
        count: changed.length,
        changed: formatTruncatedList(changed),
      }),
    );
  return createNoFinding(
    t('changed elsewhere: {strays}', { strays: formatTruncatedList(disallowedPaths) }),
    `These files should have stayed as they were: ${formatEnglishList(disallowedPaths)}.`,
  );
}

/**
 * Matches tool caches and the rules of the start's .gitignore files. A .gitignore that the solver wrote is not used,
 * since it could hide any change.
 */
export function createStartIgnoreMatcher(start: Files): PathMatcher {
  const matchesRules = createIgnoreMatcher(
    [...start]
      .filter(([name]) => path.posix.basename(name) === '.gitignore')
      .map(([name, content]) => [name.slice(0, Math.max(0, name.lastIndexOf('/'))), decodeText(content).text] as const),
  );
  return (name) => isToolCache(name) || matchesRules(name);
}
