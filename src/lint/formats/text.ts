import { t } from '../../core/messages.js';
import { escapeControlCharacters, toPrintableLine, type Paint } from '../../output/terminal.js';
import type { Finding, LintResult, FindingLocation, SkillsDirectorySummary } from '../result.js';
import { countSkippedByCause } from './coverage.js';
import { groupFindings, formatOtherLocations } from './finding-groups.js';

const EXCERPT_WIDTH = 110;
const EXCERPT_LEFT_CONTEXT = 50;

/** Returns the sections of the text report that precede the summary line. */
export function formatLintDetails(result: LintResult, paint: Paint, verbose: boolean): string[] {
  const { findings, symbols, folders: directories } = result;
  const parts = groupFindings(findings).map((group) => {
    const otherLocations = formatOtherLocations(group, verbose);
    return formatFinding(group[0], paint) + (otherLocations && `  ${toPrintableLine(otherLocations)}\n`);
  });
  if (directories.length > 1 || directories[0]!.notReadBy.length > 0) {
    parts.push(
      formatCountedList(
        t('Skills:'),
        directories.map((skillsDirectory) => [skillsDirectory.skills, describeSkillsDirectory(skillsDirectory)]),
      ),
    );
  }
  if (verbose && symbols?.skipped.length) {
    const lines = symbols.skipped.map(
      (name) => `  ${formatLocation(name)} ${toPrintableLine(`${name.symbol}: ${name.reason}`)}`,
    );
    parts.push(`${t('Skipped names:')}\n${lines.join('\n')}\n`);
  }
  if (symbols?.skipped.length) {
    const causes = countSkippedByCause(result);
    parts.push(
      formatCountedList(
        t('Names not checked:'),
        causes.map(({ count, reason, remedy }) => [count, `${reason}. ${remedy}`]),
      ),
    );
  }
  const fixable = findings.filter((finding) => finding.fixable).length;
  if (fixable > 0)
    parts.push(t('bxshef lint --fix repairs {fixable, plural, one {# finding} other {# findings}}.', { fixable }));
  return parts;
}

function formatCountedList(title: string, rows: [count: number, text: string][]): string {
  return `${title}\n${rows.map(([count, text]) => `${String(count).padStart(6)} ${toPrintableLine(text)}\n`).join('')}`;
}

function describeSkillsDirectory({ dir: directory, notReadBy }: SkillsDirectorySummary): string {
  return notReadBy.length > 0
    ? t('in {directory}, which is not read by {clients}', { directory, clients: notReadBy.join(', ') })
    : t('in {directory}', { directory });
}

function formatFinding(finding: Finding, paint: Paint): string {
  const { severity, rule, message, line } = finding;
  const label = paint(severity === 'error' ? 'red' : 'yellow', severity);
  const header = `${paint('bold', formatLocation(finding))} ${label} ${rule}: ${toPrintableLine(message)}\n`;
  if (finding.sourceLine.trim() === '') return header;
  const { text, caret } = extractExcerpt(finding);
  const gutter = `  ${line} | `;
  return `${header}${paint('dim', gutter)}${text}\n${paint('dim', '| '.padStart(gutter.length))}${' '.repeat(caret)}^\n`;
}

function formatLocation({ file, line, column }: FindingLocation): string {
  return `${toPrintableLine(file)}:${line}:${column}`;
}

/** Returns the part of `sourceLine` around `column`, and the position of the caret in it. */
function extractExcerpt({ sourceLine, column }: Finding): { text: string; caret: number } {
  const escapeText = (text: string): string => escapeControlCharacters(text.replaceAll('\t', ' '));
  const start = column > EXCERPT_WIDTH - 20 ? column - 1 - EXCERPT_LEFT_CONTEXT : 0;
  const end = start + EXCERPT_WIDTH;
  const before = (start > 0 ? '…' : '') + escapeText(sourceLine.slice(start, column - 1));
  const after = escapeText(sourceLine.slice(column - 1, end)) + (end < sourceLine.length ? '…' : '');
  return { text: before + after, caret: [...before].length };
}
