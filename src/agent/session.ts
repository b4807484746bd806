import { t } from '../core/messages.js';
import { ModelError } from '../models/errors.js';
import { classifyFailure } from '../models/http-failure.js';
import { addUsage, createEmptyUsage, type Usage } from '../models/types.js';
import type { AgentEvent, AgentFailure, SessionEnd, ToolCall, ToolResult } from './events.js';
import type { UsageLimiter } from './usage-limiter.js';
import type { PreparedAgent } from './prepare.js';
import type { ProcessExit } from './process.js';

/** A tool call and its result. */
export interface Action extends Pick<ToolCall, 'tool' | 'subject'> {
  /** Undefined if the agent reported no result, such as when the session ended first. */
  status: ToolResult['status'] | undefined;
  skillsAsked: string[];
  skillsTaken: string[];
}

/** The result of one prompt. */
export interface AgentSession {
  /**
   * `stopped` is caused by `shouldStop`. `failed` is an outage or a crash, and is no evidence about the agent's work.
   */
  ending: SessionEnd['ending'] | 'max-tokens' | 'timeout' | 'stopped';
  /** Set if the session failed. Its `kind` is `setup` if every other session would fail too. */
  failure?: ModelError;
  id: string | undefined;
  model: string | undefined;
  /** The final text of a completed session. */
  answer: string;
  actions: Action[];
  usage: Usage;
  /** Cumulative over the runner's sessions. Undefined if no price is known or the process was killed. */
  costUsd: number | undefined;
}

/** The raw data collected during a session. */
export interface SessionObservations extends ProcessExit {
  events: AgentEvent[];
  limiter: UsageLimiter | undefined;
  truncationFailure: AgentFailure | undefined;
  killReason: 'timeout' | 'stopped' | undefined;
}

export function summarizeSession(agent: PreparedAgent, observations: SessionObservations): AgentSession {
  const { events, limiter } = observations;
  const start = events.find((event) => event.type === 'start');
  const lastEvent = events.at(-1);
  const end = lastEvent?.type === 'end' ? lastEvent : undefined;
  const model = start?.model ?? agent.connection.model ?? limiter?.model;
  const { ending, failure } = classifyEnding(agent, observations, end);
  return {
    ending,
    failure: failure && toModelError(agent, failure, model),
    id: start?.sessionId,
    model,
    answer: ending === 'completed' ? (events.findLast((event) => event.type === 'text')?.text ?? '') : '',
    actions: extractActions(events, end),
    usage: limiter?.usage ?? sumReportedUsage(events, end),
    costUsd: end?.costUsd,
  };
}

function classifyEnding(
  { title, name }: PreparedAgent,
  { events, limiter, truncationFailure, killReason, wasKilled, errorOutput, exceededLimit }: SessionObservations,
  end: SessionEnd | undefined,
): Pick<AgentSession, 'ending'> & Pick<SessionEnd, 'failure'> {
  const lastEvent = events.at(-1);
  if (exceededLimit) return { ending: 'failed', failure: new ModelError('outage', exceededLimit.message) };
  if (truncationFailure) return { ending: 'failed', failure: truncationFailure };
  if (killReason === 'stopped') {
    const failed = lastEvent?.type === 'api-failure' || lastEvent?.type === 'fault';
    return failed ? { ending: 'failed', failure: lastEvent.failure } : { ending: killReason };
  }
  if (end && end.ending !== 'failed') return end;
  // An agent that exhausted its time or requests by retrying a failing API has failed; it did not reach a limit through
  // work.
  if (limiter?.failure) return { ending: 'failed', failure: limiter.failure };
  if (limiter?.reachedLimit) return { ending: limiter.reachedLimit };
  if (end) return end;
  if (killReason) return { ending: killReason };
  if (events.length > 0 || wasKilled) {
    return {
      ending: 'failed',
      failure: new ModelError('outage', t('{title} ended early: {errorOutput}', { title, errorOutput })),
    };
  }
  const nextStep = t('Check that {name} is up to date and runs by itself.', { name });
  return {
    ending: 'failed',
    failure: new ModelError('setup', t('{title} did not start: {errorOutput}', { title, errorOutput }), { nextStep }),
  };
}

/** Converts an agent's failed request to the error that the model clients would throw. */
function toModelError({ title, connection }: PreparedAgent, failure: AgentFailure, model = 'default'): ModelError {
  if (failure instanceof ModelError) return failure;
  if (failure.status === undefined) {
    return new ModelError(
      'outage',
      t('{title} got no answer from its API: {detail}', { title, detail: failure.detail }),
    );
  }
  return classifyFailure(failure, { url: t("{title}'s API", { title }), model, keyVariable: connection.keySource });
}

/**
 * Sums the usage from the agent's events. A killed session has no total, only the usage reported at the start of each
 * reply.
 */
function sumReportedUsage(events: AgentEvent[], end: SessionEnd | undefined): Usage {
  const replies = new Map(events.filter((event) => event.type === 'usage').map(({ id, usage }) => [id, usage]));
  const total = {
    ...createEmptyUsage(),
    requests: replies.size + events.filter(({ type }) => type === 'api-failure').length,
  };
  for (const usage of end?.usage ? [end.usage] : replies.values()) addUsage(total, usage);
  return total;
}

function extractActions(events: AgentEvent[], end: SessionEnd | undefined): Action[] {
  const results = new Map(events.filter((event) => event.type === 'tool-result').map((result) => [result.id, result]));
  const calledSkills = new Set(events.flatMap((event) => (event.type === 'tool-call' ? event.skills : [])));
  const callActions = new Map(
    events
      .filter((event) => event.type === 'tool-call')
      .map((call) => [call, buildAction(call, results.get(call.id), end)]),
  );
  const takenSkills = new Set(callActions.values().flatMap(({ skillsTaken }) => skillsTaken));
  return events.flatMap((event): Action[] => {
    if (event.type === 'tool-call') return [callActions.get(event)!];
    if (event.type !== 'skills-read') return [];
    // A read counts here if the agent reported no call for it, or reported the call without the text that it printed.
    const skills = event.skills.filter(
      (name) => !calledSkills.has(name) || (event.printedSkills.includes(name) && !takenSkills.has(name)),
    );
    return skills.length > 0
      ? [{ tool: '', subject: '', status: undefined, skillsAsked: skills, skillsTaken: skills }]
      : [];
  });
}

function buildAction(
  { id, tool, subject, skills }: ToolCall,
  result: ToolResult | undefined,
  end: SessionEnd | undefined,
): Action {
  const isRefused = end?.refused?.includes(id) ?? result?.status === 'refused';
  const status = isRefused ? 'refused' : result?.status === 'refused' ? 'failed' : result?.status;
  const skillsTaken = result?.skills ?? (status === undefined || status === 'done' ? skills : []);
  return { tool, subject, status, skillsAsked: skills, skillsTaken };
}
