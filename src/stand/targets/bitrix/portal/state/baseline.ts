import { t } from '../../../../../core/messages.js';
import type { Project } from '../../../../../core/project.js';
import type { Snapshot } from '../../footprint/snapshot.js';
import type { MaskPredicate } from '../../footprint/undo.js';
import type { TargetLibrary } from '../../../../target.js';
import type { PortalConnection, SnapshotScope } from '../helper/connection.js';
import { ensureLibraryInstalled } from './deploy.js';
import { readRestorePoint, writeRestorePoint, type RestorePoint } from './restore-point.js';
import type { HelperReply } from '../helper/reply.js';
import type { IncompleteLibrary } from '../helper/classify-step.js';
import { DirtyPortalError, restoreSnapshot, revertToRestorePoint } from './reset.js';

export interface BaselineOptions {
  project: Project;
  /**
   * The result of `findBitrixLibraries`. Those that the portal lacks are installed at the start and removed at the end.
   */
  libraries?: readonly TargetLibrary[];
  /** Reverts nothing, neither this run's changes nor an earlier run's. */
  neverReset?: boolean;
  onNotice?: (text: string) => void;
}

/** The portal's state at the baseline, against which a module's results are compared. */
export interface PortalState {
  onPracticeKernel: boolean;
  php: { version: string; extensions: string[] };
  /** The reply to `pages`. A page that already fails at the baseline is not attributed to a module. */
  pages: HelperReply;
}

interface ScopedSnapshot {
  snapshot: Snapshot;
  scope: SnapshotScope;
}

/**
 * Tracks the two states that a run restores: the portal's original state, and that state with the libraries installed.
 */
export class PortalBaseline {
  incompleteLibrary: IncompleteLibrary | undefined;
  private restorePoint: RestorePoint | undefined;
  private state: (ScopedSnapshot & { condition: PortalState }) | undefined;

  constructor(
    private readonly connection: PortalConnection,
    private readonly options: BaselineOptions,
    private readonly isMasked: MaskPredicate,
  ) {}

  get snapshot(): Snapshot {
    return this.requireState().snapshot;
  }

  get scope(): SnapshotScope {
    return this.requireState().scope;
  }

  get portalState(): PortalState {
    return this.requireState().condition;
  }

  async initialize(): Promise<void> {
    const { connection, options } = this;
    if (!connection.portal.rebuild) await this.recoverEarlierRun();
    // The first administrator request or page request may write to the portal, which must not be attributed to a
    // module.
    const { onPracticeKernel, data } = await connection.callOrThrow(['ping']);
    let pages = await connection.call(['pages']);
    const shouldCopyFiles = !options.neverReset;
    const original = await connection.takeSnapshot(connection.getDefaultScope(), shouldCopyFiles);
    const scope = { ...connection.getDefaultScope(), since: original.since };
    if (shouldCopyFiles) {
      this.restorePoint = { original, scope };
      if (!connection.portal.rebuild) await writeRestorePoint(connection, this.restorePoint);
    }
    let hasChanged = false;
    for (const library of options.libraries ?? []) {
      const libraryResult = await ensureLibraryInstalled(connection, library, (text) => options.onNotice?.(text));
      hasChanged ||= libraryResult.changed;
      this.incompleteLibrary ??= libraryResult.incompleteLibrary;
    }
    if (hasChanged) pages = await connection.call(['pages']);
    const state = hasChanged
      ? await this.captureLibraryState(original, scope, shouldCopyFiles)
      : { snapshot: original, scope };
    this.state = { ...state, condition: { onPracticeKernel, php: data.php as PortalState['php'], pages } };
  }

  async restore(): Promise<void> {
    if (this.options.neverReset) throw new Error('This session was opened with neverReset.');
    const remainingDifferences = await restoreSnapshot(this.connection, this.snapshot, this.scope, this.isMasked);
    if (remainingDifferences.length === 0) return;
    // The damaged files may belong to a library, which can be reinstalled.
    await this.restoreOriginal();
    await this.initialize();
  }

  /** Restores the original state, unless the portal is temporary. */
  async finish(): Promise<void> {
    if (!this.connection.portal.rebuild) await this.restoreOriginal();
  }

  private async restoreOriginal(): Promise<void> {
    if (this.restorePoint)
      await revertToRestorePoint(this.connection, this.restorePoint, this.isMasked, this.options.project);
    this.restorePoint = this.state = undefined;
  }

  private async recoverEarlierRun(): Promise<void> {
    const { connection, options } = this;
    const { name } = connection.portal;
    const restorePoint = await readRestorePoint(connection);
    if (!restorePoint) return;
    if (options.neverReset) {
      if (restorePoint.dirty) throw new DirtyPortalError(name, restorePoint.dirty);
      return options.onNotice?.(t('An earlier run left changes on {name}; they stay.', { name }));
    }
    await revertToRestorePoint(connection, restorePoint, this.isMasked, options.project);
    options.onNotice?.(t('Cleaned up what an earlier run left on {name}.', { name }));
  }

  /**
   * Takes a snapshot that includes the rows of the libraries' tables, so that one task's data never reaches the next.
   */
  private async captureLibraryState(
    original: Snapshot,
    initialScope: SnapshotScope,
    shouldCopyFiles: boolean,
  ): Promise<ScopedSnapshot> {
    const snapshot = await this.connection.takeSnapshot(initialScope, shouldCopyFiles);
    const addedTables = [...snapshot.tables.keys()].filter((name) => !original.tables.has(name));
    if (addedTables.length === 0) return { snapshot, scope: initialScope };
    const scope = { ...initialScope, rows: [...initialScope.rows, ...addedTables] };
    return { snapshot: await this.connection.takeSnapshot(scope), scope };
  }

  private requireState(): ScopedSnapshot & { condition: PortalState } {
    if (!this.state) throw new Error('The session has no baseline: it is closed, or its last reset failed.');
    return this.state;
  }
}
