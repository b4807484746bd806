import { existsSync, realpathSync } from 'node:fs';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { readVariable, type Environment } from '../core/environment.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { iterateAncestors, isPathInside, resolvePackagePath } from '../core/paths.js';

export const SYSTEM_PATH = '/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin';
/** Mounted in every sandbox. All but /usr are symbolic links into it on current systems. */
export const SYSTEM_DIRECTORIES = ['/usr', '/bin', '/sbin', '/lib', '/lib32', '/lib64'];
/** Programs do not start without these, so neither they nor their ancestors can be masked. */
const REQUIRED_DIRECTORIES = [
  ...SYSTEM_PATH.split(':'),
  ...SYSTEM_DIRECTORIES,
  ...['/usr/lib', '/usr/lib64', '/usr/libexec', '/usr/share', '/usr/local/lib'],
];
/** Where users keep their own files under /usr. */
const USER_DIRECTORIES = ['/usr/src', '/usr/local/src', '/usr/home'];
/** May hold a registry token. */
const REGISTRY_CONFIG_FILES = ['/usr/etc/npmrc', '/usr/local/etc/npmrc'];
const PROJECT_MARKERS = ['.git', '.bxshef.json'];

/**
 * The mount policy of every sandbox: returns the real paths under the system directories that it must mask.
 * A private path is masked together with the repository or project that contains it.
 */
export function findMaskedPaths(hiddenPaths: readonly string[], hasNetwork: boolean, hostEnv: Environment): string[] {
  const requestedPaths = resolveSystemPaths(hiddenPaths);
  const unmaskablePath = requestedPaths.find(isRequired);
  if (unmaskablePath) {
    throw new CannotCheckError(
      t('The sandbox cannot hide {directory}: it is a system directory.', { directory: unmaskablePath }),
      t('Move the project to a directory of its own, such as /usr/src/app.'),
    );
  }
  const defaultPaths = resolveSystemPaths([
    ...USER_DIRECTORIES,
    // Only a setup command has network access, and it needs the registry's URL.
    ...(hasNetwork ? [] : REGISTRY_CONFIG_FILES),
    ...['HOME', 'XDG_CONFIG_HOME', 'XDG_DATA_HOME'].flatMap((name) => readVariable(hostEnv, name) ?? []),
    process.cwd(),
    tmpdir(),
    path.dirname(process.execPath),
    // Holds the example's reference solutions.
    resolvePackagePath(),
  ]).filter((file) => !isRequired(file));
  const maskedPaths = [...new Set([...requestedPaths, ...defaultPaths].map(findEnclosingProject))];
  return maskedPaths.filter((file) => !maskedPaths.some((other) => other !== file && isPathInside(other, file)));
}

function resolveSystemPaths(files: readonly string[]): string[] {
  return files
    .filter((file) => existsSync(file))
    .map((file) => realpathSync.native(file))
    .filter((file) => SYSTEM_DIRECTORIES.some((directory) => isPathInside(directory, file)));
}

function isRequired(file: string): boolean {
  return REQUIRED_DIRECTORIES.some((directory) => isPathInside(file, directory));
}

function findEnclosingProject(file: string): string {
  const isProject = (directory: string): boolean =>
    !isRequired(directory) && PROJECT_MARKERS.some((name) => existsSync(path.join(directory, name)));
  return [...iterateAncestors(file)].findLast(isProject) ?? file;
}
