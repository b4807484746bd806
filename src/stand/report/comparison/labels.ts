import { formatTruncatedList } from '../../../core/lists.js';
import { t } from '../../../core/messages.js';
import type { Comparison } from './compare.js';
import type { Difference, Regression } from './difference.js';
import type { SkillEffect } from './skill-effects.js';

/** A smaller difference is a floating-point error. */
const MIN_CHANGE = 1e-9;

export function formatSkillHeader(): string[] {
  return [
    t('skill'),
    t('answer'),
    t('items passed (95%)'),
    t('taken'),
    t('extra tokens'),
    t('extra time'),
    t('guesses'),
  ];
}

export function formatComparisonHeading({ against, solver, baseline, tasks }: Comparison): string {
  const sides = { a: ['A', 'B'], 'previous-b': [t('the previous B'), 'B'], solver: [baseline, solver] };
  const [before = '', after = ''] = sides[against];
  const compared = t('From {before} to {after}, on {count, plural, one {# task} other {# tasks}}', {
    before,
    after,
    count: tasks.length,
  });
  if (against === 'solver') return compared;
  const heading = solver ? t('{compared}, by {solver}', { compared, solver }) : compared;
  const hasSameInputs = tasks.every(({ sameModelAndLibrary }) => sameModelAndLibrary);
  return hasSameInputs ? heading : t('{heading}; the model or the library differs', { heading });
}

/**
 * Returns the cells of a row under `formatSkillHeader`. Tokens and time are the increase per attempt with the skills.
 */
export function formatSkillRow(effect: SkillEffect): string[] {
  const { skill, solver, verdict, gain, interval, attempts, taken, extraTokens, extraSeconds } = effect;
  const formatPoints = (fraction: number): string => formatSignedInteger(fraction * 100);
  const guesses = [
    effect.guessesPrevented.length > 0 && t('{count} prevented', { count: effect.guessesPrevented.length }),
    effect.guessesCaused.length > 0 && t('{count} caused', { count: effect.guessesCaused.length }),
  ];
  return [
    solver ? `${skill} (${solver})` : skill,
    { helps: t('helps'), hurts: t('hurts'), inconclusive: t("can't tell yet") }[verdict],
    gain === null || !interval
      ? '-'
      : t('{gain}% ({low} to {high})', {
          gain: formatPoints(gain),
          low: formatPoints(interval[0]),
          high: formatPoints(interval[1]),
        }),
    attempts > 0 ? `${taken}/${attempts}` : '-',
    extraTokens === null ? '-' : formatSignedInteger(extraTokens),
    extraSeconds === null ? '-' : t('{seconds} s', { seconds: formatSignedInteger(extraSeconds) }),
    guesses.filter(Boolean).join(', ') || '-',
  ];
}

/** Returns the notes below the table: the guessed symbols, and why a verdict is inconclusive. */
export function formatSkillNotes(effects: readonly SkillEffect[]): string[] {
  const formatSkillName = (effect: SkillEffect): string => formatSkillRow(effect)[0]!;
  const descriptionsByReason: Record<NonNullable<SkillEffect['reason']>, string> = {
    'no-task': t('no task of this run calls for it'),
    'nothing-measured': t('no item was answered in both modes'),
    'never-taken': t('the solver never took it'),
    'within-noise': t('add repeats or tasks'),
    unverified: t('the difference depends on checks that timed out or were not reached'),
    inherited: t('the difference may come from an earlier task; start its task from a directory'),
  };
  const reasons = Object.entries(descriptionsByReason).flatMap(([reason, description]) => {
    const names = effects.filter((effect) => effect.reason === reason).map(formatSkillName);
    return names.length > 0 ? [`${formatTruncatedList(names)}: ${description}`] : [];
  });
  const guesses = effects.flatMap((effect) => [
    ...(effect.guessesPrevented.length > 0
      ? [
          t('{skill} prevented: {guessesPrevented}', {
            skill: formatSkillName(effect),
            guessesPrevented: formatTruncatedList(effect.guessesPrevented),
          }),
        ]
      : []),
    ...(effect.guessesCaused.length > 0
      ? [
          t('{skill} caused: {guessesCaused}', {
            skill: formatSkillName(effect),
            guessesCaused: formatTruncatedList(effect.guessesCaused),
          }),
        ]
      : []),
  ]);
  return [...guesses, ...reasons];
}

/** Returns the effects that have a task. A large set has many without one, so those appear only in the notes. */
export function filterEffectsWithTasks(effects: readonly SkillEffect[]): SkillEffect[] {
  return effects.filter(({ tasks }) => tasks.length > 0);
}

function formatSignedInteger(value: number): string {
  const rounded = Math.round(value);
  return rounded > 0 ? `+${rounded}` : String(rounded);
}

export function formatDifferenceRow(
  difference: Difference,
): [measure: string, before: string, after: string, noise: string] {
  return [getMeasureLabel(difference), ...formatValues(difference), describeNoise(difference)];
}

export function formatRegression(regression: Regression): string {
  const { task, item = getMeasureLabel(regression) } = regression;
  const change = `${formatValues(regression).join(' -> ')}, ${describeNoise(regression)}`;
  return t('task {task}, {item}: {change}', { task, item, change });
}

function getMeasureLabel({ measure }: Difference): string {
  return {
    items: t('items'),
    edits: t('edits'),
    guesses: t('guesses'),
    cost: t('cost'),
    tokens: t('tokens'),
    seconds: t('seconds'),
  }[measure];
}

/** Formats `before` and `after`, with as many extra decimals as are needed for unequal values to look unequal. */
function formatValues(difference: Difference & Pick<Regression, 'item'>): [before: string, after: string] {
  const { measure, item, before, after } = difference;
  const formatValue = (value: number, decimals: number): string => {
    if (item) return `${Number((value * 100).toFixed(decimals))}%`;
    return measure === 'cost' ? `$${value.toFixed(decimals)}` : String(Number(value.toFixed(decimals)));
  };
  let decimals = item || measure === 'tokens' ? 0 : 2;
  while (Math.abs(before - after) >= MIN_CHANGE && formatValue(before, decimals) === formatValue(after, decimals))
    decimals++;
  return [formatValue(before, decimals), formatValue(after, decimals)];
}

function describeNoise({ before, after, noise, p }: Difference): string {
  if (Math.abs(before - after) < MIN_CHANGE) return t('no change');
  if (p === null) return t('noise unknown without --repeat');
  const pValue = p < 0.001 ? 'p < 0.001' : `p = ${p.toFixed(3)}`;
  return noise === 'beyond' ? t('beyond noise ({pValue})', { pValue }) : t('within noise ({pValue})', { pValue });
}
