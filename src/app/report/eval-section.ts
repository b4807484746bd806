import { html } from 'hono/html';
import { t } from '../../core/messages.js';
import { formatColumnLabel, buildDifferenceRows, buildRecallRows } from '../../eval/formats/selector-tables.js';
import * as labels from '../../eval/formats/labels.js';
import { countTrialErrors } from '../../eval/gate.js';
import { getAnsweredPicks, isHit } from '../../eval/scoring.js';
import type { CaseResult, EvalResult, Gate } from '../../eval/types.js';
import {
  renderBadge,
  renderList,
  formatUtcMinute,
  renderSubsection,
  renderTable,
  type Html,
  type Tone,
} from './elements.js';

const TONES: Record<Gate, Tone> = { passed: 'good', failed: 'bad', inconclusive: 'unsure', 'not-enforced': 'unsure' };
/** Past this many rows, the matrix shows only those with the most misses. */
const MAX_MATRIX_ROWS = 30;

export function renderEvalSection(result: EvalResult, savedAt: Date): Html {
  const title = html`<h2>Eval ${renderGateBadge(result)}</h2>`;
  if (!result.selectors) return html`<section id="eval">${title}${renderSelectorResult(result, savedAt)}</section>`;
  return html`<section id="eval">
    ${title} ${renderSubsection(t('Recall by selector'), renderRowsWithHeader(buildRecallRows(result)))}
    ${renderSubsection(t('Phrases on which they differ'), renderRowsWithHeader(buildDifferenceRows(result)))}
    ${result.selectors.map(
      (selectorResult) =>
        html`<details>
          <summary>${formatColumnLabel(selectorResult)} ${renderGateBadge(selectorResult)}</summary>
          ${renderSelectorResult(selectorResult, savedAt)}
        </details>`,
    )}
  </section>`;
}

export function renderGateBadge({ gate }: EvalResult): Html {
  return renderBadge(TONES[gate], gate === 'not-enforced' ? t('not enforced') : gate);
}

function renderRowsWithHeader([header = [], ...rows]: string[][]): Html | '' {
  return renderTable(header, rows);
}

function renderSelectorResult(result: EvalResult, savedAt: Date): Html {
  const misses = result.cases
    .filter((caseResult) => caseResult.hits < getAnsweredPicks(caseResult).length)
    .map((caseResult) => [
      caseResult.input,
      labels.formatExpectation(caseResult),
      caseResult.picks.map(labels.formatPickLabel).join(', '),
      `${caseResult.file}:${caseResult.line}`,
    ]);
  return html`<p>${labels.formatEvalSummaryLine(result)}</p>
    <p class="quiet">${formatUtcMinute(savedAt)}; ${labels.formatUsageLine(result)}</p>
    ${renderList([...(result.baseline ? [labels.formatBaselineSummary(result.baseline)] : []), ...labels.listEvalWarnings(result)])}
    ${renderSubsection(t('Errors'), renderTable([t('Cause'), t('Trials')], countTrialErrors(result)))}
    ${renderSubsection(t('Confusion matrix'), renderConfusionMatrix(result.cases))}
    ${renderSubsection(t('Misses'), renderTable([t('Phrase'), t('Expected'), t('Picked'), t('Where')], misses))}
    ${renderSubsection(t('Skills'), renderRowsWithHeader(labels.buildSkillRows(result)))}`;
}

interface MatrixRow {
  label: string;
  picks: Map<string, { trialCount: number; isCorrect: boolean }>;
  missCount: number;
}

function buildMatrixRows(cases: readonly CaseResult[]): MatrixRow[] {
  const rows = new Map<string, MatrixRow>();
  for (const caseResult of cases) {
    for (const pick of getAnsweredPicks(caseResult)) {
      const isCorrect = isHit(caseResult, pick);
      // If a phrase has several expected skills, a hit is counted in the row of the skill that was picked.
      const label = isCorrect && !caseResult.rejected ? pick : labels.formatExpectation(caseResult);
      const row = rows.getOrInsertComputed(label, () => ({ label, picks: new Map(), missCount: 0 }));
      row.picks.set(pick, { trialCount: (row.picks.get(pick)?.trialCount ?? 0) + 1, isCorrect });
      if (!isCorrect) row.missCount++;
    }
  }
  return [...rows.values()];
}

function renderConfusionMatrix(cases: readonly CaseResult[]): Html | '' {
  const allRows = buildMatrixRows(cases);
  if (allRows.length === 0) return '';
  const rows = allRows
    .toSorted((a, b) => b.missCount - a.missCount)
    .slice(0, MAX_MATRIX_ROWS)
    .sort((a, b) => (a.label < b.label ? -1 : 1));
  const columns = [...new Set(rows.flatMap(({ picks }) => [...picks.keys()]))].sort();
  const renderCell = ({ picks }: MatrixRow, column: string): Html => {
    const cell = picks.get(column);
    return cell ? html`<td class="${cell.isCorrect ? 'good' : 'bad'}">${cell.trialCount}</td>` : html`<td></td>`;
  };
  const legend = [
    t('Trials by what was expected (rows) and what was picked (columns).'),
    allRows.length > rows.length &&
      t('These are the {count} rows of {total} with the most misses.', { count: rows.length, total: allRows.length }),
  ];
  return html`<p class="quiet">${legend.filter(Boolean).join(' ')}</p>
    <div class="scroll">
      <table class="matrix">
        <thead>
          <tr>
            <td></td>
            ${columns.map((name) => html`<th scope="col"><span>${name}</span></th>`)}
          </tr>
        </thead>
        <tbody>
          ${rows.map(
            (row) =>
              html`<tr>
                <th scope="row">${row.label}</th>
                ${columns.map((name) => renderCell(row, name))}
              </tr>`,
          )}
        </tbody>
      </table>
    </div>`;
}
