import { getErrorMessage } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import type { CheckPattern } from './types.js';

/** A syntax error in a check. Its message says how to correct it. */
export class CheckSyntaxError extends Error {}

const QUOTED_TEXT = /^(?:"((?:[^"\\]|\\.)*)"|'([^']*)'|«([^»]*)»|“([^”]*)”|(`+)(?!`)(.*?)(?<!`)\5(?!`))(?=\s|$)/s;
const REGEX_LITERAL = /^\/((?:[^/\\[]|\\.|\[(?:[^\]\\]|\\.)*\])+)\/([a-z]*)(?=\s|$)/;

/**
 * Scans a check from left to right. A token's meaning depends on its position: `/a/` is a URL path or a regular
 * expression.
 */
export class CheckScanner {
  private remainingText: string;

  constructor(text: string) {
    this.remainingText = text.trim();
  }

  get isAtEnd(): boolean {
    return this.remainingText === '';
  }

  get isAtQuote(): boolean {
    return /^["'«“`]/.test(this.remainingText);
  }

  startsWith(prefix: RegExp): boolean {
    return prefix.test(this.remainingText);
  }

  /** Consumes and returns the match of `prefix`, if any. */
  consume(prefix: RegExp): RegExpExecArray | undefined {
    const match = prefix.exec(this.remainingText);
    if (match) this.remainingText = this.remainingText.slice(match[0].length).trimStart();
    return match ?? undefined;
  }

  /** Reads a bare word, or text in quotes or backticks. `description` names it in an error message. */
  readWord(description: string): string {
    if (this.isAtEnd) throw new CheckSyntaxError(t('The check needs {what}.', { what: description }));
    if (!this.isAtQuote) return this.consume(/^\S+/)![0];
    const match = this.consume(QUOTED_TEXT);
    if (!match)
      throw new CheckSyntaxError(
        t('The quotes around {what} do not close, or no space follows them.', { what: description }),
      );
    const [, double, single, angled, curly, , code = ''] = match;
    // Only a quote is escaped, so that a PHP class name needs no doubled backslashes.
    return double?.replaceAll('\\"', '"') ?? single ?? angled ?? curly ?? code.trim();
  }

  readPattern(): CheckPattern {
    const expression = this.consume(REGEX_LITERAL);
    if (expression) return validatePattern({ written: expression[0], source: expression[1]!, flags: expression[2]! });
    const text = this.readWord(t('"text" or a /regular expression/'));
    if (text === '') throw new CheckSyntaxError(t('An empty text is found everywhere. Write the text to look for.'));
    return { written: `"${text}"`, source: text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&'), flags: '' };
  }

  expectEnd(): void {
    if (this.isAtEnd) return;
    throw new CheckSyntaxError(
      t('Unexpected "{rest}". Put text with spaces in quotes.', { rest: this.remainingText.slice(0, 40) }),
    );
  }
}

/** Compiles a check's pattern in multiline mode, so `^` and `$` match at line boundaries. */
export function compilePattern({ source, flags }: CheckPattern): RegExp {
  return new RegExp(source, [...new Set(`${flags}m`)].join(''));
}

function validatePattern(pattern: CheckPattern): CheckPattern {
  if (/[^imsu]/.test(pattern.flags)) {
    throw new CheckSyntaxError(
      t('{written} has flags other than i, m, s and u. If it is text, put it in quotes.', { written: pattern.written }),
    );
  }
  try {
    compilePattern(pattern);
    return pattern;
  } catch (error) {
    throw new CheckSyntaxError(`${getErrorMessage(error)}.`);
  }
}
