import { posix } from 'node:path';
import { t } from '../../../../core/messages.js';
import { describeChange, type FootprintChange } from './diff.js';

const MIN_COLLAPSED_FILES = 4;
const EXAMPLE_COUNT = 3;
/** The depth of `bitrix/js/acme.demo`, which a reader treats as one unit whatever it contains. */
const GROUPING_DEPTH = 3;

/** Replaces each group of at least `MIN_COLLAPSED_FILES` paths under one directory with a summary line. */
export function collapsePaths(paths: readonly string[]): string[] {
  const groups = new Map<string, string[]>();
  for (const path of paths) {
    const key = posix.dirname(path).split('/').slice(0, GROUPING_DEPTH).join('/');
    groups
      .set(key, groups.get(key) ?? [])
      .get(key)
      ?.push(path);
  }
  return [...groups.values()].flatMap((group) => {
    if (group.length < MIN_COLLAPSED_FILES) return group;
    const directory = findCommonDirectory(group);
    const examples = group.slice(0, EXAMPLE_COUNT).map((path) => path.slice(directory.length));
    return t('{directory} ({count, plural, one {# file} other {# files}}: {examples}, …)', {
      directory: directory || './',
      count: group.length,
      examples: examples.join(', '),
    });
  });
}

/** Applies `describeChange` to each change, with the file paths collapsed. */
export function describeChanges(changes: readonly FootprintChange[]): string[] {
  const files = (['added', 'changed', 'deleted'] as const).flatMap((change) => {
    const names = changes.filter((entry) => entry.kind === 'file' && entry.change === change).map(({ name }) => name);
    return collapsePaths(names).map((name) => describeChange({ kind: 'file', name, change }));
  });
  return [...files, ...changes.filter(({ kind }) => kind !== 'file').map(describeChange)];
}

function findCommonDirectory(paths: readonly string[]): string {
  let directory = (paths[0] ?? '').replace(/[^/]+$/, '');
  while (!paths.every((path) => path.startsWith(directory))) directory = directory.replace(/[^/]*\/$/, '');
  return directory;
}
