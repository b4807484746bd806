import { toArrayOrEmpty, toRecordOrEmpty, toStringOrEmpty, tryParseJson } from '../../core/records.js';
import { extractUserRequests, type TranscriptEntry } from '../transcript.js';
import type { TypedRequest } from '../types.js';
import { parseToolEvents } from './events.js';

/**
 * Parses the output of `opencode export`; the sessions themselves are in a database. Returns undefined for any other
 * `text`.
 */
export function readTranscript(text: string): TypedRequest[] | undefined {
  const { info, messages } = toRecordOrEmpty(tryParseJson(text));
  const session = toRecordOrEmpty(info);
  if (!toStringOrEmpty(session.id).startsWith('ses_') || !Array.isArray(messages)) return undefined;
  // A session with a parent is a sub-agent's.
  return session.parentID ? [] : extractUserRequests(messages.map(toRecordOrEmpty).flatMap(parseEntries));
}

function parseEntries(message: Record<string, unknown>): TranscriptEntry[] {
  const parts = toArrayOrEmpty(message.parts).map(toRecordOrEmpty);
  if (toRecordOrEmpty(message.info).role === 'user') {
    const typedTexts = parts
      .filter(({ type, synthetic }) => type === 'text' && !synthetic)
      .map(({ text }) => toStringOrEmpty(text));
    return typedTexts.length > 0 ? [{ typed: typedTexts.join('\n') }] : [];
  }
  return parts
    .map(parseToolEvents)
    .flatMap(([{ skills }, { status }]) => (status === 'no-such-skill' ? [] : skills.map((skill) => ({ skill }))));
}
