import { formatChangeLabel } from '../../../../output/change-label.js';
import type { FootprintEntry } from '../../../results/types.js';
import { RECORD_TABLES, subtractRows, toTextRow, VOLATILE_COLUMNS, type RecordTable } from './records.js';
import {
  parseDirectoryListing,
  type DirectoryEntry,
  type Row,
  type Snapshot,
  type Table,
  type TableObject,
} from './snapshot.js';

/**
 * `kind` is `file`, `dir`, `table`, `column`, `key`, `trigger`, or a kind in `RECORD_TABLES`. Paths are relative to the
 * document root.
 */
export type FootprintChange = FootprintEntry;

export interface PathDifference {
  path: string;
  before?: DirectoryEntry;
  after?: DirectoryEntry;
}

export function diffSnapshots(before: Snapshot, after: Snapshot): FootprintChange[] {
  return [...diffPaths(before, after).map(toPathChange), ...diffTables(before, after)];
}

/**
 * Returns the differences sorted by path, so a directory precedes its contents. A file that became a directory is
 * reported as deleted, then added.
 */
export function diffPaths(before: Snapshot, after: Snapshot): PathDifference[] {
  const differences: PathDifference[] = [];
  for (const directory of collectKeys(before.directories, after.directories)) {
    if (before.directories.get(directory) === after.directories.get(directory)) continue;
    const beforeByName = parseDirectoryListing(before.directories.get(directory));
    const afterByName = parseDirectoryListing(after.directories.get(directory));
    for (const name of collectKeys(beforeByName, afterByName)) {
      const [previous, current] = [beforeByName.get(name), afterByName.get(name)];
      if (previous?.signature === current?.signature) continue;
      const path = directory === '' ? name : `${directory}/${name}`;
      const hasTypeChanged = previous && current && (previous.type === 'directory') !== (current.type === 'directory');
      if (hasTypeChanged) differences.push({ path, before: previous }, { path, after: current });
      else differences.push({ path, before: previous, after: current });
    }
  }
  return differences.sort((a, b) => (a.path < b.path ? -1 : Number(a.path > b.path)));
}

export function toPathChange({ path, before, after }: PathDifference): FootprintChange {
  const kind = (after ?? before)?.type === 'directory' ? 'dir' : 'file';
  return { kind, name: path, change: classifyChange(before, after) };
}

export function diffTables(before: Snapshot, after: Snapshot): FootprintChange[] {
  return [...collectKeys(before.tables, after.tables)].sort().flatMap((name): FootprintChange[] => {
    const [previous, current] = [before.tables.get(name), after.tables.get(name)];
    if (!previous || !current) return [{ kind: 'table', name, change: classifyChange(previous, current) }];
    const recordTable = Object.hasOwn(RECORD_TABLES, name) ? RECORD_TABLES[name] : undefined;
    return [
      ...diffColumns(previous, current),
      ...diffObjects(previous, current),
      ...(recordTable ? diffRecords(recordTable, previous, current) : []),
    ];
  });
}

export function toRecordChange(recordTable: RecordTable, row: Row, change: FootprintChange['change']): FootprintChange {
  const values = toTextRow(row);
  const module = recordTable.owner && values[recordTable.owner];
  return { kind: recordTable.kind, name: recordTable.name(values), change, ...(module && { module }), values };
}

/** Returns the columns that both versions of a table have, except `VOLATILE_COLUMNS`. */
export function listStableColumns(before: Table, after: Table): string[] {
  const afterNames = new Set(after.columns.map(({ name }) => name));
  return before.columns.map(({ name }) => name).filter((name) => afterNames.has(name) && !VOLATILE_COLUMNS.has(name));
}

export function describeChange({ kind, name, change }: FootprintChange): string {
  return change === 'added' ? `${kind} ${name}` : `${kind} ${name} (${formatChangeLabel(change)})`;
}

/** Returns the indexes and triggers that `table` has and `other` lacks. */
export function findExtraObjects(table: Table, other: Table): TableObject[] {
  const { objects } = other;
  if (!table.objects || !objects) return [];
  return table.objects.filter(
    ({ kind, name }) => !objects.some((candidate) => candidate.kind === kind && candidate.name === name),
  );
}

function diffObjects(before: Table, after: Table): FootprintChange[] {
  const listChanges = (table: Table, other: Table, change: FootprintChange['change']): FootprintChange[] =>
    findExtraObjects(table, other).map(({ kind, name }) => ({ kind, name: `${table.name}.${name}`, change }));
  return [...listChanges(after, before, 'added'), ...listChanges(before, after, 'deleted')];
}

function diffColumns(before: Table, after: Table): FootprintChange[] {
  const getColumnTypes = (table: Table): Map<string, string> =>
    new Map(table.columns.map(({ name, type }) => [name, type]));
  const [beforeByName, afterByName] = [getColumnTypes(before), getColumnTypes(after)];
  return [...collectKeys(beforeByName, afterByName)]
    .filter((name) => beforeByName.get(name) !== afterByName.get(name))
    .map((name) => ({
      kind: 'column',
      name: `${after.name}.${name}`,
      change: classifyChange(beforeByName.get(name), afterByName.get(name)),
    }));
}

function diffRecords(recordTable: RecordTable, before: Table, after: Table): FootprintChange[] {
  // A row that was deleted and inserted again has a new auto-increment ID, but is the same entry.
  const isSerial = (name: string): boolean =>
    name === 'ID' && before.columns.some((column) => column.name === name && column.type.includes('int'));
  const columns = listStableColumns(before, after).filter((name) => !isSerial(name));
  const listExclusiveRows = (table: Table, other: Table, change: FootprintChange['change']): FootprintChange[] =>
    subtractRows(table.rows ?? [], other.rows ?? [], columns).map((row) => toRecordChange(recordTable, row, change));
  const deletions = listExclusiveRows(before, after, 'deleted');
  const additions = listExclusiveRows(after, before, 'added').map((change): FootprintChange => {
    const deletionIndex = deletions.findIndex(({ name }) => name === change.name);
    if (deletionIndex < 0) return change;
    deletions.splice(deletionIndex, 1);
    return { ...change, change: 'changed' };
  });
  return [...additions, ...deletions];
}

function classifyChange(before: unknown, after: unknown): FootprintChange['change'] {
  if (before === undefined) return 'added';
  return after === undefined ? 'deleted' : 'changed';
}

function collectKeys(first: ReadonlyMap<string, unknown>, second: ReadonlyMap<string, unknown>): Set<string> {
  return new Set([...first.keys(), ...second.keys()]);
}
