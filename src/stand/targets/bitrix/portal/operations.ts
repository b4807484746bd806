import { CannotCheckError } from '../../../../core/errors.js';
import { t } from '../../../../core/messages.js';
import { PortalConnection, type ConnectionOptions } from './helper/connection.js';
import type { HelperReply } from './helper/reply.js';
import { resolvePortal } from './specifier.js';
import { clearRestorePoint, hasRestorePoint } from './state/restore-point.js';

/** Marks a portal as disposable, and accepts its current state even if an earlier run left it dirty. */
export function adoptPortal(options: ConnectionOptions): Promise<{ portal: string; forgotEarlierRun: boolean }> {
  if (resolvePortal(options.project, options.portal).isEphemeral) {
    const nextStep = t('Name a real one: --portal docker:CONTAINER or --portal local:DOCROOT.');
    throw new CannotCheckError(
      t('The practice portal is created for each run, so stand adopt is not required.'),
      nextStep,
    );
  }
  return withConnection(options, true, async (connection) => {
    const forgotEarlierRun = await hasRestorePoint(connection);
    await clearRestorePoint(connection);
    await connection.callOrThrow(['ping']);
    // A killed run may have left the cron container paused.
    const resume = await connection.portal.pauseBackground?.();
    await resume?.();
    return { portal: connection.portal.name, forgotEarlierRun };
  });
}

/** Runs one bx.php command, with no reset before or after it. */
export function runBxCommand(
  args: readonly string[],
  options: ConnectionOptions,
): Promise<HelperReply & { portal: string }> {
  return withConnection(options, false, async (connection) => ({
    portal: connection.portal.name,
    ...(await connection.call(args)),
  }));
}

async function withConnection<Result>(
  options: ConnectionOptions,
  shouldAdopt: boolean,
  callback: (connection: PortalConnection) => Promise<Result>,
): Promise<Result> {
  const connection = await PortalConnection.open(options, shouldAdopt);
  try {
    return await callback(connection);
  } finally {
    await connection.close();
  }
}
