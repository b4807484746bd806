import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { judgeItems, type ChecklistJudge } from './judge/judge.js';
import type { GradingResult, ItemResult, SolverRecord } from '../results/types.js';
import { FEEDBACK_ITEM, NO_SOLUTION_EVIDENCE } from '../results/verdict.js';
import { assessReview, summarizeClaims } from './reviews/assess.js';
import type { CommonItem, TaskSet, TargetSession } from '../target.js';
import { isFileCheck, type Task } from '../tasks/types.js';
import { listChangedPaths, selectSubtree, writeFiles, type Files } from '../files/files.js';
import { checkFiles } from '../checks/file-checks.js';
import { combineFindings, createNoFinding, createUnverifiedFinding } from '../checks/findings.js';
import { deduplicateGuesses, type GuessFinder } from './guesses.js';
import { evaluateItems, CLAIMS_ITEM, createUngradedFindings, applyEarlierAnswers } from './items.js';
import { checkTicket } from './ticket.js';

export interface Grader extends TaskSet {
  targetSession: TargetSession;
  judge: ChecklistJudge | undefined;
  findGuesses: GuessFinder | undefined;
  /** The skill files, which are the canon that a review's claims are compared with. */
  skills: Files;
  signal: AbortSignal | undefined;
}

export interface Submission {
  task: Task;
  commonItems: readonly CommonItem[];
  work: SolverRecord;
  start: Files;
  files: Files;
  /** The attempt's directory. Its `SOLUTION_DIRECTORY` contains `files`. */
  dir: string;
  /** Earlier item results to reuse instead of grading those items again. */
  known?: readonly ItemResult[];
}

export const SOLUTION_DIRECTORY = 'solution';

/** Grades a solution against its task's checklist. An outage is recorded in the findings, not thrown. */
export async function gradeSolution(grader: Grader, submission: Submission): Promise<GradingResult> {
  const { target, targetSession, judge } = grader;
  const { task, commonItems, work, start, files, dir: attemptDirectory, known: knownItems = [] } = submission;
  const { stopped } = work;
  if (stopped?.by === 'outage')
    return { ...createUngradedFindings(task, commonItems, stopped.reason), outage: stopped.reason };
  let outage: string | undefined;
  const catchOutage = <Result>(operation: Promise<Result>): Promise<Result | undefined> =>
    operation.catch((error: unknown) => {
      grader.signal?.throwIfAborted();
      if (!(error instanceof CannotCheckError)) throw error;
      outage ??= `${error.message} ${error.nextStep}`;
      return undefined;
    });

  const solution = { task, start, files, dir: path.join(attemptDirectory, SOLUTION_DIRECTORY), skipped: work.skipped };
  const hasSolution = task.kind === 'review' || target.containsSolution(task, files);
  const inspection = target.inspect(solution);
  const trial = hasSolution ? await catchOutage(targetSession.run(solution)) : undefined;
  const outputs = new Map([...(inspection.outputs ?? []), ...(trial?.outputs ?? [])]);
  const { coreTouched, leftovers, standIns, footprints = {} } = { ...inspection, ...trial };
  saveOutputs(path.join(attemptDirectory, target.prompts.trialNoun), outputs);
  const fallbackFinding = hasSolution
    ? createUnverifiedFinding(outage ?? t('not tried'))
    : createNoFinding(NO_SOLUTION_EVIDENCE);
  const findings = new Map([...inspection.findings, ...(trial?.findings ?? [])]);
  findings.set(FEEDBACK_ITEM, checkTicket(task, work));

  const solutionRoot = target.getSolutionRoot(task);
  const solutionFiles = selectSubtree(files, solutionRoot);
  const review =
    task.kind === 'review' ? await assessReview(work.answer, solutionRoot, solutionFiles, grader) : undefined;
  outage ??= review?.outage;
  if (review) findings.set(CLAIMS_ITEM, summarizeClaims(work.answer, review.claims));
  let items = evaluateItems(task, commonItems, {
    evaluateCommon: (id) => findings.get(id) ?? fallbackFinding,
    evaluateTaskItem({ checks }) {
      if (!hasSolution) return fallbackFinding;
      const checkFindings = checks.map((check) =>
        isFileCheck(check)
          ? checkFiles(check, solutionFiles, target.prompts.solution, selectSubtree(start, solutionRoot))
          : (findings.get(check) ?? fallbackFinding),
      );
      return checkFindings.length > 0 ? combineFindings(checkFindings) : undefined;
    },
  });
  items = applyEarlierAnswers(items, knownItems);
  if (judge && !outage && !stopped) {
    const judgeOutputs = new Map(outputs);
    if (review) judgeOutputs.set('review', work.answer);
    if (task.prose)
      judgeOutputs.set('answer', work.answer).set('tool-calls', work.calls?.join('\n') || 'no tool was called');
    const changedPaths = listChangedPaths(selectSubtree(start, solutionRoot), solutionFiles);
    items =
      (await catchOutage(
        judgeItems(judge, task, items, { files: solutionFiles, written: changedPaths, outputs: judgeOutputs }),
      )) ?? items;
  }
  // A solver that was stopped did not finish, so a failed check proves nothing.
  if (stopped)
    items = items.map((item) =>
      item.answer === 'no' && item.by !== 'person' ? markUnverified(item, stopped.reason) : item,
    );

  const currentGuesses = review ? undefined : await grader.findGuesses?.(solution.dir, solutionRoot, start, files);
  const guesses =
    currentGuesses &&
    deduplicateGuesses([...(work.rounds?.flatMap((round) => round.guesses) ?? []), ...currentGuesses]);
  return { items, coreTouched, leftovers, standIns, footprints, guesses, claims: review?.claims, outage };
}

/** Grades a task that has no phrase and checks what the target already has. Throws on an outage. */
export async function gradeWithoutSolver({ target, targetSession, judge }: Grader, task: Task): Promise<GradingResult> {
  const files: Files = new Map();
  const trial = await targetSession.run({ task, start: files, files, dir: '', skipped: [] });
  const { findings, outputs = new Map<string, string>(), footprints = {}, ...observations } = trial;
  const items = evaluateItems(task, target.getCommonItems(task), {
    evaluateCommon: (id) => findings.get(id)!,
    evaluateTaskItem: () => undefined,
  });
  return {
    items: judge ? await judgeItems(judge, task, items, { files, outputs }) : items,
    footprints,
    ...observations,
  };
}

function saveOutputs(directory: string, outputs: ReadonlyMap<string, string>): void {
  const texts = [...outputs].map(([name, text]) => [`${name}.txt`, Buffer.from(`${text.trim()}\n`)] as const);
  if (texts.length > 0) writeFiles(directory, new Map(texts));
}

function markUnverified(item: ItemResult, reason: string): ItemResult {
  return {
    ...item,
    ...createUnverifiedFinding(t('{reason} So far: {evidence}', { reason, evidence: item.evidence })),
    symptom: undefined,
  };
}
