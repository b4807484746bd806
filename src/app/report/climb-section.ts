import { html } from 'hono/html';
import { t } from '../../core/messages.js';
import { listSteps } from '../../climb/state/summary.js';
import type { Climb } from '../../climb/state/types.js';
import type { FullReport } from '../../climb/run/report.js';
import { renderLineChart, type Series } from './chart.js';
import { renderBadge, renderList, renderSubsection, renderTable, type Html } from './elements.js';
import { formatOutcome } from '../../climb/state/labels.js';

export function renderClimbSection({ climb, page }: FullReport): Html {
  const { title, lead, rows, sections = [] } = page;
  const steps = listSteps(climb.log).map(({ step, outcome, score, idea, reason }) => [
    step,
    renderBadge(outcome === 'kept' ? 'good' : 'unsure', formatOutcome(outcome)),
    score ?? t('none'),
    idea,
    reason ?? '',
  ]);
  return html`<section class="climb">
    <h2>${title}</h2>
    <p>${lead}</p>
    <dl>
      ${rows.map(
        ([name, value]) =>
          html`<dt>${name}</dt>
            <dd>${value}</dd>`,
      )}
    </dl>

    ${renderSubsection(t('Score by step'), renderLineChart({ xLabel: t('step'), series: buildScoreSeries(climb), bar: climb.target ?? undefined }))}
    ${renderTable([t('Step'), t('Outcome'), t('Score'), t('Idea'), t('Why not')], steps)}
    ${sections.map(([heading, bullets]) => renderSubsection(heading, renderList(bullets)))}
  </section>`;
}

function buildScoreSeries({ log, baseline }: Climb): Series[] {
  const best: Series['points'] = [{ x: 0, y: baseline, label: t('baseline: {baseline}', { baseline }) }];
  const reverted: Series['points'] = [];
  let step = 0;
  for (const entry of log) {
    if (entry.kind === 'relock')
      best.push({ x: step, y: entry.score, label: t('relocked: {why}', { why: entry.why }) });
    if (entry.kind !== 'step') continue;
    step = entry.step;
    if (entry.score === null) continue;
    (entry.outcome === 'kept' ? best : reverted).push({
      x: step,
      y: entry.score,
      label: `${entry.score}: ${entry.idea}`,
    });
  }
  return [
    { name: t('best'), style: 'main', stepped: true, points: best },
    { name: t('reverted'), style: 'lost', points: reverted },
  ];
}
