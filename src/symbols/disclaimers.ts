import type { Block, Document } from '../skills/types.js';
import {
  isDenialOfPreviousName,
  endsInCorrection,
  endsInNegation,
  isExceptionLabel,
  isOutdatedTitle,
  isCorrectLabel,
  isWrongLabel,
  mentionsReplacement,
  refersToFollowingText,
  isCallRestriction,
  declaresNameMissing,
  truncateAtContrast,
} from './disclaimer-patterns.js';
import type { CodeBlock } from './snippets.js';

const EXEMPTING_PHRASE = /не существует|такого класса нет|нет такого класса/gi;
const SENTENCE_END = /[.!?;](?=\s)|\n(?=[\s>]*(?:[-*+|]|\d+[.)]))/;
const COMMENT = /(?:^|\s)(?:\/\/+|#(?!\[)|\/\*+|<!--)(.*)$|^\s*\*(.*)$/;
const CARET_COMMENT = /^[\s>]*(?:\/\/|#)\s*[\^↑]+(.*)$/;
const ENDS_IN_VERDICT = /^\S+ (?:неправильно|неверно)(?:$|[.!:,]| —)/;
const WRONG_HEADING = /^[#\s❌]*(?:wrong|incorrect|неправильно|неверно)[\s:!#]*$/iu;
const LIST_ITEM = /^[\s>]*(?:[-*+]|\d+[.)])\s/;
const OUT_OF_DATE = /deprecat|obsolete|\blegacy\b|устар/i;
const OWNER_PREFIX = /[\w\\$]+(?:::|->)$/;
/** How many characters around a name are searched. */
const MAX_SENTENCE_DISTANCE = 400;
const MAX_PHRASE_DISTANCE = 120;
const MAX_COMMENT_DISTANCE = 3000;

/** Whether a comment, a label or the sentence around the name at `nameOffset` says that the name is wrong. */
export function isMarkedAsWrong(document: Document, nameOffset: number): boolean {
  const { blocks, file } = document;
  const { text } = file;
  // A phrase about a member precedes its class name: "not `A::b()`".
  const offset =
    nameOffset -
    (OWNER_PREFIX.exec(text.slice(Math.max(0, nameOffset - MAX_PHRASE_DISTANCE), nameOffset))?.[0].length ?? 0);
  if (isExemptLine(getLineAt(text, offset))) return true;
  const index = blocks.findLastIndex(({ start }) => start <= offset);
  const block = blocks[index];
  if (block?.kind === 'code') return isWrongInCode(text, block, offset) ?? isLabelledWrong(document, index);
  const start = block?.start ?? 0;
  const before = text.slice(Math.max(start, offset - MAX_SENTENCE_DISTANCE), offset);
  if (isWrongInSentence(before, text.slice(offset, block?.end ?? offset + getLineAt(text, offset).length))) return true;
  if (isInWrongColumn(text, start, offset)) return true;
  if (!block || endsInCorrection(before.slice(-MAX_PHRASE_DISTANCE))) return false;
  // A paragraph under "## Wrong" often continues with the correct name, so the heading applies only to its first name.
  if (!isListItem(text, block)) return !/\\|::/.test(before.replace(/\\$/, '')) && isUnderWrongHeading(document, index);
  return isLabelledWrong(
    document,
    blocks.findLastIndex((other, blockIndex) => blockIndex < index && !isListItem(text, other)) + 1,
  );
}

/**
 * Whether the block at `offset`, the paragraph that introduces it, or its heading says that something is deprecated.
 */
export function isDescribedAsDeprecated({ file: { text }, blocks }: Document, offset: number): boolean {
  const index = blocks.findLastIndex(({ start }) => start <= offset);
  const intro = blocks.findLast((block, blockIndex) => blockIndex < index && !isListItem(text, block));
  const heading = blocks.findLast(({ kind }, blockIndex) => blockIndex < index && kind === 'heading');
  const hasIntro = index >= 0 && (blocks[index]!.kind === 'code' || isListItem(text, blocks[index]!));
  return [blocks[index], hasIntro && intro?.kind === 'prose' && intro, heading].some(
    (block) => block && OUT_OF_DATE.test(text.slice(block.start, block.end)),
  );
}

/** Whether `line` has a phrase that exempts all its names. A phrase in a condition or about data does not count. */
function isExemptLine(line: string): boolean {
  return line.matchAll(EXEMPTING_PHRASE).some(({ 0: phrase, index }) => {
    const prefix = line
      .slice(Math.max(0, index - MAX_SENTENCE_DISTANCE), index)
      .split(SENTENCE_END)
      .at(-1);
    return declaresNameMissing(phrase, prefix);
  });
}

function isWrongInSentence(textBefore: string, textAfter: string): boolean {
  const before = (textBefore.split(SENTENCE_END).at(-1) ?? '').replace(/\s+/g, ' ');
  const [sentenceEnd = '', nextSentence = ''] = textAfter.slice(0, MAX_SENTENCE_DISTANCE).split(SENTENCE_END);
  const after = truncateAtContrast(before.slice(-MAX_PHRASE_DISTANCE), sentenceEnd.replace(/\s+/g, ' '));
  if (/~~[`*_]*$/.test(before) && /^\S+~~/.test(after)) return true;
  if (
    endsInNegation(before.slice(-MAX_PHRASE_DISTANCE)) &&
    !isCallRestriction(before.slice(-MAX_PHRASE_DISTANCE), after)
  )
    return true;
  if (isExceptionLabel(before, after)) return false;
  if (declaresNameMissing(before) || isWrongLabel(before)) return !endsInCorrection(before.slice(-MAX_PHRASE_DISTANCE));
  const isLastName = !/\s.*(?:\\|::)/s.test(sentenceEnd);
  if (isLastName && isDenialOfPreviousName(nextSentence.replace(/\s+/g, ' '))) return true;
  if (ENDS_IN_VERDICT.test(after)) return true;
  const comment = /^\S+ ?[(—–-] ?([^()]*)/.exec(after)?.[1];
  return declaresNameMissing(after, before) || (comment !== undefined && isWrongLabel(comment));
}

function isUnderWrongHeading({ file: { text }, blocks }: Document, index: number): boolean {
  const heading = blocks[index - 1];
  return heading?.kind === 'heading' && WRONG_HEADING.test(text.slice(heading.start, heading.end));
}

function isDisclaimer(comment: string): boolean {
  return isWrongLabel(comment) || declaresNameMissing(comment);
}

/**
 * Whether a comment marks the code at `offset` as wrong; undefined if no comment applies. A comment applies to its own
 * line, or to the following lines up to a blank line or the comment that starts the correct version.
 */
function isWrongInCode(text: string, block: CodeBlock, offset: number): boolean | undefined {
  const lineStart = text.lastIndexOf('\n', offset - 1) + 1;
  const line = getLineAt(text, offset);
  if (block.language === 'diff' && /^[\s>]*-/.test(line)) return true;
  const lineComment = extractComment(line);
  const commentStart = lineStart + line.length - (lineComment?.length ?? 0);
  if (lineComment !== undefined && commentStart <= offset) {
    if (isWrongInSentence(text.slice(commentStart, offset), line.slice(offset - lineStart))) return true;
  } else if (lineComment !== undefined && (isCorrectLabel(lineComment) || isDisclaimer(lineComment))) {
    return !isCorrectLabel(lineComment);
  }
  const linesFromOffset = text.slice(offset, Math.min(block.content.end, offset + MAX_COMMENT_DISTANCE)).split(/\r?\n/);
  if (isDisclaimer(CARET_COMMENT.exec(linesFromOffset[1] ?? '')?.[1] ?? '')) return true;

  const isCorrectedBelow = (): boolean =>
    linesFromOffset.some((lineBelow) => isCorrectLabel(extractComment(lineBelow) ?? ''));
  let isAdjacent = true;
  for (const lineAbove of text
    .slice(Math.max(block.content.start, lineStart - MAX_COMMENT_DISTANCE), lineStart)
    .split('\n')
    .slice(0, -1)
    .reverse()) {
    const code = lineAbove.replace(/^[\s>]*/, '').trimEnd();
    if (code === '') isAdjacent = false;
    const comment = COMMENT.exec(code)?.index === 0 ? extractComment(code) : undefined;
    if (comment === undefined) continue;
    if (isCorrectLabel(comment)) return false;
    if (isAdjacent ? isDisclaimer(comment) : isWrongLabel(comment) && isCorrectedBelow()) return true;
  }
  return undefined;
}

/** Whether the block before `blocks[index]` introduces it as wrong: "Don't:", "These do not exist:". */
function isLabelledWrong({ file: { text }, blocks }: Document, index: number): boolean {
  const label = blocks[index - 1];
  if (!label || label.kind === 'code') return false;
  const labelText = text.slice(Math.max(label.start, label.end - MAX_SENTENCE_DISTANCE), label.end).trim();
  const sentence = labelText.replace(/[.!]$/, '').split(SENTENCE_END).at(-1) ?? '';
  if (isCorrectLabel(sentence) || mentionsReplacement(sentence)) return false;
  const isIntroduction = label.kind === 'heading' || /:[*_]*$/.test(sentence) || refersToFollowingText(sentence);
  return isWrongLabel(sentence) || (isIntroduction && declaresNameMissing(sentence));
}

/** Whether `offset` is in a table column whose title marks its cells as wrong or outdated. */
function isInWrongColumn(text: string, blockStart: number, offset: number): boolean {
  const splitCells = (row: string): string[] => row.replace(/^[\s>]*\|/, '').split(/(?<!\\)\|/);
  const header = getLineAt(text, blockStart);
  const lineStart = text.lastIndexOf('\n', offset - 1) + 1;
  if (!header.includes('|') || lineStart <= blockStart) return false;
  const title = splitCells(header)[splitCells(text.slice(lineStart, offset)).length - 1]?.trim() ?? '';
  if (isExceptionLabel(title, text.slice(offset, offset + MAX_PHRASE_DISTANCE))) return false;
  return isDisclaimer(title) || isOutdatedTitle(title);
}

function isListItem(text: string, block: Block): boolean {
  return block.kind === 'prose' && LIST_ITEM.test(text.slice(block.start, block.start + 40));
}

/** Returns the text of the comment on `line`, without its opening marker. */
function extractComment(line: string): string | undefined {
  const comment = COMMENT.exec(line);
  return comment?.[1] ?? comment?.[2];
}

function getLineAt(text: string, offset: number): string {
  const end = text.indexOf('\n', offset);
  return text.slice(text.lastIndexOf('\n', offset - 1) + 1, end < 0 ? text.length : end).replace(/\r$/, '');
}
