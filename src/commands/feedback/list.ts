import { Flags } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { resolveReadEndpoint } from '../../feedback/client/endpoint.js';
import { fetchTickets } from '../../feedback/client/http.js';
import { parseTicketQuery } from '../../feedback/query.js';
import { formatFeedbackMarkdown } from '../../feedback/summary/markdown.js';
import { summarizeTickets } from '../../feedback/summary/summarize.js';
import { formatFeedbackForTerminal } from '../../feedback/summary/terminal.js';
import type { TicketQuery } from '../../feedback/ticket.js';

export default class FeedbackList extends BaseCommand {
  static override summary = 'Show what agents reported about each skill';
  static override description = 'Reads a receiver with the token in FEEDBACK_READ_TOKEN.';
  static override examples = ['FEEDBACK_READ_TOKEN=dev <%= config.bin %> feedback list --skill acme-new-agent'];
  static override flags = {
    skill: Flags.string({ summary: 'Only this skill', helpValue: 'S' }),
    since: Flags.string({ summary: 'Only from this date or time on (ISO 8601; UTC by default)', helpValue: 'TIME' }),
    limit: Flags.string({ summary: 'Only the newest N tickets', helpValue: 'N' }),
    url: Flags.string({
      summary: "The receiver's URL",
      description: 'Default: "feedback" in .bxshef.json, else BXSHEF_FEEDBACK_URL, else a receiver on this machine.',
      helpValue: 'URL',
    }),
    format: Flags.option({
      summary: 'Output format',
      options: ['text', 'json', 'markdown'] as const,
      default: 'text',
    })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(FeedbackList);
    const query = parseQueryFlags(flags);
    const { tickets, unreadable } = await fetchTickets(resolveReadEndpoint(await this.loadProject(), flags.url), query);
    if (unreadable > 0)
      this.printNotice(
        t('Left out {count, plural, one {# entry} other {# entries}} that held no ticket.', { count: unreadable }),
      );
    const skills = summarizeTickets(tickets);
    if (flags.format === 'json') this.printJson({ skills, tickets });
    else if (flags.format === 'markdown') this.print(formatFeedbackMarkdown(skills).trimEnd());
    else this.print(formatFeedbackForTerminal(skills, this.paint));
    return 0;
  }
}

/** Parses the flags separately to identify the invalid one, because the receiver's own errors are not translated. */
function parseQueryFlags({ skill, since, limit }: Parameters<typeof parseTicketQuery>[0]): TicketQuery {
  const parseOrThrow = (part: Parameters<typeof parseTicketQuery>[0], errorMessage: string): TicketQuery => {
    try {
      return parseTicketQuery(part);
    } catch {
      throw new CannotCheckError(errorMessage, t('Add --help to see the usage.'));
    }
  };
  parseOrThrow({ limit }, t('--limit: expected a whole number, 1 or more.'));
  return parseOrThrow(
    { skill, since, limit },
    t('--since: expected a date or time such as 2026-03-01 or 2026-03-01T12:00:00Z.'),
  );
}
