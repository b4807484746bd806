import { truncateWithEllipsis, type Ticket } from '../ticket.js';
import { SHORT_FIELDS } from '../validate.js';
import { IDENTIFYING_DATA_RULES } from './identifying-data.js';
import { DOMAIN_RULE, PATH_AFTER_HOST } from './domains.js';
import { RANDOM_STRING_RULES } from './random-strings.js';
import { REDACTION_MARKER, type ScrubRule } from './rule.js';
import { SECRET_RULES } from './secrets.js';

const RULES = [...SECRET_RULES, ...RANDOM_STRING_RULES, ...IDENTIFYING_DATA_RULES, DOMAIN_RULE];
const CONTEXT_LENGTH = 32;
const MAX_RESCAN_LENGTH = 100;
const MAX_SHORT_FIELD_LENGTH = 200;

type Span = [start: number, end: number];

/**
 * Replaces private text with `REDACTION_MARKER`. Every rule scans the original `text` and overlapping matches are
 * merged, so no rule can hide a match from another.
 */
export function scrubText(text: string): { text: string; redacted: number } {
  const spans = RULES.flatMap((rule) => [...findSpans(rule, text)]).sort(([a], [b]) => a - b);
  const keptSegments: string[] = [];
  let position = 0;
  for (const [start, end] of spans) {
    if (start > position || keptSegments.length === 0) keptSegments.push(text.slice(position, start));
    position = Math.max(position, end);
  }
  return { text: [...keptSegments, text.slice(position)].join(REDACTION_MARKER), redacted: keptSegments.length };
}

/** Returns the kind of secret that `text` appears to contain, if any. */
export function detectSecretKind(text: string): string | undefined {
  return SECRET_RULES.find((rule) => !findSpans(rule, text).next().done)?.name;
}

export function scrubTicket(ticket: Ticket): Ticket {
  let redacted = 0;
  const scrubField = (text: string): string => {
    const result = scrubText(text);
    redacted += result.redacted;
    return result.text;
  };
  const context = { ...ticket.context };
  if (context.helped) context.helped = context.helped.map(scrubField);
  for (const field of SHORT_FIELDS) {
    // Truncate after scrubbing: a truncated secret would not be recognised.
    if (context[field]) context[field] = truncateWithEllipsis(scrubField(context[field]), MAX_SHORT_FIELD_LENGTH);
  }
  const [title, body] = [scrubField(ticket.title), scrubField(ticket.body)];
  return { category: ticket.category, title, body, context, ...(redacted > 0 && { redacted }) };
}

function* findSpans(rule: ScrubRule, text: string): Generator<Span> {
  const { pattern, accepts } = rule;
  for (let position = 0; ;) {
    pattern.lastIndex = position;
    const indices = pattern.exec(text)?.indices;
    const span = indices?.groups?.value ?? indices?.[0];
    if (!span) return;
    const [start, end] = span;
    const matchContext = {
      before: text.slice(Math.max(0, start - CONTEXT_LENGTH), start),
      after: text.slice(end, end + CONTEXT_LENGTH),
    };
    if (accepts?.(text.slice(start, end), matchContext) ?? true) {
      position = rule === DOMAIN_RULE ? findPathEnd(text, end) : end;
      // Trailing punctuation may be part of a secret.
      yield [start, SECRET_RULES.includes(rule) ? position : trimTrailingPunctuation(text, start, position)];
    } else {
      // In "secret token …" the rejected value is the next label. Rescanning a bounded length keeps the time linear.
      position = indices?.groups ? Math.max(start, end - MAX_RESCAN_LENGTH) : end;
    }
  }
}

function findPathEnd(text: string, hostEnd: number): number {
  PATH_AFTER_HOST.lastIndex = hostEnd;
  return PATH_AFTER_HOST.test(text) ? PATH_AFTER_HOST.lastIndex : hostEnd;
}

/** Returns `end` moved back over trailing punctuation, which belongs to the sentence rather than the match. */
function trimTrailingPunctuation(text: string, start: number, end: number): number {
  let trimmedEnd = end;
  while (trimmedEnd > start + 1 && '.,;:!?)'.includes(text.charAt(trimmedEnd - 1))) trimmedEnd--;
  return trimmedEnd;
}
