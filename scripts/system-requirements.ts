import { spawnSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';

interface Requirement {
  /** The Debian packages that provide it. */
  packages: string[];
  isMet: () => boolean;
}

/** Servers are installed in sbin, which an ordinary user's PATH omits. */
export const SYSTEM_PATH = `${process.env.PATH}:/usr/local/sbin:/usr/sbin:/sbin`;

const createCommandProbe =
  (executable: string, ...args: string[]): (() => boolean) =>
  () =>
    spawnSync(executable, args, { stdio: 'ignore', env: { PATH: SYSTEM_PATH } }).status === 0;

const PHP_CHECK_SCRIPT = `exit((int) (PHP_VERSION_ID < 80100 || array_diff(['mysqli', 'mbstring', 'dom'], get_loaded_extensions())));`;

const BROWSERS = ['chromium', 'chromium-browser', 'google-chrome'];

export const findBrowser = (): string | undefined =>
  BROWSERS.find((executable) => createCommandProbe(executable, '--version')());

// Ubuntu's Chromium is a snap, which needs a running service.
const isUbuntu = existsSync('/etc/os-release') && /^ID(_LIKE)?=.*ubuntu/m.test(readFileSync('/etc/os-release', 'utf8'));

export const REQUIREMENTS = {
  php: {
    packages: ['php-cli', 'php-mysql', 'php-mbstring', 'php-xml'],
    isMet: createCommandProbe('php', '-r', PHP_CHECK_SCRIPT),
  },
  phpcs: { packages: ['php-codesniffer'], isMet: createCommandProbe('phpcs', '--version') },
  mariadb: { packages: ['mariadb-server-core'], isMet: createCommandProbe('mariadbd', '--version') },
  bubblewrap: { packages: ['bubblewrap'], isMet: createCommandProbe('bwrap', '--version') },
  docker: { packages: ['docker.io'], isMet: createCommandProbe('dockerd', '--version') },
  git: { packages: ['git'], isMet: createCommandProbe('git', '--version') },
  curl: { packages: ['curl'], isMet: createCommandProbe('curl', '--version') },
  make: { packages: ['make'], isMet: createCommandProbe('make', '--version') },
  ps: { packages: ['procps'], isMet: createCommandProbe('ps', '-p', String(process.pid)) },
  chromium: { packages: isUbuntu ? [] : ['chromium'], isMet: () => findBrowser() !== undefined },
  // Requirements that no package provides.
  'user namespaces': {
    packages: [],
    isMet: createCommandProbe('bwrap', '--unshare-all', '--ro-bind', '/', '/', 'true'),
  },
  'root, for a private Docker engine': {
    packages: [],
    isMet: createCommandProbe('unshare', '--mount', '--net', 'true'),
  },
} satisfies Record<string, Requirement>;

type RequirementName = keyof typeof REQUIREMENTS;

const PRACTICE: RequirementName[] = ['php', 'mariadb', 'bubblewrap', 'user namespaces'];

/** The suites that may be skipped, and what each needs. */
export const SUITES = {
  'PHP syntax': ['php'],
  'PHP style': ['phpcs'],
  'PHP tokenizer': ['php'],
  curl: ['curl'],
  make: ['make'],
  browser: ['chromium'],
  sandbox: ['bubblewrap', 'user namespaces'],
  'PHP project': ['php', 'bubblewrap', 'user namespaces'],
  practice: PRACTICE,
  docker: [...PRACTICE, 'docker', 'root, for a private Docker engine'],
} satisfies Record<string, RequirementName[]>;

export type SuiteName = keyof typeof SUITES;

export const listUnmetRequirements = (suite: SuiteName): string[] =>
  SUITES[suite].filter((requirement) => !REQUIREMENTS[requirement].isMet());
