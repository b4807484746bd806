import {
  toOptionalNumber,
  toRecordOrEmpty,
  toStringOrEmpty,
  tryParseJson,
  type JsonObject,
} from '../../core/records.js';
import { ModelError } from '../../models/errors.js';
import { describeIncompleteStopReason } from '../../models/messages-format.js';
import { createIncompleteStreamError } from '../apis.js';
import type { AgentEvent, ToolCall, ToolResult } from '../events.js';
import type { SkillListing } from '../types.js';

/** Maps OpenCode's finish reasons to those of the Messages API. */
const STOP_REASONS = new Map([
  ['length', 'max_tokens'],
  ['content-filter', 'refusal'],
]);

/**
 * Parses one line of `run --format json`, which reports a call only after it finishes and has no line for the session's
 * end.
 */
export function parseEvents(line: string): AgentEvent[] {
  const event = toRecordOrEmpty(tryParseJson(line));
  const part = toRecordOrEmpty(event.part);
  const start = { type: 'start', sessionId: toStringOrEmpty(event.sessionID) } as const;
  if (event.type === 'step_start') return [start];
  if (event.type === 'text') return [{ type: 'text', text: toStringOrEmpty(part.text) }];
  if (event.type === 'tool_use') return parseToolEvents(part);
  if (event.type === 'step_finish') return parseStepEnd(toStringOrEmpty(part.reason));
  if (event.type !== 'error') return [];
  const { name, data } = toRecordOrEmpty(event.error);
  const { statusCode, message = name } = toRecordOrEmpty(data);
  return [
    start,
    {
      type: 'end',
      ending: 'failed',
      failure: { status: toOptionalNumber(statusCode), detail: toStringOrEmpty(message) },
    },
  ];
}

export function parseToolEvents(part: JsonObject): [ToolCall, ToolResult] {
  const [id, tool, state] = [toStringOrEmpty(part.id), toStringOrEmpty(part.tool), toRecordOrEmpty(part.state)];
  const { name, command, filePath, patchText } = toRecordOrEmpty(state.input);
  return [
    {
      type: 'tool-call',
      id,
      tool,
      subject: toStringOrEmpty(command ?? filePath) || getPatchedFiles(toStringOrEmpty(patchText)).join(' '),
      skills: tool === 'skill' ? [toStringOrEmpty(name)] : [],
    },
    { type: 'tool-result', id, status: getToolStatus(state) },
  ];
}

/** OpenAI's models edit with `apply_patch`, which names its files inside the patch. */
function getPatchedFiles(patch: string): string[] {
  return [...patch.matchAll(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, file]) => file!);
}

function getToolStatus({ status, error }: JsonObject): ToolResult['status'] {
  if (status === 'completed') return 'done';
  if (/^Skill ".*" not found/.test(toStringOrEmpty(error))) return 'no-such-skill';
  return /rule which prevents|rejected permission/.test(toStringOrEmpty(error)) ? 'refused' : 'failed';
}

function parseStepEnd(reason: string): AgentEvent[] {
  if (reason === 'tool-calls') return [];
  if (reason === 'stop') return [{ type: 'end', ending: 'completed' }];
  const unfinished = describeIncompleteStopReason(STOP_REASONS.get(reason));
  if (unfinished) return [{ type: 'end', ending: 'failed', failure: new ModelError('answer', unfinished) }];
  // OpenCode treats an HTML page or an unterminated stream as an empty answer, and retries indefinitely.
  return [{ type: 'fault', failure: createIncompleteStreamError() }];
}

export function parseListing(text: string): SkillListing {
  const skills = text.matchAll(/<skill>\s*<name>(.*)<\/name>\s*<description>([^]*?)<\/description>\s*<location>/g);
  return new Map([...skills].map(([, name = '', description = '']) => [name, description]));
}
