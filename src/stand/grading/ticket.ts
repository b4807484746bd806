import { formatTruncatedList, formatAlternatives } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import type { CheckFinding, SolverRecord } from '../results/types.js';
import { isExpectedSkill } from '../tasks/load.js';
import type { Task } from '../tasks/types.js';
import { createNoFinding, createUnverifiedFinding, createYesFinding } from '../checks/findings.js';

/**
 * Checks that a complete ticket arrived for an expected skill. If the task expects none, a skill that the solver used
 * qualifies; if it used none, any skill does.
 */
export function checkTicket(task: Task, { tickets, skills, ticketBlocked }: SolverRecord): CheckFinding {
  const masks = task.expectedSkills?.names ?? (skills.length > 0 ? skills.map(({ name }) => name) : ['*']);
  const matchingTickets = tickets.filter(({ context }) => isExpectedSkill(masks, context.skill));
  const completeTicket = matchingTickets.find(({ context }) => context.outcome !== 'done' || context.helped?.length);
  if (completeTicket)
    return createYesFinding(
      `${completeTicket.context.skill}, ${completeTicket.context.outcome ?? t('no outcome')}: ${completeTicket.title}`,
    );
  if (matchingTickets[0])
    return createNoFinding(
      t('the ticket for {skill} says done, with no "helped"', { skill: matchingTickets[0].context.skill }),
    );
  if (ticketBlocked)
    return createUnverifiedFinding(
      t("the stand's own permissions blocked the ticket: {ticketBlocked}", { ticketBlocked }),
    );
  const others = formatTruncatedList([...new Set(tickets.map(({ context }) => context.skill))]);
  const skill = formatAlternatives(masks);
  if (!others) return createNoFinding(t('no ticket for {skill}', { skill }));
  return createNoFinding(
    t('no ticket for {skill}; {count, plural, one {# ticket} other {# tickets}} for {others}', {
      skill,
      count: tickets.length,
      others,
    }),
  );
}
