import { formatMarkdownTable, escapeMarkdownText } from '../../output/markdown.js';
import { formatTextTable } from '../../output/table.js';
import { toPrintableLine } from '../../output/terminal.js';

export type PageFormat = 'text' | 'markdown';

/** The content of a card or a report. All values are plain text, which `renderPage` escapes. */
export interface Page {
  title: string;
  lead: string;
  rows: [label: string, value: string][];
  /** A section with no bullets is omitted. */
  sections?: [heading: string, bullets: string[]][];
}

export function renderPage({ title, lead, rows, sections = [] }: Page, format: PageFormat): string {
  const isMarkdown = format === 'markdown';
  const escapeLine = (text: string): string => (isMarkdown ? escapeMarkdownText(text) : toPrintableLine(text));
  const formatHeading = (prefix: string, text: string): string =>
    isMarkdown ? `${prefix} ${escapeLine(text)}` : escapeLine(text);
  const lists = sections
    .filter(([, bullets]) => bullets.length > 0)
    .map(([name, bullets]) =>
      [formatHeading('##', name), ...bullets.map((bullet) => `- ${escapeLine(bullet)}`)].join('\n'),
    );
  const table = isMarkdown ? formatMarkdownTable([['', ''], ...rows]) : formatTextTable(rows);
  return [formatHeading('#', title), escapeLine(lead), table, ...lists].join('\n\n');
}

/** Formats `parts` as Markdown sections for a prompt, omitting those with no text. */
export function formatPromptSections(parts: [heading: string, text: string][]): string {
  return parts.flatMap(([heading, text]) => (text.trim() ? `## ${heading}\n\n${text.trim()}` : [])).join('\n\n');
}
