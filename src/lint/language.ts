const RUSSIAN_MARKERS = /[ыэё]|(?<![а-я])(?:для|или|когда|что|как|при|если|из)(?![а-я])|[а-я]ть(?![а-я])/i;
/** Letters and words of Ukrainian, Belarusian, Serbian, Kazakh and Bulgarian that Russian lacks. */
const OTHER_CYRILLIC = /[^\P{Script=Cyrillic}а-яё]|(?<![а-я])(?:се|със|във|към|когато|това)(?![а-я])/iu;
const ENGLISH_WORDS = /\b(?:the|and|for|with|when|this|that|use|from|of|or|to|your|any)\b/gi;
const OTHER_LATIN_WORDS = /\b(?:und|für|der|das|les|des|pour|avec|para|con|los|una|het|een|voor|dla|oraz|dan|yang)\b/gi;

/**
 * Returns the language of `text` if it is Russian or English. The rules about a description's phrasing apply only to
 * these.
 */
export function detectProseLanguage(text: string): 'ru' | 'en' | undefined {
  const countMatches = (pattern: RegExp): number => text.match(pattern)?.length ?? 0;
  // Product and class names are in Latin letters in any language, so a third of the words in Cyrillic is enough.
  const latinWordCount = countMatches(/[a-z]+/gi);
  if (countMatches(/[а-яё]+/gi) * 2 > latinWordCount)
    return RUSSIAN_MARKERS.test(text) && !OTHER_CYRILLIC.test(text) ? 'ru' : undefined;
  if (countMatches(/[^\P{L}a-z]/giu) > latinWordCount / 2) return undefined;
  return countMatches(ENGLISH_WORDS) >= 2 + countMatches(OTHER_LATIN_WORDS) * 2 ? 'en' : undefined;
}
