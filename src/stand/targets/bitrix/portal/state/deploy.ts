import { createHash } from 'node:crypto';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import type { PortalEdit } from '../../footprint/undo.js';
import { readDirectoryTree, type DirectoryContents } from '../../../../files/read-directory.js';
import type { TargetLibrary } from '../../../../target.js';
import { detectModuleRoot } from '../../modules/module-root.js';
import type { PortalConnection } from '../helper/connection.js';
import type { HelperReply } from '../helper/reply.js';
import { classifyStepReply, type IncompleteLibrary } from '../helper/classify-step.js';

/** A library failed to install, so no verdict on the module is possible. */
export class LibraryInstallError extends CannotCheckError {
  constructor(
    { id, dir: directory }: TargetLibrary,
    portal: string,
    readonly reply: HelperReply,
  ) {
    super(
      t('The library {id} did not install on {portal}: {reason}', {
        id,
        portal,
        reason: reply.inconclusive ?? reply.localized,
      }),
      reply.nextStep ?? t('Check it alone: bxshef stand verify {directory}', { directory }),
    );
  }
}

/** The helper reads a backslash in a path as an escape. */
const escapePath = (path: string): string => path.replaceAll('\\', '\\\\');

export function createWriteEdit(path: string, content: Buffer, executable: boolean = false): PortalEdit {
  return { do: 'write', path: escapePath(path), base64: content.toString('base64'), mode: executable ? 0o755 : 0o644 };
}

/** Replaces `portalDirectory` with `directories` and `files`. */
export async function copyModule(
  connection: PortalConnection,
  { directories, files }: DirectoryContents,
  portalDirectory: string,
): Promise<void> {
  await applyEditsOrThrow(connection, [
    { do: 'remove', path: portalDirectory },
    { do: 'directory', path: portalDirectory },
    ...directories.map((path): PortalEdit => ({ do: 'directory', path: escapePath(`${portalDirectory}/${path}`) })),
    ...files.map(({ path, content, executable }) => createWriteEdit(`${portalDirectory}/${path}`, content, executable)),
  ]);
}

export async function applyEditsOrThrow(connection: PortalConnection, edits: readonly PortalEdit[]): Promise<void> {
  const problems = await connection.apply(edits);
  if (problems.length === 0) return;
  const cause = t('Cannot copy files to {portal}: {problems}', {
    portal: connection.portal.name,
    problems: problems.join(' ').slice(0, 600),
  });
  throw new CannotCheckError(cause, t("Check the permissions of the portal's user and the free disk space."));
}

/**
 * Installs a library unless the portal already has it. The result's `incompleteLibrary` says why the installation may
 * be incomplete.
 */
export async function ensureLibraryInstalled(
  connection: PortalConnection,
  { id, dir: directory }: TargetLibrary,
  onNotice: (text: string) => void,
): Promise<{ changed: boolean; incompleteLibrary?: IncompleteLibrary }> {
  const module = readDirectoryTree(directory);
  const { registered, folder: portalDirectory } = (await connection.callOrThrow(['status', id])).data;
  if (typeof portalDirectory === 'string') {
    const differingPaths = await findDifferingFiles(connection, module, id);
    const examples = differingPaths.slice(0, 3).join(', ');
    if (differingPaths.length > 0)
      onNotice(
        t(
          "Kept the portal's own {portalDirectory}, which differs from {directory} in {count, plural, one {# file} other {# files}} ({examples}).",
          { portalDirectory, directory, count: differingPaths.length, examples },
        ),
      );
    if (registered) return { changed: false };
  } else {
    await copyModule(connection, module, `${detectModuleRoot(module, id) ?? 'bitrix'}/modules/${id}`);
  }
  const reply = classifyStepReply(await connection.call(['install', id]));
  if (reply.outcome !== 'ok') throw new LibraryInstallError({ id, dir: directory }, connection.portal.name, reply);
  const { inconclusive, nextStep } = reply;
  if (inconclusive)
    onNotice(t('The library {id} installed, but perhaps not in full: it {inconclusive}.', { id, inconclusive }));
  return {
    changed: true,
    incompleteLibrary: inconclusive
      ? { reason: t('the library {id} {inconclusive}', { id, inconclusive }), nextStep }
      : undefined,
  };
}

async function findDifferingFiles(
  connection: PortalConnection,
  { files }: DirectoryContents,
  id: string,
): Promise<string[]> {
  const { records } = await connection.callOrThrow(['checksums', id]);
  const portalHashes = new Map(records.map(({ path, sha1 }) => [path as string, sha1]));
  const localHashes = new Map(
    files.map(({ path, content }) => [path, createHash('sha1').update(content).digest('hex')]),
  );
  return [...new Set([...localHashes.keys(), ...portalHashes.keys()])].filter(
    (path) => localHashes.get(path) !== portalHashes.get(path),
  );
}
