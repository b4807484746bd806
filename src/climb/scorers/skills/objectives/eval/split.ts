import { createHash } from 'node:crypto';
import { normalizePhrase, type MergedPhrase } from '../../phrases.js';

const HOLDOUT_SHARE = 1 / 3;

export interface PhraseSplit {
  training: MergedPhrase[];
  holdout: MergedPhrase[];
}

/**
 * Holds out a third of the phrases of each expected answer, and a third of the real ones. A phrase that occurs in
 * `visibleTexts` or inside another phrase is never held out, since a proposer would see it.
 */
export function splitPhrases(phrases: MergedPhrase[], seed: number, visibleTexts: string[]): PhraseSplit {
  const corpus = [...visibleTexts, ...phrases.map(({ input }) => input)].map(normalizePhrase).join('\n');
  const isUnseen = ({ input }: MergedPhrase): boolean =>
    corpus.indexOf(normalizePhrase(input)) === corpus.lastIndexOf(normalizePhrase(input));
  const shuffledPhrases = shuffleBySeed(phrases, seed, ({ input }) => normalizePhrase(input));
  const groups = Map.groupBy(shuffledPhrases, ({ expected, rejected }) =>
    JSON.stringify([expected.toSorted(), expected.length > 0 || rejected.toSorted()]),
  );
  const holdoutPhrases = new Set<MergedPhrase>();
  // The rounding remainder carries across groups, so a third of the real phrases is held out even with one per group.
  let realRemainder = 0;
  for (const group of groups.values()) {
    const unseenPhrases = group.filter(isUnseen);
    const realPhrases = unseenPhrases.filter((phrase) => phrase.real);
    const otherPhrases = unseenPhrases.filter((phrase) => !phrase.real);
    const quota = Math.min(unseenPhrases.length, Math.round(group.length * HOLDOUT_SHARE));
    realRemainder += group.filter((phrase) => phrase.real).length * HOLDOUT_SHARE;
    const realQuota = Math.max(
      0,
      quota - otherPhrases.length,
      Math.min(Math.round(realRemainder), realPhrases.length, quota),
    );
    realRemainder -= realQuota;
    for (const phrase of [...realPhrases.slice(0, realQuota), ...otherPhrases.slice(0, quota - realQuota)])
      holdoutPhrases.add(phrase);
  }
  return {
    training: phrases.filter((phrase) => !holdoutPhrases.has(phrase)),
    holdout: phrases.filter((phrase) => holdoutPhrases.has(phrase)),
  };
}

/** Returns `items` in an order that depends only on `seed` and each item's key, not on the input order. */
export function shuffleBySeed<Item>(items: readonly Item[], seed: number, getKey: (item: Item) => string): Item[] {
  const ranked = items.map((item) => ({
    item,
    rank: createHash('sha256')
      .update(`${seed}:${getKey(item)}`)
      .digest(),
  }));
  return ranked.sort((a, b) => a.rank.compare(b.rank)).map(({ item }) => item);
}
