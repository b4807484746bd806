import { readdirSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../../../core/errors.js';
import { t } from '../../../../core/messages.js';
import { isDirectory } from '../../../../core/paths.js';
import { validateModuleId, INSTALLER_PATH, isModuleDirectory, readModuleId } from './identify.js';

/** Sufficient for a site's checkout that keeps its modules in www/local/modules/<id>. */
const MAX_SEARCH_DEPTH = 4;
/** The marketplace's own archives keep the module in .last_version. */
const SKIPPED_NAME_PATTERN = /^(\.(?!last_version$).*|node_modules|vendor|lang)$/;

/** Returns `directory` if it is a module, else the modules up to `depth` levels below it. */
export function findModuleDirectories(directory: string, depth: number = MAX_SEARCH_DEPTH): string[] {
  if (isModuleDirectory(directory)) return [directory];
  if (depth === 0) return [];
  return readdirSync(directory)
    .filter((name) => !SKIPPED_NAME_PATTERN.test(name))
    .sort()
    .map((name) => path.join(directory, name))
    .filter(isDirectory)
    .flatMap((child) => findModuleDirectories(child, depth - 1));
}

/**
 * Returns the single module in `root`. `id` selects among several, and supplies the id if the installer declares none.
 */
export function locateModule(root: string, id?: string): { dir: string; id: string } {
  if (!isDirectory(root))
    throw new CannotCheckError(
      t('{directory} is not a directory.', { directory: root }),
      t("Pass the module's directory."),
    );
  if (id !== undefined) validateModuleId(id);
  const moduleDirectories = findModuleDirectories(root);
  const matchingDirectories = moduleDirectories.filter(
    (directory) => id !== undefined && tryReadModuleId(directory) === id,
  );
  const candidates = matchingDirectories.length > 0 ? matchingDirectories : moduleDirectories;
  const [directory] = candidates;
  if (directory === undefined) {
    throw new CannotCheckError(
      t('{root} is not a module: it has no {installer}, and nor has any directory up to {maxDepth} levels below.', {
        root,
        installer: INSTALLER_PATH,
        maxDepth: MAX_SEARCH_DEPTH,
      }),
      t("Pass the module's own directory."),
    );
  }
  if (candidates.length === 1) return { dir: directory, id: id ?? readModuleId(directory) };
  const lines = candidates.map(
    (candidate) => `\n  ${path.relative(root, candidate)} (${tryReadModuleId(candidate) ?? t('no id')})`,
  );
  throw new CannotCheckError(
    t('{root} holds several modules:{list}', { root, list: lines.join('') }),
    t('Pass the directory of one of them.'),
  );
}

export function tryReadModuleId(directory: string): string | undefined {
  try {
    return readModuleId(directory);
  } catch (error) {
    if (error instanceof CannotCheckError) return undefined;
    throw error;
  }
}
