import { mkdirSync } from 'node:fs';
import path from 'node:path';
import type { Mount } from '../../../sandbox/bubblewrap.js';
import { listParentPaths } from '../../files/paths.js';
import { WORKSPACE_PATH } from './runner.js';

/**
 * Inherits no variable from the host. Without `npm_config_offline`, npm would retry for minutes before reporting a
 * missing package.
 */
export const COMMAND_ENV = {
  HOME: '/tmp',
  LANG: 'C.UTF-8',
  CI: 'true',
  NO_COLOR: '1',
  npm_config_offline: 'true',
  npm_config_update_notifier: 'false',
};

/** bubblewrap accepts 9,000 arguments, and each mount is slower than the one before. */
const MAX_PROTECTED_MOUNTS = 256;

interface MountLayout {
  /** Host directories, keyed by workspace path. */
  readOnly: Record<string, string>;
  /** Writable host directories inside the read-only ones, keyed by workspace path. */
  writable?: Record<string, string>;
  /** Files and directories of the workspace that the command can neither change nor replace. */
  protectedPaths?: readonly string[];
}

/** Returns the mounts that expose `directory` as the workspace, and creates their mount points in it. */
export function prepareMounts(
  directory: string,
  { readOnly, writable = {}, protectedPaths = [] }: MountLayout,
): Mount[] {
  const createMount = (workspacePath: string, source: string, isWritable: boolean): Mount => ({
    source,
    target: path.posix.join(WORKSPACE_PATH, workspacePath),
    writable: isWritable,
  });
  for (const workspacePath of Object.keys(readOnly))
    mkdirSync(path.join(directory, workspacePath), { recursive: true });
  // A mount point cannot be renamed, so mounting each ancestor of a protected file prevents replacing it.
  const ancestors = new Set([...protectedPaths, ...Object.keys(readOnly)].flatMap(listParentPaths));
  const mounts = [
    ...['', ...[...ancestors].sort()].map((workspacePath) =>
      createMount(workspacePath, path.join(directory, workspacePath), true),
    ),
    ...Object.entries(readOnly).map(([workspacePath, source]) => createMount(workspacePath, source, false)),
    ...Object.entries(writable).map(([workspacePath, source]) => createMount(workspacePath, source, true)),
    ...protectedPaths.map((workspacePath) => createMount(workspacePath, path.join(directory, workspacePath), false)),
  ];
  // A mount hides the earlier ones inside it, so the outermost go first. The last one for a target wins.
  const byTarget = new Map(mounts.map((mount) => [mount.target!, mount]));
  return [...byTarget].sort(([a], [b]) => a.length - b.length).map(([, mount]) => mount);
}

/**
 * Returns the paths to mount read-only so that `files` cannot be changed: the files themselves or, if they exceed
 * `MAX_PROTECTED_MOUNTS`, their ancestors at the greatest depth within that limit.
 */
export function selectProtectedPaths(files: readonly string[]): string[] {
  const segmentLists = files.map((file) => file.split('/'));
  for (let depth = segmentLists.reduce((maxDepth, { length }) => Math.max(maxDepth, length), 0); ; depth--) {
    const paths = [...new Set(segmentLists.map((segments) => segments.slice(0, depth).join('/')))];
    if (new Set([...paths, ...paths.flatMap(listParentPaths)]).size <= MAX_PROTECTED_MOUNTS) return paths;
  }
}
