import { computeMean } from '../../../core/numbers.js';
import { NONE } from '../../../skills/types.js';
import { listSolverChoices } from '../../results/store.js';
import type { AttemptResult, SolverKind, StoredRun } from '../../results/types.js';
import { isExpectedSkill } from '../../tasks/load.js';
import { isFeedbackSkill } from '../../workspace/feedback-url.js';
import { getWorstCaseCounts } from './bounds.js';
import { estimateGain, type PassRateSample } from './interval.js';
import {
  getAgentSeconds,
  pairWithModeA,
  countPassedItems,
  buildSample,
  listSharedItemKeys,
  type AttemptPair,
} from './pairs.js';

/** The effect of mode B, measured on the tasks that are attributed to `skill`. */
export interface SkillEffect {
  skill: string;
  /** Set only in a run with several solvers. */
  solver?: SolverKind;
  verdict: 'helps' | 'hurts' | 'inconclusive';
  /** Why it is inconclusive. */
  reason?: 'no-task' | 'nothing-measured' | 'never-taken' | 'within-noise' | 'inherited' | 'unverified';
  tasks: string[];
  /** The number of mode B attempts; `taken` counts those that used the skill. */
  attempts: number;
  taken: number;
  /** The change in the item pass rate, from -1 to 1; null if nothing was measured. */
  gain: number | null;
  interval: [number, number] | null;
  /** The mean increase per attempt. */
  extraTokens: number | null;
  extraSeconds: number | null;
  /** The symbols that were guessed in only one mode. */
  guessesPrevented: string[];
  guessesCaused: string[];
}

type Effect = Omit<SkillEffect, 'skill' | 'solver'>;

/**
 * Returns the effect of each skill for each solver in the last of `runs`. It is empty unless mode B has a mode A
 * baseline.
 */
export function computeSkillEffects(runs: readonly StoredRun[]): SkillEffect[] {
  const { settings, results, skills: setSkills = [] } = runs.at(-1)!;
  const expectedNames = results
    .flatMap(({ skillsExpected }) => skillsExpected)
    .filter((name) => name !== NONE && !name.includes('*'));
  // An agent may also use its built-in skills. A feedback skill is used after every task, so it is excluded.
  const knownSkills = (setSkills.length > 0 ? setSkills : results.flatMap(listTakenSkills)).filter(
    (skill) => !isFeedbackSkill(skill),
  );
  const skills = [...new Set([...expectedNames, ...knownSkills])].sort();
  return listSolverChoices(settings).flatMap(({ solver }) => {
    const pairs = pairWithModeA(runs, solver);
    if (pairs.length === 0 && settings.mode !== 'ab') return [];
    const modeBResults = results.filter(
      (result) => result.mode === 'b' && (result.solver ?? settings.solver) === solver,
    );
    const taskIdsBySkill = new Map<string, string[]>();
    for (const [id, attempts] of Map.groupBy(modeBResults, ({ task }) => task)) {
      for (const skill of new Set(listAttributedSkills(attempts, skills)))
        taskIdsBySkill.getOrInsert(skill, []).push(id);
    }
    const [pairsByTask, pairsIncludingStopped] = [indexByTask(pairs), indexByTask(pairWithModeA(runs, solver, true))];
    return skills.map((skill) => {
      const taskIds = taskIdsBySkill.get(skill) ?? [];
      const effect = computeWorstCaseEffect(computeDirectEffect(skill, taskIds, pairsByTask), pairsIncludingStopped);
      return { skill, solver: settings.rivals && solver, ...effect };
    });
  });
}

function indexByTask(pairs: readonly AttemptPair[]): Map<string, AttemptPair> {
  return new Map(pairs.map((pair) => [pair.task, pair]));
}

/**
 * Keeps the verdict only if it holds for any answers of the unverified checks, so a solution that hangs is not a gain.
 */
function computeWorstCaseEffect(effect: Effect, pairsByTask: ReadonlyMap<string, AttemptPair>): Effect {
  if (effect.reason) return effect;
  const direction = Math.sign(effect.gain!);
  const passRates = effect.tasks
    .flatMap((task) => pairsByTask.get(task) ?? [])
    .flatMap((pair) => getWorstCaseCounts(pair, direction))
    .map(({ before, after, itemCount }) => ({
      before: before.map((count) => count / itemCount),
      after: after.map((count) => count / itemCount),
      step: 1 / itemCount,
    }));
  const { gain = null, interval = null } = passRates.length > 0 ? estimateGain(passRates) : {};
  if (interval?.every((limit) => limit * direction > 0)) return { ...effect, gain, interval };
  return { ...effect, gain, interval, verdict: 'inconclusive', reason: 'unverified' };
}

/**
 * Returns the skills to which a task's result is attributed: the expected ones that were used, else all that were
 * expected or used. Every attempt then counts, so a skill is not judged only by the attempts that used it.
 */
function listAttributedSkills(attempts: readonly AttemptResult[], skills: readonly string[]): string[] {
  const taken = attempts.flatMap(listTakenSkills);
  const expected = skills.filter((skill) => isExpectedSkill(attempts[0]!.skillsExpected, skill));
  const expectedAndTaken = expected.filter((skill) => taken.includes(skill));
  return expectedAndTaken.length > 0 ? expectedAndTaken : [...expected, ...taken];
}

/**
 * Computes the effect of `skill`. A task that starts from another skill's task inherits its gain or loss, so the
 * verdict must also hold without such tasks.
 */
function computeDirectEffect(skill: string, tasks: string[], pairsByTask: ReadonlyMap<string, AttemptPair>): Effect {
  const pairs = tasks.flatMap((task) => pairsByTask.get(task) ?? []);
  const effect = computeEffect(skill, tasks, pairs);
  if (effect.reason) return effect;
  const hasSameDirection = (pair: AttemptPair): boolean =>
    computePassRates(pair).some(({ before, after }) => (computeMean(after) - computeMean(before)) * effect.gain! > 0);
  const skillTasks = new Set(tasks);
  const inheritsByTask = new Map<string, boolean>();
  const isInherited = ({ task, after: [attempt] }: AttemptPair): boolean =>
    inheritsByTask.getOrInsertComputed(task, () =>
      (attempt!.builtOn ?? [])
        .flatMap((id) => pairsByTask.get(id) ?? [])
        .some((parent) => (!skillTasks.has(parent.task) && hasSameDirection(parent)) || isInherited(parent)),
    );
  const directEffect = computeEffect(
    skill,
    tasks,
    pairs.filter((pair) => !isInherited(pair)),
  );
  return directEffect.verdict === effect.verdict ? effect : { ...effect, verdict: 'inconclusive', reason: 'inherited' };
}

function computeEffect(skill: string, tasks: string[], pairs: readonly AttemptPair[]): Effect {
  const [before, after] = [pairs.flatMap((pair) => pair.before), pairs.flatMap((pair) => pair.after)];
  const taken = after.filter((result) => listTakenSkills(result).includes(skill)).length;
  const passRates = pairs.flatMap(computePassRates);
  const { gain = null, interval = null } = passRates.length > 0 ? estimateGain(passRates) : {};
  const reason = getInconclusiveReason(tasks.length, taken, interval);
  return {
    verdict: reason ? 'inconclusive' : gain! > 0 ? 'helps' : 'hurts',
    ...{ reason, tasks, attempts: after.length, taken, gain, interval },
    extraTokens: computeMeanIncrease(pairs, ({ work }) => work?.tokens),
    extraSeconds: computeMeanIncrease(pairs, getAgentSeconds),
    guessesPrevented: listExclusiveGuesses(before, after),
    guessesCaused: listExclusiveGuesses(after, before),
  };
}

function getInconclusiveReason(
  taskCount: number,
  takenCount: number,
  interval: SkillEffect['interval'],
): SkillEffect['reason'] {
  if (taskCount === 0) return 'no-task';
  if (!interval) return 'nothing-measured';
  if (takenCount === 0) return 'never-taken';
  return interval[0] <= 0 && interval[1] >= 0 ? 'within-noise' : undefined;
}

function computePassRates(pair: AttemptPair): PassRateSample[] {
  const keys = listSharedItemKeys(pair);
  if (keys.length === 0) return [];
  return [{ ...buildSample(pair, (result) => countPassedItems(result, keys) / keys.length)!, step: 1 / keys.length }];
}

function computeMeanIncrease(
  pairs: readonly AttemptPair[],
  getValue: (result: AttemptResult) => number | undefined,
): number | null {
  const samples = pairs.flatMap((pair) => buildSample(pair, getValue) ?? []);
  return samples.length > 0
    ? computeMean(samples.map(({ before, after }) => computeMean(after) - computeMean(before)))
    : null;
}

/** Returns the symbols that were guessed in `side` and not in `other`. */
function listExclusiveGuesses(side: readonly AttemptResult[], other: readonly AttemptResult[]): string[] {
  const collectSymbols = (results: readonly AttemptResult[]): Set<string> =>
    new Set(results.flatMap(({ guesses = [] }) => guesses.map(({ symbol }) => symbol)));
  const otherSymbols = collectSymbols(other);
  return [...collectSymbols(side)].filter((symbol) => !otherSymbols.has(symbol));
}

function listTakenSkills({ work }: AttemptResult): string[] {
  return work?.skills.map(({ name }) => name) ?? [];
}
