import { readdirSync, statSync, type Dirent } from 'node:fs';
import path from 'node:path';

/** Returns the entries of `directory` sorted by name, or undefined if it cannot be read. */
export function tryReadDirectory(directory: string): Dirent[] | undefined {
  try {
    return readdirSync(directory, { withFileTypes: true }).sort((a, b) => (a.name < b.name ? -1 : 1));
  } catch {
    return undefined;
  }
}

/** Returns the type of `entry` after following symlinks; `broken` if its target cannot be resolved. */
export function resolveEntryType(directory: string, entry: Dirent): 'directory' | 'file' | 'broken' {
  try {
    const target = entry.isSymbolicLink() ? statSync(path.join(directory, entry.name)) : entry;
    return target.isDirectory() ? 'directory' : 'file';
  } catch {
    return 'broken';
  }
}

/** Whether `entry` is a dotfile, a dot directory or `node_modules`, where tools store their own data. */
export function isToolEntry(entry: Dirent): boolean {
  return entry.name.startsWith('.') || entry.name === 'node_modules';
}
