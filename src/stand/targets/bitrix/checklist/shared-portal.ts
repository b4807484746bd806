import PQueue from 'p-queue';
import { CannotCheckError } from '../../../../core/errors.js';
import { t } from '../../../../core/messages.js';
import { resolvePortal } from '../portal/specifier.js';
import { withPortalSession, PortalSession, type PortalSessionOptions } from '../portal/session.js';
import { verifyInstalledModule, type ReinstallResult } from '../verify/installed.js';

/** A portal that concurrent attempts share. It opens on first use, and again after an outage. */
export class SharedPortal {
  private readonly queue = new PQueue({ concurrency: 1 });
  /** Stays rejected if the portal failed to open, so that later tasks neither wait for it nor pay for a solver. */
  private sessionPromise: Promise<PortalSession> | undefined;
  private closePromise: Promise<unknown> = Promise.resolve();

  constructor(private readonly options: PortalSessionOptions) {}

  /** Resets the portal to its verified baseline, then calls `callback` with exclusive access. */
  use<Result>(callback: (session: PortalSession) => Promise<Result> | Result): Promise<Result> {
    return this.queue.add(async () => {
      const session = await this.ensureSession();
      try {
        await session.reset();
        const result = await callback(session);
        session.requireNoOutage();
        return result;
      } catch (error) {
        if (!this.options.signal?.aborted) await this.close();
        throw error;
      }
    });
  }

  /**
   * Reinstalls module `id`. The portal is not reset after a preinstalled module: a reset could not restore its tables,
   * and would mark the portal dirty. Such a module loses its data, so this throws unless `mayLoseData` is set.
   */
  async reinstall(id: string, mayLoseData: boolean): Promise<ReinstallResult> {
    const { project, portal } = this.options;
    const preinstalledResult = resolvePortal(project, portal).isEphemeral
      ? undefined
      : await this.reinstallPreinstalled(id, mayLoseData);
    return preinstalledResult ?? this.use((session) => verifyInstalledModule(session, id, { strict: true }));
  }

  /** Closes the session. Never throws: a cleanup failure is reported through `onNotice`. */
  async close({ keep = false }: { keep?: boolean } = {}): Promise<void> {
    const { sessionPromise: opening, closePromise: closing } = this;
    this.sessionPromise = undefined;
    this.closePromise = closing.then(async () => {
      const session = await opening?.catch(() => undefined);
      const problem = await session?.close({ keep });
      if (problem) this.options.onNotice?.(problem);
    });
    await this.closePromise;
  }

  private ensureSession(): Promise<PortalSession> {
    return (this.sessionPromise ??= this.closePromise.then(() => PortalSession.open(this.options)));
  }

  /** Returns undefined if module `id` is not installed on the portal without the run's libraries. */
  private reinstallPreinstalled(id: string, mayLoseData: boolean): Promise<ReinstallResult | undefined> {
    return this.queue.add(async () => {
      // Opening and closing a session reverts the changes of this run or an earlier one.
      await this.ensureSession();
      await this.close();
      const { result } = await withPortalSession(
        { ...this.options, libraries: [], neverReset: true },
        async (session) => {
          const { registered } = (await session.callBx(['status', id])).data;
          if (registered && !mayLoseData) {
            throw new CannotCheckError(
              t('The task has no phrase, and {id} was left installed on {portal}: reinstalling it deletes its data.', {
                id,
                portal: session.portal,
              }),
              t('Add "Phrase:" for a solver, or "Setup: reinstall" to reinstall the module.'),
            );
          }
          return { result: registered ? await verifyInstalledModule(session, id, { strict: true }) : undefined };
        },
      );
      return result;
    });
  }
}
