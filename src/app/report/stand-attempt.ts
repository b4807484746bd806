import { html } from 'hono/html';
import { t } from '../../core/messages.js';
import { formatChangeLabel } from '../../output/change-label.js';
import type { ItemAnswer, AttemptResult, ItemResult, Verdict } from '../../stand/results/types.js';
import { formatPassedItems } from '../../stand/report/text.js';
import { NO_SOLUTION_EVIDENCE } from '../../stand/results/verdict.js';
import { renderBadge, renderList, renderTable, type Cell, type Html, type Tone } from './elements.js';

const VERDICT_TONES: Record<Verdict, Tone> = { pass: 'good', fail: 'bad', inconclusive: 'unsure' };
const ANSWER_TONES: Record<ItemAnswer, Tone> = { yes: 'good', no: 'bad', unverified: 'unsure' };

export function renderVerdictBadge(verdict: Verdict): Html {
  return renderBadge(VERDICT_TONES[verdict], verdict);
}

function formatEvidence({ evidence, by }: ItemResult): string {
  if (by === 'judge') return t('{evidence} (by a judge)', { evidence });
  if (by === 'person') return t('{evidence} (by a person)', { evidence });
  return evidence === NO_SOLUTION_EVIDENCE ? t('no module') : evidence;
}

/** Renders one attempt as a `<details>` element, which is open if it is in mode B and did not pass. */
export function renderAttempt(result: AttemptResult): Html {
  const { task, title, mode, repeat, verdict, work, items, guesses = [], claims = [] } = result;
  const [firstSkill] = work?.skills ?? [];
  const facts = [
    result.solver,
    t('mode {mode}', { mode: mode.toUpperCase() }),
    repeat > 1 && t('repeat {repeat}', { repeat }),
    formatPassedItems([result]),
    firstSkill && t('took {name} as call {action}', { name: firstSkill.name, action: firstSkill.action }),
    work?.costUsd !== undefined && `$${work.costUsd.toFixed(2)}`,
  ];
  const checklist = items.map((item): Cell[] => [
    renderBadge(ANSWER_TONES[item.answer], item.answer),
    `${item.id}. ${item.text}`,
    formatEvidence(item),
  ]);
  const footprint = Object.entries(result.footprints).flatMap(([phase, changes]) =>
    changes.map(({ change, kind, name }) => [phase, formatChangeLabel(change), kind, name]),
  );
  const tickets = (work?.tickets ?? []).map(({ category, title: subject, body }) => [category, subject, body]);
  return html`<details ${verdict === 'pass' || mode === 'a' ? '' : 'open'}>
    <summary>
      ${renderVerdictBadge(verdict)} ${task}. ${title} <span class="quiet">${facts.filter(Boolean).join(', ')}</span>
    </summary>
    ${renderList([result.outage, work?.stopped?.reason].filter((reason) => reason !== undefined))}
    ${renderTable([t('Answer'), t('Item'), t('Evidence')], checklist)}
    ${renderList((result.coreTouched ?? []).map((file) => t('Core touched: {file}', { file })))}
    ${renderTable([t('Footprint after'), t('Change'), t('Kind'), t('Name')], footprint)}
    ${renderTable(
      [t('Guess'), t('Where'), t('Line for the skill')],
      guesses.map((guess) => [guess.symbol, `${guess.file}:${guess.line}`, guess.skillLine]),
    )}
    ${renderTable(
      [t('Claim'), t('Status'), t('Evidence')],
      claims.map(({ claim, status, evidence }) => [claim, status, evidence]),
    )}
    ${renderTable([t('Ticket'), t('Title'), t('Text')], tickets)}
  </details>`;
}
