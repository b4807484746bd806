import path from 'node:path';
import { t } from '../../../../core/messages.js';
import { formatRelativePath } from '../../../../core/paths.js';
import { resolveCodeDirectories } from '../../../../core/project.js';
import { readDirectoryTree } from '../../../files/read-directory.js';
import { validateModuleId } from '../modules/identify.js';
import { findBitrixLibraries, selectLibrariesForModule, type BitrixLibrary } from '../modules/libraries.js';
import { tryReadModuleId, locateModule } from '../modules/locate.js';
import { detectModuleRoot, type ModuleRoot } from '../modules/module-root.js';
import { resolvePortalName } from '../portal/backends/start.js';
import type { ConnectionOptions } from '../portal/helper/connection.js';
import { LibraryInstallError } from '../portal/state/deploy.js';
import { withPortalSession, type PortalSession, type WithPortalProblem } from '../portal/session.js';
import { verifyModuleDirectory, type VerifyDirectoryOptions } from './directory.js';
import { verifyInstalledModule, type ReinstallResult } from './installed.js';
import { buildLibraryFailureResult, type VerifyResult } from './result.js';

interface CommonVerifyOptions extends ConnectionOptions {
  /** Directories with the libraries that the module needs. */
  code?: readonly string[];
  /** Enforces the standard's list of allowed paths, as a task's checklist does. */
  strict?: boolean;
  onNotice?: (text: string) => void;
}

interface DirectorySource {
  /** A module's directory, or one that contains a single module. */
  folder: string;
  module?: string;
  into?: ModuleRoot;
}

/** `installed` is the id of a module that is on the portal. Its data is lost. */
export type VerifyOptions = CommonVerifyOptions & (DirectorySource | { installed: string });
export type VerifyReport = WithPortalProblem<VerifyResult & Partial<ReinstallResult>>;

/**
 * Returns what `stand verify --format json` prints, except `version`. Throws `CannotCheckError` if no step could run.
 */
export function runVerify(options: VerifyOptions): Promise<VerifyReport> {
  return 'installed' in options ? verifyOnPortal(options.installed, options) : verifyFromDirectory(options);
}

async function verifyFromDirectory(options: CommonVerifyOptions & DirectorySource): Promise<VerifyReport> {
  const { project, strict, onNotice } = options;
  const inputPath = path.resolve(project.cwd, options.folder);
  const { dir: directory, id } = locateModule(inputPath, options.module);
  if (directory !== inputPath)
    onNotice?.(t('Found {id} in {directory}.', { id, directory: formatRelativePath(project.cwd, directory) }));
  const declaredId = options.module && tryReadModuleId(directory);
  if (declaredId && declaredId !== id) {
    onNotice?.(t("The installer's own id is {declared}, and --module names {id}.", { declared: declaredId, id }));
  }
  const into = options.into ?? detectModuleRoot(readDirectoryTree(directory), id) ?? 'local';
  if (into === 'bitrix' && !options.into) onNotice?.(formatModuleRootNotice(id, into));
  const verify = options.into ? verifyModuleDirectory : verifyWithRootFallback;
  const libraries = selectLibrariesForModule(id, directory, resolveLibraries(options));
  const reportPromise = withPortalSession({ ...options, libraries }, (session) =>
    verify(session, directory, { id, into, strict, onNotice }),
  );
  return recoverFromLibraryError(reportPromise, id, options);
}

async function verifyOnPortal(id: string, options: CommonVerifyOptions): Promise<VerifyReport> {
  validateModuleId(id);
  const settings = { ...options, libraries: resolveLibraries(options), neverReset: true };
  const reportPromise = withPortalSession(settings, (session) => verifyInstalledModule(session, id, options));
  return recoverFromLibraryError(reportPromise, id, options);
}

/**
 * Verifies the module, and retries under the other module root if an error refers to it. A path that is built at run
 * time, or by the kernel's autoloader, appears only in the error.
 */
async function verifyWithRootFallback(
  session: PortalSession,
  directory: string,
  options: VerifyDirectoryOptions,
): Promise<VerifyResult> {
  const result = await verifyModuleDirectory(session, directory, options);
  const otherRoot = options.into === 'bitrix' ? 'local' : 'bitrix';
  const mentionsRoot = ({ errors }: VerifyResult, moduleRoot: ModuleRoot): boolean =>
    errors.some((error) => error.includes(`${moduleRoot}/modules/${options.id}/`));
  if (!mentionsRoot(result, otherRoot)) return result;
  await session.reset();
  const retryResult = await verifyModuleDirectory(session, directory, {
    ...options,
    into: otherRoot,
    onNotice: undefined,
  });
  options.onNotice?.(formatModuleRootNotice(options.id, otherRoot));
  return retryResult;
}

function formatModuleRootNotice(id: string, moduleRoot: ModuleRoot): string {
  const otherRoot = moduleRoot === 'bitrix' ? 'local' : 'bitrix';
  return t("The module's code expects {holder}/modules/{id}, so it goes there. To try {other}, add --into {other}.", {
    holder: moduleRoot,
    id,
    other: otherRoot,
  });
}

async function recoverFromLibraryError(
  reportPromise: Promise<VerifyReport>,
  id: string,
  options: CommonVerifyOptions,
): Promise<VerifyReport> {
  try {
    return await reportPromise;
  } catch (error) {
    if (!(error instanceof LibraryInstallError)) throw error;
    return buildLibraryFailureResult({ module: id, portal: resolvePortalName(options.project, options.portal) }, error);
  }
}

function resolveLibraries({ project, code, onNotice }: CommonVerifyOptions): BitrixLibrary[] {
  const directories = resolveCodeDirectories(project, code);
  const libraries = findBitrixLibraries(directories);
  if (directories.length > 0 && libraries.length === 0)
    onNotice?.(t('No Bitrix module to install in {directories}.', { directories: directories.join(', ') }));
  return libraries;
}
