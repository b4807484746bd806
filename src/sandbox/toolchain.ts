import { existsSync, readdirSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { isPathInside } from '../core/paths.js';
import type { Mount } from './bubblewrap.js';
import { SYSTEM_PATH } from './visibility.js';

const NODE_DIRECTORY = path.dirname(process.execPath);
const NODE_PACKAGES = ['npm', 'corepack'].map((name) => path.join(NODE_DIRECTORY, '../lib/node_modules', name));
const LINK_DIRECTORY = '/run/node/bin';
/** PHP loads its extensions from its config files, and test runners resolve localhost. */
const CONFIG_PATHS = ['/etc/php', '/etc/php.ini', '/etc/php.d', '/etc/hosts'];

let cachedMounts: Mount[] | undefined;

/** What a sandbox needs, besides the system's programs, to build and test a project. */
export const TOOLCHAIN = {
  get mounts(): readonly Mount[] {
    return (cachedMounts ??= buildToolchainMounts());
  },
  PATH: `${LINK_DIRECTORY}:${SYSTEM_PATH}`,
};

/** Node's directory is often ~/.local/bin, with the user's own scripts, so it is never mounted as a whole. */
function buildToolchainMounts(): Mount[] {
  const packages = NODE_PACKAGES.filter((directory) => existsSync(directory)).map((directory) =>
    realpathSync(directory),
  );
  const packageCommands = readdirSync(NODE_DIRECTORY, { withFileTypes: true })
    .filter((entry) => entry.isSymbolicLink() && existsSync(path.join(NODE_DIRECTORY, entry.name)))
    .map(({ name }) => ({ name, source: realpathSync.native(path.join(NODE_DIRECTORY, name)) }))
    .filter(({ source }) => packages.some((directory) => isPathInside(directory, source)));
  return [
    ...[process.execPath, ...packages, ...CONFIG_PATHS].map((source) => ({ source, optional: true })),
    ...[{ name: 'node', source: process.execPath }, ...packageCommands].map(({ name, source }) => ({
      source,
      target: `${LINK_DIRECTORY}/${name}`,
      isSymlink: true,
    })),
  ];
}
