import { toArrayOrEmpty, toRecordOrEmpty, toOptionalString, tryParseJson } from '../../../core/records.js';
import type { ClaimResult } from '../../results/types.js';

export type ReviewClaim = Pick<ClaimResult, 'claim' | 'file' | 'line' | 'quote'>;

const FENCED_BLOCK = /^[ \t]*```\w*[ \t]*\n([^]*?)\n[ \t]*```/gm;
const LIST_ITEM = /^(?:[-*+]|\d+[.)])\s+(.*(?:\n[ \t]+\S.*)*)/gm;
const SOURCE_LOCATION =
  /`?((?:[\w.-]+\/)*[\w.-]+\.(?:php|js|css|sql|json))`?(?::|,?\s+(?:line|строка|стр\.)\s*)(\d+)(?:[-–]\d+)?`?/i;

/**
 * Parses the JSON block that the prompt requests, or else the list items, which may contain `file:line` and a quote.
 */
export function parseClaims(answer: string): ReviewClaim[] {
  const text = answer.replaceAll('\r\n', '\n');
  const blocks = [text, ...[...text.matchAll(FENCED_BLOCK)].map(([, block]) => block!)].map(tryParseJson);
  const list = blocks.map((block) => toRecordOrEmpty(block).claims ?? block).findLast(Array.isArray);
  if (list) return toArrayOrEmpty(list).map(parseClaim);
  const items = [...text.replace(FENCED_BLOCK, '').matchAll(LIST_ITEM)].map(([, item]) => item!.replace(/\s+/g, ' '));
  return items.map((claim) => {
    const location = SOURCE_LOCATION.exec(claim);
    // A later code span usually holds the suggested code, and is not a quote.
    const quote = location && /^[\s:,—–*-]*`([^`]+)`/.exec(claim.slice(location.index + location[0].length))?.[1];
    return location ? { claim, file: location[1], line: Number(location[2]), quote: quote ?? undefined } : { claim };
  });
}

function parseClaim(entry: unknown): ReviewClaim {
  const { claim, file, line, quote } = toRecordOrEmpty(entry);
  const lineNumber = typeof line === 'number' ? line : parseInt(toOptionalString(line) ?? '', 10);
  return {
    claim: toOptionalString(claim) ?? toOptionalString(entry) ?? JSON.stringify(entry),
    file: toOptionalString(file)?.trim() || undefined,
    line: Number.isInteger(lineNumber) && lineNumber > 0 ? lineNumber : undefined,
    quote: toOptionalString(quote)?.trim() || undefined,
  };
}
