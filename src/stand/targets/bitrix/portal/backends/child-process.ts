import type { ResultPromise } from 'execa';
import { t } from '../../../../../core/messages.js';
import type { MonitoredProcess } from '../../../../../sandbox/bubblewrap.js';
import type { PortalProcess } from '../portal.js';

/**
 * Options for execa. With `detached`, a terminal's SIGINT does not reach the helper processes, which bxshef still needs
 * for cleanup.
 */
export const PORTAL_PROCESS_OPTIONS = { reject: false, detached: true, buffer: { stdout: false } } as const;

export function toPortalProcess(
  child: ResultPromise<typeof PORTAL_PROCESS_OPTIONS> & Partial<MonitoredProcess>,
): PortalProcess {
  return {
    stdin: child.stdin,
    stdout: child.stdout,
    exited: child.then(({ code, stderr }) =>
      code === 'ENOENT' ? t('php is not installed') : (child.getExceededLimit?.()?.message ?? stderr),
    ),
    kill: () => void child.kill('SIGKILL'),
  };
}
