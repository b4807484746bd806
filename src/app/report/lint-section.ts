import { html } from 'hono/html';
import { t } from '../../core/messages.js';
import { getLintExitStatus, type LintResult } from '../../lint/result.js';
import { renderBadge, renderTable, type Cell, type Html } from './elements.js';

const MAX_FINDINGS = 200;

export function renderLintBadge(result: LintResult): Html {
  return getLintExitStatus(result) === 0 ? renderBadge('good', 'passed') : renderBadge('bad', 'failed');
}

export function formatLintCounts({ skills, errors, warnings }: LintResult): string {
  return t(
    '{skills, plural, one {# skill} other {# skills}}: {errors, plural, one {# error} other {# errors}}, {warnings, plural, one {# warning} other {# warnings}}',
    { skills, errors, warnings },
  );
}

export function renderLintSection(result: LintResult): Html {
  const errorsFirst = result.findings.toSorted(
    (a, b) => Number(b.severity === 'error') - Number(a.severity === 'error'),
  );
  const rows = errorsFirst
    .slice(0, MAX_FINDINGS)
    .map(({ severity, file, line, message, rule }): Cell[] => [
      renderBadge(severity === 'error' ? 'bad' : 'unsure', severity),
      `${file}:${line}`,
      message,
      rule,
    ]);
  const omittedCount = errorsFirst.length - rows.length;
  return html`<section id="lint">
    <h2>Lint ${renderLintBadge(result)}</h2>
    <p>${formatLintCounts(result)}</p>
    <p class="quiet">${t('The skills as they were when this page was written.')}</p>
    ${renderTable([t('Severity'), t('Where'), t('Finding'), t('Rule')], rows)}
    ${omittedCount > 0 ? html`<p>${t('bxshef lint lists {rest} more.', { rest: omittedCount })}</p>` : ''}
  </section>`;
}
