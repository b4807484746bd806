import { html } from 'hono/html';
import { t } from '../../core/messages.js';
import { formatMeasurement } from '../../eval/formats/labels.js';
import type { SkillEffect } from '../../stand/report/comparison/skill-effects.js';
import {
  formatSkillHeader,
  formatSkillNotes,
  formatSkillRow,
  filterEffectsWithTasks,
} from '../../stand/report/comparison/labels.js';
import { renderGateBadge } from './eval-section.js';
import type { ReportData } from './collect.js';
import { renderLintBadge, formatLintCounts } from './lint-section.js';
import { renderBadge, renderList, renderTable, type Cell, type Html, type Tone } from './elements.js';
import { renderVerdictBadge } from './stand-attempt.js';
import { formatStandSummary } from './stand-section.js';

const TONES: Record<SkillEffect['verdict'], Tone> = { helps: 'good', hurts: 'bad', inconclusive: 'unsure' };

/** Renders the top of the page: one line for each tier, and the effect of each skill. */
export function renderOverview({ lint, eval: evalData, stand }: ReportData): Html {
  const renderTier = (name: string, verdict: Html, line: string): Html =>
    html`<dt>${name}</dt>
      <dd>${verdict} ${line}</dd>`;
  return html`<dl>
      ${lint && renderTier('Lint', renderLintBadge(lint), formatLintCounts(lint))}
      ${evalData && renderTier('Eval', renderGateBadge(evalData.result), [formatMeasurement(evalData.result), ...evalData.result.reasons].join('; '))}
      ${stand && renderTier(t('Stand'), renderVerdictBadge(stand.latest.verdict), formatStandSummary(stand.latest))}
    </dl>
    ${stand && renderSkillEffects(stand.latest.skills)}`;
}

function renderSkillEffects(effects: readonly SkillEffect[]): Html | '' {
  if (effects.length === 0) return '';
  const rows = filterEffectsWithTasks(effects).map((effect): Cell[] => {
    const [skill = '', answer = '', ...figures] = formatSkillRow(effect);
    return [skill, renderBadge(TONES[effect.verdict], answer), ...figures];
  });
  const header = formatSkillHeader().map((name) => name.charAt(0).toUpperCase() + name.slice(1));
  return html`<h2>${t('Does each skill help?')}</h2>
    <p class="quiet">
      ${t('With the skills against without, on the tasks that call for it. Tokens and time are for one attempt.')}
    </p>
    ${renderTable(header, rows)} ${renderList(formatSkillNotes(effects))}`;
}
