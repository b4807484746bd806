import { readClimbView } from '../engine/read.js';
import { openScorer } from '../scorers/index.js';
import { countTotalCalls } from '../state/call-budget.js';
import { isGainInconclusive } from '../state/summary.js';
import type { Climb, ClimbContext } from '../state/types.js';
import type { Page } from '../state/page.js';
import { buildReportPage } from '../formats/report.js';
import { readRunRecord } from './record.js';

export interface FullReport {
  climb: Climb;
  page: Page;
  /** Whether the climb achieved its goal. */
  succeeded: boolean;
  /** Fields for the JSON output, in addition to the climb's summary. */
  fields: object;
}

export async function buildFullReport(context: ClimbContext, needs?: string): Promise<FullReport> {
  const view = await readClimbView(context);
  const { climb, state, root, stateDirectory } = view;
  const { proposers } = readRunRecord(stateDirectory);
  const scorerReport = await (await openScorer({ ...context, cwd: root }, climb)).report?.(climb);
  const page = buildReportPage(view, { needs, proposers, scorerReport });
  const hasGained = climb.log.some((entry) => entry.kind === 'step' && entry.gained) && !isGainInconclusive(climb);
  const openEnded = climb.target === null || (scorerReport?.openEnded ?? false);
  const tally = view.calls.read();
  const calls = { total: countTotalCalls(tally), ...tally.spent, limit: tally.limit ?? null };
  return {
    climb,
    page,
    succeeded: state === 'bar-reached' || (openEnded && hasGained && state !== 'holdout-disagrees'),
    fields: { state, headline: page.title, proposers, calls, ...scorerReport?.fields, report: page },
  };
}
