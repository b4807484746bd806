import { isAgentName } from '../../../agent/agents.js';
import type { Sample } from '../../../core/statistics/permutation.js';
import { findChangedParts, getFingerprint, GRADING_PARTS, SOLVER_PARTS } from '../../results/fingerprint.js';
import type { FingerprintPart } from '../../results/fingerprint.js';
import type { AttemptResult, Mode, SolverKind, StoredRun } from '../../results/types.js';
import { getInterruptionReason } from '../../results/verdict.js';

/** One task's attempts on the two sides of a comparison. */
export interface AttemptPair {
  task: string;
  before: AttemptResult[];
  after: AttemptResult[];
}

interface PairingRule {
  mode: Mode;
  fits: (other: AttemptResult, current: AttemptResult) => boolean;
  /** The parts of the fingerprint that must be equal on both sides. */
  parts: readonly FingerprintPart[];
  /** Whether to include attempts whose solver reached a limit. */
  includeStopped?: boolean;
}

/** Pairs mode B of the last of `runs` with the same solver's mode A. `runs` are ordered oldest first. */
export function pairWithModeA(
  runs: readonly StoredRun[],
  solver: SolverKind,
  includeStopped: boolean = false,
): AttemptPair[] {
  const parts = [...SOLVER_PARTS, ...GRADING_PARTS];
  return buildPairs(runs, solver, { mode: 'b', fits: ({ mode }) => mode === 'a', parts, includeStopped });
}

/**
 * Pairs mode B with an earlier mode B. The task and its grading must match. The model and the library may differ, which
 * the comparison then reports.
 */
export function pairWithPreviousModeB(runs: readonly StoredRun[], solver: SolverKind): AttemptPair[] {
  const isBaseline: PairingRule['fits'] = (other, current) =>
    other.mode === 'b' &&
    findRunIndex(runs, other) < findRunIndex(runs, current) &&
    other.work?.solver === solver &&
    other.work.prompt === current.work?.prompt;
  return buildPairs(runs, solver, { mode: 'b', fits: isBaseline, parts: ['start', 'rounds', ...GRADING_PARTS] });
}

/** Pairs `solver` with the run's first solver, in mode B if the run has it. */
export function pairWithFirstSolver(run: StoredRun, solver: SolverKind): AttemptPair[] {
  const mode = run.settings.mode === 'a' ? 'a' : 'b';
  const isBaseline: PairingRule['fits'] = (other) => other.mode === mode && other.work?.solver === run.settings.solver;
  return buildPairs([run], solver, { mode, fits: isBaseline, parts: [] });
}

function buildPairs(runs: readonly StoredRun[], solver: SolverKind, pairing: PairingRule): AttemptPair[] {
  const { mode, fits: isBaseline, parts, includeStopped } = pairing;
  const currentRun = runs.at(-1)!;
  const isUsable = (result: AttemptResult): boolean =>
    result.work !== undefined && (includeStopped ? !result.outage : getInterruptionReason(result) === undefined);
  const groupByTask = (results: readonly AttemptResult[]): Map<string, AttemptResult[]> =>
    Map.groupBy(results.filter(isUsable), ({ task }) => task);
  const history = runs.map((run) => ({ run, resultsByTask: groupByTask(run.results) }));
  const currentByTask = groupByTask(
    currentRun.results.filter((attempt) => attempt.mode === mode && attempt.work?.solver === solver),
  );
  return [...currentByTask].flatMap(([task, after]) => {
    const fingerprint = getFingerprint(currentRun, after[0]!);
    const isComparable = (run: StoredRun, other: AttemptResult): boolean =>
      findChangedParts(getFingerprint(run, other), fingerprint, parts).length === 0 &&
      (run === currentRun || hasSameRecordedInputs(run, other, currentRun, after[0]!));
    const before = history
      .map(({ run, resultsByTask }) =>
        (resultsByTask.get(task) ?? []).filter(
          (attempt) => isBaseline(attempt, after[0]!) && isComparable(run, attempt),
        ),
      )
      .filter((side) => side.length > 0)
      // Mode A solutions are reused, so the latest run has the same ones and possibly more repeats.
      .sort(([first], [other]) => (first!.mode === 'b' ? findRunIndex(runs, first!) - findRunIndex(runs, other!) : 0))
      .at(-1);
    return before ? [{ task, before, after }] : [];
  });
}

/**
 * Compares the inputs of results that have no fingerprint, using the run's digest of all hidden tests and the
 * `work.start` digest if present.
 */
function hasSameRecordedInputs(
  run: StoredRun,
  result: AttemptResult,
  currentRun: StoredRun,
  current: AttemptResult,
): boolean {
  const [start, currentStart] = [result, current].map(({ work, builtOn }) =>
    builtOn?.length ? undefined : work?.start,
  );
  const isStartCovered = [result, current].every(({ work }) => work?.fingerprint);
  const areTestsCovered = [result, current].every(({ fingerprint }) => fingerprint);
  return (
    (isStartCovered || !start || !currentStart || start === currentStart) &&
    (areTestsCovered || run.inputs.tests === currentRun.inputs.tests)
  );
}

/**
 * Returns the index in `runs` of the run that produced the solution, so a recheck has the age of its solutions. Returns
 * -1, the oldest, for a deleted run.
 */
function findRunIndex(runs: readonly StoredRun[], { work }: AttemptResult): number {
  return runs.findIndex(({ id }) => id === work?.solvedIn);
}

export function buildSample(
  pair: AttemptPair,
  getValue: (result: AttemptResult) => number | undefined,
): Sample | undefined {
  const [before = [], after = []] = [pair.before, pair.after].map((side) =>
    side.flatMap((attempt) => getValue(attempt) ?? []),
  );
  return before.length > 0 && after.length > 0 ? { before, after } : undefined;
}

/**
 * Returns the keys of the items that every attempt on both sides answered. This excludes the ticket when comparing with
 * mode A, and any edited item.
 */
export function listSharedItemKeys({ before, after }: AttemptPair): string[] {
  const isAnswered = (key: string): boolean =>
    [...before, ...after].every(({ items }) => items.some((item) => item.key === key && item.answer !== 'unverified'));
  return [...new Set(after[0]!.items.map(({ key }) => key))].filter(isAnswered);
}

export function countPassedItems({ items }: AttemptResult, keys: readonly string[]): number {
  return items.filter(({ key, answer }) => answer === 'yes' && keys.includes(key)).length;
}

/** Returns the solver's duration, or undefined if it is not an agent, since its time is then not comparable. */
export function getAgentSeconds({ work }: AttemptResult): number | undefined {
  return work && isAgentName(work.solver) ? work.seconds : undefined;
}
