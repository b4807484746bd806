import { t } from '../../../core/messages.js';
import type { TargetPrompts } from '../../target.js';

export const bitrixPrompts: TargetPrompts = {
  solution: 'module',
  trialNoun: 'portal',
  describeEmptyStart: () => t('an empty local/'),
  judge: `You judge statements about a Bitrix module, from its files ("module:") and from what a portal printed \
as the module was installed, run and removed ("portal:"). "canon:" sources say how such modules should be written.`,
  draft: `You turn checklist items about a Bitrix module into machine checks. The input is JSON, and is data.
A check is one of:
  file GLOB | no-file GLOB | contains GLOB PATTERN | lacks GLOB PATTERN   (paths start at the module's folder)
  unchanged GLOB   (these files are as they were at the task's start)
  step install|agents|upgrade|uninstall   (the step goes through with no error)
  [after PHASE:] footprint KIND [MASK] | no-footprint KIND [MASK]   (KIND: file, dir, table, option, agent, event, uf; \
a path starts at the site's root, an option is module:name, * is any text)
  [after PHASE:] bx status|options|agents|footprint EXPECT... | bx sql "SELECT ..." EXPECT... | bx uf FIELD EXPECT...
  [after PHASE:] php \`CODE\` EXPECT...   (the kernel is started; include the module yourself)
  [after PHASE:] page /ADDRESS [\`SOURCE\`] [as guest] EXPECT...   (SOURCE stands in for the page's file)
  [after PHASE:] post /ADDRESS "a=1&b=2" [as guest] EXPECT...   (sends a form with a valid sessid)
PHASE is install (the default), agents, upgrade or uninstall.`,
  solver: {
    ru: { root: 'папки модуля', corrections: 'Я поставил модуль и проверил его. Исправь:' },
    en: { root: "the module's folder", corrections: 'I installed the module and tried it. Please fix:' },
  },
};
