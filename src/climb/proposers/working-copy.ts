import fs from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { formatRelativePath, iterateAncestors, isPathInside } from '../../core/paths.js';
import { TempDirectory } from '../../core/temp-directory.js';
import { listHiddenPaths } from '../git/hidden.js';
import type { Repository } from '../git/repository.js';
import { tryGit, runGit } from '../git/run.js';
import { STATE_DIRECTORY } from '../state/store.js';

const EXCLUDED_NAMES = new Set(['.git', STATE_DIRECTORY]);
const MAX_FILE_BYTES = 64 * 1024 * 1024;

/** A temporary copy of the tracked files of a climb's repositories, for an untrusted agent. */
export class WorkingCopy implements Disposable {
  private readonly tempDirectory = new TempDirectory('proposer');
  readonly directory = this.tempDirectory.path;
  /** The nearest common ancestor of the repositories, which `directory` mirrors. */
  readonly baseDirectory: string;
  /** Maps each copied regular file to the path of its source. */
  private readonly sources = new Map<string, string>();
  private readonly hidden = new Set<string>();

  constructor(
    private readonly repositories: Repository[],
    private readonly isVisible: (file: string) => boolean,
    /** A directory that is renamed in the copy. */
    private readonly renamedDirectory: { original: string; alias: string },
  ) {
    const containsAllRoots = (directory: string): boolean =>
      repositories.every(({ root }) => isPathInside(directory, root));
    this.baseDirectory = [...iterateAncestors(repositories[0]!.root)].find(containsAllRoots)!;
  }

  async copyFiles(): Promise<void> {
    for (const repository of this.repositories) {
      for (const file of await listHiddenPaths(repository)) this.hidden.add(file);
      // A file stays in the index when it is added with --force, or committed before its ignore rule.
      const ignoredNames = await runGit(repository, ['ls-files', '-z', '--cached', '--ignored', '--exclude-standard']);
      for (const name of ignoredNames.split('\0').filter(Boolean)) this.hidden.add(path.join(repository.root, name));
      for (const name of (await runGit(repository, ['ls-files', '-z'])).split('\0').filter(Boolean)) {
        const source = path.join(repository.root, name);
        const stats = fs.lstatSync(source, { throwIfNoEntry: false });
        if (!stats || stats.isDirectory() || !this.isCopyAllowed(source)) continue;
        const copy = path.join(
          this.directory,
          replacePathSegment(
            formatRelativePath(this.baseDirectory, source),
            this.renamedDirectory.original,
            this.renamedDirectory.alias,
          ),
        );
        fs.mkdirSync(path.dirname(copy), { recursive: true });
        if (stats.isSymbolicLink()) {
          fs.symlinkSync(fs.readlinkSync(source), copy);
        } else {
          fs.copyFileSync(source, copy);
          this.sources.set(copy, source);
        }
      }
    }
  }

  /** Applies the agent's changes to regular files to the repositories. Returns the files that were skipped. */
  async applyChanges(): Promise<string[]> {
    const copiedFiles = new Set(listRegularFiles(this.directory));
    const skippedFiles: string[] = [];
    const added = [...copiedFiles].filter((copy) => !this.sources.has(copy));
    // Git neither saves nor reverts ignored files, so both the old rules and the agent's rules are checked.
    const ignoredBefore = await this.listIgnoredTargets(added);
    for (const [copy, source] of this.sources) {
      if (!copiedFiles.has(copy)) fs.rmSync(source, { force: true });
      else if (isTooLarge(copy)) skippedFiles.push(source);
      else if (differsFromSource(copy, source)) copyToTarget(copy, source);
    }
    const ignored = new Set([...ignoredBefore, ...(await this.listIgnoredTargets(added))]);
    for (const copy of added) {
      const target = this.resolveTarget(copy);
      if (ignored.has(target)) continue;
      if (this.isCopyAllowed(target) && this.findRepository(target) && canCreateFile(target) && !isTooLarge(copy))
        copyToTarget(copy, target);
      else skippedFiles.push(target);
    }
    return skippedFiles.map((file) => formatRelativePath(this.baseDirectory, file));
  }

  [Symbol.dispose](): void {
    this.tempDirectory[Symbol.dispose]();
  }

  private resolveTarget(copy: string): string {
    return path.join(
      this.baseDirectory,
      replacePathSegment(
        formatRelativePath(this.directory, copy),
        this.renamedDirectory.alias,
        this.renamedDirectory.original,
      ),
    );
  }

  private isCopyAllowed(file: string): boolean {
    const parts = formatRelativePath(this.baseDirectory, file).toLowerCase().split('/');
    return !parts.some((part) => EXCLUDED_NAMES.has(part)) && !this.hidden.has(file) && this.isVisible(file);
  }

  private findRepository(file: string): Repository | undefined {
    return this.repositories
      .filter(({ root }) => isPathInside(root, file))
      .sort((a, b) => b.root.length - a.root.length)[0];
  }

  private async listIgnoredTargets(copies: string[]): Promise<string[]> {
    const targets = copies.map((copy) => this.resolveTarget(copy)).filter(hasOnlyDirectoryAncestors);
    const ignored: string[] = [];
    for (const repository of this.repositories) {
      const input = targets.flatMap((file) => (this.findRepository(file) === repository ? `${file}\0` : [])).join('');
      const output = input && (await tryGit(repository, ['check-ignore', '-z', '--stdin'], { input }));
      ignored.push(...(output ?? '').split('\0'));
    }
    return ignored;
  }
}

function replacePathSegment(file: string, from: string, to: string): string {
  return path.join(...file.split('/').map((part) => (part === from ? to : part)));
}

/** Lists regular files recursively. Symlinks are never followed, since the agent could point one at any host file. */
function listRegularFiles(directory: string): string[] {
  return fs.readdirSync(directory, { withFileTypes: true }).flatMap((entry) => {
    const file = path.join(directory, entry.name);
    if (entry.isDirectory()) return entry.name === '.git' ? [] : listRegularFiles(file);
    return entry.isFile() ? [file] : [];
  });
}

/** Whether every existing ancestor of `file` is a directory, not a symlink or a file. Missing ones can be created. */
function hasOnlyDirectoryAncestors(file: string): boolean {
  const ancestors = [...iterateAncestors(path.dirname(file))].reverse();
  return ancestors.every((directory) => fs.lstatSync(directory, { throwIfNoEntry: false })?.isDirectory() ?? true);
}

const canCreateFile = (file: string): boolean =>
  hasOnlyDirectoryAncestors(file) && !fs.lstatSync(file, { throwIfNoEntry: false });
const isTooLarge = (file: string): boolean => fs.statSync(file).size > MAX_FILE_BYTES;
const isExecutable = (file: string): boolean => (fs.statSync(file).mode & 0o100) > 0;

function differsFromSource(copy: string, source: string): boolean {
  return isExecutable(copy) !== isExecutable(source) || !fs.readFileSync(copy).equals(fs.readFileSync(source));
}

function copyToTarget(copy: string, target: string): void {
  fs.mkdirSync(path.dirname(target), { recursive: true });
  writeFileAtomic(target, fs.readFileSync(copy));
  if (isExecutable(copy) !== isExecutable(target)) fs.chmodSync(target, isExecutable(copy) ? 0o755 : 0o644);
}
