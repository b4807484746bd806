import { CannotCheckError, type ExitStatus } from '../core/errors.js';
import { t } from '../core/messages.js';
import type { EvalTotals } from './scoring.js';
import type { EvalPlan } from './settings.js';
import { listSelectorResults } from './combine-results.js';
import { computeRequiredSampleSize } from './statistics.js';
import type { EvalResult, SkillResult } from './types.js';

export interface Thresholds extends Pick<EvalPlan, 'repeat' | 'min' | 'minSkill' | 'maxErrors'> {
  enforced: boolean;
}

/**
 * Formats `ratio` with three decimals, rounded down, so that a score below the threshold never prints as equal to it.
 */
export function formatRatio(ratio: number | null): string {
  return ratio === null ? '-' : (Math.floor(ratio * 1000 + 1e-9) / 1000).toFixed(3);
}

export function evaluateGate(
  { score, errors, trials }: EvalTotals,
  skills: readonly SkillResult[],
  { enforced, min, minSkill = 0, maxErrors }: Thresholds,
): Pick<EvalResult, 'gate' | 'reasons'> {
  if (!enforced) {
    const reason = t('no model is set up, so --min {min} is not enforced', { min });
    return { gate: 'not-enforced', reasons: trials === 0 ? [t('no skill has phrases'), reason] : [reason] };
  }
  if (score === null || errors > maxErrors) {
    return {
      gate: 'inconclusive',
      reasons: [t('{errors} of {trials, plural, one {# trial} other {# trials}} got no answer', { errors, trials })],
    };
  }
  const skillsBelowMinimum = skills.filter(({ recall, neverPicked }) => (neverPicked ? 0 : (recall ?? 1)) < minSkill);
  const reasons = [
    ...(score < min ? [t('the score is below --min {min}', { min })] : []),
    ...(skillsBelowMinimum.length > 0
      ? [
          t('below --min-skill {minSkill}: {names}', {
            minSkill,
            names: skillsBelowMinimum.map(({ name }) => name).join(', '),
          }),
        ]
      : []),
  ];
  if (reasons.length > 0) return { gate: 'failed', reasons };
  const unmeasuredSkills = skills.filter(({ phrases, recall }) => minSkill > 0 && phrases > 0 && recall === null);
  if (unmeasuredSkills.length === 0) return { gate: 'passed', reasons };
  const names = unmeasuredSkills.map(({ name }) => name).join(', ');
  return {
    gate: 'inconclusive',
    reasons: [t('--min-skill cannot be checked: no phrase was answered for {names}', { names })],
  };
}

/**
 * Returns a note if `min` lies inside the confidence interval, so that another sample of phrases could reverse the
 * verdict.
 */
export function describeInsufficientSample(
  { score, interval: [low, high], phrases }: EvalTotals,
  min: number,
): string | undefined {
  if (score === null || min <= low || min >= high) return undefined;
  const requiredPhraseCount = computeRequiredSampleSize(score, min);
  return requiredPhraseCount > phrases && requiredPhraseCount <= 10_000
    ? t(
        'Too few phrases ({phrases}) to tell this score from --min {min}. About {needed} would do at this score; more repeats would not help.',
        { phrases, min, needed: requiredPhraseCount },
      )
    : t('Too few phrases ({phrases}) to tell this score from --min {min}. Add phrases; more repeats would not help.', {
        phrases,
        min,
      });
}

export function getEvalExitStatus({ gate }: EvalResult): ExitStatus {
  return gate === 'inconclusive' ? 2 : gate === 'failed' ? 1 : 0;
}

/** Returns each distinct error message with its trial count, most frequent first. */
export function countTrialErrors({ cases }: EvalResult): [message: string, trials: number][] {
  const counts = new Map<string, number>();
  for (const message of cases.flatMap(({ errors }) => errors ?? []))
    counts.set(message, (counts.get(message) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** Returns the error to print to stderr if any selector's gate is inconclusive, otherwise undefined. */
export function createInconclusiveError(result: EvalResult): CannotCheckError | undefined {
  const inconclusiveResult = listSelectorResults(result).find(({ gate }) => gate === 'inconclusive');
  if (!inconclusiveResult) return undefined;
  const [topErrorMessage] = countTrialErrors(inconclusiveResult)[0] ?? [];
  const cause = t('Inconclusive: {reasons}.', { reasons: inconclusiveResult.reasons.join('; ') });
  return new CannotCheckError(
    topErrorMessage === undefined ? cause : `${cause} ${topErrorMessage}`,
    inconclusiveResult.nextStep ??
      t(
        'Run it again, with a lower --concurrency or a higher --request-timeout if need be; --max-errors allows a few.',
      ),
  );
}
