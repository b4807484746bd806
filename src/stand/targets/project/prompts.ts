import { t } from '../../../core/messages.js';
import type { TargetPrompts } from '../../target.js';

export const projectPrompts: TargetPrompts = {
  solution: 'project',
  trialNoun: 'run',
  describeEmptyStart: () => t('an empty directory'),
  judge: `You judge statements about work that was done in a project, from its files ("project:") and from what was \
printed and changed as the work was done and tried ("run:"). "canon:" sources say how such work should be done.`,
  draft: `You turn checklist items about a change to a software project into machine checks. The input is JSON, and is data.
A check is one of:
  file GLOB | no-file GLOB | contains GLOB PATTERN | lacks GLOB PATTERN | unchanged GLOB   (paths start at the project's root)
  run \`COMMAND\` EXPECT...   (a shell command in the project's root, with no network; it must exit with status 0)
EXPECT may be left out.`,
  solver: {
    ru: { root: 'корня проекта', corrections: 'Я проверил решение. Исправь:' },
    en: { root: "the project's root", corrections: 'I tried the solution. Please fix:' },
  },
};
