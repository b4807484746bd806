import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { formatMarkdownTable, escapeMarkdownText } from '../../src/output/markdown.js';
import { createTextArbitrary } from '../support/text-arbitrary.js';

test('escaped text renders literally in Markdown', async () => {
  const markdown = new MarkdownIt({ html: true, linkify: true });
  await fc.assert(
    fc.property(createTextArbitrary(...'a1.*_`[]()<>|\\&#!~-+= ', '<b>', 'http://a.b', '&amp;'), (randomText) => {
      const text = `${randomText}x`.replace(/\s+/g, ' ').trim();
      const expectedHtml = markdown.utils.escapeHtml(text);
      expect(markdown.render(escapeMarkdownText(text))).toBe(`<p>${expectedHtml}</p>\n`);
      expect(markdown.render(formatMarkdownTable([['h'], [text]]))).toContain(`<td>${expectedHtml}</td>`);
    }),
    { seed: 4, numRuns: 1000 },
  );
});
