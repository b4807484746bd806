import type { ModelError } from '../models/errors.js';
import type { HttpFailure } from '../models/http-failure.js';
import type { Usage } from '../models/types.js';

/** A session event, in a form common to all agents. */
export type AgentEvent =
  | SessionStart
  | ToolCall
  | ToolResult
  /** Skills read by a call that may have had no `tool-call` event, and those of them whose text reached the model. */
  | { type: 'skills-read'; skills: string[]; printedSkills: string[] }
  | { type: 'text'; text: string }
  /** From an agent that needs no relay. A later report with the same `id` replaces an earlier one. */
  | { type: 'usage'; id: string; usage: Usage }
  /** The relay got a request for the model. */
  | { type: 'request'; body: Record<string, unknown> }
  /** A request to the model failed. The agent may try it again. */
  | { type: 'api-failure'; failure: AgentFailure }
  /** A fatal error after which the agent would keep running. It ends the session. */
  | { type: 'fault'; failure: ModelError }
  | SessionEnd;

/** A `ModelError` if the cause is known, otherwise the API's status and message. */
export type AgentFailure = ModelError | HttpFailure;

export interface SessionStart {
  type: 'start';
  sessionId: string;
  model?: string;
}

export interface ToolCall {
  type: 'tool-call';
  id: string;
  /** The agent's name for the tool. */
  tool: string;
  /** The command that it runs or the file that it touches; empty for other tools. */
  subject: string;
  /** The skills that the call requests. */
  skills: string[];
}

export interface ToolResult {
  type: 'tool-result';
  /** The id of the `ToolCall`. */
  id: string;
  /** `refused` means denied by the agent's permissions. */
  status: 'done' | 'failed' | 'refused' | 'no-such-skill';
  /** The skills that the model received, if they cannot be derived from the call and `status`. */
  skills?: string[];
}

/** Valid only as the last event: some agents report the end of each reply instead of the session. */
export interface SessionEnd {
  type: 'end';
  ending: 'completed' | 'max-turns' | 'max-cost' | 'failed';
  failure?: AgentFailure;
  /** Cumulative, including the sessions that this one resumes. */
  costUsd?: number;
  /** Replaces the tokens that `usage` events reported. */
  usage?: Usage;
  /** The ids of all denied calls, if the agent lists them. Overrides the statuses inferred from the results' text. */
  refused?: string[];
}
