import { existsSync, mkdirSync } from 'node:fs';
import path from 'node:path';
import { html, raw } from 'hono/html';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { CannotCheckError } from '../../core/errors.js';
import { getCurrentLocale, t } from '../../core/messages.js';
import type { Project } from '../../core/project.js';
import { readTextFileLossy } from '../../core/text-file.js';
import { REPORT_MARK } from '../../stand/workspace/exclusions.js';
import { renderClimbSection } from './climb-section.js';
import { renderEvalSection } from './eval-section.js';
import { collectReportData, type ReportData, type ReportSources } from './collect.js';
import { renderLintSection } from './lint-section.js';
import { renderOverview } from './overview.js';
import type { Html } from './elements.js';
import { renderStandSection } from './stand-section.js';
import { STYLE } from './style.js';

const MAX_REPORT_BYTES = 256 * 1024 * 1024;

/**
 * Writes the HTML report to `options.out`, and returns its path. Throws if that file has content that is not a report.
 */
export async function writeReport(
  project: Project,
  options: ReportSources & { out: string },
  onNotice: (text: string) => void,
): Promise<string> {
  const file = path.resolve(project.cwd, options.out);
  const existing = existsSync(file) ? readTextFileLossy(file, MAX_REPORT_BYTES).text : '';
  if (existing !== '' && !existing.includes(REPORT_MARK)) {
    throw new CannotCheckError(
      t('{file} already exists, and is not a bxshef report.', { file }),
      t('Give another --out.'),
    );
  }
  const page = await renderPage(await collectReportData(project, options, onNotice), path.basename(project.configDir));
  mkdirSync(path.dirname(file), { recursive: true });
  writeFileAtomic(file, `${page.toString()}\n`);
  return file;
}

/**
 * Renders the whole page. The Content Security Policy is a second defence: unescaped markup could neither run nor load
 * anything.
 */
function renderPage(results: ReportData, name: string): Html {
  const { lint, eval: evalData, stand, climbs } = results;
  return html`<!doctype html>
    <html lang="${getCurrentLocale()}">
      <head>
        <meta charset="utf-8" />
        <meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        ${raw(REPORT_MARK)}
        <title>${name}: ${t('bxshef report')}</title>
        ${raw(`<style>${STYLE}</style>`)}
      </head>
      <body>
        <h1>${name} <span class="quiet">${t('bxshef report')}</span></h1>
        ${renderOverview(results)} ${lint?.findings.length ? renderLintSection(lint) : ''}
        ${evalData && renderEvalSection(evalData.result, evalData.savedAt)}
        ${stand && renderStandSection(stand.latest, stand.runs)} ${climbs.map(renderClimbSection)}
      </body>
    </html>`;
}
