import { t } from '../../core/messages.js';
import type { UncheckedCause } from '../../symbols/mention.js';
import type { LintResult } from '../result.js';

/** Returns, for each cause, why such symbols were not checked and how to get them checked. */
const describeCauses = (languages: string): Record<UncheckedCause, [reason: string, remedy: string]> => ({
  bitrix: [t("Bitrix's own"), t('Write an index of your portal with bxshef stand index, and give it as --code.')],
  'outside-code': [t('in code that was not given'), t('Add their packages with another --code.')],
  'unclear-owner': [t('of no clear owner'), t('Show the import, the class or the type of the variable.')],
  dynamic: [t('may be made at run time'), t('Declare them in the library, for instance with @method.')],
  example: [t("the examples' own"), t('Only running the examples would check them.')],
  placeholder: [t('placeholders'), t('Write a real name where you mean one.')],
  'unsupported-language': [
    t('languages that lint cannot read: {languages}', { languages }),
    t('Only running the examples would check them.'),
  ],
  unparsed: [t('languages with an example that could not be parsed'), t('Split or simplify those examples.')],
  'shown-as-wrong': [t('shown as wrong on purpose'), t('They need no check.')],
  ignored: [t('masked'), t('Narrow --ignore.')],
});

export interface SkippedCount {
  cause: UncheckedCause;
  count: number;
  reason: string;
  remedy: string;
}

/** Counts the unchecked symbols by cause, the most frequent cause first. */
export function countSkippedByCause({ symbols }: LintResult): SkippedCount[] {
  const languages = symbols?.skipped.flatMap(({ cause, symbol }) => (cause === 'unsupported-language' ? symbol : []));
  return (Object.entries(describeCauses(languages?.join(', ') ?? '')) as [UncheckedCause, [string, string]][])
    .map(([cause, [reason, remedy]]) => {
      return { cause, count: symbols?.skipped.filter((name) => name.cause === cause).length ?? 0, reason, remedy };
    })
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count);
}
