import { t } from '../core/messages.js';
import type { JsonObject } from '../core/records.js';
import type { HttpFailure } from './http-failure.js';

/** The two ways to call a model that rejects tools together with reasoning on /chat/completions. */
type ToolWorkaround = 'disable-reasoning' | 'responses-api';

/** The optional parameters that an endpoint accepts, as learned from its rejections. */
export interface Dialect {
  temperature: boolean;
  /** The effort that the user set. */
  requestedEffort: string | undefined;
  acceptsEffort: boolean;
  /** Names for the output limit that were not rejected. The first is sent. */
  limitFields: readonly string[];
  acceptsEmptySchema: boolean;
  workaround: ToolWorkaround | undefined;
  untriedWorkarounds: readonly ToolWorkaround[];
}

const TOOLS_WITH_REASONING = /tools with reasoning_effort/i;
const REQUIRES_RESPONSES_API = /v1\/responses|responses (api|endpoint)|not a chat model/i;
const REASONING_EFFORT = /reasoning[_. ]?effort/i;

/** Creates the dialect for a single call, which needs no reasoning unless `requestedEffort` is set. */
export function createInitialDialect(requestedEffort: string | undefined): Dialect {
  return {
    temperature: true,
    requestedEffort,
    acceptsEffort: true,
    limitFields: ['max_completion_tokens', 'max_tokens'],
    acceptsEmptySchema: true,
    workaround: undefined,
    untriedWorkarounds: requestedEffort
      ? ['responses-api', 'disable-reasoning']
      : ['disable-reasoning', 'responses-api'],
  };
}

/**
 * Creates the dialect for an agent: its request is first sent unchanged, and reasoning stays enabled if the endpoint
 * allows it.
 */
export function createAgentDialect(requestedEffort: string | undefined): Dialect {
  return {
    ...createInitialDialect(requestedEffort),
    limitFields: ['max_tokens', 'max_completion_tokens'],
    untriedWorkarounds: ['responses-api', 'disable-reasoning'],
  };
}

/** Returns the Chat Completions `request` with the parameters that `dialect` allows. */
export function applyDialect({ max_tokens: outputLimit, ...request }: JsonObject, dialect: Dialect): JsonObject {
  const [limitField] = dialect.limitFields;
  const effort =
    dialect.workaround === 'disable-reasoning' ? 'none' : (dialect.requestedEffort ?? request.reasoning_effort);
  return {
    ...request,
    temperature: dialect.temperature ? request.temperature : undefined,
    reasoning_effort: dialect.acceptsEffort ? effort : undefined,
    ...(limitField && { [limitField]: outputLimit }),
  };
}

/**
 * Returns a dialect that avoids the parameter which the failure names, or undefined if the failure has another cause.
 * Each result eliminates one option, so a retry loop terminates.
 */
export function adaptDialect(dialect: Dialect, { status, detail = '' }: Partial<HttpFailure>): Dialect | undefined {
  const isNotFound = status === 404 || status === 405;
  if (!isNotFound && status !== 400 && status !== 422) return undefined;
  const isWorkaroundRejected =
    dialect.workaround === 'disable-reasoning' ? REASONING_EFFORT.test(detail) : dialect.workaround && isNotFound;
  if (isWorkaroundRejected || TOOLS_WITH_REASONING.test(detail))
    return applyWorkaround(dialect, dialect.untriedWorkarounds[0]);
  if (REQUIRES_RESPONSES_API.test(detail) && dialect.untriedWorkarounds.includes('responses-api'))
    return applyWorkaround(dialect, 'responses-api');
  if (isNotFound) return undefined;
  if (dialect.temperature && /temperature/i.test(detail)) return { ...dialect, temperature: false };
  if (dialect.acceptsEffort && dialect.requestedEffort && REASONING_EFFORT.test(detail))
    return { ...dialect, acceptsEffort: false };
  if (dialect.acceptsEmptySchema && /properties.{0,20}non-empty/i.test(detail))
    return { ...dialect, acceptsEmptySchema: false };
  // vLLM counts the output limit against the context, so the limit can cause the rejection of a prompt that fits.
  if (dialect.limitFields.length > 0 && /max_(completion_|new_|output_)?tokens|(in|for) the completion/.test(detail))
    return { ...dialect, limitFields: dialect.limitFields.slice(1) };
  return undefined;
}

function applyWorkaround(dialect: Dialect, workaround: ToolWorkaround | undefined): Dialect | undefined {
  const untriedWorkarounds = dialect.untriedWorkarounds.filter((other) => other !== workaround);
  return workaround && { ...dialect, workaround, untriedWorkarounds, acceptsEffort: true };
}

/** Returns a note for each adaptation that can change an answer. */
export function describeDialect({ temperature, acceptsEffort, workaround }: Dialect): string[] {
  return [
    !temperature && t('The model refuses "temperature", so none was sent.'),
    !acceptsEffort && t('The model refuses "reasoning_effort", so none was sent.'),
    workaround === 'disable-reasoning' &&
      t('The model takes tools only with reasoning off, so "reasoning_effort" was set to "none".'),
    workaround === 'responses-api' &&
      t('The model rejects this request on /chat/completions, so it was sent to /responses.'),
  ].filter((note) => note !== false);
}
