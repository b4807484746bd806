// Russian and English phrases that say that a name is wrong. Each pattern is deliberately narrow: a false match would
// exempt a real name from checking.

/**
 * Returns a pattern that matches any of `alternatives` as a whole word. `\b` does not support Cyrillic, and would match
 * inside a PHP name.
 */
const matchWords = (...alternatives: string[]): string =>
  String.raw`(?<![\p{L}\d_\\$:>-])(?:${alternatives.join('|')})(?![\p{L}\d_\\(])`;
const compilePattern = (source: string, flags: string = ''): RegExp => new RegExp(source, `iu${flags}`);
const ENDING = String.raw`\p{L}*`;
const LINE_START = String.raw`^[^\p{L}]*`;
const DO_NOT = "(?:do not|don['’]t|never)";

const RUSSIAN_CODE_NOUN = `(?:(?:класс|метод|трейт|интерфейс|констант|функци|свойств|экспорт|неймспейс|пространств|назван|команд|ключ|опци|параметр|событи)${ENDING}|им(?:я|ени|ена|[её]н))`;

/** Phrases that apply only to names in code. */
const NO_SUCH_NAME = compilePattern(
  matchWords(
    'no such(?! (?:file|directory|row|record|user|item|entry|id|order|product|table|element|entity)s?(?!\\p{L}))|non-?existent(?= (?:class|method|name|export))',
    "(?:not|isn['’]t|aren['’]t) (?:a real|real|exported|a class|a method)|no longer exported",
    'renamed (?:to|from)|formerly|previously (?:called|named|known)',
    `hallucinat${ENDING}|made[- ]up|invent(?:s|ed)?|common mistakes?(?!.{1,8}forget)`,
    '(?:wrong|incorrect|broken) on purpose|(?:intentionally|deliberately) (?:wrong|incorrect|broken)',
    '(?<=(?:is|are) (?:an? |the )?)(?:wrong|incorrect) (?:name|namespace|import)s?|wrong (?:name|namespace|import) is',
    `(?:намеренно|нарочно|специально|умышленно) (?:неверн|неправильн|ошибочн)${ENDING}`,
    String.raw`(?<=\x60(?:,| —) это )(?:неверно|неправильно)(?=\s*(?:$|[.:]))`,
    `несуществующ${ENDING}(?= (?:класс|метод|им))|не экспортиру${ENDING}`,
    `нет так${ENDING}(?! (?!${RUSSIAN_CODE_NOUN}|(?:в|у|и) )\\p{Script=Cyrillic})`,
    `так(?:ого|ой|их) (?=(?:${ENDING} )?${RUSSIAN_CODE_NOUN}|(?:в|у|тут|здесь|больше|уже) |нет)(?:${ENDING} ){0,3}нет|нет (?:класс|метод|констант)${ENDING}`,
    `раньше был${ENDING}|называл(?:ся|ась|ось|ись)|выдум${ENDING}|(?:частая|типичная) ошибка(?!.{1,4}забы)`,
  ),
  'g',
);
/** Phrases that also apply to files and records, so the subject of the clause must be checked. */
const WAS_REMOVED = compilePattern(
  matchWords(
    "(?:do|does|did)(?: not|n['’]t) (?:even )?exist|no longer (?:exists?|available)|never existed",
    '(?:was|were|been) (?:removed|renamed|dropped|deleted|replaced|moved)|(?:is|are) (?:now )?(?:gone|wrong|incorrect)',
    String.raw`(?:removed|dropped) (?:in|since)(?= v?\d| version)`,
    `не существу${ENDING}|больше нет|(?<!будет |будут )(?:удал[её]н|убран|переименован|перенес[её]н)[аоы]?`,
    'удалили|убрали|переименовали|перенесли',
    String.raw`(?:нет|отсутству[ею]т)(?=\s*(?:$|[,.:;)—]|в (?:библиотек|модул|код|пакет)))`,
  ),
  'g',
);
const CLAUSE_BREAK = compilePattern(String.raw`[,;—–(|]|: |${matchWords(`that|which|что|котор${ENDING}`)}`);
const CODE_SUBJECT = compilePattern(
  String.raw`[\\\x60\d]|::|${matchWords(
    'it|this|they|these|those|both|one|old|(?:class|method|name|namespace|export|function|constant|import|api)(?:e?s)?',
    `он[аи]?|его|е[её]|их|это|(?:стар|прежн|класс|метод|трейт|интерфейс|констант|функци|верси|модул|библиотек)${ENDING}|им(?:я|ени|ена)`,
  )}`,
);
const NO_SUBJECT = compilePattern(
  String.raw`^(?:\P{L}|${matchWords('and|but|has|have|now|also|[a-z]+ly|и|но|был[аио]?|уже|давно|полностью|теперь|тоже|здесь|тут')})*$`,
);
/** Matches the start of a conditional clause: "Throws if the file does not exist" makes no claim about a name. */
const CONDITION = compilePattern(
  [
    // Punctuation in a code span or around an aside does not end the condition.
    matchWords('if|when(?:ever)?|unless|whether|until|after|once|in case|если|когда|пока|ли|в случае') +
      String.raw`(?:[^,.;:\x60]|\x60[^\x60]*\x60|, (?:например|скажем|допустим|конечно|for example|say),)*(?:\x60[^\x60,.;:]*)?$`,
    'после вызова [^,.;]*$',
    '(?<!(?:class|method|name|export)(?:e?s)?) (?:that|which) $(?<![,\x60)] which )',
    String.raw`(?<!${RUSSIAN_CODE_NOUN})(?<=\p{Script=Cyrillic}), котор${ENDING} (?:${ENDING} )?$`,
  ].join('|'),
);
const CROSS = '❌|✗|✘|🚫|⛔';
/** Verbs that mark error handling: «Ошибка — откатываем» does not label wrong code. */
const ERROR_HANDLING_VERB = '(?:пишем в|логируем|откатываем|выходим|повторяем|сообщаем|уведомляем|показываем)';
const LABEL_WORD = matchWords(
  `wrong|incorrect|bad|${DO_NOT}|avoid|not this|anti-?pattern|before|old|was|deprecated|legacy|removed|error|invalid|broken`,
  "(?:does not|doesn['’]t|will not|won['’]t) (?:work|compile)|fails|will fail",
  'fatal(?: error)?|class not found|(?:call to )?undefined (?:method|constant)',
  `неправильн${ENDING}|неверн${ENDING}|плохо|нельзя|не так|не надо|не (?:делай|пиши)${ENDING}|ошибочн${ENDING}`,
  `ошибка(?! [—–-] ${ERROR_HANDLING_VERB})`,
  'было|до|устарело|не (?:с)?работает|не получится|(?:писать|делать) (?:нельзя|не надо|не нужно)',
);
const LABEL_OBJECT = matchWords(
  'do|use|call|write|import|this|these|one|it|way|example|usage|imports|namespaces?|names?|class(?:es)?|method|path|api',
  'так|это|делать|писать|пример|вариант|имя|класс|метод|вызов|импорт|неймспейс|пространство им[её]н',
);
/** An upper-case label counts regardless of the words after it. */
const UPPERCASE_LABEL = /^\P{L}*(?:WRONG|INCORRECT|НЕПРАВИЛЬНО|НЕВЕРНО) \p{Ll}/u;
/** "Wrong:", "Don't do this", "Так нельзя"; but not "Wrong password" or "Don't cache it". */
const WRONG_LABEL = compilePattern(
  String.raw`${CROSS}|${LINE_START}(?:this (?:is )?|так |это )?${LABEL_WORD}(?: ${LABEL_OBJECT})*[*_]*\s*(?:$|[:(,.!—–-]|v?\d|\*\/)`,
);
const RIGHT_LABEL = compilePattern(
  `✅|✓|✔|${LINE_START}(?:так )?${matchWords(
    'correct|right|good|after|new|instead(?! of)|use|do(?! not)',
    `правильн${ENDING}|верно|хорошо|стало|надо|нужно`,
  )}`,
);
const NEGATION = matchWords(
  `not|never|no|instead of|rather than|avoid|(?:${DO_NOT}|avoid) (?:use|using|call|write|import|try|confuse(?: it)? with)`,
  "(?:we|library|module|package) do(?:es)?(?: not|n['’]t) have(?: an?)?",
  `не|нет|вместо|бывш${ENDING}|(?:не|не надо|не нужно|нельзя) (?:использ|пи[шс]|выз|ищ|путай|импортир|придум)${ENDING}(?: с)?`,
);
const FILLER = matchWords(`the|use|new|class|method|класс${ENDING}|метод${ENDING}`);
const SEPARATOR = String.raw`(?:[\s\x60*_"'«»]|${FILLER})*`;
const EARLIER_NAME = String.raw`[\w\\:$]+(?:\(\))?[\x60*_"'»]*`;
/** Matches text that ends in a negation, optionally followed by a list of other names. */
const NEGATED = compilePattern(
  String.raw`${NEGATION}${SEPARATOR}(?:(?:${EARLIER_NAME},\s${SEPARATOR})*${EARLIER_NAME},?\s${matchWords('or|nor|или|ни|/')}${SEPARATOR})?$`,
);
const CORRECTION = compilePattern(
  String.raw`(?:→|✅|${matchWords(
    'use|call|to|by|with|now|correct|right|instead|it is',
    `(?:использу|вызыва|бери|пиши)${ENDING}|есть|теперь|нужен|правильно|верно|на|(?<=(?:переименова|перенес)${ENDING} )в`,
  )})[\s\x60*_:—-]*$`,
);
const OFFERS_REPLACEMENT = compilePattern(
  `[,—–] ?(?:so |поэтому |а )?${matchWords(`use|call|write|(?:использу|пиши|делай)${ENDING}`)}|${matchWords('instead|вместо этого')}`,
);
const OUTDATED = compilePattern(
  LINE_START + matchWords(`old|previous|former|removed|deprecated|mistake|(?:стар|прежн|ошиб)${ENDING}`),
);
const ERROR_TITLE = compilePattern(String.raw`${LINE_START}(?:errors?|ошибк[аи])\P{L}*$`);
const CALL_VERB = compilePattern(`${matchWords(`call|выз${ENDING}`)}${SEPARATOR}$`);
const CALL_QUALIFIER = compilePattern(
  String.raw`^\S+ ${matchWords(
    'in|inside|from|before|after|without|twice|directly',
    'в|из|внутри|до|после|без|дважды|повторно|напрямую',
  )}`,
);
const FORWARD_REFERENCE = compilePattern(matchWords(`following|below|ниже|следующ${ENDING}`));
const BARE_DENIAL = compilePattern(
  String.raw`^\s*(?:(?:this|that|it) (?:is wrong|does(?: not|n['’]t) exist)|это (?:ошибка|неверно|неправильно))\P{L}*$`,
);
const SAME_NAME = compilePattern(
  String.raw`^\s*(?:(?:this|that|no such) (?:class|method|name)|(?:этого|такого) (?:класса|метода|имени))[^\x60\\,]*$`,
);
const CONTRAST_BEFORE_NAME = compilePattern(
  `${matchWords('because|since|instead of|rather than|not|вместо|так как|потому что|а не')} \x60`,
);

/** Whether `sentence` only says that the name in the previous sentence is wrong: "That class does not exist." */
export function isDenialOfPreviousName(sentence: string): boolean {
  return BARE_DENIAL.test(sentence) || (SAME_NAME.test(sentence) && declaresNameMissing(sentence));
}

/**
 * Cuts `fromName` where it turns to another name: in "use A instead of B, which was removed", the remainder describes
 * B.
 */
export function truncateAtContrast(before: string, fromName: string): string {
  return endsInCorrection(before) ? (fromName.split(CONTRAST_BEFORE_NAME)[0] ?? '') : fromName;
}

/** Whether `text` says that a name does not exist. `prefix` is the part of the sentence before `text`. */
export function declaresNameMissing(text: string, prefix: string = ''): boolean {
  const findMatchPrefixes = (phrasePattern: RegExp): string[] =>
    [...text.matchAll(phrasePattern)]
      .map(({ index }) => prefix + text.slice(0, index))
      .filter((before) => !CONDITION.test(before));
  return findMatchPrefixes(NO_SUCH_NAME).length > 0 || findMatchPrefixes(WAS_REMOVED).some(isAboutCode);
}

/**
 * Whether the last clause of `prefix` has code as its subject: true for "the class was removed", false for "the row was
 * removed".
 */
function isAboutCode(prefix: string): boolean {
  const clause =
    prefix
      .replace(/\([^()]*\)/g, '')
      .split(CLAUSE_BREAK)
      .at(-1) ?? '';
  return NO_SUBJECT.test(clause) || CODE_SUBJECT.test(clause) || /[a-z][A-Z]/.test(clause);
}

/** Whether `label` is "Error:" before an exception's name, which states what is thrown. */
export function isExceptionLabel(label: string, fromName: string): boolean {
  return ERROR_TITLE.test(label) && /^[\w\\]*(?:Exception|Error)\b/.test(fromName);
}

/** Whether the sentence forbids only one way of calling an existing name: "Never call X in a loop". */
export function isCallRestriction(before: string, fromName: string): boolean {
  return CALL_VERB.test(before) && CALL_QUALIFIER.test(fromName);
}

export const isWrongLabel = (text: string): boolean => WRONG_LABEL.test(text) || UPPERCASE_LABEL.test(text);
export const refersToFollowingText = (text: string): boolean => FORWARD_REFERENCE.test(text);
export const isCorrectLabel = (text: string): boolean => RIGHT_LABEL.test(text);
export const isOutdatedTitle = (text: string): boolean => OUTDATED.test(text);
export const mentionsReplacement = (text: string): boolean => OFFERS_REPLACEMENT.test(text);
export const endsInNegation = (text: string): boolean => NEGATED.test(text);
export const endsInCorrection = (text: string): boolean => CORRECTION.test(text);
