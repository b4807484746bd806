import { existsSync, statSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { formatRelativePath, iterateAncestors } from '../../core/paths.js';
import type { TaskFile } from '../tasks/types.js';
import { readFiles } from '../files/files.js';
import { MANIFEST_NAMES, readPackageNames } from '../files/packages.js';
import { readLimitedFile } from '../files/read-directory.js';
import { isContentVisible, VisibilityPolicy } from './visibility.js';
import { getWithheldPaths, isSkillOrResults, NON_LIBRARY_PATH, TOOL_PATH, SECRET_PATH } from './exclusions.js';

/** A package's root directory, or a top-level module of a Python environment. */
const PACKAGE_ROOT = /\/(node_modules\/(@[^/]+\/)?|vendor\/[^/]+\/|site-packages\/)[^/]+$/;

/** An installed copy of one of the author's packages, with the policy of its source. */
export interface AuthorPackage {
  directory: string;
  policy: VisibilityPolicy;
}

/** Recognizes skills, tasks, hidden tests and solutions inside installed dependencies. */
export class InstalledAnswers {
  private readonly policiesByPackageName = new Map<string, VisibilityPolicy>();
  private readonly answersByBaseName: Map<string, string[]>;

  constructor(
    private readonly file: TaskFile,
    libraryDirectories: readonly string[],
  ) {
    const sources = [
      ...libraryDirectories.filter((directory) => !PACKAGE_ROOT.test(directory)),
      ...iterateAncestors(file.dir),
    ];
    for (const directory of sources) {
      for (const name of readPackageNames(directory))
        this.policiesByPackageName.getOrInsertComputed(name, () => new VisibilityPolicy(directory, file, true));
    }
    this.answersByBaseName = Map.groupBy(getWithheldPaths(file).answers, (answer) => path.basename(answer));
  }

  /** `entries` are the entries of `directory`. */
  findAuthorPackage(directory: string, entries: readonly Dirent[]): AuthorPackage | undefined {
    if (this.policiesByPackageName.size === 0 || !PACKAGE_ROOT.test(directory)) return undefined;
    if (!entries.some(({ name }) => MANIFEST_NAMES.includes(name))) return undefined;
    const [policy] = readPackageNames(directory).flatMap((name) => this.policiesByPackageName.get(name) ?? []);
    return policy && { directory, policy };
  }

  isWithheld(entry: Dirent, authorPackage: AuthorPackage | undefined): boolean {
    const file = path.join(entry.parentPath, entry.name);
    if (entry.name === '.git' || TOOL_PATH.test(file) || SECRET_PATH.test(file)) return true;
    if (authorPackage) {
      const name = formatRelativePath(authorPackage.directory, file);
      const isDependency = name.split('/').includes('node_modules');
      if (!isDependency && (NON_LIBRARY_PATH.test(name) || !authorPackage.policy.isVisible(name))) return true;
    }
    // A package that is itself a skill loses only its SKILL.md.
    if (entry.isDirectory()) return !PACKAGE_ROOT.test(file) && (isSkillOrResults(file) || this.isAnswerCopy(file));
    const mayBeTaskFile =
      entry.name === path.basename(this.file.path) ||
      /^TASKS.*\.md$/.test(entry.name) ||
      (authorPackage !== undefined && /\.(md|html)$/.test(entry.name));
    return mayBeTaskFile && entry.isFile() && !isContentVisible(entry.name, readLimitedFile(file));
  }

  /**
   * Detects a copy under another package name: a directory that has the name of an answer directory and one of its
   * files.
   */
  private isAnswerCopy(directory: string): boolean {
    return (this.answersByBaseName.get(path.basename(directory)) ?? []).some((answer) => {
      if (!statSync(answer).isDirectory()) return false;
      return [...readFiles(answer, (name) => existsSync(path.join(directory, name)))].some(([name, content]) => {
        const stats = statSync(path.join(directory, name));
        const isSameSize = content.length > 0 && stats.isFile() && stats.size === content.length;
        return isSameSize && content.equals(readLimitedFile(path.join(directory, name)));
      });
    });
  }
}
