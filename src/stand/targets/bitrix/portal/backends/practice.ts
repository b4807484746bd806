import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import { resolvePackagePath } from '../../../../../core/paths.js';
import type { Project } from '../../../../../core/project.js';
import { diagnoseBubblewrap, startSandboxed } from '../../../../../sandbox/bubblewrap.js';
import { removeDirectoryTree, TempDirectory } from '../../../../../core/temp-directory.js';
import { toPortalProcess, PORTAL_PROCESS_OPTIONS } from './child-process.js';
import type { Portal } from '../portal.js';
import { SOCKET_DIRECTORY, startPracticeDatabase, listSchemaTables } from './practice-database.js';
import { addStandIns, findStandIns } from './practice-stand-ins.js';

const DOCUMENT_ROOT = '/opt/www';
const PHP_SETTINGS = ['/etc/php', '/etc/php.ini', '/etc/php.d'];

/** Starts a stand-in kernel on real PHP and MariaDB, each in a sandbox with no network. `close` deletes it. */
export async function createPracticePortal({ env, config, configDir: configDirectory }: Project): Promise<Portal> {
  const { mainVersion, standIns: standInsDirectory } = config.stand?.practice ?? {};
  const standIns =
    standInsDirectory === undefined ? undefined : findStandIns(path.resolve(configDirectory, standInsDirectory));
  const problem = await diagnoseBubblewrap(env);
  if (problem) {
    const dockerAdvice = t('Or run the practice portal in Docker: see docs/practice.md.');
    throw new CannotCheckError(
      t('The practice portal cannot start: {cause}', { cause: problem.cause }),
      `${problem.nextStep} ${dockerAdvice}`,
    );
  }
  const tempDirectory = new TempDirectory('practice');
  const [webRoot, socketDirectory] = [path.join(tempDirectory.path, 'www'), path.join(tempDirectory.path, 'sockets')];
  const mounts = [
    ...PHP_SETTINGS.map((source) => ({ source, optional: true })),
    { source: webRoot, target: DOCUMENT_ROOT, writable: true },
    { source: socketDirectory, target: SOCKET_DIRECTORY },
  ];
  let stopDatabase: (() => Promise<void>) | undefined;
  const rebuildPortal = async (): Promise<void> => {
    await stopDatabase?.();
    [webRoot, socketDirectory].forEach(removeDirectoryTree);
    copyPracticeRoot(webRoot);
    if (standIns) addStandIns(standIns, webRoot);
    if (mainVersion) setMainVersion(webRoot, mainVersion);
    stopDatabase = await startPracticeDatabase(socketDirectory, env, webRoot);
  };
  const closePortal = async (): Promise<void> => {
    await stopDatabase?.();
    tempDirectory[Symbol.dispose]();
  };
  try {
    await rebuildPortal();
  } catch (error) {
    await closePortal();
    throw error;
  }
  return {
    name: 'practice',
    root: DOCUMENT_ROOT,
    standIns: standIns?.files,
    ownTables: listSchemaTables(webRoot),
    startPhp: (args) =>
      Promise.resolve(toPortalProcess(startSandboxed({ mounts }, ['php', ...args], env, PORTAL_PROCESS_OPTIONS))),
    rebuild: rebuildPortal,
    close: closePortal,
  };
}

export function copyPracticeRoot(target: string): void {
  cpSync(resolvePackagePath('stand/practice/www'), target, { recursive: true });
  // A real portal's stock directories are never empty, and some uninstallers delete empty directories.
  const stockDirectories = readFileSync(resolvePackagePath('stand/practice/folders.txt'), 'utf8').trim().split('\n');
  for (const directory of stockDirectories) {
    mkdirSync(path.join(target, directory), { recursive: true });
    writeFileSync(path.join(target, directory, '.stock'), '');
  }
}

function setMainVersion(root: string, version: string): void {
  const file = path.join(root, 'bitrix/modules/main/install/version.php');
  writeFileSync(file, readFileSync(file, 'utf8').replace(/(?<='VERSION' => ')[^']*/, version));
}
