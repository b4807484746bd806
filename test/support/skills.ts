import { loadProject } from '../../src/core/project.js';
import { lintProject } from '../../src/lint/lint.js';
import type { LintOptions } from '../../src/lint/settings.js';
import { createTestDirectory, type FileTree } from './files.js';

export const DESCRIPTION =
  'Написать фоновую задачу для портала. Брать на просьбы «каждую ночь» и «по таймеру». Не для разовых скриптов.';

interface SkillParts {
  /** The YAML source that follows `description: `. */
  description?: string;
  /** Additional frontmatter lines, each with its line ending. */
  fields?: string;
  body?: string;
}

/** Returns the text of a SKILL.md that passes lint with the default parts. `body` starts on line 8. */
export function formatSkillText(
  name: string,
  { description = DESCRIPTION, fields = '', body = 'Текст.' }: SkillParts = {},
) {
  return `---\nname: ${name}\ndescription: ${description}\n${fields}---\n\n# Навык\n\n${body}\n`;
}

export function createSkillFileTree(name: string, parts?: SkillParts): FileTree {
  return { [`skills/${name}/SKILL.md`]: formatSkillText(name, parts) };
}

export function createPhraseFileTree(name: string, phrases: unknown[]): FileTree {
  return { [`skills/${name}/evals/selection.json`]: JSON.stringify(phrases, null, 2) };
}

export async function lintDirectory(directory: string, options: LintOptions = {}) {
  return lintProject(await loadProject(directory, {}), options);
}

/** Lints the files of `tree`, and returns each finding as `severity rule line:column`. */
export async function lintFileTree(tree: FileTree, options?: LintOptions) {
  const { findings } = await lintDirectory(createTestDirectory(tree), options);
  return findings.map(({ severity, rule, line, column }) => `${severity} ${rule} ${line}:${column}`);
}

/** Lints the files of `tree`, and returns the findings of `rule`. */
export async function collectRuleFindings(rule: string, tree: FileTree, options?: LintOptions) {
  return (await lintDirectory(createTestDirectory(tree), options)).findings.filter((finding) => finding.rule === rule);
}
