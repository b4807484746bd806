import { t } from '../../core/messages.js';
import type { ReportProblem } from './types.js';

export interface MarkdownComment {
  text: string;
  line: number;
}

/** A line of Markdown. A multiline comment belongs to the line on which it opens. */
export interface MarkdownLine {
  number: number;
  lastNumber: number;
  /** The line's text without its comments. */
  text: string;
  comments: MarkdownComment[];
  /** Whether the line is a code fence or inside one, and so cannot be a heading, a label or an item. */
  fenced: boolean;
}

const FENCE = /^\s*(`{3,}(?!.*`)|~{3,})/;
const CODE_OR_COMMENT = /(?<!`)(`+)(?!`).*?(?<!`)\1(?!`)|<!--/g;

/**
 * Splits `source` into lines and extracts their comments. An unclosed fence or comment is reported on its own line, and
 * does not hide the tasks below it.
 */
export function scanLines(source: string, reportProblem: ReportProblem): MarkdownLine[] {
  const rawLines = source.split(/\r\n?|\n/);
  const lines: MarkdownLine[] = [];
  const lastCommentEnd = rawLines.findLastIndex((text) => text.includes('-->'));
  const unclosedMarks = new Set<string>();
  for (let index = 0; index < rawLines.length; index = lines.at(-1)!.lastNumber) {
    const mark = FENCE.exec(rawLines[index]!)?.[1];
    if (!mark) {
      lines.push(scanLine(rawLines, index, lastCommentEnd, reportProblem));
      continue;
    }
    const end = unclosedMarks.has(mark) ? undefined : findFenceEnd(rawLines, index, mark);
    if (end === undefined) {
      unclosedMarks.add(mark);
      reportProblem(index + 1, t('This code block never ends. Close it with {mark}.', { mark }));
    }
    for (let lineIndex = index; lineIndex <= (end ?? index); lineIndex++) {
      lines.push({
        number: lineIndex + 1,
        lastNumber: lineIndex + 1,
        text: rawLines[lineIndex]!,
        comments: [],
        fenced: true,
      });
    }
  }
  return lines;
}

function findFenceEnd(rawLines: readonly string[], start: number, openingMark: string): number | undefined {
  for (let index = start + 1; index < rawLines.length; index++) {
    const mark = FENCE.exec(rawLines[index]!)?.[1];
    if (mark?.startsWith(openingMark) && rawLines[index]!.trim() === mark) return index;
  }
  return undefined;
}

function scanLine(
  rawLines: readonly string[],
  firstIndex: number,
  lastCommentEnd: number,
  reportProblem: ReportProblem,
): MarkdownLine {
  const comments: MarkdownComment[] = [];
  let [index, remainingText, text] = [firstIndex, rawLines[firstIndex]!, ''];
  for (let opening = findCommentStart(remainingText); opening >= 0; opening = findCommentStart(remainingText)) {
    const line = index + 1;
    const parts = [remainingText.slice(opening + '<!--'.length)];
    text += remainingText.slice(0, opening);
    while (!parts.at(-1)!.includes('-->') && index < lastCommentEnd) parts.push(rawLines[++index]!);
    const commentBody = parts.join('\n');
    const closing = commentBody.indexOf('-->');
    // An unclosed check would otherwise extend over the items up to the end of the next comment.
    const containsNextCheck = /^\s*check/i.test(commentBody) && /<!--\s*check/i.test(commentBody.slice(0, closing));
    if (closing < 0 || containsNextCheck) {
      reportProblem(line, t('This comment never ends. Close it with -->.'));
      [index, remainingText] = [line - 1, ''];
    } else {
      comments.push({ text: commentBody.slice(0, closing).trim(), line });
      remainingText = commentBody.slice(closing + '-->'.length);
    }
  }
  return {
    number: firstIndex + 1,
    lastNumber: index + 1,
    text: (text + remainingText).trimEnd(),
    comments,
    fenced: false,
  };
}

function findCommentStart(text: string): number {
  if (!text.includes('<!--')) return -1;
  return [...text.matchAll(CODE_OR_COMMENT)].find(([match]) => match === '<!--')?.index ?? -1;
}
