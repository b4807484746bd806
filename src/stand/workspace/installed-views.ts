import { constants, copyFileSync, existsSync, linkSync, mkdirSync, mkdtempSync } from 'node:fs';
import { readdirSync, readlinkSync, realpathSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { isPathInside } from '../../core/paths.js';
import { TempDirectory } from '../../core/temp-directory.js';
import type { TaskFile } from '../tasks/types.js';
import { reportFullDisk } from '../files/disk-space.js';
import { writeFiles } from '../files/files.js';
import { InstalledAnswers, type AuthorPackage } from './installed-answers.js';
import { isInstallDirectory, MANIFEST_NAMES } from '../files/packages.js';
import { readVisibleFiles } from './visibility.js';
import { NON_LIBRARY_PATH } from './exclusions.js';

/** A directory of installed dependencies. */
export interface Installation {
  directory: string;
  /** Its path in the project. */
  name: string;
  /** The author's directory that it was installed for. Its relative symlinks are resolved as if it were there. */
  projectRoot: string;
}

/** How a view differs from its source, by source path: the entry is omitted, retargeted, or replaced by a package. */
type Edits = Map<string, 'omit' | { target: string } | { packageDirectory: string }>;

/**
 * Provides mountable views of installed dependencies, without the author's skills and answers, and with a copy of each
 * package that is linked from outside the project. A directory that needs neither change is mounted directly.
 */
export class InstalledViews {
  private readonly views = new Map<string, string>();
  private answers: InstalledAnswers | undefined;
  private temporaryRoot: TempDirectory | undefined;

  constructor(
    private readonly file: TaskFile,
    private readonly libraryDirectories: readonly string[],
  ) {}

  /** Returns the directory to mount. */
  getView(installation: Installation): string {
    const directory = realpathSync.native(installation.directory);
    return this.views.getOrInsertComputed(directory, () => {
      const edits = this.findEdits({ ...installation, directory });
      if (edits.size === 0) return directory;
      const view = mkdtempSync(path.join((this.temporaryRoot ??= new TempDirectory('installed')).path, 'view-'));
      reportFullDisk(view, () => this.mirrorDirectory(directory, view, edits, []));
      return view;
    });
  }

  remove(): void {
    this.temporaryRoot?.[Symbol.dispose]();
  }

  private findEdits({ directory: root, name, projectRoot }: Installation): Edits {
    const answers = (this.answers ??= new InstalledAnswers(this.file, this.libraryDirectories));
    const edits: Edits = new Map();
    const visitDirectory = (directory: string, outerPackage?: AuthorPackage): void => {
      const entries = readdirSync(directory, { withFileTypes: true });
      const authorPackage = answers.findAuthorPackage(directory, entries) ?? outerPackage;
      for (const entry of entries) {
        const file = path.join(directory, entry.name);
        if (answers.isWithheld(entry, authorPackage)) edits.set(file, 'omit');
        else if (entry.isDirectory()) visitDirectory(file, authorPackage);
        else if (entry.isSymbolicLink()) {
          const linkTarget = readlinkSync(file);
          const linkDirectory = path.join(projectRoot, name, path.relative(root, directory));
          const target = path.resolve(linkDirectory, linkTarget);
          if (isPathInside(projectRoot, target)) {
            if (path.isAbsolute(linkTarget)) edits.set(file, { target: path.relative(linkDirectory, target) || '.' });
            continue;
          }
          const packageDirectory = [file, target].find(isPackageDirectory);
          if (packageDirectory) edits.set(file, { packageDirectory: realpathSync.native(packageDirectory) });
        }
      }
    };
    visitDirectory(root);
    return edits;
  }

  /** `linkedPackages` are the packages that are being copied, outermost first. */
  private mirrorDirectory(source: string, view: string, edits: Edits, linkedPackages: readonly LinkedPackage[]): void {
    mkdirSync(view, { recursive: true });
    for (const entry of readdirSync(source, { withFileTypes: true })) {
      const [from, to] = [path.join(source, entry.name), path.join(view, entry.name)];
      const edit = edits.get(from);
      if (edit === 'omit') continue;
      if (edit && 'packageDirectory' in edit) this.copyPackage(edit.packageDirectory, to, linkedPackages);
      else if (entry.isSymbolicLink()) symlinkSync(edit?.target ?? readlinkSync(from), to);
      else if (entry.isDirectory()) this.mirrorDirectory(from, to, edits, linkedPackages);
      else if (entry.isFile()) linkOrCopyFile(from, to);
    }
  }

  private copyPackage(source: string, copy: string, linkedPackages: readonly LinkedPackage[]): void {
    const cycleStart = linkedPackages.find((linkedPackage) => linkedPackage.source === source);
    if (cycleStart) return symlinkSync(path.relative(path.dirname(copy), cycleStart.copy), copy);
    const installedNames: string[] = [];
    const isIncluded = (name: string): boolean => {
      if (!isInstallDirectory(path.join(source, name))) return !NON_LIBRARY_PATH.test(name);
      installedNames.push(name);
      return false;
    };
    writeFiles(copy, readVisibleFiles(source, this.file, { isPackage: true, keepsLinks: true, isIncluded }));
    for (const name of installedNames) {
      const directory = realpathSync.native(path.join(source, name));
      const edits = this.findEdits({ directory, name, projectRoot: source });
      this.mirrorDirectory(directory, path.join(copy, name), edits, [...linkedPackages, { source, copy }]);
    }
  }
}

interface LinkedPackage {
  source: string;
  copy: string;
}

function isPackageDirectory(directory: string): boolean {
  return MANIFEST_NAMES.some((name) => existsSync(path.join(directory, name)));
}

function linkOrCopyFile(source: string, target: string): void {
  try {
    linkSync(source, target);
  } catch {
    // A hard link cannot cross file systems.
    copyFileSync(source, target, constants.COPYFILE_FICLONE);
  }
}
