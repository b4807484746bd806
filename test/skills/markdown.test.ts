import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { LineIndex } from '../../src/core/lines.js';
import { parseMarkdownBlocks } from '../../src/skills/markdown.js';

test('blocks have the same line ranges as with unmodified markdown-it', async () => {
  const referenceParser = new MarkdownIt('commonmark', { html: false }).disable(['reference', 'html_block']);
  const piece = fc.constantFrom('a', ' ', '  ', '\t', '\n', '\n', '\r\n', '```', '> ', '- ', '1. ', '# ', '===');
  const markdown = fc.array(piece, { maxLength: 30, size: 'max' }).map((pieces) => pieces.join(''));
  await fc.assert(
    fc.property(markdown, (text) => {
      const expected = referenceParser
        .parse(text, {})
        .filter(({ type }) => /^(?:paragraph_open|heading_open|fence|code_block)$/.test(type));
      const lines = new LineIndex(text);
      expect(parseMarkdownBlocks(text, 0).map(({ start, end }) => [start, end])).toEqual(
        expected.map(({ map }) => map!.map((line) => lines.getLineStart(line + 1))),
      );
    }),
    { seed: 1, numRuns: 2000 },
  );
});
