import { t } from '../../../../core/messages.js';
import {
  describeChange,
  diffPaths,
  diffSnapshots,
  findExtraObjects,
  toPathChange,
  toRecordChange,
  listStableColumns,
} from './diff.js';
import type { FootprintChange, PathDifference } from './diff.js';
import { RECORD_TABLES, subtractRows } from './records.js';
import { type Row, type Snapshot, type Table } from './snapshot.js';
import { listParentPaths } from '../../../files/paths.js';

/** An operation that stand/bx/Edits.php executes. */
export type PortalEdit =
  | { do: 'remove'; path: string }
  | { do: 'directory'; path: string; mode?: number }
  | { do: 'write'; path: string; base64: string; mode: number }
  | { do: 'restore'; path: string; hash: string; mode: number }
  | { do: 'link'; path: string; hex: string }
  | { do: 'drop-table'; table: string }
  | { do: 'drop-column'; table: string; column: string }
  | { do: 'drop-key' | 'drop-trigger'; table: string; name: string }
  | { do: 'delete-row' | 'insert-row'; table: string; row: Row };

export type MaskPredicate = (change: FootprintChange) => boolean;

/** Returns the edits that revert `current` to `target`, as far as edits can. Masked changes are skipped. */
export function planUndo(target: Snapshot, current: Snapshot, isMasked: MaskPredicate): PortalEdit[] {
  const paths = diffPaths(target, current).filter((difference) => !isMasked(toPathChange(difference)));
  const pathsToRemove = new Set(paths.filter(({ before }) => !before).map(({ path }) => path));
  const outermostPaths = [...pathsToRemove].filter(
    (path) => !listParentPaths(path).some((parent) => pathsToRemove.has(parent)),
  );
  return [
    ...outermostPaths.map((path): PortalEdit => ({ do: 'remove', path })),
    ...paths.flatMap(planPathRestore),
    ...[...current.tables.values()].flatMap((table) =>
      planTableRestore(target.tables.get(table.name), table, isMasked),
    ),
  ];
}

/** Returns a description of each unmasked difference between `current` and `target`. */
export function describeRemainingDifferences(target: Snapshot, current: Snapshot, isMasked: MaskPredicate): string[] {
  const changes = diffSnapshots(target, current).filter((change) => !isMasked(change));
  const changedDetailTables = [...current.tables.values()].filter((table) => {
    const expectedTable = target.tables.get(table.name);
    return (
      expectedTable &&
      !Object.hasOwn(RECORD_TABLES, table.name) &&
      planRowRestore(expectedTable, table, isMasked).length > 0
    );
  });
  return [...changes.map(describeChange), ...changedDetailTables.map(({ name }) => t('rows of {name}', { name }))];
}

function planPathRestore({ path, before, after }: PathDifference): PortalEdit[] {
  switch (before?.type) {
    case 'directory':
      return [{ do: 'directory', path, mode: before.mode }];
    case 'file':
      return before.hash ? [{ do: 'restore', path, hash: before.hash, mode: before.mode }] : [];
    case 'link':
      return [...(after ? [{ do: 'remove', path } as const] : []), { do: 'link', path, hex: before.targetHex }];
    default:
      return [];
  }
}

function planTableRestore(target: Table | undefined, current: Table, isMasked: MaskPredicate): PortalEdit[] {
  const table = current.name;
  if (!target) return isMasked({ kind: 'table', name: table, change: 'added' }) ? [] : [{ do: 'drop-table', table }];
  const addedColumns = current.columns
    .map(({ name }) => name)
    .filter((column) => !target.columns.some(({ name }) => name === column))
    .filter((column) => !isMasked({ kind: 'column', name: `${table}.${column}`, change: 'added' }));
  const objects = findExtraObjects(current, target).filter(
    ({ kind, name }) => !isMasked({ kind, name: `${table}.${name}`, change: 'added' }),
  );
  // Columns come first, so that the backup's statements define a column before its index.
  return [
    ...addedColumns.map((column): PortalEdit => ({ do: 'drop-column', table, column })),
    ...objects.map(({ kind, name }): PortalEdit => ({ do: `drop-${kind}`, table, name })),
    ...planRowRestore(target, current, isMasked),
  ];
}

function planRowRestore(target: Table, current: Table, isMasked: MaskPredicate): PortalEdit[] {
  if (!target.rows || !current.rows) return [];
  const table = current.name;
  const columns = listStableColumns(target, current);
  const recordTable = Object.hasOwn(RECORD_TABLES, table) ? RECORD_TABLES[table] : undefined;
  const isUnmasked = (row: Row): boolean => !recordTable || !isMasked(toRecordChange(recordTable, row, 'changed'));
  const primaryKey = target.columns.filter(({ key }) => key).map(({ name }) => name);
  const keyColumns = primaryKey.length > 0 ? primaryKey : columns;
  const getRowKey = (row: Row): Row => Object.fromEntries(keyColumns.map((column) => [column, row[column] ?? null]));
  const extraRows = subtractRows(current.rows, target.rows, columns).filter(isUnmasked);
  const missingRows = subtractRows(target.rows, current.rows, columns).filter(isUnmasked);
  return [
    ...extraRows.map((row): PortalEdit => ({ do: 'delete-row', table, row: getRowKey(row) })),
    ...missingRows.map((row): PortalEdit => ({ do: 'insert-row', table, row })),
  ];
}
