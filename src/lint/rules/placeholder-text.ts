import { t } from '../../core/messages.js';
import { getSkillLocation, getFieldLocation, type Rule } from '../rule.js';

/** Matches the descriptions that `bxshef new` and other skill generators write. */
const PLACEHOLDER_DESCRIPTION =
  /^(?:Replace this text with |Replace with description |Замените этот текст|\[?TODO[:\]])/;
/** The placeholder lines of template/new-skill. */
const PLACEHOLDER_BODY_LINES = [
  'The order of work, with full class names and signatures.',
  "What the agent doesn't know and would get wrong.",
  'Порядок действий, с полными именами классов и сигнатурами.',
  'Чего агент не знает и что сделает не так.',
];

export const placeholderText: Rule = {
  id: 'placeholder-text',
  severity: 'warning',
  summary: () => t("No text is left from a new skill's skeleton."),
  standard: [3],
  spec: true,
  *check({ skills }) {
    const message = t("This is still the skeleton's placeholder. Write your own text.");
    for (const skill of skills) {
      if (PLACEHOLDER_DESCRIPTION.test(skill.description ?? ''))
        yield { ...getFieldLocation(skill, 'description'), message };
      for (const line of PLACEHOLDER_BODY_LINES) {
        const offset = skill.file.text.indexOf(line);
        if (offset >= 0) yield { ...getSkillLocation(skill, offset), message };
      }
    }
  },
};
