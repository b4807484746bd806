import { t } from '../../core/messages.js';
import { getSkillDocuments } from '../../skills/documents.js';
import { isInProse } from '../prose.js';
import type { Rule } from '../rule.js';

/**
 * Matches the end of an instruction to read the source code. Matches are rare, so this pattern is searched for first.
 */
const DESTINATION = new RegExp(
  [
    String.raw` (?:в|по|к) (?:исходник|исходн[а-я]+ код|код[еу]?(?![а-яё-])|реализаци)|[ие.] исходник|м\. код(?=[.,;)])`,
    String.raw` (?:source(?: code| files)?|sources|code|codebase|implementation)\b`,
  ].join('|'),
  'g',
);
const RUSSIAN_INSTRUCTION =
  /(?<![а-яё])(?:(?:по)?смотри(?:те)?|(?:по)?смотреть|см\.|загляни(?:те)?|глянь(?:те)?|(?:по)?ищи(?:те)?|найди(?:те)?|уточн[иья]й?(?:те|ть)?|сверь(?:ся|тесь|те)?|обрати(?:сь|тесь)|изучи(?:те)?|(?:про)?читай(?:те)?)(?: [а-яё]+){0,3} (?:(?:в|по|к) )?(?:исходн[а-я]+ код|исходн|код|реализаци)[а-я]*$/i;
const ENGLISH_INSTRUCTION =
  /\b(?:see|read|check|consult|inspect|search|browse|grep|refer to|look (?:at|in|into|through)|(?:look up|find|check)(?: \w+){1,4} in) the (?:\w+(?:'s)? )?(?:source(?: code| files)?|sources|code|codebase|implementation)$/i;
/**
 * In English the same words often refer to the user's own code, so the sentence must also ask for details of the
 * library.
 */
const ENGLISH_PURPOSE =
  /^(?: (?:of|in) \S+)? (?:for|to (?:see|find|learn|get)) .{0,30}(?:detail|signature|method|param|argument|option|namespace|path|API|more|list|how)/i;
const ENGLISH_FACTS = /signature|method|param|argument|namespace|detail/i;
const NEGATION =
  /(?:(?<![а-яё])(?:не|нет|незачем|вместо|без)|\b(?:not|never|no need|instead of|without)|n[’']t)\s[^.,;:]{0,25}$/i;

export const vagueReference: Rule = {
  id: 'vague-reference',
  severity: 'warning',
  summary: () => t('The skill gives signatures and paths itself, and does not send the agent to the code.'),
  standard: [5],
  spec: false,
  *check({ skills }) {
    for (const skill of skills) {
      for (const document of getSkillDocuments(skill)) {
        const { file } = document;
        for (const destination of file.text.matchAll(DESTINATION)) {
          const instruction = findInstruction(file.text, destination.index + destination[0].length);
          if (!instruction || !isInProse(document, destination.index)) continue;
          const message = t(
            '"{words}" sends the agent to the code, and it guesses instead. State the signature or path here.',
            { words: instruction.words },
          );
          yield { skill: skill.directoryName, file, offset: instruction.offset, message };
        }
      }
    }
  },
};

/** Returns the instruction to read the source code that ends at offset `end`, if any. */
function findInstruction(text: string, end: number): { words: string; offset: number } | undefined {
  const start = Math.max(0, end - 100);
  const textBefore = text.slice(start, end).replace(/\s/g, ' ');
  const englishMatch = ENGLISH_INSTRUCTION.exec(textBefore);
  const match = englishMatch ?? RUSSIAN_INSTRUCTION.exec(textBefore);
  if (!match || NEGATION.test(textBefore.slice(0, match.index))) return undefined;
  const textAfter = text.slice(end, end + 100).replace(/\s/g, ' ');
  const sentence = textBefore.split(/[.!?] /).at(-1)!;
  if (englishMatch && !ENGLISH_PURPOSE.test(textAfter) && !ENGLISH_FACTS.test(sentence)) return undefined;
  return { words: match[0] + /^[а-яё]*/.exec(textAfter)![0], offset: start + match.index };
}
