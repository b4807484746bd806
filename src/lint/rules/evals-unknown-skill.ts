import { t } from '../../core/messages.js';
import { formatDidYouMean } from '../../core/spelling.js';
import { hasSiblingSkill } from '../../skills/skill.js';
import { NONE } from '../../skills/types.js';
import type { Rule } from '../rule.js';

/** Each spelling hint compares a name with all the others, so without a limit the rule would be quadratic. */
const MAX_HINTS = 50;

export const evalsUnknownSkill: Rule = {
  id: 'evals-unknown-skill',
  severity: 'error',
  summary: () => t('A phrase expects only skills of this set, or <none>.'),
  standard: [8],
  spec: false,
  *check({ set, allSets }) {
    if (set.skills.every(({ phraseFiles }) => phraseFiles.length === 0)) return;
    const skills = allSets.flatMap((skillSet) => skillSet.skills);
    const knownNames = new Set([NONE, ...skills.flatMap(({ name, directoryName }) => [name, directoryName])]);
    let hintCount = 0;
    for (const skill of set.skills) {
      for (const { path, file = path, phrases } of skill.phraseFiles) {
        for (const { expected, expectedOffsets } of phrases) {
          for (const [index, name] of expected.entries()) {
            if (knownNames.has(name) || hasSiblingSkill(skill, name)) continue;
            const advice =
              (hintCount++ < MAX_HINTS && formatDidYouMean(name, knownNames)) ||
              ` ${t('Name one of the set, or "{none}".', { none: NONE })}`;
            const message = t('There is no skill "{name}", so it can never be picked.{advice}', { name, advice });
            yield { skill: skill.directoryName, file, offset: expectedOffsets[index] ?? 0, message };
          }
        }
      }
    }
  },
};
