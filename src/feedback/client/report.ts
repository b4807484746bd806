import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { isRecord } from '../../core/records.js';
import { RequestError } from '../request-error.js';
import {
  MAX_TITLE_LENGTH,
  parseTaskOutcome,
  OUTCOMES,
  truncateWithEllipsis,
  type TicketCategory,
  type Ticket,
} from '../ticket.js';
import { validateTicket } from '../validate.js';

/** In order of decreasing severity. */
const CATEGORY_BY_ISSUE_KIND = new Map<string, TicketCategory>([
  ['wrong', 'BUG'],
  ['unclear', 'DOCS'],
  ['noise', 'DOCS'],
  ['missing', 'SUGGESTION'],
]);

interface Issue {
  kind: string;
  text: string;
}

export class InvalidReportError extends CannotCheckError {
  constructor(readonly reason: string) {
    super(t('The report is not valid: {reason}.', { reason }), t('Correct it; see bxshef feedback send --help.'));
  }
}

/** Parses `KIND: TEXT`, the syntax of `--issue`. */
function parseIssue(argument: string): Issue {
  const [kind = '', ...text] = argument.split(':');
  return text.length > 0 ? { kind, text: text.join(':') } : { kind: '', text: argument };
}

/**
 * Validates an agent's `report`, `{skill, task, outcome, issues, helped}` from flags or a file, and returns its ticket.
 */
export function convertReportToTicket(report: unknown): Ticket {
  if (!isRecord(report)) throw new InvalidReportError(t('expected an object with skill, task and outcome'));
  const { skill, helped, agent, version, main } = report;
  const task = typeof report.task === 'string' ? report.task.trim() : '';
  const outcome = parseTaskOutcome(report.outcome);
  if (typeof skill !== 'string' || skill.trim() === '')
    throw new InvalidReportError(t('"skill" is missing, or is not text'));
  if (task === '') throw new InvalidReportError(t('"task" is missing, or is not text'));
  if (!outcome)
    throw new InvalidReportError(t('"outcome" must be one of {outcomes}', { outcomes: OUTCOMES.join(', ') }));
  const issues = [report.issues ?? []].flat().map(readIssue);
  const topSeverityEntry = [...CATEGORY_BY_ISSUE_KIND].find(([kind]) => issues.some((issue) => issue.kind === kind));

  const ticket = validateReportTicket({
    category: topSeverityEntry?.[1] ?? 'OTHER',
    title: truncateWithEllipsis(`[${skill.trim()}] ${task}`.replace(/\s+/g, ' '), MAX_TITLE_LENGTH),
    body: [`Outcome: ${outcome}`, `Task: ${task}`, ...issues.map(({ kind, text }) => `${kind}: ${text}`)].join('\n'),
    context: { skill, outcome, helped, agent, version, main },
  });
  if (outcome === 'done' && !ticket.context.helped?.length) {
    throw new InvalidReportError(t('the outcome "done" needs "helped" (--helped): what in the skill was of use'));
  }
  return ticket;
}

/**
 * Returns the task that the agent was given. A ticket sent with curl has it as its title, from which the `[skill]` tag
 * is removed so as not to reveal the skill.
 */
export function extractTicketTask({ title, body, context }: Ticket): string {
  const kinds = [...CATEGORY_BY_ISSUE_KIND.keys()].join('|');
  return (
    new RegExp(`^Outcome: \\w+\\nTask: ([^]+?)(\\n(${kinds}): |$)`).exec(body)?.[1] ??
    title.replace(`[${context.skill}]`, '')
  );
}

function readIssue(issue: unknown): Issue {
  const { kind, text } = typeof issue === 'string' ? parseIssue(issue) : isRecord(issue) ? issue : {};
  const name = typeof kind === 'string' ? kind.trim().toLowerCase() : '';
  if (!CATEGORY_BY_ISSUE_KIND.has(name)) {
    const kinds = [...CATEGORY_BY_ISSUE_KIND.keys()].join(', ');
    throw new InvalidReportError(t('an issue needs a kind, one of {kinds}, as in "wrong: TEXT"', { kinds }));
  }
  if (typeof text !== 'string' || text.trim() === '')
    throw new InvalidReportError(t('the "{name}" issue has no text', { name }));
  return { kind: name, text: text.trim() };
}

function validateReportTicket(input: unknown): Ticket {
  try {
    return validateTicket(input);
  } catch (error) {
    throw error instanceof RequestError ? new InvalidReportError(error.message) : error;
  }
}
