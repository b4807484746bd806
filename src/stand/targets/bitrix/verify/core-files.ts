import { t } from '../../../../core/messages.js';
import { collapsePaths } from '../footprint/collapse.js';
import type { FootprintChange } from '../footprint/diff.js';
import { isModuleOwnedFile } from '../footprint/file-ownership.js';

export interface CoreFileChanges {
  /** The core files outside the standard's allowed paths, which a task's checklist enforces. */
  touched: readonly string[];
  /** The footprints of all phases of the life cycle. */
  changes: readonly FootprintChange[];
  leftovers: readonly FootprintChange[];
}

/** The kernel's own UrlRewriter keeps a module's rules in this file. */
const URL_REWRITE_FILE = 'urlrewrite.php';

/**
 * Splits the `touched` files into defects and warnings. Published modules harmlessly add files named after themselves
 * at many paths that the standard does not allow; unless `strict` is set, those are warnings.
 */
export function classifyCoreFiles(
  id: string,
  { touched, changes, leftovers }: CoreFileChanges,
  strict: boolean = false,
): { coreTouched: string[]; coreHarmed: boolean; warnings: string[] } {
  const collectNames = (list: readonly FootprintChange[]): Set<string> => new Set(list.map(({ name }) => name));
  const [preexistingPaths, leftoverPaths] = [
    collectNames(changes.filter(({ change }) => change !== 'added')),
    collectNames(leftovers),
  ];
  const revertedPaths = strict ? [] : touched.filter((path) => !leftoverPaths.has(path));
  const moduleOwnedPaths = new Set(
    revertedPaths.filter((path) => isModuleOwnedFile(path, id) && !preexistingPaths.has(path)),
  );
  const hasUrlRules = revertedPaths.includes(URL_REWRITE_FILE);
  const coreTouched = touched.filter(
    (path) => !moduleOwnedPaths.has(path) && !(hasUrlRules && path === URL_REWRITE_FILE),
  );
  return {
    coreTouched,
    coreHarmed: coreTouched.some((path) => preexistingPaths.has(path)),
    warnings: [
      ...collapsePaths([...moduleOwnedPaths].sort()).map((path) =>
        t('own file outside the standard directories: {path}', { path }),
      ),
      ...(hasUrlRules ? [t('{file} is changed while the module is installed', { file: URL_REWRITE_FILE })] : []),
    ],
  };
}
