import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { readVariable, type Environment } from '../core/environment.js';
import { t } from '../core/messages.js';
import { SYSTEM_PATH } from './visibility.js';

export interface SandboxProblem {
  cause: string;
  nextStep: string;
}

/** The first version with --clearenv. */
const MIN_VERSION = '0.5.0';
const APPARMOR_RESTRICTION_FILE = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
const APPARMOR_PROFILE = 'abi <abi/4.0>, profile bwrap /usr/bin/bwrap flags=(unconfined) { userns, }';
const APPARMOR_PROFILE_FILE = '/etc/apparmor.d/bwrap';
/** Docker's filters forbid new namespaces and mounts, and the paths that it masks forbid a new /proc. */
const DOCKER_FLAGS = ['seccomp', 'apparmor', 'systempaths']
  .map((name) => `--security-opt ${name}=unconfined`)
  .join(' ');

const versionsBySearchPath = new Map<string, string>();

/** The environment of `bwrap` is readable from inside the sandbox, so it holds only `PATH`. */
export function buildBubblewrapEnv(hostEnv: Environment): { PATH: string } {
  return { PATH: readVariable(hostEnv, 'PATH') ?? SYSTEM_PATH };
}

/** Returns undefined if `bwrap` is not installed, and an empty string if it prints no version. */
function readBubblewrapVersion(hostEnv: Environment): string | undefined {
  const env = buildBubblewrapEnv(hostEnv);
  if (!versionsBySearchPath.has(env.PATH)) {
    const { error, stdout } = spawnSync('bwrap', ['--version'], { env, encoding: 'utf8' });
    if (!error) versionsBySearchPath.set(env.PATH, /\d+(?:\.\d+)+/.exec(stdout)?.[0] ?? '');
  }
  return versionsBySearchPath.get(env.PATH);
}

export function hasBubblewrapVersion(minVersion: string, hostEnv: Environment): boolean {
  return (readBubblewrapVersion(hostEnv) ?? '').localeCompare(minVersion, 'en', { numeric: true }) >= 0;
}

export function findMissingRequirement(hostEnv: Environment): SandboxProblem | undefined {
  if (process.platform !== 'linux') {
    return { cause: t('bubblewrap runs only on Linux.'), nextStep: t('Run bxshef on a Linux machine.') };
  }
  const version = readBubblewrapVersion(hostEnv);
  if (version === undefined) {
    return {
      cause: t('bubblewrap (bwrap) is not installed.'),
      nextStep: t('Install it: apt-get install {systemPackage}.', { systemPackage: 'bubblewrap' }),
    };
  }
  if (version && !hasBubblewrapVersion(MIN_VERSION, hostEnv)) {
    return {
      cause: t('bubblewrap {version} is too old; expected {minVersion} or later.', {
        version,
        minVersion: MIN_VERSION,
      }),
      nextStep: t('Upgrade the bubblewrap package, or put a newer bwrap first on PATH.'),
    };
  }
  const missingExecutable = ['setsid', 'prlimit'].find(
    (name) => !SYSTEM_PATH.split(':').some((directory) => existsSync(path.join(directory, name))),
  );
  if (!missingExecutable) return undefined;
  return {
    cause: t('The sandbox needs {program}, which is not installed.', { program: missingExecutable }),
    nextStep: t('Install it: apt-get install {systemPackage}.', { systemPackage: 'util-linux' }),
  };
}

export function explainStartFailure(stderr: string): SandboxProblem {
  return {
    cause: t('bubblewrap cannot make a sandbox here: {stderr}', { stderr }),
    nextStep: getUserNamespaceAdvice(),
  };
}

export function getUserNamespaceAdvice(): string {
  const isRestrictedByAppArmor =
    existsSync(APPARMOR_RESTRICTION_FILE) && readFileSync(APPARMOR_RESTRICTION_FILE, 'latin1').trim() === '1';
  const hostAdvice = isRestrictedByAppArmor
    ? t('AppArmor restricts user namespaces. Allow them for bwrap alone: {command}', {
        command: `echo '${APPARMOR_PROFILE}' | sudo tee ${APPARMOR_PROFILE_FILE} && sudo apparmor_parser -r ${APPARMOR_PROFILE_FILE}`,
      })
    : t(
        'Allow unprivileged user namespaces: check the sysctls user.max_user_namespaces and kernel.unprivileged_userns_clone.',
      );
  if (!existsSync('/.dockerenv')) return hostAdvice;
  return t(
    'Start this container with {flags}, which weakens its own isolation. If that is not enough, the cause is on the host. {onHost}',
    { flags: DOCKER_FLAGS, onHost: hostAdvice },
  );
}
