import { realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { readVariable } from '../../../../../core/environment.js';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import { isPathInside } from '../../../../../core/paths.js';
import type { Project } from '../../../../../core/project.js';
import { startSandboxed } from '../../../../../sandbox/bubblewrap.js';
import { toPortalProcess, PORTAL_PROCESS_OPTIONS } from './child-process.js';
import { createLocalSandbox, MOUNTS_VARIABLE, SANDBOX_VARIABLE } from './local-sandbox.js';
import type { Portal } from '../portal.js';

/** The only variables that PHP inherits, so that modules get neither the user's credentials nor the locale. */
const PASSED_VARIABLES = ['PATH', 'TZ', 'TMPDIR', 'PHPRC', 'PHP_INI_SCAN_DIR'];

/**
 * Creates a portal that runs the host's PHP on `documentRoot`. `runsPortalCode` is false if the caller only reads the
 * portal's files, which needs no sandbox.
 * @param runsPortalCode false if the caller only reads the portal's files, which needs no sandbox
 */
export async function createLocalPortal(
  documentRoot: string,
  { env: hostEnv, configDir: configDirectory, config }: Project,
  runsPortalCode: boolean,
): Promise<Portal> {
  if (!statSync(documentRoot, { throwIfNoEntry: false })?.isDirectory()) {
    throw new CannotCheckError(
      t('{directory} is not a directory.', { directory: documentRoot }),
      t('Pass the portal\'s document root after "local:".'),
    );
  }
  const root = realpathSync(documentRoot);
  const env: Record<string, string> = { LANG: 'C.UTF-8' };
  for (const name of PASSED_VARIABLES) if (hostEnv[name] !== undefined) env[name] = hostEnv[name];
  const outputDirectories = ['.bxshef', '.belay', ...(config.stand?.out ? [config.stand.out] : [])]
    .map((directory) => path.resolve(realpathSync(configDirectory), directory))
    .filter((directory) => directory !== root && isPathInside(root, directory))
    .map((directory) => path.relative(root, directory));
  const portal = { name: `local:${root}`, root, outputDirectories, close: () => Promise.resolve() };
  if (!runsPortalCode || readVariable(hostEnv, SANDBOX_VARIABLE) === '0') {
    const options = { ...PORTAL_PROCESS_OPTIONS, env, extendEnv: false };
    return { ...portal, startPhp: (args) => Promise.resolve(toPortalProcess(execa('php', args, options))) };
  }
  const { sandbox, binary } = await createLocalSandbox(root, env, hostEnv);
  return {
    ...portal,
    failureHint: t('It runs in a sandbox: list the paths that it reads outside {root} in {variable}.', {
      root,
      variable: MOUNTS_VARIABLE,
    }),
    startPhp: (args) =>
      Promise.resolve(toPortalProcess(startSandboxed(sandbox, [binary, ...args], hostEnv, PORTAL_PROCESS_OPTIONS))),
  };
}
