import { gunzipSync, gzipSync } from 'node:zlib';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import { parseStoredText } from '../../../../../core/stored.js';
import type { Snapshot, Table } from '../../footprint/snapshot.js';
import type { PortalConnection, SnapshotScope } from '../helper/connection.js';

const FORMAT_VERSION = 1;

/** The portal's state before a run. It is stored on the portal, so that the next run can restore it after a kill. */
export interface RestorePoint {
  scope: SnapshotScope;
  original: Snapshot;
  /** The differences that a reset could not revert. */
  dirty?: string[];
}

interface StoredRestorePoint {
  version: number;
  scope: SnapshotScope;
  dirty?: string[];
  since: number;
  folders: [string, string][];
  tables: Table[];
}

export async function writeRestorePoint(
  connection: PortalConnection,
  { original, ...metadata }: RestorePoint,
): Promise<void> {
  const { since, directories, tables } = original;
  const stored: StoredRestorePoint = {
    version: FORMAT_VERSION,
    ...metadata,
    since,
    folders: [...directories],
    tables: [...tables.values()],
  };
  await connection.callOrThrow(['restore-point'], {
    write: gzipSync(JSON.stringify(stored), { level: 1 }).toString('base64'),
  });
}

export async function hasRestorePoint(connection: PortalConnection): Promise<boolean> {
  return (await connection.callOrThrow(['restore-point'])).data.stored !== null;
}

export async function readRestorePoint(connection: PortalConnection): Promise<RestorePoint | undefined> {
  const text = (await connection.callOrThrow(['restore-point'])).data.stored as string | null;
  if (text === null) return undefined;
  const { name } = connection.portal;
  const stored = parseStoredText(
    decodeRestorePoint(text),
    t('The restore point that an earlier run left on {name}', { name }),
    {
      version: FORMAT_VERSION,
      read: (fields) => (Array.isArray(fields.tables) ? (fields as unknown as StoredRestorePoint) : undefined),
      damaged: () =>
        new CannotCheckError(
          t('The restore point that an earlier run left on {name} cannot be read.', { name }),
          t('Accept the portal as it is: bxshef stand adopt --portal {name}', { name }),
        ),
    },
  );
  const tables = new Map(stored.tables.map((table) => [table.name, table]));
  return {
    scope: stored.scope,
    dirty: stored.dirty,
    original: { since: stored.since, directories: new Map(stored.folders), tables },
  };
}

/** Deletes the restore point and the file copies that the run kept. */
export async function clearRestorePoint(connection: PortalConnection): Promise<void> {
  await connection.callOrThrow(['restore-point'], { clear: true });
}

function decodeRestorePoint(text: string): string {
  try {
    return gunzipSync(Buffer.from(text, 'base64')).toString();
  } catch {
    return '';
  }
}
