import { gradeSolution, type Grader } from '../grading/grade.js';
import { collectSymptoms } from '../grading/items.js';
import { saveWork } from '../results/store.js';
import type { CorrectionRound, SolverRecord } from '../results/types.js';
import { countItems } from '../results/verdict.js';
import { buildCorrectionsPrompt } from '../solver/prompts.js';
import type { Assignment, Solver } from '../solver/types.js';
import { restoreLinks } from '../files/links.js';
import { readSolution, saveSolution } from './attempt-files.js';
import type { Attempt } from './attempts.js';
import { countEdits, type GradedAttempt } from './graded-attempt.js';

export interface SolveJob extends Assignment, Pick<Attempt, 'commonItems'> {
  origin: Pick<SolverRecord, 'solvedIn' | 'solver' | 'prompt' | 'basis' | 'start' | 'fingerprint'>;
  maxRounds: number | undefined;
}

/** Returns the next correction round, or undefined if none is needed or allowed. */
export function planNextRound(graded: GradedAttempt, maxRounds: number = 0): CorrectionRound | undefined {
  const { items, guesses = [], outage, work } = graded;
  const symptoms = collectSymptoms(items);
  if (outage || !work?.rounds || work.rounds.length >= maxRounds || work.stopped || symptoms.length === 0)
    return undefined;
  return { symptoms, passed: countItems([graded], 'yes'), guesses };
}

/**
 * Solves and grades the task, then repeats with the symptoms as corrections for each round. `saved` is the result of an
 * interrupted run with a round remaining. Its conversation is lost, so the new one receives the task and the
 * corrections together.
 */
export async function solveWithCorrections(
  solver: Solver,
  grader: Grader,
  job: SolveJob,
  saved?: GradedAttempt,
): Promise<GradedAttempt> {
  const { task, commonItems, dir, origin, maxRounds, workspace } = job;
  const { start, files: initialFiles } = saved ? readSolution(dir) : { start: workspace.files, files: workspace.files };
  const formatCorrections = ({ symptoms }: CorrectionRound): string =>
    buildCorrectionsPrompt(task, grader.target.prompts, symptoms);
  let rounds = saved?.work?.rounds ?? (maxRounds === undefined || task.kind === 'review' ? undefined : []);
  let round = saved && planNextRound(saved, maxRounds);
  let prompt = round ? `${origin.prompt}\n\n${formatCorrections(round)}` : origin.prompt;
  const conversation = await solver.begin({ ...job, workspace: { ...workspace, files: initialFiles } });
  try {
    for (let seconds = 0; ; prompt = formatCorrections(round)) {
      if (round) rounds = [...rounds!, round];
      const startTime = performance.now();
      const { files: outputFiles, report } = await conversation.sendPrompt(prompt);
      const files = workspace.keepsLinks ? restoreLinks(outputFiles, initialFiles, report.skipped) : outputFiles;
      seconds += (performance.now() - startTime) / 1000;
      const work = mergeSolverRecords(saved?.work, { ...origin, ...report, seconds, rounds });
      // An outage in a later round must not overwrite the solution of the earlier rounds.
      if (!round || work.stopped?.by !== 'outage') {
        saveSolution(dir, start, files, work.answer);
        saveWork(dir, work);
      }
      const graded = { ...(await gradeSolution(grader, { task, commonItems, work, start, files, dir })), work };
      round = planNextRound(graded, maxRounds);
      if (!round) return graded.outage ? graded : { ...graded, edits: countEdits(work) };
    }
  } finally {
    await conversation.close();
  }
}

/**
 * Merges the records of two conversations. `later.tickets` is already complete, since both store tickets in the
 * attempt's directory.
 */
function mergeSolverRecords(earlier: SolverRecord | undefined, later: SolverRecord): SolverRecord {
  if (!earlier) return later;
  const sumField = (key: 'costUsd' | 'tokens'): number | undefined =>
    earlier[key] === undefined || later[key] === undefined ? undefined : earlier[key] + later[key];
  const calls = earlier.calls ?? [];
  return {
    ...later,
    skills: [...earlier.skills, ...later.skills.map(({ name, action }) => ({ name, action: action + calls.length }))],
    calls: [...calls, ...(later.calls ?? [])],
    costUsd: sumField('costUsd'),
    tokens: sumField('tokens'),
    seconds: earlier.seconds + later.seconds,
  };
}
