import { collectJsonStrings } from '../core/records.js';
import type { AgentEvent } from './events.js';
import type { PreparedAgent } from './prepare.js';
import { AgentRunner } from './runner.js';
import type { SkillListing, RelayUpstream, SessionOptions } from './types.js';

/** With a token limit of 0, the relay forwards no request. */
const LISTING_SESSION_OPTIONS: SessionOptions = {
  permissions: { skills: true, edit: false, commands: [] },
  limits: { turns: 1, tokens: 0, seconds: 300 },
};
const UNREACHABLE_UPSTREAM: RelayUpstream = {
  upstream: new URL('http://localhost'),
  headers: {},
  fetch: () => Promise.reject(new Error()),
};

/**
 * Returns the skills as the agent lists them to the model. Reads them from the first request of a session, which is not
 * forwarded and costs nothing. Returns undefined if the request has no listing in a known format, as after an agent
 * update.
 */
export async function captureSkillListing(
  agent: PreparedAgent,
  workspace: string,
  signal?: AbortSignal,
): Promise<SkillListing | undefined> {
  using runner = new AgentRunner({ ...agent, route: UNREACHABLE_UPSTREAM }, { workspace, ...LISTING_SESSION_OPTIONS });
  let listing: SkillListing | undefined;
  const shouldStop = (event: AgentEvent): boolean => {
    if (event.type === 'request')
      listing = collectJsonStrings(event.body)
        .map(agent.parseListing)
        .find(({ size }) => size > 0);
    return event.type === 'request';
  };
  await runner.runSession('Hello.', { signal, shouldStop });
  return listing;
}
