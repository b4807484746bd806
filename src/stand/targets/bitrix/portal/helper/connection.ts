import { CannotCheckError } from '../../../../../core/errors.js';
import { formatTruncatedList } from '../../../../../core/lists.js';
import { t } from '../../../../../core/messages.js';
import type { Project } from '../../../../../core/project.js';
import { WATCHED_TABLES } from '../../footprint/records.js';
import type { Snapshot, Table } from '../../footprint/snapshot.js';
import type { PortalEdit } from '../../footprint/undo.js';
import { startPortal } from '../backends/start.js';
import { callHelper } from './call.js';
import { isOutage, type HelperReply } from './reply.js';
import { acquirePortalLock, type PortalLock } from './lock.js';
import type { Portal } from '../portal.js';
import { trimSlashes } from '../../../../files/paths.js';

export interface ConnectionOptions {
  project: Project;
  /** `--portal`. */
  portal?: string;
  /** `--timeout`: the limit for one kernel request, in seconds. */
  timeout?: number;
  signal?: AbortSignal;
  onNotice?: (text: string) => void;
}

/** Snapshots that are to be compared must be taken with the same scope. */
export interface SnapshotScope {
  since?: number;
  skip: string[];
  keep: string[];
  rows: string[];
}

/** From stand/bx/Backup.php. `directory` is relative to the document root. */
interface BackupSummary {
  directory: string;
  entries: string[];
}

const DEFAULT_TIMEOUT_SECONDS = 120;
const EDIT_BATCH_BYTES = 8 * 1024 * 1024;
/** Excluded from snapshots: reverting the files of a commit would corrupt the repository. */
const GIT_DIRECTORIES = ['.git', 'local/.git'];
/** Small files that installers often overwrite, of which a copy is kept. */
const DEFAULT_KEEP_PATTERNS = [
  ...['*', 'bitrix/*', 'bitrix/admin/*', 'bitrix/tools/*', 'bitrix/php_interface/**', 'bitrix/templates/.default/**'],
  ...['bitrix/themes/.default/*', 'local/*', 'local/php_interface/**', 'local/routes/**'],
];

/** A locked portal on which the helper (bx.php) is deployed. */
export class PortalConnection {
  /** The message of the first reply that showed a failure of the portal itself, such as a full disk. */
  outage: string | undefined;
  private signal: AbortSignal | undefined;

  private constructor(
    readonly portal: Portal,
    private lock: PortalLock,
    private readonly options: ConnectionOptions,
  ) {
    this.signal = options.signal;
  }

  /** @param shouldAdopt mark the portal as disposable if it is not yet */
  static async open(options: ConnectionOptions, shouldAdopt: boolean = false): Promise<PortalConnection> {
    const portal = await startPortal(options.project, options.portal);
    try {
      return new PortalConnection(
        portal,
        await acquirePortalLock(portal, shouldAdopt || portal.rebuild !== undefined),
        options,
      );
    } catch (error) {
      await portal.close();
      throw error;
    }
  }

  async call(args: readonly string[], input?: object, timeoutSeconds?: number): Promise<HelperReply> {
    if (!this.lock.isHeld()) {
      throw new CannotCheckError(
        t('The connection to {portal} was lost.', { portal: this.portal.name }),
        t('Check that it is running.'),
      );
    }
    const timeout =
      timeoutSeconds ?? this.options.timeout ?? this.options.project.config.stand?.timeout ?? DEFAULT_TIMEOUT_SECONDS;
    const reply = await callHelper(this.portal, args, { timeout, input, signal: this.signal });
    if (isOutage(reply)) this.outage ??= reply.localized;
    return reply;
  }

  /**
   * Calls the helper for the stand's own operations. Throws unless the outcome is `ok`, since such a failure is not a
   * module's.
   */
  async callOrThrow(args: readonly string[], input?: object): Promise<HelperReply> {
    const reply = await this.call(args, input);
    if (reply.outcome === 'ok') return reply;
    const cause = t('The portal {portal} failed at "{args}": {message}', {
      portal: this.portal.name,
      args: args.join(' '),
      message: reply.localized,
    });
    const nextSteps = [t('Check the portal and its database.'), this.portal.failureHint];
    throw new CannotCheckError(cause, nextSteps.filter(Boolean).join(' '));
  }

  getDefaultScope(): SnapshotScope {
    const { caches = [], keep = [] } = this.options.project.config.stand ?? {};
    // A path with no wildcard may be a file or a directory.
    const keepPatterns = keep.map(trimSlashes).flatMap((path) => (path.endsWith('*') ? [path] : [path, `${path}/**`]));
    const catchAllPatterns = this.portal.rebuild ? ['**'] : [];
    const rows = [...new Set([...WATCHED_TABLES, ...(this.portal.ownTables ?? [])])];
    const skip = [...caches.map(trimSlashes), ...GIT_DIRECTORIES, ...(this.portal.outputDirectories ?? [])];
    return { skip, keep: [...DEFAULT_KEEP_PATTERNS, ...keepPatterns, ...catchAllPatterns], rows };
  }

  /** @param copy keep copies of the files that are known by content, so that this state can be restored */
  async takeSnapshot(scope: SnapshotScope, copy: boolean = false): Promise<Snapshot> {
    const { records, data } = await this.callOrThrow(['snapshot'], { ...scope, copy });
    const snapshot: Snapshot = { since: data.since as number, directories: new Map(), tables: new Map() };
    for (const { type, ...fields } of records) {
      if (type === 'folder') snapshot.directories.set(fields.path as string, fields.entries as string);
      if (type === 'table') snapshot.tables.set(fields.name as string, fields as unknown as Table);
    }
    return snapshot;
  }

  /**
   * Attempts every edit, and returns the error messages. Data that an edit deletes or overwrites is backed up first.
   */
  async apply(edits: readonly PortalEdit[]): Promise<string[]> {
    const problems: string[] = [];
    for (const batch of splitIntoBatches(edits)) {
      const { outcome, localized, data } = await this.call(['apply'], { edits: batch, backup: !this.portal.rebuild });
      if (data.backup) this.reportBackup(data.backup as BackupSummary);
      if (outcome !== 'ok') problems.push(localized);
    }
    return problems;
  }

  /** Releases the lock while `callback` replaces the portal, then acquires it again. */
  async withLockReleased(callback: () => Promise<void>): Promise<void> {
    await this.lock.release();
    try {
      await callback();
    } finally {
      this.lock = await acquirePortalLock(this.portal, true);
    }
  }

  /** Runs `callback` with the abort signal ignored, for operations that must complete, such as cleanup after SIGINT. */
  async runUninterrupted<Result>(callback: () => Promise<Result>): Promise<Result> {
    const { signal } = this;
    this.signal = undefined;
    try {
      return await callback();
    } finally {
      this.signal = signal;
    }
  }

  async close(): Promise<void> {
    await this.lock.release();
    await this.portal.close();
  }

  private reportBackup({ directory, entries }: BackupSummary): void {
    this.options.onNotice?.(
      t('Moved to the backup {directory} on {portal}: {entries}. Its contents.txt has the full list.', {
        directory,
        portal: this.portal.name,
        entries: formatTruncatedList(entries),
      }),
    );
  }
}

function splitIntoBatches(edits: readonly PortalEdit[]): PortalEdit[][] {
  const batches: PortalEdit[][] = [];
  let bytes = Infinity;
  for (const edit of edits) {
    if (bytes > EDIT_BATCH_BYTES) {
      batches.push([]);
      bytes = 0;
    }
    batches.at(-1)?.push(edit);
    bytes += JSON.stringify(edit).length;
  }
  return batches;
}
