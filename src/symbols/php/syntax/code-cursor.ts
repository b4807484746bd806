const OPEN_TAG = /<\?(?!xml\b)/g;
const NON_CODE_START = /['"`#]|\/[/*]|<<<|\?>/g;
const NON_CODE_START_OR_BRACE = /['"`#{}]|\/[/*]|<<<|\?>/g;
const LINE_COMMENT_END = /[\r\n]|\?>/g;
const HEREDOC_START = /<<<[ \t]*(['"]?)([A-Za-z_\x80-\uffff][\w\x80-\uffff]*)\1(?=[\r\n])/y;
const IN_SINGLE_QUOTES = /[\\']/g;
const IN_DOUBLE_QUOTES = /[\\"]|\{\$|\$\{/g;
const IN_BACKTICKS = /[\\`]|\{\$|\$\{/g;
const IN_HEREDOC = /[\\\r\n]|\{\$|\$\{/g;
const IN_NOWDOC = /[\r\n]/g;
const MAX_INTERPOLATION_DEPTH = 100;

/**
 * Distinguishes code from comments, strings and HTML in PHP source, without tokenizing it. It scans forward only, up to
 * the queried offset, so most of a file is never scanned.
 */
export class CodeCursor {
  /** The range from `codeStart` to `nextNonCodeStart` is code. */
  private codeStart: number;
  private nextNonCodeStart: number = -1;

  constructor(
    private readonly source: string,
    startsIn: 'html' | 'code' = 'html',
  ) {
    this.codeStart = startsIn === 'html' ? this.skipHtml(0) : 0;
  }

  /** Whether `offset` is in code. `offset` must not decrease between calls. */
  isCode(offset: number): boolean {
    while (this.codeStart <= offset) {
      if (this.nextNonCodeStart < this.codeStart) this.nextNonCodeStart = this.findNext(NON_CODE_START, this.codeStart);
      if (offset < this.nextNonCodeStart || this.nextNonCodeStart >= this.source.length) return true;
      this.codeStart = this.skipNonCode(this.nextNonCodeStart, 0);
    }
    return false;
  }

  private findNext(pattern: RegExp, from: number): number {
    pattern.lastIndex = from;
    return pattern.exec(this.source)?.index ?? this.source.length;
  }

  private skipHtml(from: number): number {
    return this.findNext(OPEN_TAG, from) + 2;
  }

  /** Returns the offset after the string, comment, heredoc or HTML that starts at `offset`. */
  private skipNonCode(offset: number, depth: number): number {
    const { source } = this;
    switch (source[offset]) {
      case "'":
        return this.skipString(IN_SINGLE_QUOTES, offset + 1, depth);
      case '"':
        return this.skipString(IN_DOUBLE_QUOTES, offset + 1, depth);
      case '`':
        return this.skipString(IN_BACKTICKS, offset + 1, depth);
      case '#':
        return source[offset + 1] === '[' ? offset + 2 : this.findNext(LINE_COMMENT_END, offset);
      case '/': {
        if (source[offset + 1] === '/') return this.findNext(LINE_COMMENT_END, offset);
        const end = source.indexOf('*/', offset + 2);
        return end < 0 ? source.length : end + 2;
      }
      case '<':
        return this.skipHeredoc(offset, depth);
      default:
        return this.skipHtml(offset + 2);
    }
  }

  private skipHeredoc(offset: number, depth: number): number {
    HEREDOC_START.lastIndex = offset;
    const [opening, quote, label] = HEREDOC_START.exec(this.source) ?? [];
    if (!opening) return offset + 2;
    const closingPattern = new RegExp(`[ \\t]*${label}(?![\\w\\x80-\\uffff])`, 'y');
    let from = offset + opening.length;
    while (from < this.source.length) {
      from = this.skipString(quote === "'" ? IN_NOWDOC : IN_HEREDOC, from, depth);
      closingPattern.lastIndex = from;
      if (closingPattern.test(this.source)) return closingPattern.lastIndex;
    }
    return from;
  }

  /**
   * Returns the offset after the terminator. `stopPattern` matches escapes, interpolations and the terminator, which in
   * a heredoc is each line end.
   */
  private skipString(stopPattern: RegExp, from: number, depth: number): number {
    for (
      let offset = this.findNext(stopPattern, from);
      offset < this.source.length;
      offset = this.findNext(stopPattern, offset)
    ) {
      const character = this.source[offset];
      if (character === '\\') offset += /[\r\n]/.test(this.source.charAt(offset + 1)) ? 1 : 2;
      else if (character === '{') offset = this.skipInterpolation(offset + 1, depth + 1);
      else if (character === '$') offset = this.skipInterpolation(offset + 2, depth + 1);
      else return offset + 1;
    }
    return this.source.length;
  }

  /** Returns the offset after an interpolation. It contains code, which may have nested strings: `"{$row["id"]}"`. */
  private skipInterpolation(from: number, depth: number): number {
    if (depth > MAX_INTERPOLATION_DEPTH) return this.source.length;
    let openBraceCount = 1;
    let offset = from;
    while (openBraceCount > 0 && (offset = this.findNext(NON_CODE_START_OR_BRACE, offset)) < this.source.length) {
      const character = this.source[offset];
      if (character === '{' || character === '}') {
        openBraceCount += character === '{' ? 1 : -1;
        offset++;
      } else {
        offset = this.skipNonCode(offset, depth);
      }
    }
    return offset;
  }
}
