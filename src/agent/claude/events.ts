import { t } from '../../core/messages.js';
import {
  toArrayOrEmpty,
  toOptionalNumber,
  toRecordOrEmpty,
  toOptionalString,
  toStringOrEmpty,
  tryParseJson,
  type JsonObject,
} from '../../core/records.js';
import { ModelError } from '../../models/errors.js';
import { addMessagesUsage, describeIncompleteStopReason } from '../../models/messages-format.js';
import { createEmptyUsage, type Usage } from '../../models/types.js';
import type { AgentEvent, SessionEnd, ToolCall, ToolResult } from '../events.js';
import type { SkillListing } from '../types.js';

const PERMISSION_DENIED = /requires? approval|permission|was blocked|not allowed/i;
/** Claude Code's own first retry delay is shorter, so a longer delay comes from the API's `Retry-After`. */
const MIN_RETRY_AFTER_MS = 1000;

/** Parses one line of `--output-format stream-json`. */
export function parseEvents(line: string): AgentEvent[] {
  const event = toRecordOrEmpty(tryParseJson(line));
  if (event.type === 'assistant') return parseReplyEvents(toRecordOrEmpty(event.message));
  if (event.type === 'user')
    return getContentBlocks(toRecordOrEmpty(event.message), 'tool_result').map(parseToolResult);
  if (event.type === 'result') return [parseSessionEnd(event)];
  if (event.type !== 'system') return [];
  if (event.subtype === 'init')
    return [{ type: 'start', sessionId: toStringOrEmpty(event.session_id), model: toOptionalString(event.model) }];
  const status = toOptionalNumber(event.error_status);
  // After a 401 the retry may succeed, with a refreshed login.
  if (event.subtype !== 'api_retry' || status === 401) return [];
  const delayMs = toOptionalNumber(event.retry_delay_ms) ?? 0;
  const retryAfterMs = delayMs >= MIN_RETRY_AFTER_MS ? delayMs : undefined;
  return [{ type: 'api-failure', failure: { status, detail: toStringOrEmpty(event.error), retryAfterMs } }];
}

/** Parses an assistant message. Each block of a reply has its own line, with the same id and usage. */
function parseReplyEvents(message: JsonObject): AgentEvent[] {
  // Claude Code reports its own errors as replies from this model.
  if (message.model === '<synthetic>') return [];
  return [
    { type: 'usage', id: toStringOrEmpty(message.id), usage: parseUsage(message.usage) },
    ...getContentBlocks(message, 'text').map((block) => ({ type: 'text' as const, text: toStringOrEmpty(block.text) })),
    ...getContentBlocks(message, 'tool_use').map(parseToolCall),
  ];
}

export function parseToolCall(block: JsonObject): ToolCall {
  const input = toRecordOrEmpty(block.input);
  const skills = block.name === 'Skill' ? [toStringOrEmpty(input.skill).trim().replace(/^\//, '')] : [];
  const subject = toStringOrEmpty(input.command ?? input.file_path);
  return { type: 'tool-call', id: toStringOrEmpty(block.id), tool: toStringOrEmpty(block.name), subject, skills };
}

export function parseToolResult(block: JsonObject): ToolResult {
  const text = extractText(block);
  const errorStatus = /Unknown skill/.test(text)
    ? 'no-such-skill'
    : PERMISSION_DENIED.test(text)
      ? 'refused'
      : 'failed';
  return {
    type: 'tool-result',
    id: toStringOrEmpty(block.tool_use_id),
    status: block.is_error === true ? errorStatus : 'done',
  };
}

function parseSessionEnd(event: JsonObject): SessionEnd {
  return {
    type: 'end',
    ...classifyEnding(event),
    costUsd: toOptionalNumber(event.total_cost_usd),
    usage: event.usage ? parseUsage(event.usage) : undefined,
    refused: toArrayOrEmpty(event.permission_denials).map((call) => toStringOrEmpty(toRecordOrEmpty(call).tool_use_id)),
  };
}

/** Classifies a `result` event. Its `subtype` is "success" even after a failed request. */
function classifyEnding(event: JsonObject): Pick<SessionEnd, 'ending' | 'failure'> {
  if (event.subtype === 'error_max_turns') return { ending: 'max-turns' };
  if (event.subtype === 'error_max_budget_usd') return { ending: 'max-cost' };
  const status = toOptionalNumber(event.api_error_status);
  const isTruncated = event.is_error !== false && toStringOrEmpty(event.result).includes('output token maximum');
  const unfinished =
    status === undefined ? describeIncompleteStopReason(isTruncated ? 'max_tokens' : event.stop_reason) : undefined;
  if (unfinished) return { ending: 'failed', failure: new ModelError('answer', unfinished) };
  if (event.is_error === false) return { ending: 'completed' };
  const detail =
    toStringOrEmpty(event.result) ||
    toArrayOrEmpty(event.errors).map(toStringOrEmpty).join('; ') ||
    toStringOrEmpty(event.terminal_reason);
  if (status !== undefined || !/not logged in|\/login/i.test(detail)) {
    return { ending: 'failed', failure: { status, detail } };
  }
  const nextStep = t('Set ANTHROPIC_API_KEY or CLAUDE_CODE_OAUTH_TOKEN, or log in with claude.');
  const failure = new ModelError('setup', t('Claude Code has no key and no login ({detail}).', { detail }), {
    nextStep,
  });
  return { ending: 'failed', failure };
}

function parseUsage(reportedUsage: unknown): Usage {
  const usage = createEmptyUsage();
  addMessagesUsage(usage, reportedUsage);
  return usage;
}

export function getContentBlocks(message: JsonObject, type: string): JsonObject[] {
  return toArrayOrEmpty(message.content)
    .map(toRecordOrEmpty)
    .filter((block) => block.type === type);
}

function extractText(message: JsonObject): string {
  const texts = getContentBlocks(message, 'text').map((block) => toStringOrEmpty(block.text));
  return toOptionalString(message.content) ?? texts.join('\n');
}

export function parseListing(text: string): SkillListing {
  const section = /skills are available for use with the Skill tool:\n\n([^]*)/.exec(text)?.[1] ?? '';
  const lines = section.matchAll(/^- ([^\s:]+)(?: \([^)\n]*\))?(?:: (.*))?$/gm);
  const unescapeHtml = (escaped: string): string => escaped.replaceAll('&lt;', '<').replaceAll('&gt;', '>');
  return new Map([...lines].map(([, name = '', description = '']) => [name, unescapeHtml(description)]));
}
