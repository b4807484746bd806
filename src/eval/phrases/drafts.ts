import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { CannotCheckError } from '../../core/errors.js';
import { acquireFileLock } from '../../core/file-lock.js';
import { createIgnoredDirectory } from '../../core/ignored-directory.js';
import { parseJsonTree } from '../../core/json.js';
import { t } from '../../core/messages.js';
import { formatRelativePath, findUpward } from '../../core/paths.js';
import { CONFIG_FILE, type Project } from '../../core/project.js';
import { toRecordOrEmpty } from '../../core/records.js';
import { parseStoredText, type StoredFormat } from '../../core/stored.js';
import { readTextFile } from '../../core/text-file.js';
import type { Skill } from '../../skills/types.js';
import type { PhraseEntry } from './entries.js';

const MAX_DRAFTS_BYTES = 32 * 1024 * 1024;

/** A harvested phrase that the user has not confirmed. It can hold secrets, so it is stored where git ignores it. */
export interface HarvestedDraft extends Omit<PhraseEntry, 'confirmed'> {
  /** The skill whose phrase file receives the draft, relative to the project root. */
  skillDirectory: string;
}

const FORMAT: StoredFormat<HarvestedDraft[]> = {
  version: 1,
  read: ({ drafts }) => (Array.isArray(drafts) && drafts.every(isDraft) ? drafts : undefined),
  damaged: (file) =>
    new CannotCheckError(
      t('{file} is not a valid list of harvested phrases.', { file }),
      t('Correct it, or delete it and harvest again.'),
    ),
};

export class DraftStore {
  readonly file: string;
  private readonly rootDirectory: string;

  /** The project root is the config's directory, else the repository's, else the working directory. */
  constructor({ cwd }: Project) {
    const marker = findUpward(cwd, CONFIG_FILE) ?? findUpward(cwd, '.git');
    this.rootDirectory = marker ? path.dirname(marker) : cwd;
    this.file = path.join(this.rootDirectory, '.bxshef', 'harvest', 'drafts.json');
  }

  getSkillDirectory(skill: Skill): string {
    return formatRelativePath(this.rootDirectory, skill.dir);
  }

  readAll(): HarvestedDraft[] {
    if (!existsSync(this.file)) return [];
    const { text } = readTextFile(this.file, MAX_DRAFTS_BYTES);
    const drafts = parseStoredText(text, this.file, FORMAT);
    // Users edit this file, and a duplicate key would lose a value.
    if (text !== serializeDrafts(drafts) && parseJsonTree(text).error) throw FORMAT.damaged(this.file);
    return drafts;
  }

  readForSkills(skills: readonly Skill[]): HarvestedDraft[] {
    const directories = new Set(skills.map((skill) => this.getSkillDirectory(skill)));
    return this.readAll().filter(({ skillDirectory }) => directories.has(skillDirectory));
  }

  /** Creates the directory, with its `.gitignore`, and locks the file for a read-modify-write. */
  acquireLock(): Promise<Disposable> {
    const directory = path.dirname(this.file);
    mkdirSync(path.dirname(directory), { recursive: true });
    mkdirSync(directory, { recursive: true, mode: 0o700 });
    createIgnoredDirectory(directory);
    return acquireFileLock(this.file);
  }

  /** Replaces the stored drafts with `drafts`. The caller must hold the lock from `acquireLock`. */
  writeAll(drafts: HarvestedDraft[]): void {
    const text = serializeDrafts(drafts);
    if (Buffer.byteLength(text) > MAX_DRAFTS_BYTES) {
      throw new CannotCheckError(
        t('Cannot add to {file}: it would be too large to read.', { file: this.file }),
        t('Give a lower --count.'),
      );
    }
    writeFileAtomic(this.file, text);
  }
}

function serializeDrafts(drafts: HarvestedDraft[]): string {
  return `${JSON.stringify({ version: FORMAT.version, drafts }, null, 2)}\n`;
}

function isDraft(value: unknown): value is HarvestedDraft {
  const { input, expected, notes, skillDirectory, source = '' } = toRecordOrEmpty(value);
  const isText = (field: unknown): field is string => typeof field === 'string';
  return (
    isText(notes) && isText(source) && [input, expected, skillDirectory].every((field) => isText(field) && field.trim())
  );
}
