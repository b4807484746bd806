import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import path from 'node:path';
import { createIgnoreMatcher, type PathMatcher } from './glob.js';
import { formatRelativePath, findUpward } from './paths.js';
import { readTextFileLossy } from './text-file.js';

type IgnoreFile = readonly [directory: string, text: string];

interface IgnoreRules {
  ignoreFiles: readonly IgnoreFile[];
  matches: PathMatcher;
}

const MAX_GIT_OUTPUT_BYTES = 256 * 1024 * 1024;

/**
 * Cached by repository root, because running git for each of a thousand directories would cost more than reading them.
 */
const excludePathsByRoot = new Map<string, string[]>();
const ignoresCaseByRoot = new Map<string, boolean>();

/**
 * Reports which paths below a directory git ignores or tracks. Paths are relative, with forward slashes. Outside a
 * repository only the directory's own `.gitignore` files apply. The same holds for a directory that is itself ignored,
 * such as an installed package, because the user named it explicitly.
 */
export class GitView {
  private readonly directory: string;
  /** The path of `directory` from the root of the rules, with a trailing slash unless it is empty. */
  private readonly prefix: string = '';
  private readonly inherited: readonly IgnoreFile[] = [];
  private readonly ignoresCase: boolean = false;
  private readonly rulesByDirectory = new Map<string, IgnoreRules>();
  private readonly nestedViews = new Map<string, GitView | undefined>();
  private trackedPaths: Set<string> | undefined;
  readonly repositoryRoot: string | undefined;

  constructor(directory: string) {
    this.directory = realpathSync.native(directory);
    const gitEntry = findUpward(this.directory, '.git');
    if (!gitEntry) return;
    const root = (this.repositoryRoot = path.dirname(gitEntry));
    const prefix = root === this.directory ? '' : `${formatRelativePath(root, this.directory)}/`;
    const ancestors = prefix === '' ? [] : ['', ...listAncestors(prefix.slice(0, -1))];
    const inherited = [
      ...excludePathsByRoot.getOrInsertComputed(root, findExcludePaths).flatMap((file) => readExcludeFile(file)),
      ...ancestors.flatMap((ancestor) => readIgnoreFile(path.join(root, ancestor), ancestor)),
    ];
    this.ignoresCase = ignoresCaseByRoot.getOrInsertComputed(root, readIgnoreCaseSetting);
    if (createIgnoreMatcher(inherited, this.ignoresCase)(prefix) && this.getTrackedPaths().size === 0) return;
    this.prefix = prefix;
    this.inherited = inherited;
  }

  isIgnored(name: string, isDirectory: boolean): boolean {
    for (const ancestor of listAncestors(name)) {
      const view = this.nestedViews.getOrInsertComputed(ancestor, () => this.openNestedRepository(ancestor));
      if (view) return view.isIgnored(name.slice(ancestor.length + 1), isDirectory);
    }
    return this.matchesRules(name, isDirectory) && !this.isTracked(name);
  }

  /** Whether a rule matches, even if the path is tracked. */
  matchesRules(name: string, isDirectory: boolean): boolean {
    return this.getRules(getParentPath(name)).matches(`${this.prefix}${name}${isDirectory ? '/' : ''}`);
  }

  /** Whether git tracks `name`. A directory is tracked if a file in it is. */
  isTracked(name: string): boolean {
    return this.getTrackedPaths().has(name);
  }

  private openNestedRepository(name: string): GitView | undefined {
    const directory = path.join(this.directory, name);
    return existsSync(path.join(directory, '.git')) ? new GitView(directory) : undefined;
  }

  private getRules(name: string): IgnoreRules {
    return this.rulesByDirectory.getOrInsertComputed(name, () => {
      const parentRules = name === '' ? undefined : this.getRules(getParentPath(name));
      const localIgnoreFiles = readIgnoreFile(
        path.join(this.directory, name),
        `${this.prefix}${name}`.replace(/\/$/, ''),
      );
      if (parentRules && localIgnoreFiles.length === 0) return parentRules;
      const ignoreFiles = [...(parentRules?.ignoreFiles ?? this.inherited), ...localIgnoreFiles];
      return { ignoreFiles, matches: createIgnoreMatcher(ignoreFiles, this.ignoresCase) };
    });
  }

  private getTrackedPaths(): Set<string> {
    if (!this.trackedPaths) {
      const names = this.repositoryRoot ? runGit(this.directory, ['ls-files', '-z']).split('\0').slice(0, -1) : [];
      this.trackedPaths = new Set(names.flatMap((name) => [name, ...listAncestors(name)]));
    }
    return this.trackedPaths;
  }
}

function getParentPath(name: string): string {
  return name.slice(0, Math.max(0, name.lastIndexOf('/')));
}

function listAncestors(name: string): string[] {
  return [...name.matchAll(/\//g)].map(({ index }) => name.slice(0, index));
}

/** Reads the `.gitignore` of `directory`, if any. A symlink is skipped, since git does not follow it. */
function readIgnoreFile(directory: string, name: string): IgnoreFile[] {
  const file = path.join(directory, '.gitignore');
  return existsSync(file) && lstatSync(file).isFile() ? [[name, readTextFileLossy(file).text]] : [];
}

function readExcludeFile(file: string): IgnoreFile[] {
  return existsSync(file) && statSync(file).isFile() ? [['', readTextFileLossy(file).text]] : [];
}

/** Returns the paths of the user's global ignore file and the repository's `info/exclude`, in that order. */
function findExcludePaths(root: string): string[] {
  // eslint-disable-next-line no-restricted-properties -- It must be the file that the git subprocess would read.
  const configHome = process.env.XDG_CONFIG_HOME || path.join(homedir(), '.config');
  return [
    runGit(root, ['config', '--path', 'core.excludesFile']).trim() || path.join(configHome, 'git/ignore'),
    runGit(root, ['rev-parse', '--git-path', 'info/exclude']).trim() || '.git/info/exclude',
  ].map((file) => path.resolve(root, file));
}

/**
 * Reads `core.ignoreCase`, which git sets in a repository on a case-insensitive file system, such as a Windows drive in
 * WSL.
 */
function readIgnoreCaseSetting(root: string): boolean {
  return runGit(root, ['config', '--type=bool', 'core.ignoreCase']).trim() === 'true';
}

/** Returns an empty string if git is missing or fails: then nothing counts as tracked, and more is ignored. */
function runGit(cwd: string, args: readonly string[]): string {
  // eslint-disable-next-line no-restricted-properties -- Git inherits it, apart from what a hook sets for its repository.
  const env = { ...process.env, GIT_DIR: undefined, GIT_WORK_TREE: undefined, GIT_INDEX_FILE: undefined };
  const options = { cwd, env, encoding: 'utf8', maxBuffer: MAX_GIT_OUTPUT_BYTES } as const;
  const { status, stdout } = spawnSync('git', ['-c', 'core.fsmonitor=false', ...args], options);
  return status === 0 ? stdout : '';
}
