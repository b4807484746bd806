/** A database value. Bytes that are not valid UTF-8 are hex-encoded. */
export type CellValue = string | null | { hex: string };
export type Row = Record<string, CellValue>;

/** An index or a trigger of a table. */
export interface TableObject {
  kind: 'key' | 'trigger';
  name: string;
}

export interface Table {
  name: string;
  columns: { name: string; type: string; key: boolean }[];
  /** Absent in restore points written before this field was added. */
  objects?: TableObject[];
  /** Present only for the tables whose rows were requested. */
  rows?: Row[];
}

/** A portal's state. Two snapshots can be compared only if they have the same `since`. */
export interface Snapshot {
  /** Files changed at or after this Unix time are compared by content, the others by size and ctime. */
  since: number;
  /** Each directory's listing, as the helper sends it. It is parsed only if it differs, which is rare. */
  directories: Map<string, string>;
  tables: Map<string, Table>;
}

export type DirectoryEntry = { signature: string } & (
  | { type: 'directory'; mode: number }
  | { type: 'file'; mode: number; size: number; hash?: string }
  | { type: 'link'; targetHex: string }
  | { type: 'other' }
);

/** The format is described in stand/bx/FileWalk.php. */
export function parseDirectoryListing(listing: string = ''): Map<string, DirectoryEntry> {
  const parts = listing.split('/');
  const entries = new Map<string, DirectoryEntry>();
  for (let index = 0; index + 1 < parts.length; index += 2)
    entries.set(parts[index] ?? '', parseEntry(parts[index + 1] ?? ''));
  return entries;
}

/** Parses the `signature` of one listing entry. */
function parseEntry(signature: string): DirectoryEntry {
  const [typeCode, modeOrTarget = '', size, hash] = signature.split(':');
  if (typeCode === 'd') return { signature, type: 'directory', mode: Number(modeOrTarget) };
  if (typeCode === 'l') return { signature, type: 'link', targetHex: modeOrTarget };
  if (typeCode === 'o') return { signature, type: 'other' };
  return {
    signature,
    type: 'file',
    mode: Number(modeOrTarget),
    size: Number(size),
    hash: typeCode === 'h' ? hash : undefined,
  };
}
