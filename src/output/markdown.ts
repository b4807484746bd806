import { toPrintableLine } from './terminal.js';

/** Escapes untrusted `text` as one line of Markdown that renders literally: no markup, HTML, link or mention. */
export function escapeMarkdownText(text: string): string {
  return toPrintableLine(text)
    .replace(/[\\`*_[\]|~#!$]|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)]/gi, '\\$&')
    .replace(/[&<>@]/g, (character) => ({ '&': '&amp;', '<': '&lt;', '>': '&gt;' })[character] ?? '&#64;');
}

/** Returns a Markdown table whose header is the first row. Cells are escaped, so they may contain untrusted text. */
export function formatMarkdownTable([header = [], ...rows]: readonly (readonly string[])[]): string {
  const formatRow = (cells: readonly string[]): string => `| ${cells.map(escapeMarkdownText).join(' | ')} |`;
  return [formatRow(header), `|${' --- |'.repeat(header.length)}`, ...rows.map(formatRow)].join('\n');
}
