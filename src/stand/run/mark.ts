import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import type { Project } from '../../core/project.js';
import { toPrintableLine } from '../../output/terminal.js';
import { lockResults, rebuildCsv } from '../results/csv-file.js';
import { publishStandReport, type StandReport } from '../report/report.js';
import { findRun, readRun, readRuns, saveResult } from '../results/store.js';
import type { ItemAnswer, AttemptResult, ItemResult, Mode, SolverKind, StoredRun } from '../results/types.js';
import { computeAttemptVerdict } from '../results/verdict.js';

export interface MarkOptions {
  project: Project;
  out?: string;
  run: string;
  task: string;
  mode?: Mode;
  repeat?: number;
  solver?: SolverKind;
  item?: { id: string; answer: ItemAnswer; evidence?: string };
  edits?: number;
  onNotice?: (text: string) => void;
}

/** Records a user's answer or edit count for an attempt, and recomputes its verdict and CSV row. */
export async function markAttempt(options: MarkOptions): Promise<{ attempt: AttemptResult; report: StandReport }> {
  const { out: outputDirectory, run } = findRun(options.project, options.out, options.run);
  const attempt = await saveMark(outputDirectory, run.dir, options);
  return { attempt, report: await publishStandReport(outputDirectory, run, options.onNotice) };
}

/** Saves the mark. The run is read again under the lock, so that a concurrent mark of the same attempt is kept. */
async function saveMark(outputDirectory: string, runDirectory: string, options: MarkOptions): Promise<AttemptResult> {
  using _lock = await lockResults(outputDirectory);
  const run = readRun(runDirectory);
  const storedAttempt = findAttempt(run, options);
  const items = options.item ? applyManualAnswer(storedAttempt, options.item) : storedAttempt.items;
  // The outage is cleared once no item remains unverified.
  const outage = items.some(({ answer }) => answer === 'unverified') ? storedAttempt.outage : undefined;
  const marked = { ...storedAttempt, items, outage, edits: options.edits ?? storedAttempt.edits };
  const attempt = { ...marked, verdict: computeAttemptVerdict(marked) };
  rebuildCsv(outputDirectory, readRuns(outputDirectory), options.onNotice);
  saveResult(run, attempt);
  return attempt;
}

function findAttempt(run: StoredRun, { task, mode, repeat, solver }: MarkOptions): AttemptResult {
  const matching = run.results.filter(
    (result) =>
      result.task === task &&
      result.mode === (mode ?? result.mode) &&
      result.repeat === (repeat ?? result.repeat) &&
      (!solver || solver === (result.solver ?? run.settings.solver)),
  );
  if (matching.length === 1) return matching[0]!;
  const choices = (matching.length > 0 ? matching : run.results).map(
    (result) =>
      `${result.task} --mode ${result.mode} --repeat ${result.repeat}${result.solver ? ` --solver ${result.solver}` : ''}`,
  );
  throw new CannotCheckError(
    matching.length > 0
      ? t('Run {id} has several attempts at task {task}.', { id: run.id, task })
      : t('Run {id} has no such attempt at task {task}.', { id: run.id, task }),
    t('Name one of: {choices}.', { choices: choices.join('; ') }),
  );
}

function applyManualAnswer(
  { task, items }: AttemptResult,
  manualAnswer: NonNullable<MarkOptions['item']>,
): ItemResult[] {
  const item = items.find(({ id }) => id.toLowerCase() === manualAnswer.id.toLowerCase());
  if (!item) {
    throw new CannotCheckError(
      t('Task {task} has no item "{id}".', { task, id: manualAnswer.id }),
      t('Choose from: {items}.', { items: items.map(({ id }) => id).join(', ') }),
    );
  }
  const { id, text, key, answer, evidence, by, replaced = { answer, evidence, by } } = item;
  const manualEvidence = toPrintableLine(manualAnswer.evidence ?? '') || t('no evidence given');
  return items.with(items.indexOf(item), {
    id,
    text,
    key,
    answer: manualAnswer.answer,
    evidence: manualEvidence,
    by: 'person',
    replaced,
  });
}
