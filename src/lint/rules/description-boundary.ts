import { t } from '../../core/messages.js';
import { getFrontmatterText } from '../../skills/skill.js';
import { detectProseLanguage } from '../language.js';
import { getFieldLocation, type Rule } from '../rule.js';
import { MIN_DESCRIPTION_LENGTH } from './description-length.js';

const BOUNDARIES = {
  ru: /(?<![а-яё])(?:не\s+(?:для|про|об?|бра|бер[иё]|использ|подход|подойд|нуж|вызыва|примен|сюда|этот|относ|покрыва|годит|предназн|касает|заменя|дела|описыва|трога)|а\s+не\s|кроме\s+(?!того)|вместо|исключ(?:ая|ением)|только\s+(?:для|если|когда|при)|друг(?:ой|ие|ом)\s+навык|границ[аы]:)/i,
  en: /\bnot\s+(?:for|when|if|to|about|meant|intended|needed|suitable|a|an)\b|(?:\bnot|n[’']t|\bnever)\s+(?:be\s+)?(?:use|trigger|invoke|apply|cover|handle|load|activate|for)|\b(?:instead|except|excluding|excludes|unless|skip|avoid|rather than|out of scope|only\s+(?:for|when|if))\b/i,
};

export const descriptionBoundary: Rule = {
  id: 'description-boundary',
  severity: 'warning',
  summary: () => t('The description says what the skill is not for.'),
  standard: [2],
  spec: false,
  *check({ skills }) {
    const names = new Set(skills.map(({ name }) => name));
    for (const skill of skills) {
      const { description = '' } = skill;
      if (!skill.modelInvocable || description.length < MIN_DESCRIPTION_LENGTH) continue;
      const text = `${description} ${getFrontmatterText(skill.frontmatter, 'when_to_use') ?? ''}`;
      if (BOUNDARIES.ru.test(text) || BOUNDARIES.en.test(text)) continue;
      // Naming another skill also states a boundary.
      if (text.match(/[a-z\d]+(?:-[a-z\d]+)+/g)?.some((word) => word !== skill.name && names.has(word))) continue;
      const language = detectProseLanguage(description);
      if (!language) continue;
      const opening = language === 'ru' ? 'Не для …' : 'Not for …';
      const message = t(
        'The description draws no boundary, so the skill takes its neighbours\' tasks. Add "{opening}".',
        { opening },
      );
      yield { ...getFieldLocation(skill, 'description'), message };
    }
  },
};
