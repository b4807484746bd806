import { toArrayOrEmpty, toRecordOrEmpty, toStringOrEmpty, type JsonObject } from '../../core/records.js';
import { parseJsonLines, extractUserRequests, type TranscriptEntry } from '../transcript.js';
import type { TypedRequest } from '../types.js';
import { findSkillsReadByCall } from './requests.js';

/** Parses a `rollout-*.jsonl` transcript from `~/.codex/sessions`. Returns undefined if `text` is not one. */
export function readTranscript(text: string): TypedRequest[] | undefined {
  const records = parseJsonLines(text);
  const session = records.find(({ type }) => type === 'session_meta');
  if (!session) return undefined;
  if (toRecordOrEmpty(toRecordOrEmpty(session.payload).source).subagent) return [];
  return extractUserRequests(records.flatMap(({ payload }) => parseEntries(toRecordOrEmpty(payload))));
}

function parseEntries(payload: JsonObject): TranscriptEntry[] {
  const item = toRecordOrEmpty(payload.item);
  if (payload.type === 'item_completed' && item.type === 'UserMessage') return [{ typed: extractText(item) }];
  // The skill text that a `$name` in the request loaded.
  if (payload.role === 'user' && extractText(payload).startsWith('<skill>')) return ['skill-was-ordered'];
  return toStringOrEmpty(payload.type).endsWith('_call')
    ? findSkillsReadByCall(payload).map((skill) => ({ skill }))
    : [];
}

function extractText(message: JsonObject): string {
  return toArrayOrEmpty(message.content)
    .map((part) => toStringOrEmpty(toRecordOrEmpty(part).text))
    .join('\n');
}
