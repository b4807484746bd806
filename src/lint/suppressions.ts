import type { TextFile } from '../core/text-file.js';
import { getSkillDocuments } from '../skills/documents.js';
import type { Document, Skill, Span } from '../skills/types.js';
import { getLineIndex } from './locate.js';
import { findSpanAt, findMatchesInProse } from './prose.js';
import type { SourceLocation } from './rule.js';

export const SUPPRESSION_ACTIONS = [
  'disable-line',
  'disable-next-line',
  'disable-next-block',
  'disable-file',
  'disable',
  'enable',
];

/** `<!-- bxshef-disable-line rule, rule -- reason -->` */
interface SuppressionComment extends Span {
  action: string;
  /** The ids of the suppressed rules. An empty array means every rule. */
  rules: string[];
}

interface Suppression extends Span {
  rule: string | undefined;
}

export function findSuppressionComments(document: Document): SuppressionComment[] {
  if (!document.file.text.includes('<!--')) return [];
  return findMatchesInProse(document, /<!--\s*bxshef-([a-z-]*[a-z])(.{0,500}?)-->/gs).map((match) => ({
    action: match[1]!,
    rules: match[2]!.split(/\s--\s/)[0]!.match(/[^\s,:]+/g) ?? [],
    start: match.index,
    end: match.index + match[0].length,
  }));
}

/** Returns a predicate that tells whether a comment in the Markdown of `skills` suppresses `rule` at `location`. */
export function createSuppressionFilter(skills: readonly Skill[]): (rule: string, location: SourceLocation) => boolean {
  const suppressions = new Map<TextFile | string, Suppression[]>();
  for (const document of skills.flatMap(getSkillDocuments))
    suppressions.set(document.file, collectSuppressions(document));
  return (rule, { file, offset }) =>
    (suppressions.get(file) ?? []).some(
      (suppression) => (suppression.rule ?? rule) === rule && suppression.start <= offset && offset < suppression.end,
    );
}

function collectSuppressions(document: Document): Suppression[] {
  const suppressions: Suppression[] = [];
  let openSuppressions: Suppression[] = [];
  for (const comment of findSuppressionComments(document)) {
    if (comment.action === 'enable') {
      // A single rule cannot be re-enabled inside a suppression of all rules, so that suppression ends too.
      const isEndedByComment = ({ rule }: Suppression): boolean =>
        !rule || comment.rules.length === 0 || comment.rules.includes(rule);
      for (const suppression of openSuppressions.filter(isEndedByComment)) suppression.end = comment.start;
      openSuppressions = openSuppressions.filter((suppression) => !isEndedByComment(suppression));
      continue;
    }
    const span = getSuppressedSpan(comment, document);
    for (const rule of comment.rules.length > 0 ? comment.rules : [undefined]) {
      const suppression = span && { ...span, rule };
      if (suppression) suppressions.push(suppression);
      if (suppression && comment.action === 'disable') openSuppressions.push(suppression);
    }
  }
  return suppressions;
}

function getSuppressedSpan({ action, start, end }: SuppressionComment, { file, blocks }: Document): Span | undefined {
  const lines = getLineIndex(file);
  const getLineSpan = (offset: number): Span => {
    const { line } = lines.getPosition(offset);
    return { start: lines.getLineStart(line), end: lines.getLineStart(line + 1) };
  };
  if (action === 'disable') return { start, end: Infinity };
  if (action === 'disable-file') return { start: 0, end: Infinity };
  if (action === 'disable-line') return getLineSpan(start);
  const nextLineStart = getLineSpan(end - 1).end;
  const nextContentOffset = nextLineStart + Math.max(0, file.text.slice(nextLineStart).search(/\S/));
  if (action === 'disable-next-line') return getLineSpan(nextContentOffset);
  const block = action === 'disable-next-block' ? findSpanAt(blocks, nextContentOffset) : undefined;
  return block && { start: nextContentOffset, end: block.end };
}
