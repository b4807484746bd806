import path from 'node:path';
import { AGENTS, isAgentName } from '../../agent/agents.js';
import { parseJsonTree } from '../../core/json.js';
import { t } from '../../core/messages.js';
import { toRecordOrEmpty, tryParseJson } from '../../core/records.js';
import { UnreadableFileError } from '../../core/text-file.js';
import type { UserRequest } from '../../eval/harvest.js';
import { parseReceivedTicket } from '../../feedback/received-ticket.js';
import { extractTicketTask } from '../../feedback/client/report.js';
import type { ReceivedTicket } from '../../feedback/ticket.js';
import type { StoredRun } from '../../stand/results/types.js';

export function convertTicketToRequest(ticket: ReceivedTicket): UserRequest {
  return { text: extractTicketTask(ticket), skill: ticket.context.skill, source: `ticket of ${ticket.receivedAt}` };
}

/**
 * Returns the prompts of the attempts in which an agent had skills to choose from. Reviews are excluded, because the
 * stand generates most of their prompt.
 */
export function extractRunRequests({ id, results }: StoredRun): UserRequest[] {
  return results.flatMap(({ task, kind, mode, work }) => {
    if (!work || !isAgentName(work.solver) || mode === 'a' || kind === 'review') return [];
    const skill = work.skills[0]?.name;
    // A session that an outage ended is no evidence that the agent declined every skill.
    if (skill === undefined && work.stopped?.by === 'outage') return [];
    return [{ text: work.prompt, skill, source: `stand run ${id}, task ${task}` }];
  });
}

/** Returns the requests in `text`, or undefined if it is neither an agent's transcript nor tickets. */
export function parseRequestsFile(file: string, text: string): UserRequest[] | undefined {
  for (const agent of Object.values(AGENTS)) {
    // Only the file name, because the directory would reveal the user's paths.
    const source = `${agent.title} transcript ${path.basename(file)}`;
    const userRequests = agent.readTranscript(text);
    if (userRequests) return userRequests.map(({ request, skill }) => ({ text: request, skill, source }));
  }
  const tickets = parseTickets(tryParseJson(text));
  if (tickets.length === 0) return undefined;
  // JSON.parse accepted the text, but it drops the first value of a duplicate key.
  const { error } = parseJsonTree(text);
  if (error) throw new UnreadableFileError(file, error.message, t('Correct the file.'));
  return tickets.map(convertTicketToRequest);
}

/** Accepts a receiver's ticket file, its listing, or the output of `feedback list --format json`. */
function parseTickets(json: unknown): ReceivedTicket[] {
  return [toRecordOrEmpty(json).tickets ?? json].flat().flatMap((item) => {
    try {
      return [parseReceivedTicket(item, '')];
    } catch {
      return [];
    }
  });
}
