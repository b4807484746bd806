import { once } from 'node:events';
import { existsSync, globSync, lstatSync, readlinkSync } from 'node:fs';
import { connect } from 'node:net';
import path from 'node:path';
import { readVariable, type Environment } from '../../../../../core/environment.js';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import { isPathInside, resolvePackagePath } from '../../../../../core/paths.js';
import { diagnoseBubblewrap, startSandboxed, type Sandbox } from '../../../../../sandbox/bubblewrap.js';
import { SYSTEM_DIRECTORIES } from '../../../../../sandbox/visibility.js';
import { INSTALLER_PATH } from '../../modules/identify.js';
import { inspectPhpInstallation } from './php-installation.js';

/** These are environment variables rather than config keys, so that a checkout cannot weaken the sandbox. */
export const SANDBOX_VARIABLE = 'BXSHEF_PORTAL_SANDBOX';
export const MOUNTS_VARIABLE = 'BXSHEF_PORTAL_MOUNTS';

const SYSTEM_SETTINGS = [
  ...['/etc/php', '/etc/php.ini', '/etc/php.d', '/etc/hosts', '/etc/localtime', '/etc/timezone'],
  ...['/etc/ssl/openssl.cnf', '/etc/fonts'],
];
const HELPER_MOUNT = '/run/bxshef-helper';
const PRINT_HOST_SCRIPT = `require '${HELPER_MOUNT}/autoload.php';
  echo "\\n", Bxshef\\Database::loadSettings(new Bxshef\\Root($argv[1]))['host'];`;
const PROBE_TIMEOUT_MS = 10_000;
const MYSQL_PROTOCOL_VERSION = 10;

/** Returns a sandbox in which only `root` is writable, and the PHP binary to run in it. `env` is PHP's environment. */
export async function createLocalSandbox(
  root: string,
  env: Record<string, string>,
  hostEnv: Environment,
): Promise<{ sandbox: Sandbox; binary: string }> {
  const [problem, php] = await Promise.all([diagnoseBubblewrap(hostEnv), inspectPhpInstallation(env)]);
  if (problem) {
    const optOutAdvice = t("Or set {variable}=0 to run the module's code with all your permissions.", {
      variable: SANDBOX_VARIABLE,
    });
    throw new CannotCheckError(
      t('A local portal runs in a sandbox: {cause}', { cause: problem.cause }),
      `${problem.nextStep} ${optOutAdvice}`,
    );
  }
  const phpPaths = php.readPaths.filter(
    (candidate) => ![...SYSTEM_DIRECTORIES, ...SYSTEM_SETTINGS].some(createAncestorMatcher(candidate)),
  );
  const readOnlyMounts = [...SYSTEM_SETTINGS, ...phpPaths, ...findLinkedModules(root), ...getUserMounts(hostEnv)].map(
    (source) => ({ source, optional: true }),
  );
  // Portals keep temporary files beside the document root.
  const scratch = [path.dirname(root), ...php.temporaryDirectories]
    .filter(
      (candidate) =>
        path.dirname(candidate) !== '/' && ![root, ...SYSTEM_DIRECTORIES].some(createAncestorMatcher(candidate)),
    )
    .sort();
  const baseSandbox = { scratch, env, cwd: root };

  // The settings are PHP code that a module may have written, so they too are evaluated in a sandbox.
  const probeMounts = [
    ...readOnlyMounts,
    { source: root },
    { source: resolvePackagePath('stand/bx'), target: HELPER_MOUNT },
  ];
  const { stdout } = await startSandboxed(
    { ...baseSandbox, mounts: probeMounts },
    [php.binary, '-r', PRINT_HOST_SCRIPT, '--', root],
    hostEnv,
    { reject: false, stdin: 'ignore', timeout: PROBE_TIMEOUT_MS },
  );
  const socket = /^localhost:(\/.+)$/i.exec(stdout.split('\n').at(-1)!)?.[1] ?? php.defaultSocket;
  const socketMounts = (await isMysqlSocket(socket)) ? [{ source: socket, optional: true }] : [];
  const mounts = [...readOnlyMounts, ...socketMounts, { source: root, writable: true }];
  // The database and the cache server may listen on TCP.
  return { sandbox: { ...baseSandbox, mounts, network: true }, binary: php.binary };
}

function createAncestorMatcher(child: string): (parent: string) => boolean {
  return (parent) => isPathInside(parent, child);
}

function getUserMounts(hostEnv: Environment): string[] {
  const paths = readVariable(hostEnv, MOUNTS_VARIABLE)?.split(path.delimiter).filter(Boolean) ?? [];
  const invalidPath = paths.find((candidate) => !path.isAbsolute(candidate) || !existsSync(candidate));
  if (invalidPath === undefined) return paths;
  throw new CannotCheckError(
    t('{variable} contains "{path}", which is not the absolute path of an existing file or directory.', {
      variable: MOUNTS_VARIABLE,
      path: invalidPath,
    }),
    t('Check the path.'),
  );
}

/** Returns the targets of the modules that are symbolic links out of `root`. */
function findLinkedModules(root: string): string[] {
  return globSync('{local,bitrix}/modules/*', { cwd: root })
    .map((name) => path.join(root, name))
    .filter((link) => lstatSync(link).isSymbolicLink() && existsSync(path.join(link, INSTALLER_PATH)))
    .map((link) => path.resolve(path.dirname(link), readlinkSync(link)))
    .filter((target) => !isPathInside(root, target));
}

/** A MySQL server sends its protocol version first. The settings must not expose another service's socket. */
async function isMysqlSocket(socketPath: string): Promise<boolean> {
  const socket = connect(socketPath);
  try {
    const [packet] = (await once(socket, 'data', { signal: AbortSignal.timeout(PROBE_TIMEOUT_MS) })) as [Buffer];
    return packet[3] === 0 && packet[4] === MYSQL_PROTOCOL_VERSION;
  } catch {
    return false;
  } finally {
    socket.destroy();
  }
}
