import { getWordStem } from '../../core/stems.js';
import { splitIntoWords } from '../../core/words.js';

/**
 * With few skills, document frequency alone cannot identify stop words. The last line has the words that commonly start
 * a request.
 */
const STOP_WORDS = new Set(
  `a about after all also an and any are as at be been before but by can could did do does for from had has have he her
  here his how i if in into is it its just me my no not of on or our please s she should so some t than that the their
  them then there these they this those to us was we were what when where which who why will with would you your
  а без бы был была были было быть в вам вас во вот все всех вы где да для до его ее если есть же за и из или им их к
  как какая какие какой когда ко кто ли либо меня мне мной можно мой мы на над надо нам нас наш наша наше нашего нашем
  наши не нет ни но нужен нужна нужно нужны о об он она они оно от по под пожалуйста после при про с свой свою со так
  также там то того тоже только тот ты у уже хочу чем через что чтобы эта эти это этого этом этот эту я
  help make need want помоги помогите сделай сделайте сделать`.split(/\s+/),
);

/** Matches a clause such as "Not for X", whose words describe a different skill. */
const EXCLUSION_CLAUSE =
  /(?<![\p{L}\p{N}])(?:не (?:для|про|используй\p{L}*|применяй\p{L}*|подходит)|not for|(?:do not|don['’]t|never) use)(?!\p{L})[^]*?(?:[.!?](?=\s|$)|$)/giu;
const NGRAM_LENGTHS = [3, 4, 5];

export function extractContentWords(text: string): string[] {
  return splitIntoWords(text).filter((word) => !STOP_WORDS.has(word));
}

export function stripExclusionClauses(description: string): string {
  return description.replace(EXCLUSION_CLAUSE, ' ');
}

export function extractStems(words: readonly string[]): string[] {
  return words.map(getWordStem);
}

/** Returns the character n-grams of `words`, which match where stems do not: typos, compounds and other languages. */
export function extractNgrams(words: readonly string[]): string[] {
  const ngrams: string[] = [];
  for (const word of words) {
    const padded = ` ${word} `;
    for (const length of NGRAM_LENGTHS) {
      for (let offset = 0; offset + length <= padded.length; offset++)
        ngrams.push(padded.slice(offset, offset + length));
    }
  }
  return ngrams;
}
