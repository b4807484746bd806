import type { Task, TaskFile } from '../../../tasks/types.js';
import { selectSubtree, prefixPaths, readFiles, type Files } from '../../../files/files.js';
import type { TargetLibrary } from '../../../target.js';
import { INSTALLER_PATH } from '../modules/identify.js';

export const BITRIX_LIBRARY_DIRECTORY = 'bitrix/modules';

export function getModuleDirectory(id: string): string {
  return `local/modules/${id}`;
}

export function hasModule(files: Files, id: string): boolean {
  return files.has(`${getModuleDirectory(id)}/${INSTALLER_PATH}`);
}

/**
 * Reads a task author's `directory` as workspace files. It may be the module itself, contain the module, or contain
 * `local/`.
 */
export function readModuleLayer(directory: string, id: string): Files {
  const files = readFiles(directory);
  const localFiles = selectSubtree(files, 'local');
  if (localFiles.size > 0) return prefixPaths('local', localFiles);
  const nestedFiles = selectSubtree(files, id);
  return prefixPaths(getModuleDirectory(id), nestedFiles.size > 0 ? nestedFiles : files);
}

export function selectTaskLibraries(
  { module }: Task,
  _file: TaskFile,
  libraries: readonly TargetLibrary[],
): TargetLibrary[] {
  return libraries.filter(({ id }) => id !== module);
}
