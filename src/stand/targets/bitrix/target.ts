import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../../core/messages.js';
import { isPathInside } from '../../../core/paths.js';
import { getReferenceDirectory, SOLUTIONS_DIRECTORY, listStartDirectories } from '../../tasks/load.js';
import type { TaskFile } from '../../tasks/types.js';
import type { TargetLibrary, Target } from '../../target.js';
import { checkCodeLocation, listBitrixCommonItems, checkCodeUnchanged } from './checklist/common-items.js';
import {
  hasModule,
  selectTaskLibraries,
  BITRIX_LIBRARY_DIRECTORY,
  getModuleDirectory,
  readModuleLayer,
} from './checklist/layout.js';
import { BitrixSession } from './checklist/session.js';
import { findBitrixLibraries } from './modules/libraries.js';
import { resolvePortalName } from './portal/backends/start.js';
import { bitrixSyntax } from './checklist/task-syntax.js';
import { bitrixPrompts } from './prompts.js';

/** A solution is a Bitrix module, which is installed on a portal and removed again. */
export const bitrixTarget: Target = {
  syntax: bitrixSyntax,
  prompts: bitrixPrompts,
  getCommonItems: listBitrixCommonItems,
  expectsTicket: () => true,
  getSolutionRoot: ({ module }) => getModuleDirectory(module),
  readLayer: (directory, { module }) => readModuleLayer(directory, module),
  libraryDirectory: BITRIX_LIBRARY_DIRECTORY,
  findLibraries: findTaskLibraries,
  selectLibraries: selectTaskLibraries,
  resolvePortal: resolvePortalName,
  getSetupSettings: ({ config }) => config.stand?.practice,
  containsSolution: ({ module }, files) => hasModule(files, module),
  inspect: (solution) => ({
    findings: new Map([
      ['G1', checkCodeLocation(solution)],
      ['R1', checkCodeUnchanged(solution)],
    ]),
  }),
  open: (options) => new BitrixSession(options),
};

/**
 * Returns the libraries in `codeDirectories`. A parent directory of a library may also contain the tasks' starts and
 * solutions, which are modules too and are excluded.
 */
function findTaskLibraries(
  codeDirectories: readonly string[],
  file: TaskFile,
  onNotice?: (text: string) => void,
): TargetLibrary[] {
  const solutionModules = new Set(file.tasks.filter(({ kind }) => kind === 'solve').map(({ module }) => module));
  const versionDirectories = file.tasks
    .filter(({ module }) => solutionModules.has(module))
    .flatMap((task) => [getReferenceDirectory(file, task), ...listStartDirectories(file, task)]);
  const excludedDirectories = [path.join(file.dir, SOLUTIONS_DIRECTORY), ...versionDirectories]
    .filter(existsSync)
    .map((candidate) => realpathSync(candidate));
  const libraries = findBitrixLibraries(
    codeDirectories,
    (directory) =>
      codeDirectories.includes(directory) ||
      !excludedDirectories.some((candidate) => isPathInside(candidate, realpathSync(directory))),
  );
  if (codeDirectories.length > 0 && libraries.length === 0) {
    onNotice?.(
      t('No Bitrix module in {codeDirs}: neither the solver nor the portal gets a library.', {
        codeDirs: codeDirectories.join(', '),
      }),
    );
  }
  return libraries;
}
