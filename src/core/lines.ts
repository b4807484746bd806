/** `line` and `column` are 1-based. `column` counts UTF-16 code units, as editors and SARIF do. */
export interface Position {
  line: number;
  column: number;
}

/** Converts between offsets in a text and its lines. LF, CRLF and a lone CR each end a line. */
export class LineIndex {
  private readonly lineStarts: number[] = [0];

  constructor(private readonly text: string) {
    if (text.includes('\r')) {
      for (const match of text.matchAll(/\r\n?|\n/g)) this.lineStarts.push(match.index + match[0].length);
    } else {
      for (let index = text.indexOf('\n'); index >= 0; index = text.indexOf('\n', index + 1))
        this.lineStarts.push(index + 1);
    }
  }

  getPosition(offset: number): Position {
    let low = 0;
    let high = this.lineStarts.length - 1;
    while (low < high) {
      const middle = (low + high + 1) >> 1;
      if (this.getLineStart(middle + 1) <= offset) low = middle;
      else high = middle - 1;
    }
    return { line: low + 1, column: offset - this.getLineStart(low + 1) + 1 };
  }

  /** Returns the offset of the first character of the 1-based `line`, or the text's length if there is no such line. */
  getLineStart(line: number): number {
    return this.lineStarts[line - 1] ?? this.text.length;
  }

  /** Returns the text of the 1-based `line`, without its line ending. */
  getLineText(line: number): string {
    return this.text.slice(this.getLineStart(line), this.getLineStart(line + 1)).replace(/\r?\n?$/, '');
  }
}
