import { t } from '../../../core/messages.js';
import type { Candidate } from '../../../eval/types.js';
import { splitAtDescription } from './description.js';
import { readChangeSides, type WorkingTreeEdit } from './edit.js';
import { findLeakedNgram } from './leakage.js';
import type { SkillsClimbContext } from './config.js';

export interface Rewrite {
  skill: string;
  before: string;
  after: string;
}

/** Returns the descriptions that an edit rewrites, and the first rule that it violates. */
export async function collectRewrites(
  setup: SkillsClimbContext,
  { changes }: Pick<WorkingTreeEdit, 'changes'>,
): Promise<{ rewrites: Rewrite[]; objection?: string }> {
  const rewrites: Rewrite[] = [];
  const objections: string[] = [];
  const phrases = setup.phrases.map(({ input }) => input);
  for (const change of changes) {
    const skill = setup.editable.find(({ file }) => file === change.path)?.name;
    if (skill === undefined) {
      objections.push(
        t("it changes {path}, and only the descriptions of this climb's skills may change", { path: change.path }),
      );
      continue;
    }
    const [originalFile, editedFile] = await readChangeSides(setup.repository, change);
    const [before, after] = [originalFile, editedFile].map(({ text }) => splitAtDescription(text));
    const isSameFile =
      change.from.mode === change.to.mode &&
      originalFile.bom === editedFile.bom &&
      originalFile.encoding === editedFile.encoding;
    if (
      !before ||
      !after ||
      !isSameFile ||
      before.head.trimEnd() !== after.head.trimEnd() ||
      before.tail !== after.tail
    ) {
      objections.push(t('it changes more than the description in {path}', { path: change.path }));
    }
    if (!before || !after || before.description === after.description) continue;
    rewrites.push({ skill, before: before.description, after: after.description });
    const ngram = findLeakedNgram(before.description, after.description, phrases);
    if (ngram) objections.push(t('it pastes a phrase into the description of {skill}: "{run}"', { skill, run: ngram }));
  }
  if (rewrites.length === 0) objections.push(t('no description reads differently'));
  return { rewrites, objection: objections[0] };
}

export function undoRewrites(candidates: Candidate[], rewrites: Rewrite[]): Candidate[] {
  return candidates.map((candidate) => ({
    ...candidate,
    description: rewrites.find(({ skill }) => skill === candidate.name)?.before ?? candidate.description,
  }));
}
