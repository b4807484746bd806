import { existsSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../../../core/errors.js';
import { t } from '../../../../core/messages.js';
import { readTextFileLossy } from '../../../../core/text-file.js';
import { stripCodeComments } from '../../../files/comments.js';

export const INSTALLER_PATH = 'install/index.php';

const MODULE_ID_PATTERN = /^[a-z][a-z0-9_]*(\.[a-z0-9_]+)*$/;

export function validateModuleId(id: string): string {
  if (MODULE_ID_PATTERN.test(id)) return id;
  const nextStep = t('Use lower-case letters, digits, dots and underscores: acme.my_module.');
  throw new CannotCheckError(t('"{id}" is not a module id.', { id }), nextStep);
}

export function isModuleDirectory(directory: string): boolean {
  return existsSync(path.join(directory, INSTALLER_PATH));
}

/** Returns the module's PHP `file` without comments, or an empty string if it does not exist. */
export function readModuleSource(directory: string, file: string): string {
  if (!existsSync(path.join(directory, file))) return '';
  return stripCodeComments(readTextFileLossy(path.join(directory, file)).text);
}

/**
 * Returns the installer's MODULE_ID. The installer class is named after the id, with `_` for each dot. That selects
 * among several values and, for a computed id, determines everything except which underscores are dots.
 */
export function readModuleId(directory: string): string {
  const source = readModuleSource(directory, INSTALLER_PATH);
  const findIds = (pattern: RegExp): string[] =>
    [...source.matchAll(pattern)].map(([, id = '']) => id.toLowerCase()).filter((id) => MODULE_ID_PATTERN.test(id));
  const declaredIds = [...new Set(findIds(/\bMODULE_ID\s*=\s*['"]([\w.]+)['"]\s*[;,]/g))];
  const classes = findInstallerClasses(source);
  const candidateIds = [...declaredIds, ...findIds(/['"](\w+\.[\w.]+)['"]/g), path.basename(directory).toLowerCase()];
  const isNamedByDirectory = /MODULE_ID\s*=\s*basename\b/.test(source);
  const id =
    candidateIds.find(
      (candidate) =>
        classes.includes(candidate.replaceAll('.', '_')) &&
        (candidate.includes('.') || declaredIds.includes(candidate) || isNamedByDirectory),
    ) ??
    (classes.length > 0 && declaredIds.length === 1 ? declaredIds[0] : undefined) ??
    (classes.length === 1 ? classes[0]?.replaceAll('_', '.') : undefined);
  if (id) return validateModuleId(id);
  const file = path.join(directory, INSTALLER_PATH);
  throw new CannotCheckError(
    classes.length > 0
      ? t('{file} declares several installer classes.', { file })
      : t('{file} declares no class that extends CModule.', { file }),
    t('Name the module with --module ID.'),
  );
}

/**
 * Returns the installer class names in lower case. An installer may extend its own base class, and declare helper
 * classes in the same file.
 */
function findInstallerClasses(source: string): string[] {
  const classes = [...source.matchAll(/(abstract\s+)?\bclass\s+(\w+)\s+extends\s+([\w\\]+)/gi)];
  const underscoreClasses = classes.filter(([, abstract, name]) => !abstract && name?.includes('_'));
  const directSubclasses = classes.filter(([, abstract, , parent = '']) => !abstract && /^\\?CModule$/i.test(parent));
  const candidates = [
    directSubclasses.filter((match) => underscoreClasses.includes(match)),
    underscoreClasses,
    directSubclasses,
  ].find((list) => list.length > 0);
  return (candidates ?? []).map(([, , name = '']) => name.toLowerCase());
}
