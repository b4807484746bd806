import { realpathSync, type Dirent } from 'node:fs';
import path from 'node:path';
import { readTextFileLossy } from '../core/text-file.js';
import { tryReadDirectory, resolveEntryType } from './directory-entries.js';
import { EVALS_DIRECTORY } from './phrases.js';
import { SKILL_FILE, findSkillFileName } from './skill.js';
import type { Stray } from './types.js';

/** A portal's root or a home directory contains far more directories than any repository of skills. */
export const MAX_SEARCHED_DIRECTORIES = 20_000;

const SKILLS_DIRECTORY_NAME = /^skills?$/;
const EXCLUDED_DIRECTORIES = new Set(['.git', 'node_modules', 'vendor']);
const SAMPLES_DIRECTORY_NAME = /^_*(?:tests?|testdata|fixtures?|templates?|examples?|assets|dist|build)_*$/;
const TEMPLATE_FILE = /^SKILL\.[\w.]+$/;
const MISNAMED_FILE = /^skills?\.(?:md|markdown|txt)/i;

/** A directory of skills as the search found it, before any skill is read. */
export interface FoundSet {
  dir: string;
  /** The skill directories, shallowest first. */
  directories: { dir: string; entries: Dirent[] }[];
  strays: Stray[];
}

interface DirectoryVisit {
  directory: string;
  realDirectory: string;
  /** The set that a skill in this directory would belong to. */
  set?: FoundSet;
  /** The enclosing directory: one named `skills`, a skill, or neither. */
  within: 'project' | 'skills' | 'skill';
  /** True in tests, templates or another repository, where a SKILL.md is not one of the project's skills. */
  isExcluded?: boolean;
  isLink?: boolean;
}

/** Finds every SKILL.md under the directories passed to `search`, each once, however many symlinks point to it. */
export class SkillSearch {
  /** The skill files in tests, templates and other repositories. */
  readonly passedOver: string[] = [];
  private readonly setByDirectory = new Map<string, FoundSet>();
  private readonly visited = new Set<string>();
  private remainingDirectoryCount: number = MAX_SEARCHED_DIRECTORIES;

  get sets(): FoundSet[] {
    return [...this.setByDirectory.values()].filter(
      ({ directories, strays }) => directories.length + strays.length > 0,
    );
  }

  get isComplete(): boolean {
    return this.remainingDirectoryCount >= 0;
  }

  /**
   * Searches `root` breadth-first. With `isSet`, `root` is treated as a set of skill directories, regardless of its
   * name.
   */
  search(root: string, isSet: boolean = false): void {
    if (!tryReadDirectory(root)) return;
    const within = SKILLS_DIRECTORY_NAME.test(path.basename(root)) ? 'skills' : 'project';
    const set = isSet || within === 'skills' ? this.getOrCreateSet(root) : undefined;
    const isFirstSearch = this.visited.size === 0;
    const queue: DirectoryVisit[] = [{ directory: root, realDirectory: realpathSync(root), set, within }];
    // Symlinks are visited last, so that a skill is reported under its real path.
    const links: DirectoryVisit[] = [];
    for (const visits of [queue, links]) {
      for (const visit of visits) {
        // Clients list each entry of a set, even two symlinks to one skill.
        const isListed = isFirstSearch && set !== undefined && path.dirname(visit.directory) === root;
        if (!isListed && (this.visited.has(visit.realDirectory) || --this.remainingDirectoryCount < 0)) continue;
        this.visited.add(visit.realDirectory);
        const entries = tryReadDirectory(visit.directory);
        const isExcluded = visit.isExcluded || (visit.directory !== root && isForeignRepository(visit, entries));
        const isSkill = this.recordDirectory({ ...visit, isExcluded }, entries, root);
        const currentVisit: DirectoryVisit = {
          ...visit,
          isExcluded,
          within: isSkill && visit.directory !== visit.set?.dir ? 'skill' : visit.within,
        };
        for (const entry of entries ?? []) {
          const childVisit = this.createChildVisit(entry, currentVisit, root);
          if (childVisit) (childVisit.isLink ? links : visits).push(childVisit);
        }
      }
    }
  }

  private getOrCreateSet(directory: string): FoundSet {
    return this.setByDirectory.getOrInsert(directory, { dir: directory, directories: [], strays: [] });
  }

  /** Records the directory as a skill, a stray or a passed-over skill, and returns whether it is a skill. */
  private recordDirectory(
    { directory, set, isExcluded }: DirectoryVisit,
    listedEntries: Dirent[] | undefined,
    root: string,
  ): boolean {
    const entries = listedEntries ?? [];
    const isInSet = path.dirname(directory) === set?.dir && !path.basename(directory).startsWith('.');
    // Directly in a set, an unreadable directory is probably a skill. Elsewhere, a lowercase skill.md is an ordinary
    // document.
    const isSkill = isInSet
      ? !listedEntries || !!findSkillFileName(entries)
      : findSkillFileName(entries) === SKILL_FILE;
    const template = isSkill ? undefined : entries.find(({ name }) => TEMPLATE_FILE.test(name));
    const getOwningSet = (): FoundSet =>
      set ?? this.getOrCreateSet(directory === root ? directory : path.dirname(directory));
    if (isExcluded) {
      if (isSkill) this.passedOver.push(path.join(directory, SKILL_FILE));
    } else if (isSkill) {
      getOwningSet().directories.push({ dir: directory, entries });
    } else if (template) {
      getOwningSet().strays.push({ path: directory, kind: 'template', file: template.name });
    } else if (isInSet && entries.some(({ name }) => name === EVALS_DIRECTORY || MISNAMED_FILE.test(name))) {
      set.strays.push({ path: directory, kind: 'no-skill-file' });
    }
    if (directory === set?.dir && !isExcluded)
      set.strays.push(...entries.flatMap((entry) => detectStrayFile(directory, entry)));
    return isSkill;
  }

  /** Returns the visit to `entry`, or undefined unless it is a directory that may contain skills. */
  private createChildVisit(
    entry: Dirent,
    { directory, realDirectory, set, within, isExcluded }: DirectoryVisit,
    root: string,
  ): DirectoryVisit | undefined {
    const { name } = entry;
    if (resolveEntryType(directory, entry) !== 'directory') return undefined;
    const child = path.join(directory, name);
    const isSkill = (): boolean => !!findSkillFileName(tryReadDirectory(child) ?? []);
    // A skill may be named `vendor`.
    if (EXCLUDED_DIRECTORIES.has(name) && !(directory === set?.dir && isSkill())) return undefined;
    const isLink = entry.isSymbolicLink();
    const visit = {
      directory: child,
      realDirectory: isLink ? realpathSync(child) : path.join(realDirectory, name),
      isLink,
      isExcluded,
    };
    const isInSkillsDirectory = !!set && SKILLS_DIRECTORY_NAME.test(path.basename(set.dir));
    if (SKILLS_DIRECTORY_NAME.test(name) && !isInSkillsDirectory)
      return { ...visit, set: this.getOrCreateSet(child), within: 'skills' };
    if (within === 'skills' || (directory === set?.dir && isSkill())) return { ...visit, set, within };
    // A tool's directory, such as .claude, has skills in its `skills` subdirectory or as direct children; everything
    // else is copies and caches.
    const isInToolDirectory = directory !== root && path.basename(directory).startsWith('.');
    if (isLink || (isInToolDirectory && !isSkill()) || (within === 'skill' && name === EVALS_DIRECTORY))
      return undefined;
    return { ...visit, set, within, isExcluded: isExcluded || SAMPLES_DIRECTORY_NAME.test(name) };
  }
}

/**
 * Whether the directory is a nested git repository other than a skill. A skill may be a repository itself; any other
 * belongs to a third party.
 */
function isForeignRepository({ directory, set, within }: DirectoryVisit, entries: Dirent[] = []): boolean {
  return within === 'project' && path.dirname(directory) !== set?.dir && entries.some(({ name }) => name === '.git');
}

/** Returns a stray for `entry` of a set if it is a broken symlink or a loose skill file, else an empty array. */
function detectStrayFile(directory: string, entry: Dirent): Stray[] {
  if (entry.name.startsWith('.') || entry.name === SKILL_FILE) return [];
  const file = path.join(directory, entry.name);
  const type = resolveEntryType(directory, entry);
  if (type === 'broken') return [{ path: file, kind: 'broken-link' }];
  return type === 'file' && isLooseSkillFile(file) ? [{ path: file, kind: 'loose-file' }] : [];
}

/** Whether `file` is Markdown with the frontmatter of a skill. */
function isLooseSkillFile(file: string): boolean {
  if (!file.endsWith('.md')) return false;
  try {
    const { text } = readTextFileLossy(file);
    return /^---\s+name:/.test(text) && /^description:/m.test(text);
  } catch {
    return false;
  }
}
