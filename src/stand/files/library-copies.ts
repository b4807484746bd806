import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { TempDirectory } from '../../core/temp-directory.js';
import { writeFiles, type Files } from './files.js';

/** Temporary copies of the libraries for solvers to read, written on first use and shared by all attempts. */
export class LibraryCopies {
  private rootDirectory: TempDirectory | undefined;

  /** `files` contains each library under its id. */
  constructor(private readonly files: Files) {}

  /** Returns the host directory of each library, keyed by its workspace path `parentDirectory/id`. */
  getMounts(parentDirectory: string, libraries: readonly { id: string }[]): Record<string, string> {
    return Object.fromEntries(libraries.map(({ id }) => [`${parentDirectory}/${id}`, this.ensureLibraryDirectory(id)]));
  }

  remove(): void {
    this.rootDirectory?.[Symbol.dispose]();
  }

  private ensureLibraryDirectory(id: string): string {
    if (!this.rootDirectory) writeFiles((this.rootDirectory = new TempDirectory('library')).path, this.files);
    mkdirSync(path.join(this.rootDirectory.path, id), { recursive: true });
    return path.join(this.rootDirectory.path, id);
  }
}
