import snowball from 'snowball-stemmers';

const russianStemmer = snowball.newStemmer('russian');
const englishStemmer = snowball.newStemmer('english');
const stemCache = new Map<string, string>();

/**
 * Returns the stem of a Russian or English `word` from `splitIntoWords`. A word in another script is returned
 * unchanged.
 */
export function getWordStem(word: string): string {
  return stemCache.getOrInsertComputed(word, computeStem);
}

function computeStem(word: string): string {
  if (/^[а-я]+$/.test(word)) return russianStemmer.stem(word);
  return /^[a-z]+$/.test(word) ? englishStemmer.stem(word) : word;
}
