import { execa } from 'execa';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import type { Project } from '../../../../../core/project.js';
import { describeChange, diffPaths, diffTables, toPathChange, type PathDifference } from '../../footprint/diff.js';
import type { Snapshot } from '../../footprint/snapshot.js';
import { describeRemainingDifferences, planUndo, type MaskPredicate } from '../../footprint/undo.js';
import type { PortalConnection, SnapshotScope } from '../helper/connection.js';
import { clearRestorePoint, writeRestorePoint, type RestorePoint } from './restore-point.js';

/** The second pass reaches the contents of a directory whose permissions the first pass restored. */
const MAX_UNDO_PASSES = 2;
const MAX_LISTED_DIFFERENCES = 10;

/** The portal differs from its original state and cannot be restored. Later runs fail with this error too. */
export class DirtyPortalError extends CannotCheckError {
  constructor(portal: string, differences: readonly string[]) {
    const overflowNote =
      differences.length > MAX_LISTED_DIFFERENCES
        ? [t('and {count} more', { count: differences.length - MAX_LISTED_DIFFERENCES })]
        : [];
    const names = [...differences.slice(0, MAX_LISTED_DIFFERENCES), ...overflowNote].join('; ');
    super(
      t('The portal {portal} is dirty. These could not be restored: {names}.', { portal, names }),
      t(
        'Set stand.restore in .bxshef.json, or repair it and accept it as it is: bxshef stand adopt --portal {portal}',
        { portal },
      ),
    );
  }
}

/** Reverts the portal to `target` as far as possible, and returns the differences that a new snapshot still shows. */
export async function restoreSnapshot(
  connection: PortalConnection,
  target: Snapshot,
  scope: SnapshotScope,
  isMasked: MaskPredicate,
): Promise<string[]> {
  let current = await connection.takeSnapshot(scope);
  let kernelProblems: string[] = [];
  for (let pass = 0; pass < MAX_UNDO_PASSES; pass++) {
    const edits = planUndo(target, current, isMasked);
    if (edits.length === 0) break;
    await connection.apply(edits);
    const { outcome, localized: message } = await connection.call(['clear-cache']);
    kernelProblems = outcome === 'ok' ? [] : [t("the kernel's start ({message})", { message })];
    current = await connection.takeSnapshot(scope);
  }
  return [...describeRemainingDifferences(target, current, isMasked), ...kernelProblems];
}

/**
 * Restores the `original` snapshot, with the `stand.restore` command if necessary, then deletes the restore point.
 * Throws `DirtyPortalError` if differences remain.
 */
export async function revertToRestorePoint(
  connection: PortalConnection,
  { original, scope }: RestorePoint,
  isMasked: MaskPredicate,
  project: Project,
): Promise<void> {
  const { portal } = connection;
  if (portal.rebuild) return connection.withLockReleased(async () => portal.rebuild?.());
  let differences = await restoreSnapshot(connection, original, scope, isMasked);
  const command = project.config.stand?.restore;
  if (differences.length > 0 && command) {
    await connection.withLockReleased(() => runRestoreCommand(command, portal.name, project));
    await connection.callOrThrow(['clear-cache']);
    differences = describeDifferencesAfterRestore(original, await connection.takeSnapshot(scope), isMasked);
  }
  if (differences.length === 0) return clearRestorePoint(connection);
  await writeRestorePoint(connection, { original, scope, dirty: differences });
  throw new DirtyPortalError(portal.name, differences);
}

async function runRestoreCommand(
  command: string,
  portal: string,
  { configDir: configDirectory, env }: Project,
): Promise<void> {
  const options = { shell: true, cwd: configDirectory, env: { ...env, BXSHEF_PORTAL: portal }, extendEnv: false };
  const result = await execa(command, { ...options, stdin: 'ignore', all: true, reject: false });
  if (!result.failed) return;
  throw new CannotCheckError(
    t('The portal {portal} is dirty, and its restore command failed: {output}', {
      portal,
      output: result.all.slice(-600) || (result.shortMessage ?? ''),
    }),
    t('Correct stand.restore in .bxshef.json.'),
  );
}

/** Restoring a backup changes every ctime, so a file with no recorded hash can be compared only by size. */
function describeDifferencesAfterRestore(original: Snapshot, current: Snapshot, isMasked: MaskPredicate): string[] {
  const isSameBySize = ({ before, after }: PathDifference): boolean =>
    before?.type === 'file' && after?.type === 'file' && !before.hash && before.size === after.size;
  const paths = diffPaths(original, current).filter((difference) => !isSameBySize(difference));
  const changes = [...paths.map(toPathChange), ...diffTables(original, current)];
  return changes.filter((change) => !isMasked(change)).map(describeChange);
}
