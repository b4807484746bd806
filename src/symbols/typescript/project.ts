import { readFileSync, statSync } from 'node:fs';
import { Project, ts, type ProjectOptions } from 'ts-morph';
import { decodeText } from '../../core/decode.js';
import { requireSourceSize } from '../source-size.js';

/** The file system through which the compiler reads manifests and configs, with the size limit of source files. */
export const BOUNDED_SYSTEM: ts.System = { ...ts.sys, readFile: readSourceFile };

/** Creates a ts-morph project that enforces the source size limit and also decodes UTF-16. */
export function createProject(options: ProjectOptions): Project {
  const project = new Project(options);
  const fileSystem = project.getFileSystem();
  const readByDefault = fileSystem.readFileSync.bind(fileSystem);
  // For a missing file, ts-morph expects an error of its own class.
  fileSystem.readFileSync = (file, encoding) => readSourceFile(file) ?? readByDefault(file, encoding);
  return project;
}

function readSourceFile(file: string): string | undefined {
  const stats = statSync(file, { throwIfNoEntry: false });
  if (!stats?.isFile()) return undefined;
  requireSourceSize(file, stats.size);
  return decodeText(readFileSync(file)).text;
}
