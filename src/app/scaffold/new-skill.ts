import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { resolvePathSetting, type Project } from '../../core/project.js';
import { getNamePrefix } from '../../lint/prefix.js';
import { describeSkillNameProblem } from '../../lint/rules/name-format.js';
import type { Skill } from '../../skills/types.js';
import { inspectExistingSet, type ExistingSet } from './existing-set.js';
import { isExistingEntry, renderTemplate, writeMissingFiles, type TemplateLanguage } from './template.js';

export interface NewSkillOptions {
  dir?: string;
  lang?: TemplateLanguage;
  kind: Skill['kind'];
}

/** Writes a skill template into the set, with the set's prefix and language. Returns the created files. */
export function createSkill(project: Project, inputName: string, options: NewSkillOptions): string[] {
  const set = resolveTargetSet(project, options.dir);
  const prefix = project.config.prefix?.replace(/-$/, '') ?? set.prefix;
  const name = !prefix || inputName.startsWith(`${prefix}-`) ? inputName : `${prefix}-${inputName}`;
  const problem = describeSkillNameProblem(name);
  if (problem) throw new CannotCheckError(t('"{name}" cannot be a skill\'s name.', { name }), problem);
  const directory = path.join(set.directory, name);
  if (isExistingEntry(directory))
    throw new CannotCheckError(t('{directory} already exists.', { directory }), t('Choose another name.'));

  const language = options.lang ?? set.language ?? 'ru';
  const values = { name, kind: options.kind, prefix: prefix ?? getNamePrefix(name) ?? name };
  return writeMissingFiles(directory, renderTemplate(`new-skill/${language}`, values)).created;
}

/** Returns the existing set. If there is none, the user must specify the directory for the first skill. */
function resolveTargetSet(project: Project, directoryFlag: string | undefined): ExistingSet {
  const existing = inspectExistingSet(project, directoryFlag);
  if (!(existing instanceof CannotCheckError)) return existing;
  const directory = resolvePathSetting(project, directoryFlag, project.config.dir);
  if (directory) return { directory };
  throw new CannotCheckError(existing.message, t('Start a set with bxshef init, or specify its directory with --dir.'));
}
