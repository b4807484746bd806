import { readdirSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { resolvePackagePath } from '../../core/paths.js';
import { CONFIG_FILE, type Project } from '../../core/project.js';
import { hasSkills } from './existing-content.js';
import type { InitResult } from './init.js';
import { isExistingEntry, renderTemplate, writeMissingFiles, type TemplateLanguage } from './template.js';

/** Writes a small project that has one deliberate defect for each command to find. */
export function initTutorial(project: Project, lang: TemplateLanguage): InitResult {
  const { cwd } = project;
  const files = { ...renderTemplate('tutorial/common', { lang }), ...renderTemplate(`tutorial/${lang}`, {}) };
  const isRepeatedRun = Object.keys(files).every((name) => isExistingEntry(path.join(cwd, name)));
  const hasOwnFiles =
    readdirSync(cwd).some((name) => name === CONFIG_FILE || !name.startsWith('.')) ||
    hasSkills({ ...project, config: {} });
  if (hasOwnFiles && !isRepeatedRun) {
    throw new CannotCheckError(
      t('{directory} is not empty, and the tutorial would mix with its files.', { directory: cwd }),
      t('Run bxshef init --tutorial in an empty directory.'),
    );
  }
  const page = resolvePackagePath('docs', lang === 'en' ? 'tutorial.md' : `tutorial.${lang}.md`);
  return {
    ...writeMissingFiles(cwd, files),
    nextSteps: [t('Run bxshef lint --code lib, and follow {page}.', { page })],
  };
}
