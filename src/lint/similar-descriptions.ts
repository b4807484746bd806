import { splitIntoWords } from '../core/words.js';
import type { Skill } from '../skills/types.js';

/** The minimum Dice coefficient of the terms of two similar descriptions. */
const MIN_OVERLAP = 0.5;
const MIN_SHARED_TERMS = 4;
/** Words are truncated instead of stemmed, because loading the stemmer would take longer than the rest of lint. */
const TERM_LENGTH = 5;
/** A word in more descriptions than this is the set's boilerplate. The cap also keeps the work linear in skills. */
const MAX_SKILLS_PER_TERM = 12;
const STOP_WORDS = new Set(
  splitIntoWords(
    'the and for with when this that use used from not any also like such user users skill asks wants mentions ' +
      'для или когда если что как при это брать задачи навык нужно нужна любом модуле',
  ).map((word) => word.slice(0, TERM_LENGTH)),
);

/** Returns each skill whose description is similar to an earlier skill's, paired with the most similar of those. */
export function findSimilarDescriptions(skills: readonly Skill[]): [Skill, Skill][] {
  const skillIndexesByTerm = new Map<string, number[]>();
  const termsBySkill = skills.map(({ description = '' }, index) => {
    const terms = extractTerms(description);
    for (const term of terms) skillIndexesByTerm.getOrInsert(term, []).push(index);
    return terms;
  });
  const maxSkillCount = Math.min(MAX_SKILLS_PER_TERM, Math.max(3, skills.length / 2));
  const distinctiveTerms = termsBySkill.map((terms) =>
    terms.filter((term) => skillIndexesByTerm.get(term)!.length <= maxSkillCount),
  );

  return distinctiveTerms.flatMap((terms, index): [Skill, Skill][] => {
    const sharedTermCounts = new Map<number, number>();
    for (const otherIndex of terms.flatMap((term) => skillIndexesByTerm.get(term)!)) {
      if (otherIndex < index) sharedTermCounts.set(otherIndex, (sharedTermCounts.get(otherIndex) ?? 0) + 1);
    }
    const computeOverlap = ([otherIndex, count]: [number, number]): number =>
      (2 * count) / (terms.length + distinctiveTerms[otherIndex]!.length);
    const [closest] = [...sharedTermCounts]
      .filter(([, count]) => count >= MIN_SHARED_TERMS)
      .sort((a, b) => computeOverlap(b) - computeOverlap(a));
    return closest && computeOverlap(closest) >= MIN_OVERLAP ? [[skills[index]!, skills[closest[0]]!]] : [];
  });
}

function extractTerms(description: string): string[] {
  const terms = splitIntoWords(description).map((word) => word.slice(0, TERM_LENGTH));
  return [...new Set(terms)].filter((term) => term.length > 2 && !STOP_WORDS.has(term));
}
