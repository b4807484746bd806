import { CannotCheckError } from '../../../../core/errors.js';
import { t } from '../../../../core/messages.js';
import { describeChange, diffSnapshots, type FootprintChange } from '../footprint/diff.js';
import { isPathChange, containsModuleId } from '../footprint/rules.js';
import type { Snapshot } from '../footprint/snapshot.js';
import { validateModuleId } from '../modules/identify.js';
import type { PortalSession } from '../portal/session.js';
import { classifyCoreFiles } from './core-files.js';
import { checkHealth } from './health.js';
import type { VerifyStep } from './inconclusive-steps.js';
import { buildVerifyResult, type VerifyResult } from './result.js';

export interface ReinstallResult extends VerifyResult {
  /** Entries that existed before but not after the reinstall, such as saved settings. They are not defects. */
  notRestored: FootprintChange[];
}

/** Uninstalls a module that is on the portal and installs it again. Nothing is reset. */
export async function verifyInstalledModule(
  session: PortalSession,
  id: string,
  { strict }: { strict?: boolean },
): Promise<ReinstallResult> {
  const { registered, folder: portalDirectory } = (await session.callBx(['status', validateModuleId(id)])).data;
  if (!/[._]/.test(id) && portalDirectory !== `local/modules/${id}`) {
    throw new CannotCheckError(
      t('{id} is a module of the product itself.', { id }),
      t("Name a partner's module, such as acme.demo."),
    );
  }
  if (!registered || typeof portalDirectory !== 'string') {
    throw new CannotCheckError(
      t('{id} is not installed on {portal}.', { id, portal: session.portal }),
      t('Install it, or verify its directory.'),
    );
  }
  const isOutsideModule = (change: FootprintChange): boolean =>
    !isPathChange(change) || !`${change.name}/`.startsWith(`${portalDirectory}/`);
  const diffOutsideModule = (from: Snapshot, to: Snapshot): FootprintChange[] =>
    session.diff(from, to).filter(isOutsideModule);

  const before = await session.takeSnapshot();
  // Nothing else would restore the module, so SIGINT is deferred until the reinstall completes.
  const {
    uninstall,
    removed: uninstalledSnapshot,
    pagesBefore,
    install,
  } = await session.runUninterrupted(async () => {
    const uninstall = await session.uninstall(id);
    const uninstalledSnapshot = await session.takeSnapshot();
    if (uninstall.data.registered !== false) return { uninstall, removed: uninstalledSnapshot };
    return {
      uninstall,
      removed: uninstalledSnapshot,
      pagesBefore: await session.callBx(['pages']),
      install: await session.install(id),
    };
  });
  const replies: VerifyStep[] = [['uninstall', uninstall]];
  if (install) replies.push(['install', install]);
  const after = install ? await session.takeSnapshot() : uninstalledSnapshot;

  const footprint = diffOutsideModule(uninstalledSnapshot, after);
  const lostEntries = diffOutsideModule(before, after).filter(({ change }) => change === 'deleted');
  const isAllowedPath = session.rules.createAllowedPathMatcher(id);
  // A file that the uninstall deleted and the install restored belongs to the module.
  const destructiveChanges = [
    ...diffOutsideModule(before, uninstalledSnapshot).filter(({ change }) => change === 'changed'),
    ...lostEntries,
  ];
  const touched = session.rules
    .listTouchedCoreFiles([...destructiveChanges, ...footprint], id)
    .filter((path) => !isAllowedPath(path));
  const wasInterrupted = uninstall.outcome !== 'ok' && uninstall.inconclusive;
  const remainingEntries = [
    ...findModuleEntries(uninstalledSnapshot, id),
    ...findDuplicatedEntries(diffOutsideModule(before, after), footprint, uninstalledSnapshot),
  ];
  const uniqueEntries = new Map(
    remainingEntries.filter(isOutsideModule).map((change) => [describeChange(change), change]),
  );
  const leftovers = wasInterrupted ? [] : session.rules.findLeftovers([...uniqueEntries.values()], id);
  const installed = !install || install.outcome === 'ok';
  const core = classifyCoreFiles(id, { touched, changes: [...destructiveChanges, ...footprint], leftovers }, strict);
  const health = install && installed ? await checkHealth(session, id, { footprint, pagesBefore }) : undefined;
  const { portal, standIns } = session;
  // A file that the uninstall deleted may belong to the module, if a gap prevented the install from restoring it.
  const coreHarmed = session.rules.hasModifiedCoreFile(footprint.filter(({ name }) => core.coreTouched.includes(name)));
  const warnings = [...(health?.warnings ?? []), ...core.warnings];
  const observed = { module: id, portal, standIns, installed, ...core, coreHarmed, leftovers, footprint, warnings };
  return { ...buildVerifyResult(observed, [...replies, ...(health?.steps ?? [])]), notRestored: lostEntries };
}

/**
 * Returns the entries that module `id` owns or that contain its name. No snapshot precedes the first installation, so
 * leftovers can be identified only this way.
 */
function findModuleEntries(snapshot: Snapshot, id: string): FootprintChange[] {
  const isOtherModule = ({ name }: FootprintChange): boolean => /^(local|bitrix)\/modules\//.test(name);
  return listSnapshotEntries(snapshot).filter((change) =>
    change.module ? change.module === id : containsModuleId(change.name, id) && !isOtherModule(change),
  );
}

/** Returns the entries that the reinstall added next to an existing entry of the same name. */
function findDuplicatedEntries(
  netChanges: readonly FootprintChange[],
  footprint: readonly FootprintChange[],
  uninstalledSnapshot: Snapshot,
): FootprintChange[] {
  const reinstalled = new Set(footprint.map(describeChange));
  const candidates = netChanges.filter((change) => !isPathChange(change) && reinstalled.has(describeChange(change)));
  const remainingKeys = new Set(
    listSnapshotEntries({ ...uninstalledSnapshot, directories: new Map() }).map(describeChange),
  );
  return candidates.filter((change) => change.change === 'added' && remainingKeys.has(describeChange(change)));
}

/** Returns every file, table and record of `snapshot` as an `added` change. */
function listSnapshotEntries(snapshot: Snapshot): FootprintChange[] {
  const emptySnapshot: Snapshot = { ...snapshot, directories: new Map(), tables: new Map() };
  const withoutRows = new Map([...snapshot.tables].map(([name, table]) => [name, { ...table, rows: [] }]));
  return [...diffSnapshots(emptySnapshot, snapshot), ...diffSnapshots({ ...snapshot, tables: withoutRows }, snapshot)];
}
