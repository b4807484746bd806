import { getWordStem } from '../../core/stems.js';
import { createEmptyUsage } from '../../models/types.js';
import { NONE } from '../../skills/types.js';
import type { Candidate, Selector } from '../types.js';
import { TermIndex } from './term-index.js';
import { extractContentWords, extractNgrams, extractStems, stripExclusionClauses } from './terms.js';

/** The n-gram similarity required when no stem matches. Unrelated texts share a few n-grams by coincidence. */
const MIN_NGRAM_SIMILARITY = 0.1;

/**
 * Creates the word-matching selector, which weights stems and character n-grams equally. Uses only names and
 * descriptions.
 */
export function createOfflineSelector(candidates: readonly Pick<Candidate, 'name' | 'description'>[]): Selector {
  const documents = candidates.map(({ name, description }) =>
    extractContentWords(`${name} ${stripExclusionClauses(description)}`),
  );
  const stemIndex = new TermIndex(documents.map(extractStems));
  const ngramIndex = new TermIndex(documents.map(extractNgrams));

  function findBestSkill(input: string): string {
    const words = extractContentWords(input);
    const stemScores = stemIndex.computeSimilarities(extractStems(words));
    const ngramScores = ngramIndex.computeSimilarities(extractNgrams(words));
    let best = { name: NONE, score: 0 };
    candidates.forEach(({ name }, index) => {
      const score = stemScores[index]! + ngramScores[index]!;
      const isRelated = stemScores[index]! > 0 || ngramScores[index]! >= MIN_NGRAM_SIMILARITY;
      if (isRelated && score > best.score) best = { name, score };
    });
    return best.name;
  }

  function listMatchingWords(input: string, skill: string): string[] {
    const index = candidates.findIndex(({ name }) => name === skill);
    const words = [...new Set(extractContentWords(input))];
    const stemMatches = words
      .map((word) => ({ word, weight: stemIndex.getWeight(index, getWordStem(word)) }))
      .filter(({ weight }) => weight > 0)
      .sort((a, b) => b.weight - a.weight);
    if (stemMatches.length > 0) return stemMatches.map(({ word }) => word);
    const matchesHalfOfNgrams = (ngrams: string[]): boolean =>
      ngrams.filter((ngram) => ngramIndex.getWeight(index, ngram) > 0).length * 2 >= ngrams.length;
    return words.filter((word) => matchesHalfOfNgrams(extractNgrams([word]))).map((word) => `~${word}`);
  }

  return {
    provider: 'offline',
    model: null,
    usage: createEmptyUsage(),
    notes: new Set(),
    pick: (input) => Promise.resolve(findBestSkill(input)),
    listMatchingWords,
  };
}
