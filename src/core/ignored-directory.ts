import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from './atomic-write.js';

const IGNORE_ALL = '*\n';

/**
 * Creates `directory`, if missing, with a `.gitignore` that ignores all of it, so that the user's ignore rules need no
 * change. A `.gitignore` with any other content is replaced atomically.
 */
export function createIgnoredDirectory(directory: string): void {
  mkdirSync(directory, { recursive: true });
  const ignoreFile = path.join(directory, '.gitignore');
  if (!existsSync(ignoreFile) || readFileSync(ignoreFile, 'utf8') !== IGNORE_ALL)
    writeFileAtomic(ignoreFile, IGNORE_ALL);
}
