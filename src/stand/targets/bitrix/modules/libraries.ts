import { CannotCheckError } from '../../../../core/errors.js';
import { t } from '../../../../core/messages.js';
import { isDirectory } from '../../../../core/paths.js';
import { isIndexFile } from '../../../../symbols/source-tree.js';
import { INSTALLER_PATH, readModuleId, readModuleSource } from './identify.js';
import { findModuleDirectories } from './locate.js';

export interface BitrixLibrary {
  id: string;
  dir: string;
  /** The ids of the other libraries that its installer (`toInstall`) and its startup files (`toRun`) refer to. */
  needs: { toInstall: string[]; toRun: string[] };
}

/** Sufficient for a checkout that keeps its modules in local/modules/<id>. */
const MAX_SEARCH_DEPTH = 3;

/** Returns the modules in `codeDirectories`, each after its dependencies. */
export function findBitrixLibraries(
  codeDirectories: readonly string[],
  isLibrary: (directory: string) => boolean = () => true,
): BitrixLibrary[] {
  const directoriesById = new Map<string, string>();
  const searchRoots = codeDirectories.filter((codeDirectory) => !isIndexFile(codeDirectory));
  for (const directory of new Set(
    searchRoots.flatMap((codeDirectory) => findModuleDirectories(requireDirectory(codeDirectory), MAX_SEARCH_DEPTH)),
  )) {
    if (!isLibrary(directory)) continue;
    const id = readModuleId(directory);
    const firstDirectory = directoriesById.get(id);
    if (firstDirectory !== undefined) {
      throw new CannotCheckError(
        t('{id} is both in {first} and in {dir}.', { id, first: firstDirectory, dir: directory }),
        t('Give --code only one of them.'),
      );
    }
    directoriesById.set(id, directory);
  }
  return sortByDependencies(
    [...directoriesById].map(([id, directory]) => ({
      id,
      dir: directory,
      needs: findDependencies(id, directory, [...directoriesById.keys()]),
    })),
  );
}

/** Returns `libraries` without module `id` and those that cannot be installed before it. */
export function selectLibrariesForModule(
  id: string,
  directory: string,
  libraries: readonly BitrixLibrary[],
): BitrixLibrary[] {
  const installDependencies = findDependencies(
    id,
    directory,
    libraries.map((library) => library.id),
  ).toInstall;
  const excludedIds = new Set([id]);
  for (const library of libraries) {
    const dependencies = [...library.needs.toInstall, ...library.needs.toRun];
    if (!installDependencies.includes(library.id) && dependencies.some((otherId) => excludedIds.has(otherId)))
      excludedIds.add(library.id);
  }
  return libraries.filter((library) => !excludedIds.has(library.id));
}

function requireDirectory(directory: string): string {
  if (isDirectory(directory)) return directory;
  throw new CannotCheckError(
    t('{directory} is not a directory.', { directory }),
    t('Check --code, or "code" in .bxshef.json.'),
  );
}

/** Returns the `ids` that the module's code refers to, since Bitrix has no dependency manifest. */
function findDependencies(id: string, directory: string, ids: readonly string[]): BitrixLibrary['needs'] {
  const findReferencedIds = (...files: string[]): string[] => {
    const source = files.map((file) => readModuleSource(directory, file).toLowerCase()).join('\n');
    const isReferenced = (otherId: string): boolean =>
      [`'${otherId}'`, `"${otherId}"`, `/${otherId}"`, `${otherId.replaceAll('.', '\\')}\\`].some((form) =>
        source.includes(form),
      );
    return ids.filter((otherId) => otherId !== id && isReferenced(otherId));
  };
  return {
    toInstall: findReferencedIds(INSTALLER_PATH),
    toRun: findReferencedIds('include.php', '.settings.php', 'composer.json'),
  };
}

/** Sorts topologically. In a cycle, the installer's references take precedence, then the input order. */
function sortByDependencies(libraries: readonly BitrixLibrary[]): BitrixLibrary[] {
  const pending = [...libraries];
  const areResolved = (ids: readonly string[]): boolean => !pending.some(({ id }) => ids.includes(id));
  return libraries.flatMap(() => {
    const resolvedIndex = pending.findIndex(({ needs }) => areResolved(needs.toInstall) && areResolved(needs.toRun));
    const nextIndex =
      resolvedIndex >= 0 ? resolvedIndex : pending.findIndex(({ needs }) => areResolved(needs.toInstall));
    return pending.splice(Math.max(nextIndex, 0), 1);
  });
}
