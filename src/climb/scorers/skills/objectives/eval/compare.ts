import { t } from '../../../../../core/messages.js';
import { computeSum } from '../../../../../core/numbers.js';
import { isDeterministicSelector } from '../../../../../eval/settings.js';
import { computeRepeatCount, describeInsignificantGain, type Remeasurement } from '../../remeasurement.js';
import { undoRewrites, type Rewrite } from '../../rewrites.js';
import type { SkillsClimbContext } from '../../config.js';
import { evaluatePhrases, loadCurrentCandidates } from './evaluate-phrases.js';
import { involvesSkill, findMisses } from './misses.js';
import { isCorrectPick, computeCorrectShares, type Picks } from '../../phrases.js';

/**
 * Returns the trials per phrase for a remeasurement. With fewer, a change in `phraseCount` phrases could not be
 * significant.
 */
export const computePhraseRepeats = (phraseCount: number, repeat?: number): number =>
  computeRepeatCount(phraseCount <= 2 ? 5 : 3, repeat);

/**
 * Evaluates the misses that the edit targets, then the phrases that it is most likely to break, then all others. With
 * `screen`, returns a rejection reason as soon as a stage shows no gain.
 */
export async function evaluateInStages(
  setup: SkillsClimbContext,
  bestPicks: Picks,
  rewrites: Rewrite[],
  screen: boolean,
): Promise<Picks | string> {
  const { phrases } = setup;
  const skills = rewrites.map(({ skill }) => skill);
  const misses = findMisses(phrases, bestPicks);
  const relatedMisses = misses.filter((miss) => skills.some((skill) => involvesSkill(miss, skill)));
  const allIndexes = phrases.map((_, index) => index);
  const missIndexes = (relatedMisses.length > 0 ? relatedMisses : misses).map(({ index }) => index);
  const atRiskIndexes = allIndexes.filter((index) => bestPicks[index]?.some((pick) => skills.includes(pick)));
  const candidates = loadCurrentCandidates(setup);
  const picks = [...bestPicks];
  const evaluatedIndexes = new Set<number>();
  for (const stage of screen ? [missIndexes, atRiskIndexes, allIndexes] : [allIndexes]) {
    const indexes = stage.filter((index) => !evaluatedIndexes.has(index));
    const answers = await evaluatePhrases(
      setup,
      candidates,
      indexes.map((index) => phrases[index]!),
    );
    indexes.forEach((index, position) => {
      evaluatedIndexes.add(index);
      // An error that --max-errors allows is neither a gain nor a loss.
      if (answers[position]?.length) picks[index] = answers[position];
    });
    const sumShares = (phrasePicks: Picks): number =>
      computeSum(computeCorrectShares(phrases, phrasePicks).map((share) => share ?? 0));
    if (stage !== allIndexes && sumShares(picks) <= sumShares(bestPicks)) {
      return t('screened out: no gain on the {size, plural, one {# phrase} other {# phrases}} that it affects most', {
        size: evaluatedIndexes.size,
      });
    }
  }
  return picks;
}

/**
 * Evaluates the changed phrases again, with both the old and the new descriptions. The fresh picks replace
 * `firstPicks`.
 */
export async function remeasurePhrases(
  setup: SkillsClimbContext,
  bestPicks: Picks,
  firstPicks: Picks,
  rewrites: Rewrite[],
): Promise<{ before: Picks; after: Picks; describeInsignificance?: () => string | undefined }> {
  const { phrases, eval: lockedEval } = setup;
  if (isDeterministicSelector(lockedEval.options)) return { before: bestPicks, after: firstPicks };
  const [sharesBefore, sharesAfter] = [
    computeCorrectShares(phrases, bestPicks),
    computeCorrectShares(phrases, firstPicks),
  ];
  const changedPhrases = phrases.filter((_, index) => sharesBefore[index] !== sharesAfter[index]);
  const freshRepeats = computePhraseRepeats(changedPhrases.length, lockedEval.options.repeat);
  setup.calls.require('check', 2 * changedPhrases.length * freshRepeats);
  const editedCandidates = loadCurrentCandidates(setup);
  const originalCandidates = undoRewrites(editedCandidates, rewrites);
  const after = await evaluatePhrases(setup, editedCandidates, changedPhrases, { freshRepeats });
  const before = await evaluatePhrases(setup, originalCandidates, changedPhrases, { freshRepeats });
  const remeasurements = changedPhrases.map((phrase, position): Remeasurement => {
    const scorePicks = (picks: string[] = []): number[] => picks.map((pick) => Number(isCorrectPick(phrase, pick)));
    return { before: scorePicks(before[position]), after: scorePicks(after[position]) };
  });
  const mergePicks = (oldPicks: Picks, freshPicks: Picks): Picks =>
    phrases.map((phrase, index) => {
      const answers = freshPicks[changedPhrases.indexOf(phrase)];
      return answers?.length ? answers : oldPicks[index]!;
    });
  return {
    before: mergePicks(bestPicks, before),
    after: mergePicks(firstPicks, after),
    describeInsignificance: () => describeInsignificantGain(remeasurements),
  };
}
