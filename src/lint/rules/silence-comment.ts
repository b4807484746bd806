import { t } from '../../core/messages.js';
import { formatDidYouMean } from '../../core/spelling.js';
import { getSkillDocuments } from '../../skills/documents.js';
import type { Rule } from '../rule.js';
import { SUPPRESSION_ACTIONS, findSuppressionComments } from '../suppressions.js';

export const silenceComment: Rule = {
  id: 'silence-comment',
  severity: 'warning',
  summary: () => t('A silencing comment names an action and rules that exist.'),
  standard: [],
  spec: true,
  *check({ skills, ruleIds }) {
    for (const skill of skills) {
      for (const document of getSkillDocuments(skill)) {
        for (const { action, rules, start } of findSuppressionComments(document)) {
          const location = { skill: skill.directoryName, file: document.file, offset: start };
          if (!SUPPRESSION_ACTIONS.includes(action)) {
            const knownActions = SUPPRESSION_ACTIONS.map((name) => `bxshef-${name}`).join(', ');
            yield {
              ...location,
              message: t('"bxshef-{action}" does nothing. Use one of: {known}.', { action, known: knownActions }),
            };
            continue;
          }
          for (const id of rules.filter((rule) => !ruleIds.includes(rule))) {
            const advice = formatDidYouMean(id, ruleIds) || ` ${t('Put a reason after " -- ".')}`;
            yield { ...location, message: t('There is no rule "{id}" to silence.{advice}', { id, advice }) };
          }
        }
      }
    }
  },
};
