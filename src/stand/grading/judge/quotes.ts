import type { JudgeContext, JudgeSource } from './context.js';

/** A shorter quote, such as a brace or a keyword, occurs in every file and proves nothing. */
const MIN_QUOTE_LENGTH = 8;
const MAX_LINES_IN_QUOTE = 20;
const MARKDOWN_MARKERS = /^\s*(?:>\s*)*(?:#{1,6}\s|[-*+•]\s|\d+[.)]\s)?|\]\([^()\s]*\)|[*_`~|[\]\\]/gm;

/** Removes the differences that arise when a model copies text: dashes, quotation marks, ellipses and spaces. */
export function normalizeTypography(text: string): string {
  return text
    .normalize('NFKC')
    .replace(/\p{Cf}|\ufe0f/gu, '')
    .replace(/[\p{Pd}−]/gu, '-')
    .replace(/["«»“”„‘’‚ʼ]/g, "'")
    .replaceAll('ё', 'е')
    .replace(/\s+/g, ' ')
    .trim();
}

/**
 * Also removes Markdown markers, case and spaces before punctuation, which are significant in code but not in prose.
 */
function normalizeProse(text: string): string {
  return normalizeTypography(text.replace(MARKDOWN_MARKERS, '').toLowerCase())
    .replace(/ ?-+ ?/g, '-')
    .replace(/ ([.,;:!?])/g, '$1');
}

export function findSource({ sources }: JudgeContext, name: string): JudgeSource | undefined {
  return (
    sources.find((source) => source.name === name) ??
    sources.find((source) => source.file === name) ??
    sources.find((source) => source.name.endsWith(`:${name}`))
  );
}

/**
 * Returns the location of `quote` in the source `name`, as `source:line: text`; undefined if no quotable line contains
 * it.
 */
export function locateQuote(judgeContext: JudgeContext, name: string, quote: string): string | undefined {
  const source = findSource(judgeContext, name);
  if (!source) return undefined;
  const index =
    findLineIndex(source, quote, normalizeTypography, judgeContext.prose) ??
    (judgeContext.prose
      ? findLineIndex(source, quote.replace(/^['"«“]|[.,;:!…'"»”]+$/g, ''), normalizeProse, true)
      : undefined);
  return index === undefined ? undefined : `${source.file ?? source.name}:${index + 1}: ${source.lines[index]!.trim()}`;
}

function findLineIndex(
  source: JudgeSource,
  quote: string,
  normalize: (text: string) => string,
  isProse: boolean,
): number | undefined {
  const expected = normalize(quote);
  const quotable = source.quotable.map(normalize);
  if (expected.replace(/\s/g, '').length < MIN_QUOTE_LENGTH || !/\p{L}{2}/u.test(expected)) {
    // A whole line of an answer or of output, such as "42", is evidence however short it is.
    const mayBeShort = (isProse || source.file === undefined) && /[\p{L}\d]/u.test(expected);
    const index = mayBeShort
      ? quotable.findIndex((line) => line.replace(/(?<=.)[.!]$/, '') === expected || line === expected)
      : -1;
    return index < 0 ? undefined : index;
  }
  const lines = source.lines.map(normalize);
  const index = lines.findIndex((line, lineIndex) => {
    const code = quotable[lineIndex] ?? '';
    // The quote may include a comment that follows the code.
    if (line.includes(expected))
      return code.includes(expected) || (code.length >= MIN_QUOTE_LENGTH && expected.includes(code));
    // Or it may start on this line and continue on the next ones.
    const joined = quotable
      .slice(lineIndex, lineIndex + MAX_LINES_IN_QUOTE)
      .filter(Boolean)
      .join(' ');
    const start = joined.indexOf(expected);
    return start >= 0 && start < code.length;
  });
  return index < 0 ? undefined : index;
}
