import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import type { Environment } from '../../../../../core/environment.js';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import { resolvePackagePath } from '../../../../../core/paths.js';
import { startSandboxed } from '../../../../../sandbox/bubblewrap.js';

export const SOCKET_DIRECTORY = '/run/mysqld';
/** The file in which a module of the practice kernel defines its tables and initial rows. */
export const MODULE_SCHEMA_FILE = 'practice.sql';
const START_TIMEOUT_MS = 120_000;
/** AppArmor attaches a distribution's profile by this path, and that profile may deny the sandbox's directories. */
const SYSTEM_SERVER = '/usr/sbin/mariadbd';
const SANDBOX_SERVER = '/run/practice/mariadbd';
const READY_MESSAGE = 'ready for connections';

/**
 * Starts a private MariaDB with the tables of the kernel in `root`, and its socket in `socketDirectory`. Returns a
 * function that stops it. The data is in the sandbox's memory, so no cleanup is needed.
 */
export async function startPracticeDatabase(
  socketDirectory: string,
  env: Environment,
  root: string = resolvePackagePath('stand/practice/www'),
): Promise<() => Promise<void>> {
  mkdirSync(socketDirectory, { recursive: true });
  writeFileSync(path.join(socketDirectory, 'schema.sql'), readSchema(root));
  const mounts = [
    { source: socketDirectory, target: SOCKET_DIRECTORY, writable: true },
    { source: resolvePackagePath('stand/practice'), target: '/practice' },
    { source: SYSTEM_SERVER, target: SANDBOX_SERVER, optional: true },
  ];
  const executable = existsSync(SYSTEM_SERVER) ? SANDBOX_SERVER : 'mariadbd';
  const command = [executable, '--defaults-file=/practice/mariadb.cnf', `--init-file=${SOCKET_DIRECTORY}/schema.sql`];
  const options = { reject: false, detached: true, stdin: 'ignore', buffer: false } as const;
  const server = startSandboxed({ mounts, scratch: ['/tmp/mariadb'] }, command, env, options);
  const stopServer = async (): Promise<void> => {
    server.kill('SIGKILL');
    await server;
  };
  let log = '';
  const isReady = await new Promise<boolean>((resolve) => {
    setTimeout(resolve, START_TIMEOUT_MS, false).unref();
    void server.then(() => resolve(false));
    server.stderr.on('data', (chunk: Buffer) => {
      if (log.includes(READY_MESSAGE)) return;
      log += chunk.toString();
      if (log.includes(READY_MESSAGE)) resolve(true);
    });
  });
  // The server starts even if a statement of the init file fails.
  const sqlError = /^ERROR: \d+ +(.*)/m.exec(log)?.[1];
  if (isReady && !sqlError) return stopServer;
  await stopServer();
  if (sqlError) {
    throw new CannotCheckError(
      t("The practice portal's tables could not be made: {error}", { error: sqlError }),
      t('Correct the {file} of your stand-ins. Each statement must end its line with a semicolon.', {
        file: MODULE_SCHEMA_FILE,
      }),
    );
  }
  throw new CannotCheckError(
    t("The practice portal's MariaDB did not start: {log}", { log: log.trim().split('\n').slice(-3).join(' ') }),
    t('It needs these packages: apt-get install mariadb-server-core php-cli php-mysql php-mbstring php-xml'),
  );
}

export function listSchemaTables(root: string): string[] {
  return readSchema(root).match(/(?<=^\s*CREATE TABLE (?:IF NOT EXISTS )?`?)(?!IF )\w+/gim) ?? [];
}

/**
 * Returns the SQL schema of all modules in `root`. That of `main` is first, since other modules may insert into its
 * tables.
 */
function readSchema(root: string): string {
  const modulesDirectory = path.join(root, 'bitrix/modules');
  const files = [...new Set(['main', ...readdirSync(modulesDirectory)])].map((id) =>
    path.join(modulesDirectory, id, MODULE_SCHEMA_FILE),
  );
  const schemaFiles = [resolvePackagePath('stand/practice/schema.sql'), ...files.filter(existsSync)];
  return schemaFiles.map((file) => readFileSync(file, 'utf8')).join('\n');
}
