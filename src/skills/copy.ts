import { copyFileSync, mkdirSync, realpathSync, statSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../core/errors.js';
import { GitView } from '../core/git-view.js';
import { t } from '../core/messages.js';
import { isPathInside } from '../core/paths.js';
import { tryReadDirectory, resolveEntryType } from './directory-entries.js';
import { EVALS_DIRECTORY } from './phrases.js';
import type { Skill } from './types.js';

const MAX_SKILL_MEGABYTES = 256;

/**
 * Copies each of `skills` to `<targetDirectory>/<directoryName>` for an agent. Symlinks are replaced by their targets.
 * Files that git ignores are omitted, and so is `evals/`, which contains the expected answers.
 */
export function copySkills(skills: readonly Skill[], targetDirectory: string): void {
  for (const skill of skills) copySkill(skill, path.join(targetDirectory, skill.directoryName));
}

function copySkill(skill: Skill, targetDirectory: string): void {
  const evalsDirectory = path.join(realpathSync(skill.dir), EVALS_DIRECTORY);
  let byteCount = 0;
  const copyDirectory = (
    sourceDirectory: string,
    destinationDirectory: string,
    ancestors: string[],
    git: GitView,
    prefix: string,
  ): void => {
    const realDirectory = realpathSync(sourceDirectory);
    // Following a symlink to an ancestor directory would copy the source recursively.
    if (ancestors.some((ancestor) => isPathInside(realDirectory, ancestor))) return;
    mkdirSync(destinationDirectory, { recursive: true });
    for (const entry of tryReadDirectory(sourceDirectory) ?? []) {
      const type = resolveEntryType(sourceDirectory, entry);
      if (type === 'broken' || entry.name === '.git' || (type === 'directory' && entry.name === EVALS_DIRECTORY))
        continue;
      const [source, destination] = [
        realpathSync(path.join(sourceDirectory, entry.name)),
        path.join(destinationDirectory, entry.name),
      ];
      const [name, isDirectory] = [prefix + entry.name, type === 'directory'];
      const isIgnored = (): boolean =>
        git.isIgnored(name, isDirectory) ||
        (entry.isSymbolicLink() && new GitView(path.dirname(source)).isIgnored(path.basename(source), isDirectory));
      if (isPathInside(evalsDirectory, source) || (name !== path.basename(skill.path) && isIgnored())) continue;
      if (isDirectory) {
        const [innerGit, innerPrefix] = entry.isSymbolicLink() ? [new GitView(source), ''] : [git, `${name}/`];
        copyDirectory(source, destination, [...ancestors, realDirectory], innerGit, innerPrefix);
        continue;
      }
      const stats = statSync(source);
      if (!stats.isFile()) continue;
      requireSizeWithinLimit(skill, (byteCount += stats.size));
      copyFileSync(source, destination);
    }
  };
  copyDirectory(skill.dir, targetDirectory, [], new GitView(skill.dir), '');
}

function requireSizeWithinLimit({ dir }: Skill, byteCount: number): void {
  if (byteCount <= MAX_SKILL_MEGABYTES * 1024 * 1024) return;
  throw new CannotCheckError(
    t('The skill in {dir} is larger than {megabytes} MB.', { dir, megabytes: MAX_SKILL_MEGABYTES }),
    t('Move its large files elsewhere, or list them in .gitignore.'),
  );
}
