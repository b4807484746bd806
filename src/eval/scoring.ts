import { toPhraseKey } from '../skills/phrases.js';
import { NONE } from '../skills/types.js';
import { computeSum } from '../core/numbers.js';
import { computeEffectiveSampleSize, computeWilsonInterval } from './statistics.js';
import type {
  Candidate,
  CaseResult,
  EvalResult,
  PhraseExpectation,
  PickKind,
  SkillResult,
  Misselection,
} from './types.js';

export type EvalTotals = Pick<EvalResult, 'score' | 'interval' | 'trials' | 'hits' | 'errors' | 'phrases'>;

export function isHit({ expected, rejected }: PhraseExpectation, pick: string): boolean {
  return rejected === undefined ? expected.includes(pick) : pick !== rejected;
}

export function getAnsweredPicks({ picks }: Pick<CaseResult, 'picks'>): string[] {
  return picks.filter((pick) => pick !== null);
}

/** Returns the most frequent of `picks`; the first one in a tie. */
export function findModalPick(picks: readonly string[]): string | undefined {
  const countPick = (pick: string): number => picks.filter((otherPick) => otherPick === pick).length;
  return [...new Set(picks)].sort((a, b) => countPick(b) - countPick(a))[0];
}

/**
 * Computes the score and its confidence interval. Repeats of a phrase are correlated, so the sampling unit is the
 * phrase, not the trial.
 */
export function computeEvalTotals(cases: readonly CaseResult[]): EvalTotals {
  const answersByPhrase = new Map<string, number>();
  for (const result of cases) {
    const key = toPhraseKey(result.input);
    answersByPhrase.set(key, (answersByPhrase.get(key) ?? 0) + getAnsweredPicks(result).length);
  }
  const weights = [...answersByPhrase.values()];
  const trials = computeSum(cases.map(({ picks }) => picks.length));
  const hits = computeSum(cases.map((result) => result.hits));
  const score = computeRatio(hits, computeSum(weights));
  const interval = computeWilsonInterval(score ?? 0, computeEffectiveSampleSize(weights));
  return { score, interval, trials, hits, errors: trials - computeSum(weights), phrases: cases.length };
}

/**
 * Computes each skill's recall and precision. A trial that picked another correct answer does not affect a skill's
 * recall.
 */
export function computeSkillResults(names: readonly string[], cases: readonly CaseResult[]): SkillResult[] {
  const tallies = new Map(names.map((name) => [name, { phrases: 0, answered: 0, won: 0, lost: 0, stolen: 0 }]));
  for (const result of cases) {
    const answers = getAnsweredPicks(result);
    const misses = answers.filter((pick) => !isHit(result, pick));
    for (const name of result.expected) {
      const tally = tallies.get(name);
      if (!tally) continue;
      tally.phrases++;
      tally.answered += answers.length;
      tally.won += answers.filter((pick) => pick === name).length;
      tally.lost += misses.length;
    }
    for (const pickedTally of misses.flatMap((pick) => tallies.get(pick) ?? [])) pickedTally.stolen++;
  }
  return [...tallies].map(
    ([name, { phrases, answered, won: truePositives, lost: falseNegatives, stolen: falsePositives }]) => ({
      name,
      phrases,
      recall: computeRatio(truePositives, truePositives + falseNegatives),
      precision: computeRatio(truePositives, truePositives + falsePositives),
      neverPicked: answered > 0 && truePositives === 0,
    }),
  );
}

/** Groups the misses by picked skill and expected skills, sorted by descending trial count. */
export function groupMisselections(cases: readonly CaseResult[], candidates: readonly Candidate[]): Misselection[] {
  const getPickKind = createPickClassifier(candidates);
  const misselections = new Map<string, Misselection>();
  cases.forEach((result, index) => {
    const expectedNames = result.expected.toSorted();
    for (const wrongPick of getAnsweredPicks(result).filter((pick) => !isHit(result, pick))) {
      const key = JSON.stringify([wrongPick, expectedNames]);
      const misselection = misselections.getOrInsertComputed(key, () => ({
        victims: expectedNames,
        thief: wrongPick,
        thiefKind: getPickKind(wrongPick),
        trials: 0,
        cases: [],
      }));
      misselection.trials++;
      if (misselection.cases.at(-1) !== index) misselection.cases.push(index);
    }
  });
  return [...misselections.values()].sort((a, b) => b.trials - a.trials);
}

/**
 * Returns a function that classifies a pick. A name outside `candidates` is a built-in skill, which only an agent can
 * pick.
 */
export function createPickClassifier(candidates: readonly Candidate[]): (pick: string) => PickKind {
  const kinds = new Map<string, PickKind>([[NONE, 'none']]);
  for (const { name, competitor } of candidates) kinds.set(name, competitor ? 'competitor' : 'own');
  return (pick) => kinds.get(pick) ?? 'built-in';
}

function computeRatio(numerator: number, denominator: number): number | null {
  return denominator === 0 ? null : numerator / denominator;
}
