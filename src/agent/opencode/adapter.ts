import type { Fetch } from '../../core/http.js';
import { toRecordOrEmpty, tryParseJson } from '../../core/records.js';
import { parseHttpFailure } from '../../models/http-failure.js';
import { adaptDialect, applyDialect, createAgentDialect } from '../../models/openai-parameters.js';
import { toChatCompletion, toResponsesRequest } from '../../models/responses-format.js';
import type { OpenCodeTuning } from './command.js';

/**
 * Wraps `fetch` for OpenCode's streaming Chat Completions requests. It restores the model's real name, and adapts
 * to the endpoint's rejections as eval's own client does. The accepted dialect is kept for later requests.
 */
export function createAdaptingFetch(fetch: Fetch, { model, reasoningEffort }: OpenCodeTuning): Fetch {
  let acceptedDialect = createAgentDialect(reasoningEffort);
  return async (url, options = {}) => {
    const original = { ...toRecordOrEmpty(JSON.parse(String(options.body))), model };
    for (let dialect = acceptedDialect; ;) {
      const request = applyDialect(original, dialect);
      const usesResponsesApi = dialect.workaround === 'responses-api';
      const response = await fetch(usesResponsesApi ? String(url).replace(/chat\/completions$/, 'responses') : url, {
        ...options,
        body: JSON.stringify(usesResponsesApi ? toResponsesRequest(request) : request),
      });
      if (response.ok) acceptedDialect = dialect;
      if (response.ok && !usesResponsesApi) return response;

      const { status, headers } = response;
      const text = await response.text();
      const body = tryParseJson(text) ?? text;
      const failure = parseHttpFailure({ status, headers, body });
      if (!failure) return toEventStream(toRecordOrEmpty(body));
      const adapted = adaptDialect(dialect, failure);
      if (!adapted) return new Response(text, { status: failure.status ?? 502, headers });
      dialect = adapted;
    }
  };
}

/** Converts a Responses result to a Chat Completions stream of one chunk. */
function toEventStream(result: Record<string, unknown>): Response {
  const { choices, ...completion } = toChatCompletion(result);
  const chunk = { ...completion, choices: choices.map(({ message, ...choice }) => ({ ...choice, delta: message })) };
  return new Response(`data: ${JSON.stringify(chunk)}\n\ndata: [DONE]\n\n`, {
    headers: { 'content-type': 'text/event-stream' },
  });
}
