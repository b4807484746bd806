import { CannotCheckError } from '../../core/errors.js';
import type { Project } from '../../core/project.js';
import { detectProseLanguage } from '../../lint/language.js';
import { findMajorityPrefix } from '../../lint/prefix.js';
import { loadSkillSet } from '../../skills/skill-set.js';
import type { TemplateLanguage } from './template.js';

export interface ExistingSet {
  directory: string;
  prefix?: string;
  language?: TemplateLanguage;
}

/** Returns the directory, prefix and language that a new skill must match, or the error if no skill was found. */
export function inspectExistingSet(project: Project, directoryFlag?: string): ExistingSet | CannotCheckError {
  try {
    const { dir, skills } = loadSkillSet(project, directoryFlag);
    return {
      directory: dir,
      prefix: findMajorityPrefix(skills),
      language: detectProseLanguage(skills.map(({ description }) => description).join(' ')),
    };
  } catch (error) {
    if (error instanceof CannotCheckError) return error;
    throw error;
  }
}
