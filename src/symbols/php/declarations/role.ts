import path from 'node:path';
import type { FileRole, SourceFile } from '../../source-tree.js';
import type { ComposerMetadata } from './composer.js';
import { getNamespace } from '../syntax/names.js';

/**
 * In test code, a `test` class has a test namespace, and a `stand-in` is a stub with the name of a class that belongs
 * elsewhere.
 */
export type DeclarationRole = FileRole | 'stand-in';

const TEST_SEGMENT = /test|spec|stub|fixture|mock|phpstan|psalm|workbench/;

/** Returns the role of `className` from the role of its file, its namespace and Composer's autoload rules. */
export function classifyDeclaration(
  { path: file, role }: SourceFile,
  className: string,
  composer: ComposerMetadata,
): DeclarationRole {
  if (role !== 'test' && !composer.isDevFile(file)) return role;
  // Packages ship helpers in directories such as Test and Stub; a Tests directory is autoloaded only by accident.
  if (!className.includes('\\Tests\\') && composer.isAutoloadedFrom(className, file)) return 'library';
  const directory = path.dirname(file).toLowerCase();
  const isNamedAsTest = getNamespace(className.toLowerCase())
    .split('\\')
    .some((segment) => TEST_SEGMENT.test(segment) && directory.includes(path.sep + segment.replace(/s$/, '')));
  return isNamedAsTest ? 'test' : 'stand-in';
}
