import { readdirSync, realpathSync, statSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { CannotCheckError, getErrorCode, getErrorMessage } from '../core/errors.js';
import { t } from '../core/messages.js';

/**
 * The role of a file in its library, derived from the directories between `--code` and the file. `test` includes stubs
 * and fixtures; `sample` is an example application.
 */
export type FileRole = 'library' | 'sample' | 'test';

export interface SourceFile {
  path: string;
  role: FileRole;
}

export interface SourceTree {
  directories: string[];
  phpFiles: SourceFile[];
  composerFiles: SourceFile[];
  packageFiles: SourceFile[];
  /** Name indexes written by `stand index`. */
  indexFiles: string[];
  /** The extensions of all files but PHP and manifests, in lower case and without the dot. */
  otherExtensions: Set<string>;
}

const EXCLUDED_DIRECTORIES = new Set(['.git', 'node_modules', 'vendor']);
const TEST_DIRECTORY = /^[._]*(?:tests?|stubs?|fixtures?|mocks?|phpstan|psalm|phan|ide[-_]?helpers?)_*$|[-_.]stubs?$/i;
const TEST_FILE = /[._-]stubs?\.php$|^stubs\.php$|^_ide_helper|^\.phpstorm\.meta/;
const SAMPLE_DIRECTORY =
  /^(?:(?:\w+[-_])?(?:examples?|samples?|demos?)|docs?|workbench|benchmarks?|playgrounds?|(?:Example|Demo|Sample)App\w*)$/;
const PHP_FILE = /\.(?:php|inc)$/i;
const SCRIPT_FILE = /\.[cm]?[jt]sx?$/;

/** Lists the source files under `paths`. Each directory is read once, however many symlinks or arguments lead to it. */
export function readSourceTree(paths: readonly string[]): SourceTree {
  const indexFiles = paths.filter(isIndexFile);
  const directories = paths.filter((codePath) => !indexFiles.includes(codePath));
  const tree: SourceTree = {
    directories,
    indexFiles,
    phpFiles: [],
    composerFiles: [],
    packageFiles: [],
    otherExtensions: new Set(),
  };
  const hasSourceByRealPath = new Map<string, boolean>();
  const links: SourceFile[] = [];

  /**
   * Adds the files under `directory` to `tree`, queues its directory symlinks, and returns whether it contains source.
   */
  function walkDirectory(directory: string, realPath: string, inheritedRole: FileRole): boolean {
    const cachedResult = hasSourceByRealPath.get(realPath);
    if (cachedResult !== undefined) return cachedResult;
    hasSourceByRealPath.set(realPath, false);
    const entries = readEntries(directory);
    const isSkill =
      inheritedRole === 'library' &&
      !directories.includes(directory) &&
      entries.some(({ name }) => name === 'SKILL.md');
    const role = isSkill && !entries.some(isManifest) ? 'sample' : inheritedRole;
    let hasSource = false;
    for (const entry of entries) {
      const { name } = entry;
      const file = directory + path.sep + name;
      const target = entry.isSymbolicLink() ? tryStat(file) : entry;
      if (target?.isDirectory()) {
        if (EXCLUDED_DIRECTORIES.has(name)) continue;
        if (entry.isSymbolicLink()) links.push({ path: file, role: classifyDirectory(name, role, realPath) });
        else
          hasSource =
            walkDirectory(file, realPath + path.sep + name, classifyDirectory(name, role, realPath)) || hasSource;
      } else if (target?.isFile()) {
        if (PHP_FILE.test(name)) tree.phpFiles.push({ path: file, role: isStubFile(name, directory) ? 'test' : role });
        else if (name === 'composer.json') tree.composerFiles.push({ path: file, role });
        else if (name === 'package.json') tree.packageFiles.push({ path: file, role });
        else tree.otherExtensions.add(path.extname(name).slice(1).toLowerCase());
        hasSource ||= PHP_FILE.test(name) || SCRIPT_FILE.test(name);
      }
    }
    hasSourceByRealPath.set(realPath, hasSource);
    return hasSource;
  }

  // A directory passed explicitly is library code, even if it is inside another one's tests.
  for (const directory of directories.toSorted((a, b) => b.length - a.length)) {
    let hasSource = walkDirectory(directory, resolveDirectory(directory), 'library');
    // Follow symlinks last, so that a directory gets the role of its real path.
    for (let link = links.shift(); link; link = links.shift()) {
      hasSource = walkDirectory(link.path, realpathSync(link.path), link.role) || hasSource;
    }
    if (!hasSource) {
      throw new CannotCheckError(
        t('There is no PHP, TypeScript or JavaScript source in {directory}.', { directory }),
        t(
          "Point --code at the library's source. Directories named .git, node_modules and vendor inside it are not read.",
        ),
      );
    }
  }
  return tree;
}

/** Whether `codePath` is a file. `--code` accepts source directories, and a file only as a portal's name index. */
export function isIndexFile(codePath: string): boolean {
  return tryStat(codePath)?.isFile() ?? false;
}

/** Whether the file `name` holds stubs. Under `lib`, stub.php does not: Bitrix autoloads a class named Stub from it. */
function isStubFile(name: string, directory: string): boolean {
  return TEST_FILE.test(name) || (name === 'stub.php' && !/[\\/]lib(?:[\\/]|$)/.test(directory));
}

function isManifest({ name }: Dirent): boolean {
  return name === 'composer.json' || name === 'package.json' || name === 'include.php';
}

function classifyDirectory(name: string, parentRole: FileRole, parentDirectory: string): FileRole {
  if (parentRole === 'test' || TEST_DIRECTORY.test(name)) return 'test';
  // Under `lib` or `src`, a directory such as `docs` is a namespace of the library.
  return SAMPLE_DIRECTORY.test(name) && !/[\\/](?:lib|src)(?:[\\/][^\\/]+)?$/.test(parentDirectory)
    ? 'sample'
    : parentRole;
}

/** Returns the real path of `directory`. Throws if it is not a directory. */
function resolveDirectory(directory: string): string {
  if (!tryStat(directory)?.isDirectory()) {
    throw new CannotCheckError(
      t('There is no directory {directory}.', { directory }),
      t("Point --code at the directory with the library's source."),
    );
  }
  return realpathSync(directory);
}

function readEntries(directory: string): Dirent[] {
  try {
    return readdirSync(directory, { withFileTypes: true });
  } catch (error) {
    throw createUnreadableSourceError(directory, error);
  }
}

/** Returns the stats of `file`, following symlinks, or undefined on any error, such as a dangling symlink. */
function tryStat(file: string): Pick<Dirent, 'isDirectory' | 'isFile'> | undefined {
  try {
    return statSync(file);
  } catch {
    return undefined;
  }
}

/**
 * Wraps a read `error`. It is fatal because the unread file could declare any class, so no name could be reported as
 * missing.
 */
export function createUnreadableSourceError(file: string, error: unknown): CannotCheckError {
  if (error instanceof CannotCheckError) return error;
  const reason = getErrorCode(error) === 'EACCES' ? t('permission was denied') : getErrorMessage(error);
  return new CannotCheckError(
    t('Cannot read {file}: {reason}.', { file, reason }),
    t('Make it readable, or point --code at a subdirectory that does not contain it.'),
  );
}
