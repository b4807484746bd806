import path from 'node:path';
import { t } from '../../../../../core/messages.js';
import { isPathInside } from '../../../../../core/paths.js';
import { readFrontmatter } from '../../../../../skills/frontmatter/read.js';
import { EVALS_DIRECTORY } from '../../../../../skills/phrases.js';
import { isAbsent, type FileChange } from '../../../../git/snapshot.js';
import { splitAtDescription } from '../../description.js';
import { readChangeSides, type WorkingTreeEdit } from '../../edit.js';
import { findLeakedNgram } from '../../leakage.js';
import type { SkillsClimbContext } from '../../config.js';

const PLAIN_FILE_MODE = '100644';

/** Returns the first rule for edits to skill bodies that the edit violates, if any. */
export async function findEditViolation(
  setup: SkillsClimbContext,
  { changes }: WorkingTreeEdit,
  taskPhrases: string[],
): Promise<string | undefined> {
  const { repository } = setup;
  const phrases = setup.phrases.map(({ input }) => input);
  for (const change of changes) {
    if (!isSkillDocument(setup, change))
      return t("it changes {path}, and only the Markdown of this climb's skills may change", { path: change.path });
    const [before, after] = (await readChangeSides(repository, change)).map(({ text }) => text) as [string, string];
    const taskNgram = findLeakedNgram(before, after, taskPhrases);
    if (taskNgram) return t('it pastes a task into {path}: "{run}"', { path: change.path, run: taskNgram });
    if (!setup.editable.some(({ file }) => file === change.path)) continue;
    const [oldFrontmatter, newFrontmatter] = [before, after].map(splitFrontmatter);
    if (!oldFrontmatter || !newFrontmatter || oldFrontmatter.otherFields !== newFrontmatter.otherFields)
      return t('it changes the frontmatter of {path} beyond the description', { path: change.path });
    if (oldFrontmatter.description === newFrontmatter.description) continue;
    if (phrases.length === 0)
      return t('it changes the description in {path}, which eval is not set up to guard', { path: change.path });
    const phraseNgram = findLeakedNgram(oldFrontmatter.description, newFrontmatter.description, phrases);
    if (phraseNgram)
      return t('it pastes a phrase into the description in {path}: "{pasted}"', {
        path: change.path,
        pasted: phraseNgram,
      });
  }
  return undefined;
}

function isSkillDocument(setup: SkillsClimbContext, { path: file, from, to }: FileChange): boolean {
  const isInSkill = setup.editable.some((skill) => isPathInside(path.dirname(skill.file), file));
  const hasAllowedMode = isAbsent(to) || to.mode === (isAbsent(from) ? PLAIN_FILE_MODE : from.mode);
  return isInSkill && hasAllowedMode && /\.md$/i.test(file) && !file.split('/').includes(EVALS_DIRECTORY);
}

function splitFrontmatter(text: string): { description: string; otherFields: string } | undefined {
  const parts = splitAtDescription(text.slice(0, readFrontmatter(text).bodyOffset));
  return parts && { description: parts.description, otherFields: parts.head.trimEnd() + parts.tail };
}
