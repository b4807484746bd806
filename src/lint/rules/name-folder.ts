import { t } from '../../core/messages.js';
import { getFieldLocation, type Rule } from '../rule.js';

export const nameMatchesDirectory: Rule = {
  id: 'name-folder',
  severity: 'error',
  summary: () => t("The name equals the directory's name."),
  standard: [1],
  spec: true,
  *check({ skills }) {
    for (const skill of skills) {
      // If a skill has no directory of its own, the installer chooses the directory's name.
      if (!skill.hasOwnDirectory) continue;
      // The `name-format` rule reports the slash in "group/name". macOS stores directory names in decomposed Unicode
      // form.
      if (skill.name.split('/').at(-1)!.normalize() === skill.directoryName.normalize()) continue;
      const message = t('The name "{name}" differs from the directory "{directoryName}". Rename one of them.', {
        name: skill.name,
        directoryName: skill.directoryName,
      });
      yield { ...getFieldLocation(skill, 'name'), message };
    }
  },
};
