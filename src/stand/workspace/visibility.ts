import { existsSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { GitView } from '../../core/git-view.js';
import type { PathMatcher } from '../../core/glob.js';
import { formatRelativePath, isPathInside } from '../../core/paths.js';
import type { TaskFile } from '../tasks/types.js';
import { readFiles, type Files } from '../files/files.js';
import { isInstallDirectory, readPublishedEntries } from '../files/packages.js';
import { listParentPaths } from '../files/paths.js';
import type { ReadOptions } from '../files/read-directory.js';
import {
  getWithheldPaths,
  isInHiddenPath,
  isBxshefOutput,
  isSkillOrResults,
  TOOL_PATH,
  SECRET_PATH,
  CHECK_COMMENT,
} from './exclusions.js';

const COMPILED_CODE = /\.([cm]?js|d\.[cm]?ts)$/;

/**
 * Decides which of an author's files a model may see. It excludes what git ignores, `.env` files, skills, bxshef's own
 * files, the answers to the tasks, and the starts of other tasks.
 */
export class VisibilityPolicy {
  readonly root: string;
  readonly git: GitView;
  private readonly hiddenPaths: ReadonlySet<string>;
  private readonly isPublished: PathMatcher;

  /** With `isPackage`, build output that `package.json` publishes is visible, as it is in an installed copy. */
  constructor(directory: string, file: TaskFile, isPackage: boolean = false) {
    this.root = realpathSync.native(directory);
    this.git = new GitView(this.root);
    this.hiddenPaths = getWithheldPaths(file).answersAndStarts;
    this.isPublished = isPackage ? readPublishedEntries(this.root) : () => false;
  }

  /** `name` is relative to `root`, and need not exist. A symlink is visible only if its target is. */
  isVisible(name: string): boolean {
    const file = path.join(this.root, name);
    const realPath = existsSync(file) ? realpathSync.native(file) : file;
    if (!this.isNameVisible(name) || isInHiddenPath(this.hiddenPaths, this.root, realPath)) return false;
    if (realPath === file || realPath === this.root || !isPathInside(this.root, realPath)) return true;
    const target = formatRelativePath(this.root, realPath);
    return [...listParentPaths(target), target].every((ancestor) => this.isNameVisible(ancestor));
  }

  private isNameVisible(name: string): boolean {
    if (path.posix.basename(name) === '.git') return false;
    const file = path.join(this.root, name);
    return !TOOL_PATH.test(name) && !SECRET_PATH.test(name) && !isSkillOrResults(file) && !this.isIgnored(name);
  }

  /** Installed dependencies are ignored by git, but no project runs without them. */
  private isIgnored(name: string): boolean {
    if (path.posix.basename(name) === '.gitignore') return false;
    return (
      this.isIgnoredByGit(name) &&
      !this.isPublishedBuildOutput(name) &&
      ![...listParentPaths(name), name].some((ancestor) => isInstallDirectory(path.join(this.root, ancestor)))
    );
  }

  private isPublishedBuildOutput(name: string): boolean {
    return this.isPublished(name) && (COMPILED_CODE.test(name) || this.isIgnoredByGit(name.split('/')[0]!));
  }

  private isIgnoredByGit(name: string): boolean {
    const file = path.join(this.root, name);
    return this.git.isIgnored(name, existsSync(file) && statSync(file).isDirectory());
  }
}

export function isContentVisible(name: string, content: Buffer): boolean {
  return !isBxshefOutput(name, content) && !CHECK_COMMENT.test(content.toString('latin1'));
}

interface VisibleFilesOptions extends ReadOptions {
  isPackage?: boolean;
  /** Called with each path that the policy withholds. */
  onWithheld?: (name: string) => void;
  /** An additional filter, called only with the paths that the policy allows. */
  isIncluded?: (name: string) => boolean;
}

export function readVisibleFiles(directory: string, file: TaskFile, options: VisibleFilesOptions = {}): Files {
  if (!existsSync(directory)) return new Map();
  return readWithPolicy(new VisibilityPolicy(directory, file, options.isPackage), options);
}

export function readWithPolicy(policy: VisibilityPolicy, options: VisibleFilesOptions): Files {
  const shouldRead = (name: string): boolean => {
    if (policy.isVisible(name)) return options.isIncluded?.(name) ?? true;
    options.onWithheld?.(name);
    return false;
  };
  return new Map(
    [...readFiles(policy.root, shouldRead, options)].filter(([name, content]) => isContentVisible(name, content)),
  );
}
