import { t } from '../../core/messages.js';
import { getSkillLocation, type Rule } from '../rule.js';

const TAG = /<\/?\p{L}[^<>]{0,200}>/u;

export const descriptionTag: Rule = {
  id: 'description-tag',
  severity: 'warning',
  summary: () => t('The description has nothing that looks like an XML tag.'),
  standard: [2],
  spec: true,
  *check({ skills }) {
    for (const skill of skills) {
      const [tag] = TAG.exec(skill.description ?? '') ?? [];
      if (!tag) continue;
      const { start, end } = skill.frontmatter.fields.get('description')!.span;
      const offset = start + Math.max(0, skill.file.text.slice(start, end).indexOf(tag));
      const message = t(
        'An upload to Claude refuses a description with a tag such as "{tag}". Drop the angle brackets.',
        { tag },
      );
      yield { ...getSkillLocation(skill, offset), message };
    }
  },
};
