import { existsSync } from 'node:fs';
import path from 'node:path';
import { t } from '../../core/messages.js';
import { findUpward, isPathInside } from '../../core/paths.js';
import { isClientDirectory } from '../../skills/clients.js';
import { getSkillDocuments } from '../../skills/documents.js';
import type { Document, Skill } from '../../skills/types.js';
import { getLineIndex } from '../locate.js';
import { isInProse } from '../prose.js';
import type { Rule } from '../rule.js';

const BUNDLED_PATH = /(?:scripts|references)\/[\p{L}\d_./-]*[\p{L}\d]\.[a-z]\w{0,7}(?![\w*{<$/]|: |`\]\()/gu;
const PATH_PREFIX = /[^\s`'"=(]*$/;
/** Matches the path prefixes that mean "relative to the skill's directory". */
const SKILL_DIRECTORY_PREFIX = /^(?:\.\/|\$?[{<]?\w*(?:skill|base)[_-]?(?:dir|root|path)[}>]?\/)?$/i;
/** Matches a line that tells the reader to create the file, labels its listing, or mentions it as an example. */
const CREATION_OR_EXAMPLE =
  /\b(?:creat|writ|sav|add|generat)(?:e|es|ed|ing|s)?\b|\be\.g\.|\bexample\b|\byour\b|созда|сохран|добав|напиш|например|^\W*(?:\/\/|#)\s*\S+\s*$/i;

export const bundledFile: Rule = {
  id: 'bundled-file',
  severity: 'warning',
  summary: () => t("A scripts/ or references/ path in code leads to a file, relative to the skill's directory."),
  standard: [7],
  spec: true,
  *check({ set, skills }) {
    // A skill in a client's directory is used without installation, with the project's root as the working directory.
    const projectRoot = isClientDirectory(set.dir) ? path.resolve(set.dir, '../..') : undefined;
    for (const skill of skills) {
      for (const document of getSkillDocuments(skill)) {
        for (const { written, bundled, offset } of findPathsInCode(document)) {
          if (projectRoot && existsSync(path.join(projectRoot, written))) continue;
          const message = describePathProblem(written, bundled, skill, document);
          if (message) yield { skill: skill.directoryName, file: document.file, offset, message };
        }
      }
    }
  },
};

interface PathInCode {
  written: string;
  /** The part from `scripts/` or `references/` on. */
  bundled: string;
  offset: number;
}

function* findPathsInCode(document: Document): Generator<PathInCode> {
  const { text } = document.file;
  for (const { 0: bundled, index } of text.matchAll(BUNDLED_PATH)) {
    if (index < (document.blocks[0]?.start ?? 0) || isInProse(document, index)) continue;
    const prefix = PATH_PREFIX.exec(text.slice(Math.max(0, index - 200), index))![0];
    yield { written: prefix + bundled, bundled, offset: index - prefix.length };
  }
}

function describePathProblem(written: string, bundled: string, skill: Skill, document: Document): string | undefined {
  const prefix = written.slice(0, -bundled.length);
  const isBundled = [skill.dir, path.dirname(document.file.path)].some((directory) =>
    existsSync(path.join(directory, bundled)),
  );
  if (SKILL_DIRECTORY_PREFIX.test(prefix)) {
    if (isBundled || !isUsedAsExisting(bundled, document)) return undefined;
    return isInRepository(bundled, skill)
      ? t(
          '"{bundled}" is in the repository, not in the skill\'s directory, and is missing once the skill is installed. Move it into the skill.',
          { bundled },
        )
      : t('"{bundled}" is not in the skill\'s directory. Correct the path or add the file.', { bundled });
  }
  const isFromRoot =
    isBundled && /^(?:\.\/)?\w/.test(prefix) && (skill.dir + path.sep).endsWith(path.join(path.sep, prefix, path.sep));
  if (!isFromRoot) return undefined;
  return t(
    '"{written}" starts at the repository\'s root, which is gone once the skill is installed. Write "{bundled}".',
    { written, bundled },
  );
}

/** Whether every line that mentions `bundled` assumes that the file exists. */
function isUsedAsExisting(bundled: string, { file }: Document): boolean {
  const lines = getLineIndex(file);
  for (let index = file.text.indexOf(bundled); index >= 0; index = file.text.indexOf(bundled, index + 1)) {
    if (CREATION_OR_EXAMPLE.test(lines.getLineText(lines.getPosition(index).line).replace(bundled, 'file')))
      return false;
  }
  return true;
}

function isInRepository(file: string, skill: Skill): boolean {
  const gitEntry = findUpward(skill.dir, '.git');
  const foundPath = findUpward(skill.dir, file);
  return !!gitEntry && !!foundPath && isPathInside(path.dirname(gitEntry), foundPath);
}
