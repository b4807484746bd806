import type { AgentRunner } from '../../agent/runner.js';
import type { AgentSession } from '../../agent/session.js';
import type { SessionLimits } from '../../agent/types.js';
import { t } from '../../core/messages.js';
import { toPrintableLine } from '../../output/terminal.js';
import type { SolverRecord } from '../results/types.js';

const CALL_WIDTH = 300;
const TICKET_COMMAND = /\bcurl\b.*(feedback|skill)|\bfeedback\s+send\b|\/tmp\/[^"\s]*\.json/s;

type SolverTrace = Pick<
  SolverRecord,
  'model' | 'stopped' | 'skills' | 'calls' | 'ticketBlocked' | 'answer' | 'costUsd' | 'tokens'
>;

/** Summarizes the agent's sessions in one attempt. */
export function buildSolverTrace({ sessions, limits, tokens }: AgentRunner): SolverTrace {
  const lastSession = sessions.at(-1)!;
  const actions = sessions.flatMap((session) => session.actions);
  const blockedAction = actions.findLast(({ status, subject }) => status === 'refused' && TICKET_COMMAND.test(subject));
  return {
    model: sessions[0]?.model,
    stopped: describeStop(lastSession, limits),
    skills: actions.flatMap(({ skillsTaken }, index) => skillsTaken.map((name) => ({ name, action: index + 1 }))),
    calls: actions.map(({ tool, subject, status = 'unanswered' }) =>
      toPrintableLine(`${status}: ${tool} ${subject}`, CALL_WIDTH),
    ),
    ticketBlocked: blockedAction && `${blockedAction.tool} ${JSON.stringify(blockedAction.subject)}`,
    answer: lastSession.answer,
    // A killed session reports no cost, and an earlier session's total would be too low.
    costUsd: lastSession.costUsd,
    // An endpoint may report no token usage.
    tokens: tokens || undefined,
  };
}

function describeStop(
  { ending, failure }: AgentSession,
  { seconds, turns, costUsd, tokens }: SessionLimits,
): SolverRecord['stopped'] {
  if (ending === 'completed') return undefined;
  if (failure) {
    return { by: 'outage', reason: `${failure.message} ${failure.kind === 'setup' ? failure.nextStep : ''}`.trim() };
  }
  const flags: Partial<Record<AgentSession['ending'], string>> = {
    'max-turns': `--max-turns ${turns}`,
    'max-cost': `--max-cost ${costUsd}`,
    'max-tokens': `--max-tokens ${tokens}`,
    timeout: `--solver-timeout ${seconds}`,
  };
  return { by: 'limit', reason: t('The solver was cut off by {flag}.', { flag: flags[ending] ?? ending }) };
}
