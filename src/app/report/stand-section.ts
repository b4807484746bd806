import { html } from 'hono/html';
import { t } from '../../core/messages.js';
import { formatRatio } from '../../eval/gate.js';
import type { Comparison } from '../../stand/report/comparison/compare.js';
import {
  formatComparisonHeading,
  formatDifferenceRow,
  formatRegression,
} from '../../stand/report/comparison/labels.js';
import type { StandReport } from '../../stand/report/report.js';
import { listSolverChoices } from '../../stand/results/store.js';
import type { Mode, StoredRun } from '../../stand/results/types.js';
import { selectScoredAttempts, computeRunScore } from '../../stand/results/verdict.js';
import { renderLineChart, type Series } from './chart.js';
import { renderList, formatUtcMinute, renderSubsection, renderTable, type Html } from './elements.js';
import { renderAttempt, renderVerdictBadge } from './stand-attempt.js';

export function formatStandSummary({ score, attempts, settings }: StandReport): string {
  const scoreText =
    score === null
      ? t('No score')
      : t('{percent}% of checklist items passed', { percent: Math.floor(score * 100 + 1e-9) });
  const solvers = listSolverChoices(settings).map(({ solver }) => solver);
  const { portal, target = '' } = settings;
  const location = portal ? t('on the portal "{portal}"', { portal }) : t('on the target "{target}"', { target });
  return t('{share}, in {count, plural, one {# attempt} other {# attempts}} by {solvers} {location}.', {
    share: scoreText,
    count: selectScoredAttempts(attempts).length,
    solvers: solvers.join(', '),
    location,
  });
}

/** Renders the latest run in full, and the trend of the earlier `runs`. */
export function renderStandSection(report: StandReport, runs: readonly StoredRun[]): Html {
  const latest = runs.at(-1)!;
  const { verdict, attempts, missing, comparisons } = report;
  return html`<section id="stand">
    <h2>${t('Stand')} ${renderVerdictBadge(verdict)}</h2>
    <p>${formatStandSummary(report)}</p>
    <p class="quiet">${formatUtcMinute(latest.startedAt)}; ${t('run {id}', { id: latest.id })}</p>
    ${renderList(missing.map((name) => t('There is no result for {name}.', { name })))}
    ${comparisons.map(renderComparison)} ${renderSubsection(t('Trend'), renderTrend(runs, latest))}
    ${renderSubsection(t('Tasks'), attempts.length > 0 ? html`${attempts.map(renderAttempt)}` : '')}
  </section>`;
}

function renderComparison(comparison: Comparison): Html | '' {
  const { against, solver = '', baseline = '' } = comparison;
  const sides = {
    a: [t('A, without skills'), t('B, with skills')],
    'previous-b': [t('Previous B'), t('B, with skills')],
    solver: [baseline, solver],
  };
  const header = [t('Measure'), ...sides[against], t('Noise')];
  const regressionLines = comparison.regressions.map((regression) => {
    const line = formatRegression(regression);
    return regression.noise === 'beyond' ? t('Worse: {regression}', { regression: line }) : line;
  });
  return renderSubsection(
    formatComparisonHeading(comparison),
    html`${renderTable(header, comparison.differences.map(formatDifferenceRow))}${renderList(regressionLines)}`,
  );
}

/**
 * Charts the runs that are comparable with `latest`. A different solver or checklist would show a change that did not
 * happen.
 */
function renderTrend(runs: readonly StoredRun[], latest: StoredRun): Html | '' {
  const computeComparabilityKey = ({
    settings: { solver, solverModel, rivals, rounds, portal },
    results,
  }: StoredRun): string => {
    const items = results.flatMap(({ task, items: taskItems }) => taskItems.map(({ key }) => `${task} ${key}`));
    return JSON.stringify([solver, solverModel, rivals, rounds, portal, [...new Set(items)].sort()]);
  };
  const comparableRuns = runs.filter((run) => computeComparabilityKey(run) === computeComparabilityKey(latest));
  if (comparableRuns.length < 2) return '';
  const buildPoints = (mode: Mode): Series['points'] =>
    comparableRuns.flatMap((run, index) => {
      const results = run.results.filter((result) => result.mode === mode);
      const score = computeRunScore(results, run.planned.length - run.results.length);
      return score === null
        ? []
        : [
            {
              x: index + 1,
              y: score,
              label: t('{score} on {time}', { score: formatRatio(score), time: formatUtcMinute(run.startedAt) }),
            },
          ];
    });
  const series: Series[] = [
    { name: t('B, with skills'), style: 'main', points: buildPoints('b') },
    { name: t('A, without skills'), style: 'other', points: buildPoints('a') },
  ];
  return html`<p class="quiet">
      ${t('The share of items passed in each run with this solver, model, portal and checklist.')}
    </p>
    ${renderLineChart({ xLabel: t('run'), series, includedValues: [0, 1] })}`;
}
