import { findModalPick, isHit } from './scoring.js';
import type { SelectorDifference, EvalResult, Gate } from './types.js';

/** Worst first. A definite failure outranks an inconclusive result. */
const GATES_BY_SEVERITY: Gate[] = ['failed', 'inconclusive', 'not-enforced', 'passed'];

/**
 * Combines the results of multiple selectors on one suite. Each must pass the gate, so the top-level fields are those
 * of the worst.
 */
export function combineResults(results: readonly EvalResult[]): EvalResult {
  // Word matching is the fallback for every unconfigured model, so keep only one such result.
  const [fallback, ...duplicateFallbacks] = results.filter(({ gate }) => gate === 'not-enforced');
  if (fallback) fallback.notes = [...new Set([fallback, ...duplicateFallbacks].flatMap(({ notes }) => notes))];
  const selectors = results.filter((result) => !duplicateFallbacks.includes(result));
  if (selectors.length === 1) return selectors[0]!;
  alignSkills(selectors);
  return { ...sortWorstFirst(selectors)[0]!, selectors, differences: findDifferences(selectors) };
}

/** Gives every result the same skills in the same order, though agents differ on which skills they list. */
function alignSkills(results: readonly EvalResult[]): void {
  const allSkills = new Map(results.flatMap(({ skills }) => skills.map((skill) => [skill.name, skill])));
  for (const result of results) {
    const ownSkills = new Map(result.skills.map((skill) => [skill.name, skill]));
    result.skills = [...allSkills.values()].map(
      ({ name, phrases }) =>
        ownSkills.get(name) ?? { name, phrases, recall: null, precision: null, neverPicked: false },
    );
  }
}

/** Returns one result per selector, also for a single-selector run. */
export function listSelectorResults(result: EvalResult): EvalResult[] {
  return result.selectors ?? [result];
}

export function sortWorstFirst(results: readonly EvalResult[]): EvalResult[] {
  const getRank = ({ gate }: EvalResult): number => GATES_BY_SEVERITY.indexOf(gate);
  return results.toSorted((a, b) => getRank(a) - getRank(b) || (a.score ?? 0) - (b.score ?? 0));
}

/**
 * Returns the phrases on which the selectors disagree. Errors are ignored, as are differing picks that are all correct.
 */
function findDifferences(selectors: readonly EvalResult[]): SelectorDifference[] {
  return selectors[0]!.cases.flatMap(({ input, expected, rejected, notes, file, line }, index) => {
    const phrase = { input, expected, rejected, notes, file, line };
    const picks = selectors.map(
      ({ cases }) => findModalPick(cases[index]!.picks.filter((pick) => pick !== null)) ?? null,
    );
    const answers = [...new Set(picks.filter((pick) => pick !== null))];
    return answers.length > 1 && !answers.every((pick) => isHit(phrase, pick)) ? [{ ...phrase, picks }] : [];
  });
}
