import { t } from '../core/messages.js';
import { truncateText } from './terminal.js';

/** GitHub discards a step's whole summary if it is larger. */
export const MAX_JOB_SUMMARY_BYTES = 1024 * 1024;
/** Prevents one row from using the whole budget of its section. */
const MAX_LINE_LENGTH = 4096;
const LIST_OR_TABLE_ROW = /^[-|] /;

/**
 * Truncates `markdown` to `maxBytes`. Sections share the budget equally, and a short one passes its surplus to the
 * longer ones, so no section displaces another. A truncated section ends with the number of omitted rows.
 */
export function truncateMarkdown(markdown: string, maxBytes: number): string {
  if (Buffer.byteLength(markdown) <= maxBytes) return markdown;
  const sections = markdown.split(/^(?=#+ )/m);
  const sectionsBySize = sections
    .map((section, index) => ({ section, index, byteCount: Buffer.byteLength(section) }))
    .sort((a, b) => a.byteCount - b.byteCount);
  let remainingBytes = maxBytes;
  for (const [rank, { section, index, byteCount }] of sectionsBySize.entries()) {
    const budget = remainingBytes / (sections.length - rank);
    sections[index] = byteCount <= budget ? section : truncateSection(section, budget);
    remainingBytes -= Buffer.byteLength(sections[index]);
  }
  return sections.join('');
}

function truncateSection(section: string, maxBytes: number): string {
  const lines = section.split('\n').map((line) => `${truncateText(line, MAX_LINE_LENGTH)}\n`);
  let remainingBytes = maxBytes - Buffer.byteLength(formatOmissionNote(lines.length));
  if (remainingBytes < 0) return '';
  const endIndex = lines.findIndex((line) => (remainingBytes -= Buffer.byteLength(line)) < 0);
  if (endIndex === -1) return lines.join('');
  const omittedCount = lines.slice(endIndex).filter((line) => LIST_OR_TABLE_ROW.test(line)).length;
  return lines.slice(0, endIndex).join('') + formatOmissionNote(omittedCount);
}

function formatOmissionNote(omittedCount: number): string {
  return `\n${t("Rows left out to fit GitHub's size limit: {omittedCount}.", { omittedCount })}\n\n`;
}
