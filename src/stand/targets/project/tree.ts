import { existsSync, lstatSync, readdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import type { GitView } from '../../../core/git-view.js';
import { formatRelativePath, isPathInside } from '../../../core/paths.js';
import type { TaskFile } from '../../tasks/types.js';
import { overlayFiles, prefixPaths, readFiles, type Files } from '../../files/files.js';
import type { Installation } from '../../workspace/installed-views.js';
import { isInstallDirectory } from '../../files/packages.js';
import { listParentPaths } from '../../files/paths.js';
import { readLimitedFile } from '../../files/read-directory.js';
import { isContentVisible, readWithPolicy, VisibilityPolicy } from '../../workspace/visibility.js';
import { SECRET_PATH } from '../../workspace/exclusions.js';

/**
 * The contents of a project directory. Installed dependencies are large and contain many symlinks, so they are mounted
 * and never copied.
 */
export interface ProjectTree {
  files: Files;
  /** Empty directories that the project needs, such as `var/cache`. */
  emptyDirectories: string[];
  installations: Installation[];
}

export interface AuthorTree extends ProjectTree {
  git: GitView;
  /**
   * Tracked files that the checks get and a model does not, such as Symfony's `.env`, as a map from name to path on
   * disk.
   */
  checkOnlyPaths: Map<string, string>;
  /** The symlinks that lead out of the project. They are not in `files`. */
  externalLinks: string[];
}

/**
 * Reads an author's `directory`, excluding what a solver must not see. A symlink to elsewhere in the project becomes a
 * copy of its target. `outerRoots` are the directories whose symlinks led here.
 */
export function readAuthorTree(directory: string, file: TaskFile, outerRoots: readonly string[] = []): AuthorTree {
  const policy = new VisibilityPolicy(directory, file);
  const { root, git } = policy;
  const tree = { emptyDirectories: [] as string[], installations: [] as Installation[], externalLinks: [] as string[] };
  const checkOnlyPaths = new Map<string, string>();
  const linkedLayers: Files[] = [];
  const isIncluded = (name: string): boolean => {
    if (!recordDirectory(tree, root, name)) return false;
    const entry = path.join(root, name);
    const target = lstatSync(entry).isSymbolicLink() && existsSync(entry) ? realpathSync.native(entry) : undefined;
    if (target === undefined || isPathInside(root, target)) return true;
    const projectRoot = git.repositoryRoot ?? file.dir;
    const isCircular = [root, ...outerRoots].some((outer) => isPathInside(target, outer));
    if (isCircular || !isPathInside(projectRoot, target)) tree.externalLinks.push(name);
    else if (isVisibleInProject(projectRoot, target, file)) linkedLayers.push(readLinkTarget(name, target));
    return false;
  };
  const readLinkTarget = (name: string, target: string): Files => {
    if (statSync(target).isDirectory())
      return prefixPaths(name, readAuthorTree(target, file, [root, ...outerRoots]).files);
    const content = readLimitedFile(target);
    return new Map(isContentVisible(name, content) ? [[name, content]] : []);
  };
  const onWithheld = (name: string): void => {
    const entry = path.join(root, name);
    const stats = lstatSync(entry);
    if (stats.isFile() && SECRET_PATH.test(name) && git.isTracked(name)) checkOnlyPaths.set(name, entry);
    // A program expects its cache or log directory to exist, though git ignores it.
    if (stats.isDirectory() && git.isIgnored(name, true) && !/(^|\/)\./.test(name) && !existsSync(`${entry}/SKILL.md`))
      tree.emptyDirectories.push(name);
    else if (name.includes('/') && git.isIgnored(name, false)) tree.emptyDirectories.push(path.posix.dirname(name));
  };
  const files = readWithPolicy(policy, { keepsLinks: true, isIncluded, onWithheld });
  return { ...tree, files: overlayFiles([files, ...linkedLayers]), git, checkOnlyPaths };
}

export function readProjectTree(directory: string): ProjectTree {
  const tree = { emptyDirectories: [], installations: [] };
  return {
    files: readFiles(directory, (name) => recordDirectory(tree, directory, name), { keepsLinks: true }),
    ...tree,
  };
}

export function findInstallDirectories(root: string): string[] {
  return readdirSync(root, { withFileTypes: true })
    .filter((entry) => entry.isDirectory())
    .map(({ name }) => path.join(root, name))
    .flatMap((directory) => (isInstallDirectory(directory) ? [directory] : findInstallDirectories(directory)));
}

/** Records an empty or installed directory in `tree`. Returns false for an installed one, which is not to be read. */
function recordDirectory(tree: Omit<ProjectTree, 'files'>, root: string, name: string): boolean {
  const directory = path.join(root, name);
  const isRealDirectory = lstatSync(directory).isDirectory();
  if (isInstallDirectory(directory) && (isRealDirectory || isLinkToInstallDirectory(directory))) {
    tree.installations.push({ directory, name, projectRoot: root });
    return false;
  }
  if (isRealDirectory && readdirSync(directory).length === 0) tree.emptyDirectories.push(name);
  return true;
}

function isLinkToInstallDirectory(link: string): boolean {
  return isInstallDirectory(realpathSync.native(link));
}

function isVisibleInProject(projectRoot: string, target: string, file: TaskFile): boolean {
  const policy = new VisibilityPolicy(projectRoot, file);
  const name = formatRelativePath(policy.root, target);
  return [...listParentPaths(name), name].every((ancestor) => policy.isVisible(ancestor));
}
