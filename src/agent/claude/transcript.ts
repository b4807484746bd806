import { toRecordOrEmpty, toOptionalString, toStringOrEmpty, type JsonObject } from '../../core/records.js';
import { parseJsonLines, extractUserRequests, type TranscriptEntry } from '../transcript.js';
import type { TypedRequest } from '../types.js';
import { getContentBlocks, parseToolCall, parseToolResult } from './events.js';

/**
 * Claude Code wraps the text that it injects into a user's message in tags such as `system-reminder` or
 * `ide_selection`.
 */
const INJECTED_TEXT = /^\s*(<[a-z]+([-_][a-z]+)+[ >]|\[Request interrupted)/;
const COMMAND = /^\s*<(command-(name|message)|bash-input)>/;

/** Parses a `*.jsonl` transcript from `~/.claude/projects`. Returns undefined if `text` is not one. */
export function readTranscript(text: string): TypedRequest[] | undefined {
  const records = parseJsonLines(text).filter(
    ({ sessionId, type }) => sessionId && (type === 'user' || type === 'assistant'),
  );
  if (records.length === 0) return undefined;
  const conversationRecords = records.filter(
    (record) => !record.isSidechain && !record.isMeta && !record.isCompactSummary,
  );
  const results = conversationRecords
    .flatMap(({ message }) => getContentBlocks(toRecordOrEmpty(message), 'tool_result'))
    .map(parseToolResult);
  const unknownSkillCallIds = new Set(results.filter(({ status }) => status === 'no-such-skill').map(({ id }) => id));
  return extractUserRequests(
    conversationRecords.flatMap(({ message }) => parseEntries(toRecordOrEmpty(message), unknownSkillCallIds)),
  );
}

function parseEntries(message: JsonObject, unknownSkillCallIds: ReadonlySet<string>): TranscriptEntry[] {
  if (message.role === 'assistant') {
    const calls = getContentBlocks(message, 'tool_use').map(parseToolCall);
    return calls.flatMap(({ id, skills }) => (unknownSkillCallIds.has(id) ? [] : skills.map((skill) => ({ skill }))));
  }
  const texts = [
    toOptionalString(message.content) ?? getContentBlocks(message, 'text').map(({ text }) => toStringOrEmpty(text)),
  ].flat();
  if (texts.some((text) => COMMAND.test(text))) return [{ typed: '' }];
  const typedTexts = texts.filter((text) => !INJECTED_TEXT.test(text));
  return typedTexts.length > 0 ? [{ typed: typedTexts.join('\n') }] : [];
}
