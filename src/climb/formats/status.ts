import { stripVTControlCharacters } from 'node:util';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { formatTextTable } from '../../output/table.js';
import { escapeControlCharacters, toPrintableLine } from '../../output/terminal.js';
import type { ClimbView } from '../state/view.js';
import {
  computeAdjustedBestScore,
  hasHoldoutImproved,
  isGainInconclusive,
  isHoldoutStillPerfect,
  isUnconfirmed,
  meetsBar,
  PLATEAU_STEPS,
  summarizeClimb,
  type ClimbState,
} from '../state/summary.js';
import type { Climb, NoiseReport, StepResult } from '../state/types.js';
import { formatClimbCard } from '../state/card.js';
import { formatJournalRow } from '../state/journal.js';
import { describeSeconds, getOutputTail } from '../state/labels.js';

const RECENT_ENTRIES = 10;
const NOTES_REMINDER_INTERVAL = 5;
const INSPECTION_REMINDER_INTERVAL = 10;

const getAdviceByState = (): Record<ClimbState, string> => ({
  climbing: '',
  plateau: t('PLATEAU: {count} steps with no gain. Find the blocker, then run bxshef climb review "what you found".', {
    count: PLATEAU_STEPS,
  }),
  stuck: t('STUCK: two reviews with no gain between them. Stop and run bxshef climb report.'),
  'bar-reached': t('BAR REACHED. Look at the real thing, read the whole diff, then run bxshef climb report.'),
  'budget-used': t('BUDGET USED. Stop and run bxshef climb report.'),
  'holdout-disagrees': t(
    'HOLDOUT DISAGREES: the gain does not show on unseen cases. Stop and run bxshef climb report.',
  ),
});

const describeMissingHoldoutScore = (): string =>
  t(
    'HOLDOUT GAVE NO SCORE, so the gain is not confirmed. Remove the cause and run bxshef climb holdout, or stop and report.',
  );

export function describeHoldout(climb: Climb): string | undefined {
  if (!climb.holdout) return undefined;
  const { baseline, latest } = climb.holdout;
  if (!latest) {
    const hasMoved = climb.repositories.some(({ start, head }) => start !== head);
    return hasMoved
      ? t('{baseline} at the start, not run on the best commit', { baseline })
      : t('{baseline} at the start, which is still the best commit', { baseline });
  }
  if (isHoldoutStillPerfect(climb))
    return t('{baseline} → {score}, no loss; it had no miss, so it cannot confirm a gain', {
      baseline,
      score: latest.score!,
    });
  if (latest.score === null)
    return t('{baseline} at the start, no score now: {failure}', { baseline, failure: latest.failure });
  if (hasHoldoutImproved(climb) && isGainInconclusive(climb))
    return t('{baseline} → {score}, which can be luck too', { baseline, score: latest.score });
  return hasHoldoutImproved(climb)
    ? t('{baseline} → {score}, moved with the score', { baseline, score: latest.score })
    : t('{baseline} → {score}, did not improve', { baseline, score: latest.score });
}

export const describeAdjustedGain = (climb: Climb): string =>
  `${climb.baseline} → ${Number(computeAdjustedBestScore(climb).toPrecision(4))}`;

/** Formats the climb's state and the recommended action, in a few lines. */
export function formatClimbSummary(climb: Climb, state: ClimbState = summarizeClimb(climb).state): string {
  const { name, best, baseline, target, kept, steps } = summarizeClimb(climb);
  const bar = target === null ? t('no bar') : t('bar {target}', { target });
  const disagreementNote =
    state === 'holdout-disagrees' && meetsBar(climb) ? t('The score meets the bar, but this is not a win. ') : '';
  return [
    t(
      '{name}: best {best}, baseline {baseline}, {bar}; {kept} kept of {steps, plural, one {# step} other {# steps}}.',
      { name, best, baseline, bar, kept, steps },
    ),
    computeAdjustedBestScore(climb) !== best
      ? t('The score also moved while no commit changed, which is no gain. The commits account for {change}.', {
          change: describeAdjustedGain(climb),
        })
      : isGainInconclusive(climb) &&
        t('The change from the baseline is within the noise of {noise}, so it does not count as a gain.', {
          noise: climb.noise!,
        }),
    climb.holdout?.latest && t('Holdout: {holdout}.', { holdout: describeHoldout(climb)! }),
    isUnconfirmed(climb) ? describeMissingHoldoutScore() : disagreementNote + getAdviceByState()[state],
  ]
    .filter(Boolean)
    .join('\n');
}

const describeRemoved = (files: string[]): string[] =>
  files.length > 0
    ? [t('The revert deleted new files: {list}.', { list: toPrintableLine(formatTruncatedList(files)) })]
    : [];

/** Formats one step for the progress output of an unattended run. */
export function formatStepNotice({ entry, removed }: StepResult): string {
  const [step, outcome, , text] = formatJournalRow(entry);
  const scores = entry.score === null ? '' : `, ${entry.against} → ${entry.score}`;
  return [`${step} ${outcome}${scores}: ${text}`, ...describeRemoved(removed)].join('\n');
}

export function formatStepResult({ climb, entry, output, removed }: StepResult): string {
  const { step, score, against, reason } = entry;
  const kept = entry.outcome === 'kept';
  const reasonText = toPrintableLine(reason ?? '');
  const lines = kept
    ? [
        entry.withinNoise
          ? t('KEPT step {step}: {against} → {score}, which is within the noise.', { step, against, score: score! })
          : t('KEPT step {step}: {against} → {score}.', { step, against, score: score! }),
      ]
    : [
        score === null
          ? t('REVERTED step {step}: no score, {why}.', { step, why: reasonText })
          : t('REVERTED step {step}: scored {score}, {why}.', { step, score, why: reasonText }),
        ...(score === null ? getOutputTail(output) : []).map(
          (line) => `  | ${toPrintableLine(stripVTControlCharacters(line))}`,
        ),
        ...describeRemoved(removed),
        t('Its output is in .belay/{name}/last.txt; bxshef climb restore {step} brings the edit back.', {
          name: climb.name,
          step,
        }),
      ];
  lines.push(formatClimbSummary(climb));
  if (step % NOTES_REMINDER_INTERVAL === 0)
    lines.push(t('Update .belay/{name}/notes.md: what works, what does not, what next.', { name: climb.name }));
  if (kept && summarizeClimb(climb).kept % INSPECTION_REMINDER_INTERVAL === 0) {
    lines.push(
      t('{count} more steps kept: look at the real thing, and run the full tests and the holdout.', {
        count: INSPECTION_REMINDER_INTERVAL,
      }),
    );
  }
  return lines.join('\n');
}

export function formatClimbStatus({ climb, state, notes, warnings }: ClimbView): string {
  return [
    formatClimbCard(climb, 'text'),
    formatTextTable(climb.log.slice(-RECENT_ENTRIES).map(formatJournalRow)),
    notes && `${t('Notes')}\n${escapeControlCharacters(notes)}`,
    escapeControlCharacters(warnings.join('\n')),
    formatClimbSummary(climb, state),
  ]
    .filter(Boolean)
    .join('\n\n');
}

export function formatNoiseReport(report: NoiseReport): string {
  const formatPercent = (value: number | null): string => (value === null ? '' : ` (${value}%)`);
  const table = formatTextTable([
    [t('Scores'), report.scores.join(', ')],
    [
      t('Drift'),
      t('{drift}{driftPercent} around a median of {median}', {
        drift: report.drift,
        driftPercent: formatPercent(report.driftPercent),
        median: report.median,
      }),
    ],
    [t('Time'), t('about {secondsPerStep} per step', { secondsPerStep: describeSeconds(report.secondsPerStep) })],
  ]);
  const lines =
    report.drift === 0
      ? [t('The check is steady: --min-gain 0 will do.')]
      : [
          t('The noise calls for --min-gain {minGain}{minGainPercent}.', {
            minGain: report.minGain,
            minGainPercent: formatPercent(report.minGainPercent),
          }),
          t('To lower it, count work instead of timing it, or use --runs 3 --paired.'),
        ];
  if (report.covered === false)
    lines.push(t("This climb's min gain is within the drift, so noise can win a step: relock."));
  if (report.guardFailure)
    lines.push(t('No step can be kept while {guardFailure}.', { guardFailure: toPrintableLine(report.guardFailure) }));
  return `${table}\n\n${lines.join('\n')}`;
}
