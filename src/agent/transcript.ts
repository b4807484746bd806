import { toRecordOrEmpty, tryParseJson } from '../core/records.js';
import type { TypedRequest } from './types.js';

/**
 * An entry of a stored session. `skill-was-ordered` means that the latest request named its skill or was a command, so
 * it does not show what an agent would pick.
 */
export type TranscriptEntry = { typed: string } | { skill: string } | 'skill-was-ordered';

export function extractUserRequests(entries: readonly TranscriptEntry[]): TypedRequest[] {
  const requests: TypedRequest[] = [];
  for (const entry of entries) {
    const latestRequest = requests.at(-1);
    if (entry === 'skill-was-ordered') requests.splice(-1, 1, { request: '' });
    else if ('typed' in entry) requests.push({ request: entry.typed.trim() });
    else if (latestRequest) latestRequest.skill ??= entry.skill;
  }
  return requests.filter(({ request }) => request !== '');
}

/**
 * Parses each line as a JSON object. Any other line, such as the partial last line of a running session, gives an empty
 * object.
 */
export function parseJsonLines(text: string): Record<string, unknown>[] {
  return text.split('\n').map((line) => toRecordOrEmpty(tryParseJson(line)));
}
