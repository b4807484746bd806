import { t } from '../../core/messages.js';
import type { ClimbView } from '../state/view.js';
import { countTotalCalls, type CallTally } from '../state/call-budget.js';
import { subtractScores, computeGain } from '../state/score.js';
import {
  computeAdjustedBestScore,
  hasReachedBar,
  isBudgetUsed,
  isGainInconclusive,
  isHoldoutStillPerfect,
  isUnconfirmed,
  isWithinNoise,
  meetsBar,
  summarizeClimb,
  listSteps,
  type ClimbState,
} from '../state/summary.js';
import type { Climb, StepEntry } from '../state/types.js';
import { describeRelock } from '../state/journal.js';
import type { Page } from '../state/page.js';
import { describeAdjustedGain, describeHoldout } from './status.js';
import {
  listGuardLabels,
  translateStoredText,
  createNoiseRow,
  createOptionalRow,
  quoteShellWord,
} from '../state/labels.js';

const MAX_BULLETS = 3;

function formatState(state: ClimbState): string {
  const labels: Record<ClimbState, string> = {
    'bar-reached': t('bar reached'),
    stuck: t('stuck'),
    'budget-used': t('budget used'),
    'holdout-disagrees': t('holdout disagrees'),
    climbing: t('needs you'),
    plateau: t('needs you'),
  };
  return labels[state];
}

/** Report inputs that are not in the journal. */
export interface ReportExtras {
  /** What the climb needs from the user. */
  needs?: string;
  proposers?: string[];
  scorerReport?: Required<Pick<Page, 'rows' | 'sections'>>;
}

export function buildReportPage(view: ClimbView, { needs, proposers = [], scorerReport }: ReportExtras = {}): Page {
  const { climb, state, commits, warnings } = view;
  const tally = view.calls.read();
  const { kept, steps } = summarizeClimb(climb);
  // `bar-reached` is valid only while the branch equals what was measured.
  const isStale = warnings.length > 0 && state === 'bar-reached';
  const headline = formatState(isStale || isUnconfirmed(climb) ? 'climbing' : state);
  const caveats = listCaveats(climb);
  const branches = climb.repositories.map(({ path, branch }, index) =>
    [
      path === '.' ? branch : t('{branch} in {path}', { branch, path }),
      t('{commits, plural, one {# commit} other {# commits}}', { commits: commits[index] ?? 0 }),
    ].join(', '),
  );
  return {
    title:
      caveats.length > 0
        ? t('Climb {name}: {headline} ({list})', { name: climb.name, headline, list: caveats.join(', ') })
        : t('Climb {name}: {headline}', { name: climb.name, headline }),
    lead: formatScoreLine(climb),
    rows: [
      [t('Goal'), climb.settings.goal],
      ...(scorerReport?.rows.slice(0, 1) ?? []),
      [t('Holdout'), describeHoldout(climb) ?? t('none')],
      ...(scorerReport?.rows.slice(1) ?? []),
      ...createNoiseRow(climb.noise),
      [t('Steps'), t('{kept} kept of {steps}', { kept, steps })],
      [t('Safety'), describeGuardResults(climb)],
      [t('Branch'), branches.join('; ')],
      ...createOptionalRow(proposers.length > 0, t('Proposer'), proposers.join('; ')),
      ...createOptionalRow(scorerReport !== undefined || countTotalCalls(tally) > 0, t('Calls'), describeCalls(tally)),
    ],
    sections: [
      [t('What worked'), listTopGains(climb)],
      [
        t('Kept, but within the noise'),
        rankStepsByGain(climb, (step) => isStepWithinNoise(climb, step)).map(({ idea, step }) =>
          t('{idea} (step {step})', { idea, step }),
        ),
      ],
      [t('Tried and reverted'), listBestRevertedSteps(climb)],
      [t('Changed on the way'), listRuleChanges(climb)],
      ...(scorerReport?.sections ?? []),
      [t('Your next move'), listNextActions(view, needs, proposers.length > 0)],
    ],
  };
}

const hasCheckChanged = ({ log }: Climb): boolean =>
  log.some((entry) => entry.kind === 'relock' && entry.changes.length > 0);

function listCaveats(climb: Climb): string[] {
  const caveats = [];
  if (isGainInconclusive(climb)) caveats.push(t('within the noise'));
  if (isHoldoutStillPerfect(climb) && summarizeClimb(climb).kept > 0) caveats.push(t('gain not confirmed'));
  if (hasCheckChanged(climb)) caveats.push(t('check changed'));
  if (climb.log.some(({ kind }) => kind === 'raise')) caveats.push(t('bar changed'));
  if (climb.log.some((entry) => entry.kind === 'relock' && entry.adopted.length > 0))
    caveats.push(t('commits by hand'));
  return caveats;
}

function formatScoreLine(climb: Climb): string {
  const { baseline, best, target, settings } = climb;
  const adjustedScore = computeAdjustedBestScore(climb);
  const factor = settings.direction === 'min' ? baseline / best : best / baseline;
  let change = '';
  if (adjustedScore !== best)
    change = t(', of which the commits account for {change}', { change: describeAdjustedGain(climb) });
  else if (isGainInconclusive(climb)) change = t(', within the noise, so no gain is shown');
  else if (hasCheckChanged(climb)) change = t(', measured before and after the check changed');
  else if (baseline > 0 && best > 0 && factor >= 1.1)
    change = t(', {factor}x better', { factor: Math.floor(factor * 10 + 1e-9) / 10 });
  if (target === null) return `${baseline} → ${best}${change}`;
  const unmetLabel = meetsBar(climb) ? t('not met beyond the noise') : t('not met');
  const result = hasReachedBar(climb) ? describeWhenReached(climb, target) : unmetLabel;
  return t('{baseline} → {best}{change} (bar {target}, {result})', { baseline, best, change, target, result });
}

/** Describes the event since which the best score has met `target`. */
function describeWhenReached({ log, settings }: Climb, target: number): string {
  let description: string | undefined;
  for (const entry of log) {
    const setsBest =
      entry.kind === 'init' || entry.kind === 'relock' || (entry.kind === 'step' && entry.outcome === 'kept');
    if (!setsBest || entry.score === null) continue;
    if (computeGain(settings.direction, target, entry.score) < 0) description = undefined;
    else
      description ??=
        entry.kind === 'step'
          ? t('met at step {step}', { step: entry.step })
          : t('met at {kind}', { kind: entry.kind });
  }
  return description ?? '';
}

function describeGuardResults({ settings, log }: Climb): string {
  const guards = listGuardLabels(settings);
  if (guards.length === 0) return t('no guards');
  const hasChangedGuards = log.some(
    (entry) => entry.kind === 'relock' && entry.changes.some((change) => change.startsWith('guards')),
  );
  return hasChangedGuards
    ? t('{count, plural, one {# guard} other {# guards}} passed on the best commit', { count: guards.length })
    : t('{count, plural, one {# guard} other {# guards}} passed on every kept step', { count: guards.length });
}

function rankStepsByGain({ log, settings }: Climb, isIncluded: (step: StepEntry) => boolean): StepEntry[] {
  const computeStepGain = ({ against, score }: StepEntry): number =>
    score === null ? -Number.MAX_VALUE : computeGain(settings.direction, against, score);
  return listSteps(log)
    .filter(isIncluded)
    .sort((a, b) => computeStepGain(b) - computeStepGain(a))
    .slice(0, MAX_BULLETS);
}

/** Whether a step was kept for a gain under the noise, as known then or now. */
function isStepWithinNoise(climb: Climb, { gained, withinNoise, against, score }: StepEntry): boolean {
  return (
    gained && (withinNoise ?? isWithinNoise(climb, computeGain(climb.settings.direction, against, score ?? against)))
  );
}

function listTopGains(climb: Climb): string[] {
  return rankStepsByGain(climb, (step) => step.gained && !isStepWithinNoise(climb, step)).map(
    ({ idea, against, score, step }) => {
      const change = subtractScores(score ?? against, against);
      const signedChange = change > 0 ? `+${change}` : change;
      return t('{idea}: {signed} (step {step})', { idea, signed: signedChange, step });
    },
  );
}

function listBestRevertedSteps(climb: Climb): string[] {
  return rankStepsByGain(climb, ({ outcome }) => outcome === 'reverted').map(({ idea, score, reason = '', step }) =>
    score === null
      ? t('{idea}: {reason} (step {step})', { idea, reason, step })
      : t('{idea}: scored {score}, {reason} (step {step})', { idea, score, reason, step }),
  );
}

function listRuleChanges({ log }: Climb): string[] {
  const changes = log.flatMap((entry) => {
    if (entry.kind === 'raise')
      return [t('{why}: bar {from} → {to}', { why: entry.why, from: entry.from ?? t('none'), to: entry.to })];
    if (entry.kind !== 'relock') return [];
    return [
      `${entry.why}: ${[...describeRelock(entry), t('score {before} → {score}', { before: entry.before, score: entry.score })].join('; ')}`,
    ];
  });
  if (changes.length <= MAX_BULLETS) return changes;
  return [
    t('{count} earlier changes are in log.md', { count: changes.length - MAX_BULLETS + 1 }),
    ...changes.slice(1 - MAX_BULLETS),
  ];
}

function describeCalls(tally: CallTally): string {
  const { check, holdout, proposer } = tally.spent;
  const total = countTotalCalls(tally);
  const spent = tally.limit === undefined ? total : t('{total} of {limit}', { total, limit: tally.limit });
  return t('{spent} spent: {check} on the check, {holdout} on the holdout, {proposer} on the proposer', {
    spent,
    check,
    holdout,
    proposer,
  });
}

function listNextActions({ climb, state, warnings }: ClimbView, needs: string | undefined, wasRun: boolean): string[] {
  const blocker = climb.log.findLast((entry) => entry.kind === 'review')?.finding ?? '';
  const runCommand = `bxshef climb run ${climb.name}`;
  let inProgressAdvice = wasRun
    ? t('The climb has not ended: go on with {run}', { run: runCommand })
    : t('The climb has not ended: go on with bxshef climb try, or take it as it is');
  if (isGainInconclusive(climb))
    inProgressAdvice = t(
      'Do not merge yet: measure more closely with bxshef climb relock --why noise --runs 5 --paired',
    );
  const budgetCommand = wasRun ? `${runCommand} --max-steps N` : 'bxshef climb budget --steps N';
  const command = isBudgetUsed(climb) ? budgetCommand : `${runCommand} --max-calls N`;
  const adviceByState: Record<ClimbState, string | undefined> = {
    'bar-reached': undefined,
    stuck: t('Remove the blocker: {blocker}', { blocker: translateStoredText(blocker) }),
    'budget-used': t('To go on: {command}', { command }),
    'holdout-disagrees': isUnconfirmed(climb)
      ? t('Do not merge yet: find why the holdout gives no score, then run bxshef climb holdout')
      : t('Do not merge yet: look for steps that fit only the visible cases'),
    climbing: inProgressAdvice,
    plateau: inProgressAdvice,
  };

  const logCommands = climb.repositories.map(({ path, start, branch }) => {
    return `git ${path === '.' ? '' : `-C ${quoteShellWord(path)} `}log --oneline ${quoteShellWord(`${start.slice(0, 7)}..${branch}`)}`;
  });
  return [
    needs?.trim() || adviceByState[state],
    warnings.join(' '),
    t('Review: {list}', { list: logCommands.join('; ') }),
  ].flatMap((action) => action || []);
}
