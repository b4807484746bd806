import { readdirSync, readFileSync } from 'node:fs';
import { createInterface } from 'node:readline';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import { resolvePackagePath } from '../../../../../core/paths.js';
import type { Portal } from '../portal.js';

export interface PortalLock {
  /** Returns false once the process that holds the lock has exited. */
  isHeld: () => boolean;
  release: () => Promise<void>;
}

const RELEASE_TIMEOUT_MS = 10_000;

/**
 * Locks `portal` and deploys the helper. The lock is held on the portal, so it also excludes runs from other machines.
 */
export async function acquirePortalLock(portal: Portal, adopt: boolean): Promise<PortalLock> {
  const script = readFileSync(resolvePackagePath('stand/lock.php'), 'utf8').replace(/^<\?php/, '');
  const lockProcess = await portal.startPhp(['-d', 'display_errors=stderr', '-r', script]);
  let isLocked = true;
  const ended = lockProcess.exited.finally(() => (isLocked = false));
  const releaseLock = async (): Promise<void> => {
    lockProcess.stdin.end();
    const timer = setTimeout(lockProcess.kill, RELEASE_TIMEOUT_MS);
    await ended.finally(() => clearTimeout(timer));
  };
  lockProcess.stdin.on('error', () => {});
  lockProcess.stdin.write(`${JSON.stringify({ root: portal.root, adopt, files: readHelperFiles() })}\n`);
  const otherLines: string[] = [];
  const responseLine = await new Promise<string | undefined>((resolve) => {
    createInterface({ input: lockProcess.stdout })
      .on('line', (line) => (line.startsWith('{"version":1,') ? resolve(line) : otherLines.push(line)))
      .on('close', () => resolve(undefined));
    void ended.then(() => setImmediate(resolve, undefined));
  });
  const { state, detail } = JSON.parse(responseLine ?? '{}') as { state?: string; detail?: string };
  if (state === 'held') return { isHeld: () => isLocked, release: releaseLock };
  await releaseLock();
  throw new CannotCheckError(
    ...describeLockFailure(portal, state, detail ?? [...otherLines, await ended].join(' ').trim()),
  );
}

function readHelperFiles(): Record<string, string> {
  const names = ['bx.php', ...readdirSync(resolvePackagePath('stand/bx')).map((name) => `bx/${name}`)];
  return Object.fromEntries(
    names.map((name) => [`tools/${name}`, readFileSync(resolvePackagePath('stand', name), 'utf8')]),
  );
}

function describeLockFailure(
  { name, root }: Portal,
  state: string | undefined,
  detail: string,
): [cause: string, next: string] {
  const installAdvice = t('Install PHP 8.1 or later there: apt-get install php-cli php-mysql php-mbstring php-xml');
  switch (state) {
    case 'not-adopted':
      return [
        t('The portal {name} is not marked as disposable, so nothing was changed.', { name }),
        t('If it holds nothing that you need, run: bxshef stand adopt --portal {name}', { name }),
      ];
    case 'busy':
      return [t('Another run is using the portal {name}.', { name }), t('Wait for it to end, or use another portal.')];
    case 'no-kernel':
      return [
        t('{root} on {name} has no Bitrix kernel.', { root, name }),
        t('Check the document root (for Docker, stand.docker.root).'),
      ];
    case 'linked':
      return [
        t('{root}/{detail} on {name} is a symbolic link, and snapshots do not follow links.', { root, detail, name }),
        t('Use the document root that contains the directory itself.'),
      ];
    case 'read-only':
      return [
        t('Cannot write {root}/{detail} on {name}.', { root, detail, name }),
        t("Run as the portal's user (for Docker, stand.docker.user)."),
      ];
    case 'old-php':
      return [
        t('Portal {name} runs PHP {version}; 8.1 or later is required.', { name, version: detail }),
        installAdvice,
      ];
    case 'no-extension':
      return [t('PHP on {name} lacks the extension {detail}.', { name, detail }), installAdvice];
    default:
      return [t('PHP did not run on {name}: {detail}', { name, detail }), installAdvice];
  }
}
