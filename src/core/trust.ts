import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { writeFileAtomic } from './atomic-write.js';
import type { Config } from './config/schema.js';
import { readVariable } from './environment.js';
import { CannotCheckError } from './errors.js';
import { t } from './messages.js';
import { CONFIG_FILE, type Project } from './project.js';

export const TRUST_VARIABLE = 'BXSHEF_TRUST_CONFIG';

/** By key, the settings that can send a secret, or give a command the host, its network or its variables. */
const PRIVILEGED_SETTINGS = {
  'eval.url': (config) => config.eval?.url,
  // Selects the key that is sent to eval.url.
  'eval.provider': (config) => config.eval?.url && config.eval.provider,
  feedback: (config) => config.feedback,
  'stand.portal': ({ stand }) => (stand?.portal === 'practice' ? undefined : stand?.portal),
  'stand.docker': (config) => config.stand?.docker,
  'stand.restore': (config) => config.stand?.restore,
  'stand.project': ({ stand }) => (stand?.project?.network || stand?.project?.env?.length ? stand.project : undefined),
} satisfies Record<string, (config: Config) => unknown>;

type PrivilegedKey = keyof typeof PRIVILEGED_SETTINGS;

/** Returns the privileged settings that `config` sets, by key. */
export function getPrivilegedSettings(config: Config): Partial<Record<PrivilegedKey, unknown>> {
  const entries = Object.entries(PRIVILEGED_SETTINGS).map(([key, getValue]) => [key, getValue(config)] as const);
  return Object.fromEntries(entries.filter(([, value]) => value));
}

export function isConfigTrusted(project: Project): boolean {
  if (readVariable(project.env, TRUST_VARIABLE) === '1') return true;
  const file = getTrustFile(project);
  return existsSync(file) && readFileSync(file, 'utf8') === formatTrustRecord(project);
}

/** Throws if the config sets `key` and is not trusted. Call it before the setting takes effect. */
export function requireTrustedSetting(project: Project, key: PrivilegedKey): void {
  const value = PRIVILEGED_SETTINGS[key](project.config);
  if (!value || isConfigTrusted(project)) return;
  throw new CannotCheckError(
    t('{file} sets "{key}" to {value}, and this config is not trusted.', {
      file: path.join(project.configDir, CONFIG_FILE),
      key,
      value: JSON.stringify(value),
    }),
    getTrustAdvice(),
  );
}

export function getTrustAdvice(): string {
  return t('Review the file, then run bxshef trust. In CI, pass --trust-config or set BXSHEF_TRUST_CONFIG=1.');
}

/** Trusts the current values of the privileged settings, in this directory only. */
export function trustConfig(project: Project): void {
  const file = getTrustFile(project);
  mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  writeFileAtomic(file, formatTrustRecord(project));
}

export function revokeTrust(project: Project): void {
  rmSync(getTrustFile(project), { force: true });
}

/** One file for each config directory, outside any repository, so that a checkout cannot supply its own. */
function getTrustFile({ env, configDir }: Project): string {
  const dataDirectory =
    readVariable(env, 'XDG_DATA_HOME') ??
    readVariable(env, 'LOCALAPPDATA') ??
    path.join(readVariable(env, 'HOME') ?? homedir(), '.local', 'share');
  return path.join(dataDirectory, 'bxshef', 'trust', `${computeHash(realpathSync(configDir))}.json`);
}

function formatTrustRecord({ config, configDir }: Project): string {
  const settingsHash = computeHash(JSON.stringify(getPrivilegedSettings(config)));
  return `${JSON.stringify({ version: 1, directory: realpathSync(configDir), settingsHash })}\n`;
}

function computeHash(text: string): string {
  return createHash('sha256').update(text).digest('hex');
}
