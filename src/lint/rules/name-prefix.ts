import { t } from '../../core/messages.js';
import { getFieldLocation, type Rule } from '../rule.js';

export const namePrefix: Rule = {
  id: 'name-prefix',
  severity: 'warning',
  summary: () => t("The name starts with the author's prefix."),
  standard: [1],
  spec: false,
  *check({ skills, prefix }) {
    if (prefix === undefined) {
      // A set without a common prefix gets one finding, not one for each skill.
      const [firstSkill] = skills;
      const message = t(
        `The names share no prefix, so another author's skill of the same name can overwrite it. Start each with your own, and set "prefix" in .bxshef.json.`,
      );
      if (firstSkill) yield { ...getFieldLocation(firstSkill, 'name'), message };
      return;
    }
    for (const skill of skills) {
      if (`${skill.name}-`.startsWith(`${prefix}-`)) continue;
      const message = t(
        `The name lacks the set's prefix, so another author's skill of the same name can overwrite it. Start it with "{prefix}-".`,
        { prefix },
      );
      yield { ...getFieldLocation(skill, 'name'), message };
    }
  },
};
