import MarkdownIt, { type Env, type Token } from 'markdown-it';
import { LineIndex } from '../core/lines.js';
import type { Block } from './types.js';

// Tables, link definitions and HTML stay prose. As an HTML block, a tag such as <example> would swallow a fence.
// Past `maxNesting` levels, 20 by default and two for each list, the library skips the rest of the document.
const parser = new MarkdownIt('commonmark', { html: false, maxNesting: 200 }).disable(['reference', 'html_block']);

/**
 * Only the positions of blocks are needed, so this subclass replaces the three most expensive steps of markdown-it's
 * block state.
 */
parser.block.State = class extends parser.block.State {
  /** Finds the lines with `LineIndex`; markdown-it's constructor would scan every character. */
  constructor(source: string, md: InstanceType<typeof MarkdownIt>, env: Env, tokens: Token[]) {
    super('', md, env, tokens);
    const lines = env.lines as LineIndex;
    this.src = source;
    let line = 0;
    for (let start = 0; start < source.length; line++) {
      let [contentStart, width] = [start, 0];
      for (; source[contentStart] === ' ' || source[contentStart] === '\t'; contentStart++) {
        width += source[contentStart] === ' ' ? 1 : 4 - (width % 4);
      }
      if (contentStart === source.length) break;
      const nextLineStart = lines.getLineStart(line + 2);
      this.markLine(
        line,
        start,
        source[nextLineStart - 1] === '\n' ? nextLineStart - 1 : nextLineStart,
        contentStart - start,
        width,
      );
      start = nextLineStart;
    }
    this.markLine(line, source.length, source.length, 0, 0);
    this.lineMax = line;
  }

  private markLine(line: number, start: number, end: number, indent: number, width: number): void {
    this.bMarks[line] = start;
    this.eMarks[line] = end;
    this.tShift[line] = indent;
    this.sCount[line] = width;
    this.bsCount[line] = 0;
  }

  override getLines(): string {
    return '';
  }

  override push(type: string, tag: string, nesting: Token['nesting']): Token {
    if (nesting < 0) this.level--;
    const token = { type, tag, level: this.level, map: null, markup: '', info: '', content: '' } as Token;
    if (nesting > 0) this.level++;
    this.tokens.push(token);
    return token;
  }
};

/** Returns the leaf blocks of the Markdown in `text` that starts at `bodyOffset`. */
export function parseMarkdownBlocks(text: string, bodyOffset: number): Block[] {
  const body = text.slice(bodyOffset);
  const lines = new LineIndex(body);
  const getLineOffset = (line: number): number => bodyOffset + lines.getLineStart(line + 1);
  const tokens: Token[] = [];
  const source = body.includes('\r') ? body.replace(/\r\n?/g, '\n') : body;
  parser.block.parse(source, parser, { lines: source === body ? lines : new LineIndex(source) }, tokens);

  const blocks: Block[] = [];
  for (const token of tokens) {
    if (!token.map) continue;
    const [firstLine, endLine] = token.map;
    const start = getLineOffset(firstLine);
    const end = getLineOffset(endLine);
    if (token.type === 'paragraph_open') blocks.push({ kind: 'prose', start, end });
    else if (token.type === 'heading_open') blocks.push({ kind: 'heading', level: Number(token.tag[1]), start, end });
    else if (token.type === 'code_block')
      blocks.push({ kind: 'code', language: '', content: { start, end }, start, end });
    else if (token.type === 'fence') {
      const isClosed = endLine - firstLine > 1 && isClosingFence(lines.getLineText(endLine), token.markup);
      const content = { start: getLineOffset(firstLine + 1), end: isClosed ? getLineOffset(endLine - 1) : end };
      const language = /[\w+#-]+/.exec(token.info)?.[0].toLowerCase() ?? '';
      blocks.push({ kind: 'code', language, content, start, end });
    }
  }
  return blocks;
}

function isClosingFence(line: string, openingFence: string): boolean {
  return line.includes(openingFence) && /^[\s>]*(?:`+|~+)\s*$/.test(line);
}
