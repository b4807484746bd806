import { html } from 'hono/html';
import { escapeControlCharacters } from '../../output/terminal.js';

/**
 * The `html` tag escapes every interpolated value that is not itself `Html`, so untrusted text cannot become markup.
 */
export type Html = ReturnType<typeof html>;
export type Cell = Html | string | number;
export type Tone = 'good' | 'bad' | 'unsure';

export function renderBadge(tone: Tone, label: string): Html {
  return html`<span class="badge ${tone}">${label}</span>`;
}

/** Returns an empty string if `rows` is empty. */
export function renderTable(header: readonly string[], rows: readonly (readonly Cell[])[]): Html | '' {
  if (rows.length === 0) return '';
  const renderCell = (value: Cell): Html =>
    html`<td>${typeof value === 'string' ? escapeControlCharacters(value) : value}</td>`;
  return html`<div class="scroll">
    <table>
      <thead>
        <tr>
          ${header.map((name) => html`<th scope="col">${name}</th>`)}
        </tr>
      </thead>
      <tbody>
        ${rows.map(
          (row) =>
            html`<tr>
              ${row.map(renderCell)}
            </tr>`,
        )}
      </tbody>
    </table>
  </div>`;
}

export function renderList(items: readonly string[]): Html | '' {
  return items.length > 0
    ? html`<ul>
        ${items.map((item) => html`<li>${escapeControlCharacters(item)}</li>`)}
      </ul>`
    : '';
}

/** Renders `content` under the heading `title`, or returns an empty string if `content` is empty. */
export function renderSubsection(title: string, content: Html | ''): Html | '' {
  return (
    content &&
    html`<h3>${title}</h3>
      ${content}`
  );
}

export function formatUtcMinute(time: Date | string): string {
  return `${new Date(time).toISOString().slice(0, 16).replace('T', ' ')} UTC`;
}
