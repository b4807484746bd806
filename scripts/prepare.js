// npm runs this before it packs, and when it installs from git: in a temporary clone outside node_modules, where
// Node can strip the build script's types. This file is JavaScript, so that an older Node reaches the version check.
import '../bin/check-node-version.js';
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs';
import path from 'node:path';
import { installDependencies, runOrExit } from './dependencies.js';

/**
 * In a global install from git, npm's preparation step links the temporary clone into the global directory. npm then
 * unpacks through that link and deletes the clone, which leaves no executable. This replaces the link with an empty
 * directory.
 * @type {(env: NodeJS.ProcessEnv) => void}
 */
function undoLinkToTemporaryClone({ npm_config_global_prefix: prefix, _PACOTE_NO_PREPARE_: stillPreparing }) {
  if (!prefix || stillPreparing || !/[\\/]_cacache[\\/]tmp[\\/]git-clone\w+$/.test(process.cwd())) return;
  const packageDirectory = path.join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules', 'bxshef');
  if (
    !existsSync(packageDirectory) ||
    !lstatSync(packageDirectory).isSymbolicLink() ||
    realpathSync(packageDirectory) !== realpathSync('.')
  )
    return;
  unlinkSync(packageDirectory);
  mkdirSync(packageDirectory);
}

// A global install from git brings no dev dependencies.
if (!existsSync('node_modules/esbuild')) installDependencies();
runOrExit(process.execPath, ['scripts/build.ts']);
undoLinkToTemporaryClone(process.env);
