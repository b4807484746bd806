import { lstatSync, mkdirSync, readdirSync, readFileSync, statSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { resolvePackagePath } from '../../core/paths.js';

export const LANGUAGES = ['ru', 'en'] as const;
export type TemplateLanguage = (typeof LANGUAGES)[number];

/** Text by relative path. */
export type TemplateFiles = Record<string, string>;

/**
 * Returns the files of a subdirectory of template/, with each `__key__` in names and text replaced from `values`. A
 * leading `dot-` in a name becomes a dot, because npm omits .gitignore from a package.
 */
export function renderTemplate(templateDirectory: string, values: Record<string, string>): TemplateFiles {
  const root = resolvePackagePath('template', templateDirectory);
  const fillPlaceholders = (text: string): string =>
    text.replace(/__([A-Za-z]+)__/g, (placeholder, key: string) => values[key] ?? placeholder);
  const names = readdirSync(root, { recursive: true, encoding: 'utf8' }).sort();
  return Object.fromEntries(
    names
      .filter((name) => statSync(path.join(root, name)).isFile())
      .map((name) => [
        fillPlaceholders(name.replace(/^dot-/, '.')),
        fillPlaceholders(readFileSync(path.join(root, name), 'utf8')),
      ]),
  );
}

/** Whether `file` exists, even as a dangling symlink. */
export function isExistingEntry(file: string): boolean {
  return lstatSync(file, { throwIfNoEntry: false }) !== undefined;
}

/** Writes the files that do not exist. Both lists have absolute paths. */
export function writeMissingFiles(directory: string, files: TemplateFiles): { created: string[]; kept: string[] } {
  const written = { created: [] as string[], kept: [] as string[] };
  for (const [name, text] of Object.entries(files)) {
    const file = path.resolve(directory, name);
    if (isExistingEntry(file)) {
      written.kept.push(file);
      continue;
    }
    mkdirSync(path.dirname(file), { recursive: true });
    writeFileAtomic(file, text);
    written.created.push(file);
  }
  return written;
}
