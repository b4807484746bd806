import { readClimbView } from '../engine/read.js';
import { setBudget } from '../engine/update.js';
import { openProposer, type ProposerChoice } from '../proposers/index.js';
import type { Proposer } from '../scorers/proposer.js';
import { openScorer } from '../scorers/index.js';
import { loadSkillsContext } from '../scorers/skills/config.js';
import { isSkillsClimb } from '../scorers/skills/launcher.js';
import { getProposerProfile } from '../scorers/skills/objectives/proposer-profiles.js';
import type { BudgetLimits } from '../state/settings.js';
import type { ClimbContext, RequestLimits } from '../state/types.js';
import type { ClimbView } from '../state/view.js';
import { runClimbLoop } from './loop.js';
import { acquireRunLock, readRunRecord, updateRunRecord } from './record.js';
import { buildFullReport, type FullReport } from './report.js';

export interface ClimbRunOptions extends ProposerChoice {
  limits: BudgetLimits;
  /** The limit for the whole climb, including earlier runs. */
  maxCalls?: number;
  pace: RequestLimits;
}

/** Runs a climb until it ends. After a kill or an outage, calling it again resumes the run. */
export async function runClimb(context: ClimbContext, options: ClimbRunOptions): Promise<FullReport> {
  const view = await readClimbView(context);
  using _lock = await acquireRunLock(view.stateDirectory);
  return await runLockedClimb({ ...context, name: view.climb.name, unattended: options.pace }, view, options);
}

async function runLockedClimb(context: ClimbContext, view: ClimbView, options: ClimbRunOptions): Promise<FullReport> {
  const { climb, root, stateDirectory } = view;
  const record = readRunRecord(stateDirectory);
  const isSameProposer = options.proposer === undefined || options.proposer === record.proposer;
  const choice = {
    proposer: options.proposer ?? record.proposer,
    proposerModel: options.proposerModel ?? (isSameProposer ? record.proposerModel : undefined),
  };
  updateRunRecord(stateDirectory, choice);
  await applyLimits(context, view, options);
  const profile = isSkillsClimb(stateDirectory)
    ? getProposerProfile(await loadSkillsContext(context, climb.name))
    : undefined;
  let proposer: Promise<Proposer> | undefined;
  await runClimbLoop({
    context,
    goal: profile?.englishGoal ?? climb.settings.goal,
    scorer: await openScorer({ ...context, cwd: root }, climb),
    getProposer: () => (proposer ??= openProposer(context, { ...options, ...choice }, profile)),
  });
  updateRunRecord(stateDirectory, { limits: undefined });
  return buildFullReport(context);
}

async function applyLimits(
  context: ClimbContext,
  { stateDirectory, calls }: ClimbView,
  { limits, maxCalls }: ClimbRunOptions,
): Promise<void> {
  if (maxCalls !== undefined) calls.update({ limit: maxCalls, usedUp: false });
  if (limits.steps === undefined && limits.hours === undefined) return;
  // Repeating the command after a kill continues the existing budget, and does not grant a new one.
  if (JSON.stringify(readRunRecord(stateDirectory).limits) === JSON.stringify(limits)) return;
  await setBudget(context, limits);
  updateRunRecord(stateDirectory, { limits });
}
