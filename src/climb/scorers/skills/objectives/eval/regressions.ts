import { t } from '../../../../../core/messages.js';
import { computeSum } from '../../../../../core/numbers.js';
import { NONE } from '../../../../../skills/types.js';
import {
  countCorrectPicks,
  isCorrectPick,
  computeCorrectShares,
  type MergedPhrase,
  type Picks,
} from '../../phrases.js';

/**
 * Describes a regression that no other gain offsets: a lost real phrase or a collapsed recall. `minRecall` is eval's
 * `--min-skill`.
 */
export function findRegression(
  phrases: MergedPhrase[],
  before: Picks,
  after: Picks,
  minRecall: number = 0,
): string | undefined {
  const [sharesBefore, sharesAfter] = [computeCorrectShares(phrases, before), computeCorrectShares(phrases, after)];
  const lostPhrase = phrases.find(
    ({ real }, index) => real && (sharesBefore[index] ?? 0) > 0.5 && (sharesAfter[index] ?? 1) <= 0.5,
  );
  if (lostPhrase) return t('it loses the real phrase "{input}"', { input: lostPhrase.input });
  const recalls = computeRecalls(phrases, after);
  for (const [name, recallBefore] of computeRecalls(phrases, before)) {
    const recallAfter = recalls.get(name) ?? recallBefore;
    if (recallAfter >= recallBefore || (recallAfter > recallBefore / 2 && recallAfter >= minRecall)) continue;
    return t('the recall of {name} collapses from {was} to {now}', {
      name,
      was: recallBefore.toFixed(2),
      now: recallAfter.toFixed(2),
    });
  }
  return undefined;
}

/**
 * Computes each skill's recall as eval does, but weights phrases equally, since a remeasured phrase has more trials.
 */
function computeRecalls(phrases: MergedPhrase[], picks: Picks): Map<string, number> {
  const shares = new Map<string, number[]>();
  phrases.forEach((phrase, index) => {
    for (const name of phrase.expected.filter((expectedName) => expectedName !== NONE)) {
      const relevantPicks = (picks[index] ?? []).filter((pick) => pick === name || !isCorrectPick(phrase, pick));
      if (relevantPicks.length === 0) continue;
      shares.getOrInsert(name, []).push(countCorrectPicks(phrase, relevantPicks) / relevantPicks.length);
    }
  });
  return new Map([...shares].map(([name, skillShares]) => [name, computeSum(skillShares) / skillShares.length]));
}
