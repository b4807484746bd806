import { lstatSync, readlinkSync, statSync } from 'node:fs';
import { execa, type Options, type ResultPromise } from 'execa';
import type { Environment } from '../core/environment.js';
import { isPathInside } from '../core/paths.js';
import { killProcessTree, killOnExit } from '../core/processes.js';
import {
  buildBubblewrapEnv,
  explainStartFailure,
  findMissingRequirement,
  hasBubblewrapVersion,
  type SandboxProblem,
} from './diagnosis.js';
import {
  buildPrlimitOptions,
  getKernelLimits,
  readResourceLimits,
  type ExceededLimit,
  type ResourceLimits,
} from './limits.js';
import { ResourceMonitor } from './monitor.js';
import { NamespaceUsage } from './namespace-usage.js';
import { findMaskedPaths, SYSTEM_DIRECTORIES, SYSTEM_PATH } from './visibility.js';

export interface Mount {
  /** On the host. */
  source: string;
  /** In the sandbox; the same path by default. */
  target?: string;
  writable?: boolean;
  /** A missing source is skipped instead of being an error. */
  optional?: boolean;
  /** Mounts nothing: `target` becomes a symbolic link to `source`, a path in the sandbox. */
  isSymlink?: boolean;
}

/** What a sandboxed process sees besides the system directories. By default its only network is its own loopback. */
export interface Sandbox {
  /** Applied in order, after `scratch`: a later mount may lie inside an earlier one. */
  mounts: readonly Mount[];
  /** Empty writable directories that are discarded with the sandbox. `/tmp` is always one. */
  scratch?: readonly string[];
  /** Host paths to mask if they are under a system directory, besides the defaults of `findMaskedPaths`. */
  hidden?: readonly string[];
  /** The whole environment. `PATH` defaults to `SYSTEM_PATH`. */
  env?: Readonly<Record<string, string>>;
  cwd?: string;
  /** Shares this machine's network. Never for an agent or for code that one wrote. */
  network?: boolean;
}

const SYSTEM_SETTINGS = ['/etc/alternatives', '/etc/ld.so.cache'];
const NETWORK_SETTINGS = [
  '/etc/resolv.conf',
  '/etc/nsswitch.conf',
  '/etc/ssl/certs',
  '/etc/pki/tls/certs',
  '/etc/pki/ca-trust',
];
/** Some programs refuse to run as root. On the host, files still belong to the caller. */
const UNPRIVILEGED_UID = '1000';

/** Builds the `bwrap` arguments that run `command` in `sandbox`. */
function buildBubblewrapArguments(
  sandbox: Sandbox,
  command: readonly string[],
  kernelLimits: ResourceLimits,
  hostEnv: Environment,
): string[] {
  const { mounts, hidden = [], env = {}, cwd = '/', network = false } = sandbox;
  const maskedPaths = findMaskedPaths(hidden, network, hostEnv);
  const maskedDirectories = maskedPaths.filter((file) => statSync(file).isDirectory());
  const maskedFiles = maskedPaths.filter((file) => !maskedDirectories.includes(file));
  const sizeOption = hasBubblewrapVersion('0.7.0', hostEnv) ? ['--size', String(kernelLimits.disk)] : [];
  return [
    ...['--unshare-all', '--unshare-user', '--uid', UNPRIVILEGED_UID, '--gid', UNPRIVILEGED_UID, '--cap-drop', 'ALL'],
    ...(network ? ['--share-net'] : []),
    ...['--die-with-parent', '--clearenv'],
    ...Object.entries({ PATH: SYSTEM_PATH, ...env }).flatMap(([name, value]) => ['--setenv', name, value]),
    ...SYSTEM_DIRECTORIES.flatMap(buildSystemDirectoryArguments),
    ...[...SYSTEM_SETTINGS, ...(network ? NETWORK_SETTINGS : [])].flatMap((source) =>
      buildMountArguments({ source, optional: true }),
    ),
    ...['--proc', '/proc', '--dev', '/dev'],
    ...maskedDirectories.flatMap((directory) => ['--tmpfs', directory]),
    ...maskedFiles.flatMap((file) => ['--dev-bind', '/dev/null', file]),
    ...listTmpfsDirectories(sandbox).flatMap((directory) => [...sizeOption, '--tmpfs', directory]),
    ...mounts.flatMap(buildMountArguments),
    // Each is a tmpfs with no size limit.
    ...['/', '/dev', ...maskedDirectories.filter((directory) => !isCoveredByMount(directory, mounts))].flatMap(
      (directory) => ['--remount-ro', directory],
    ),
    // Not --new-session, which would take the sandbox's init process out of the process group that is killed.
    ...['--chdir', cwd, '--', 'setsid', 'prlimit', ...buildPrlimitOptions(kernelLimits), '--', ...command],
  ];
}

export interface MonitoredProcess {
  /**
   * After exit, returns the limit for which the command was killed, or a full disk. The exit status and output are then
   * invalid.
   */
  getExceededLimit: () => ExceededLimit | undefined;
}

/**
 * Starts `command` in the sandbox. Killing the returned process, or the death of this one, ends everything inside.
 * It runs in its own session, so a terminal's Ctrl-C does not reach it: pass `cancelSignal`, or kill it.
 * `hostEnv` locates `bwrap` and sets the resource limits; the command gets none of it.
 */
export function startSandboxed<const ExecaOptions extends Options = Record<never, never>>(
  sandbox: Sandbox,
  command: readonly string[],
  hostEnv: Environment,
  options?: ExecaOptions,
): ResultPromise<ExecaOptions> & MonitoredProcess {
  const limits = readResourceLimits(hostEnv);
  const settings: Options = { ...options, env: buildBubblewrapEnv(hostEnv), extendEnv: false, detached: true };
  const subprocess = execa(
    'bwrap',
    buildBubblewrapArguments(sandbox, command, getKernelLimits(limits), hostEnv),
    settings,
  );
  const child = subprocess.nodeChildProcess;
  let monitor: ResourceMonitor | undefined;
  if (child.pid !== undefined) {
    const killSandbox = (): void => killProcessTree(child, hostEnv);
    const cancelKillOnExit = killOnExit(killSandbox);
    const tmpfsDirectories = listTmpfsDirectories(sandbox).filter(
      (directory) => !isCoveredByMount(directory, sandbox.mounts),
    );
    const usage = new NamespaceUsage(child.pid, tmpfsDirectories);
    monitor = new ResourceMonitor({
      limits,
      writableDirectories: sandbox.mounts.filter((mount) => mount.writable).map((mount) => mount.source),
      getInternalBytes: () => usage.getTmpfsBytes(),
      findExceededResource: () => usage.findExceededResource(limits),
      onExceeded: killSandbox,
    });
    child.once('exit', () => {
      // The init process sets its parent-death signal late. If bwrap dies before that, it stays and holds the pipes.
      killSandbox();
      cancelKillOnExit();
      monitor?.stop();
    });
  }
  const monitored = Object.assign(subprocess, { getExceededLimit: () => monitor?.exceededLimit });
  // The options added here do not change the shape of the result.
  return monitored as unknown as ResultPromise<ExecaOptions> & MonitoredProcess;
}

/** Returns why bubblewrap cannot be used and how to fix that, or undefined if it works. */
export async function diagnoseBubblewrap(hostEnv: Environment): Promise<SandboxProblem | undefined> {
  const missingRequirement = findMissingRequirement(hostEnv);
  if (missingRequirement) return missingRequirement;
  const result = await startSandboxed({ mounts: [] }, ['true'], hostEnv, { reject: false, stdin: 'ignore' });
  return result.failed ? explainStartFailure(result.stderr.trim() || (result.shortMessage ?? '')) : undefined;
}

function listTmpfsDirectories({ scratch = [] }: Sandbox): string[] {
  return ['/tmp', '/dev/shm', ...scratch];
}

/** Whether one of `mounts` is at `directory` or above it. */
function isCoveredByMount(directory: string, mounts: readonly Mount[]): boolean {
  return mounts.some(({ source, target = source }) => isPathInside(target, directory));
}

function buildSystemDirectoryArguments(directory: string): string[] {
  const stats = lstatSync(directory, { throwIfNoEntry: false });
  if (!stats) return [];
  return stats.isSymbolicLink()
    ? ['--symlink', readlinkSync(directory), directory]
    : buildMountArguments({ source: directory });
}

function buildMountArguments({
  source,
  target = source,
  writable = false,
  optional = false,
  isSymlink,
}: Mount): string[] {
  if (isSymlink) return ['--symlink', source, target];
  return [`${writable ? '--bind' : '--ro-bind'}${optional ? '-try' : ''}`, source, target];
}
