import { t } from '../../core/messages.js';
import { formatMinGain } from './score.js';
import type { Climb, ClimbPlan, ClimbSettings } from './types.js';
import { renderPage, type Page, type PageFormat } from './page.js';
import {
  describeBudget,
  describeSeconds,
  listCheckLabels,
  listGuardLabels,
  getHoldoutLabel,
  createNoiseRow,
} from './labels.js';

interface CardValues {
  score: string;
  bar: string | number | null;
  holdout: string;
  stepDuration: string;
  noise?: number;
}

export function formatClimbCard(climb: Climb, format: PageFormat): string {
  const baselineSuffix =
    climb.best === climb.baseline ? '' : t(' ({baseline} at the start)', { baseline: climb.baseline });
  const values = {
    score: t('{best} now{start}', { best: climb.best, start: baselineSuffix }),
    bar: climb.target,
    holdout: climb.holdout ? t(' ({baseline} at the start)', { baseline: climb.holdout.baseline }) : '',
    stepDuration: t(' (about {secondsPerStep} a step)', { secondsPerStep: describeSeconds(climb.secondsPerStep) }),
    noise: climb.noise,
  };
  return renderPage(buildCardPage(climb, values), format);
}

/** Formats the card of a climb that has not been measured yet. */
export function formatPlanCard(plan: ClimbPlan, format: PageFormat): string {
  const bar = plan.bar
    ? 'value' in plan.bar
      ? plan.bar.value
      : t('{times}x better', { times: plan.bar.times })
    : null;
  return renderPage(buildCardPage(plan, { score: t('not measured yet'), bar, holdout: '', stepDuration: '' }), format);
}

function buildCardPage({ name, settings, repositories, budget }: ClimbPlan | Climb, values: CardValues): Page {
  const directionLabel = settings.direction === 'min' ? t('lower is better') : t('higher is better');
  const branches = repositories.map(({ path, branch }) =>
    path === '.' ? branch : t('{branch} in {path}', { branch, path }),
  );
  return {
    title: t('Climb card: {name}', { name }),
    lead: t('Goal: {goal}', { goal: settings.goal }),
    rows: [
      [
        t('Score'),
        `${directionLabel}: ${values.score}, ${values.bar === null ? t('no bar') : t('bar {bar}', { bar: values.bar })}`,
      ],
      [t('Check'), describeCheck(settings)],
      ...createNoiseRow(values.noise),
      [t('Guards'), listGuardLabels(settings).join(', ') || t('none')],
      [t('Holdout'), getHoldoutLabel(settings) + values.holdout],
      [t('Locked'), settings.locks.join(', ') || t('nothing')],
      [t('Limit'), describeBudget(budget) + values.stepDuration],
      [t('Branch'), branches.join(', ')],
    ],
  };
}

function describeNoMatch({ checks, noMatch, mustMatch }: ClimbSettings): string {
  if (!noMatch && !mustMatch) return t('the baseline decides what no match means');
  const strictChecks = checks.filter((check) => (noMatch ? noMatch === 'no-score' : mustMatch?.includes(check)));
  if (strictChecks.length === 0) return t('no match scores 0');
  return strictChecks.length === checks.length
    ? t('no match is no score')
    : t('no match is no score for {list}, else 0', { list: strictChecks.join(', ') });
}

function describeCheck(settings: ClimbSettings): string {
  const { scorePattern, runs, paired, prepare, minGain } = settings;
  const parts = [
    listCheckLabels(settings).join(' + '),
    scorePattern !== undefined &&
      t('scored by {scorePattern}, {settings}', { scorePattern, settings: describeNoMatch(settings) }),
    runs > 1 && t('{runs, plural, one {# run} other {# runs}}', { runs }),
    paired && t('paired'),
    prepare !== undefined && t('after {prepare}', { prepare }),
    minGain.amount > 0 && t('min gain {minGain}', { minGain: formatMinGain(minGain) }),
  ];
  return parts.filter(Boolean).join(', ');
}
