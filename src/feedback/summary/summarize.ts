import {
  CATEGORIES,
  OUTCOMES,
  truncateWithEllipsis,
  type TicketCategory,
  type TaskOutcome,
  type ReceivedTicket,
} from '../ticket.js';

const MAX_LISTED_ITEMS = 5;
const EXCERPT_LENGTH = 400;
const COMPLAINT_CATEGORIES: readonly TicketCategory[] = ['BUG', 'DOCS', 'SUGGESTION'];

export interface SkillFeedbackSummary {
  skill: string;
  tickets: number;
  categories: Partial<Record<TicketCategory, number>>;
  outcomes: Partial<Record<TaskOutcome, number>>;
  /** The latest `MAX_LISTED_ITEMS` complaints, newest first. */
  complaints: { receivedAt: string; category: TicketCategory; title: string; excerpt: string }[];
  /** The `MAX_LISTED_ITEMS` most frequent items; ties go to the newest. */
  helped: { text: string; count: number }[];
}

/** Returns one summary per skill, by descending ticket count. `tickets` must be sorted oldest first. */
export function summarizeTickets(tickets: readonly ReceivedTicket[]): SkillFeedbackSummary[] {
  return [...Map.groupBy(tickets.toReversed(), ({ context }) => context.skill)]
    .map(([skill, group]) => summarizeSkill(skill, group))
    .sort((a, b) => b.tickets - a.tickets || (a.skill < b.skill ? -1 : 1));
}

/** Formats `counts` as `BUG 2, DOCS 1`. */
export function formatNamedCounts(counts: Partial<Record<string, number>>): string {
  return Object.entries(counts)
    .map(([name, count]) => `${name} ${count}`)
    .join(', ');
}

function summarizeSkill(skill: string, newestFirst: ReceivedTicket[]): SkillFeedbackSummary {
  const categories = newestFirst.map(({ category }) => category);
  const outcomes = newestFirst.map(({ context }) => context.outcome);
  return {
    skill,
    tickets: newestFirst.length,
    categories: countOccurrences(CATEGORIES, categories),
    outcomes: countOccurrences(OUTCOMES, outcomes),
    complaints: newestFirst
      .filter(isComplaint)
      .slice(0, MAX_LISTED_ITEMS)
      .map(({ receivedAt, category, title, body }) => ({
        receivedAt,
        category,
        title,
        excerpt: truncateWithEllipsis(body, EXCERPT_LENGTH),
      })),
    helped: rankHelpedItems(newestFirst),
  };
}

function isComplaint({ category, context: { outcome } }: ReceivedTicket): boolean {
  return COMPLAINT_CATEGORIES.includes(category) || outcome === 'partial' || outcome === 'failed';
}

function countOccurrences<Name extends string>(
  names: readonly Name[],
  values: unknown[],
): Partial<Record<Name, number>> {
  const counts: Partial<Record<Name, number>> = {};
  for (const name of names) {
    const { length } = values.filter((value) => value === name);
    if (length > 0) counts[name] = length;
  }
  return counts;
}

function rankHelpedItems(tickets: ReceivedTicket[]): SkillFeedbackSummary['helped'] {
  const counts = new Map<string, number>();
  for (const { context } of tickets) {
    for (const text of new Set(context.helped)) counts.set(text, (counts.get(text) ?? 0) + 1);
  }
  return [...counts]
    .sort(([, a], [, b]) => b - a)
    .slice(0, MAX_LISTED_ITEMS)
    .map(([text, count]) => ({ text: truncateWithEllipsis(text, EXCERPT_LENGTH), count }));
}
