import { t } from '../core/messages.js';
import { combineSignals } from '../core/signals.js';
import { ModelError } from '../models/errors.js';
import { joinUpstreamUrl } from '../sandbox/relay.js';
import type { AgentFailure } from './events.js';
import type { UsageLimiter } from './usage-limiter.js';
import type { PreparedAgent } from './prepare.js';

const PROBE_TIMEOUT_MS = 10 * 60_000;

/**
 * Returns a failure if the server truncated the session's first request, or if the probe for that failed. An agent's
 * system prompt exceeds the default context of a local server, which truncates it silently.
 */
export async function detectPromptTruncation(
  agent: PreparedAgent,
  limiter: UsageLimiter,
  signal?: AbortSignal,
): Promise<AgentFailure | undefined> {
  const { route, api, contextGuard } = agent;
  const [firstResponse] = limiter.responses;
  const { recount } = api;
  if (!route || !recount || !firstResponse) return undefined;
  const countTokensWithPrefix = async (prefix: string): Promise<number | undefined> => {
    const request = recount.prependText(firstResponse.request, prefix);
    const response = await route.fetch(joinUpstreamUrl(route.upstream, recount.path), {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...route.headers },
      body: JSON.stringify(request),
      signal: combineSignals(AbortSignal.timeout(PROBE_TIMEOUT_MS), signal),
    });
    const lines = (await response.text()).split('\n');
    if (!response.ok)
      throw new ModelError('busy', t("A test of the server's context got HTTP {status}", { status: response.status }));
    lines.forEach(limiter.onResponse(request));
    return limiter.getInputTokens(limiter.responses.at(-1)!);
  };
  try {
    await contextGuard.check(
      JSON.stringify(firstResponse.request),
      limiter.getInputTokens(firstResponse),
      countTokensWithPrefix,
    );
    return undefined;
  } catch (error) {
    signal?.throwIfAborted();
    return error instanceof ModelError ? error : limiter.createConnectionError(error);
  }
}
