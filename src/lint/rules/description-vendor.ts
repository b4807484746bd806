import { t } from '../../core/messages.js';
import { detectProseLanguage } from '../language.js';
import { getFieldLocation, type Rule } from '../rule.js';

const VENDOR_RESTRICTIONS = [
  /линейк[а-я]+\s+(?:модулей\s+)?[«"`]?[a-z][\w.*-]*/i,
  /модул[а-я]*\s+(?:[а-я\d]+\s+){0,3}[«"`(]?[a-z]\w*\.\*/i,
  /(?:в|для)\s+(?:наших|нашем|нашего)\s+модул[а-я]+|модул[а-я]+\s+нашей\s+[а-я]+/i,
  /\b[a-z]\w*\.\*[`"]?\s+(?:modules?|family|line)\b|\bmodules?\s+(?:\w+\s+){0,3}[`"(]?[a-z]\w*\.\*/i,
  /\b(?:in|for)\s+(?:one of\s+)?our\s+(?:own\s+)?modules\b/i,
];
/** Matches words before a restriction that cancel it, as in "не только в модулях acme.*". */
const GENERALIZATION = /не\s+(?:только|обязательно)|в том числе|включая|любо|not\s+(?:only|just)|including|\bany\b/i;

export const descriptionVendor: Rule = {
  id: 'description-vendor',
  severity: 'warning',
  summary: () => t("The description is not tied to the author's own modules."),
  standard: [2],
  spec: false,
  *check({ skills, prefix }) {
    for (const skill of skills) {
      const { description = '' } = skill;
      const tie = findVendorRestriction(description, prefix);
      if (!tie || !detectProseLanguage(description)) continue;
      const message = t(
        '"{tie}" ties the skill to your own modules, so a model skips it in anyone else\'s. Describe the task instead.',
        { tie },
      );
      yield { ...getFieldLocation(skill, 'description'), message };
    }
  },
};

/** Returns the text in `description` that restricts the skill to the author's own modules, if any. */
function findVendorRestriction(description: string, prefix: string | undefined): string | undefined {
  const prefixPatterns = prefix && /^\w+$/.test(prefix) ? [new RegExp(`\\b${prefix}\\.\\*`, 'i')] : [];
  for (const pattern of [...VENDOR_RESTRICTIONS, ...prefixPatterns]) {
    const match = pattern.exec(description);
    if (!match) continue;
    const clause = description
      .slice(Math.max(0, match.index - 60), match.index)
      .split(/[.;]\s/)
      .at(-1)!;
    // "любой модуль линейки acme.*" is still a restriction.
    if (!GENERALIZATION.test(clause.replace(/(?:любо[а-я]+|any)\s+(?:модул[а-я]+\s+)?$/i, ''))) return match[0];
  }
  return undefined;
}
