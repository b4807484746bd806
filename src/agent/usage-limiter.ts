import { describeConnectionError } from '../core/http.js';
import { t } from '../core/messages.js';
import { toRecordOrEmpty, toOptionalString, tryParseJson, type JsonObject } from '../core/records.js';
import { ModelError } from '../models/errors.js';
import { parseHttpFailure, type HttpResponse } from '../models/http-failure.js';
import { createEmptyUsage, type Usage } from '../models/types.js';
import type { RelayInterceptor } from '../sandbox/relay.js';
import { createIncompleteStreamError } from './apis.js';
import type { AgentEvent, AgentFailure } from './events.js';
import type { PreparedAgent } from './prepare.js';
import type { SessionLimits } from './types.js';

interface RelayedResponse {
  request: JsonObject;
  /** The usage in the API's own format. */
  reportedUsage: JsonObject;
}

/**
 * Intercepts the relayed requests of one session, counts their usage, and enforces the limits independently of the
 * agent.
 */
export class UsageLimiter implements RelayInterceptor {
  /** The limit that caused a request to be rejected. */
  reachedLimit: 'max-turns' | 'max-tokens' | undefined;
  /** The failure of the latest request, if it failed. */
  failure: AgentFailure | undefined;
  /** The model that the first request named. */
  model: string | undefined;
  readonly responses: RelayedResponse[] = [];
  private requestCount = 0;
  /** The number of complete responses. */
  private turnCount = 0;
  private isResponseOpen = false;

  constructor(
    private readonly agent: Pick<PreparedAgent, 'api' | 'enforcesLimits' | 'route'>,
    private readonly limits: SessionLimits,
    private readonly onEvent: (event: AgentEvent) => void,
  ) {}

  get usage(): Usage {
    const total = { ...createEmptyUsage(), requests: this.requestCount };
    for (const { reportedUsage } of this.responses) this.agent.api.addUsage(total, reportedUsage);
    return total;
  }

  getInputTokens({ reportedUsage }: RelayedResponse): number | undefined {
    const usage = createEmptyUsage();
    this.agent.api.addUsage(usage, reportedUsage);
    return usage.inputTokens || undefined;
  }

  checkRequest(request: JsonObject): string | undefined {
    if (this.agent.api.usesNetwork(request)) return 'The relay passes on no tool that uses the network.';
    if (this.isResponseOpen) this.recordFailure(createIncompleteStreamError());
    this.model ??= toOptionalString(request.model);
    this.onEvent({ type: 'request', body: request });
    const { turns, tokens = Infinity } = this.limits;
    // Twice the turn limit allows for retries and for summaries of a long conversation.
    if (this.requestCount >= 2 * turns + 20) this.reachedLimit ??= 'max-turns';
    if (this.turnCount >= turns && !this.agent.enforcesLimits) this.reachedLimit ??= 'max-turns';
    if (countTotalTokens(this.usage) >= tokens) this.reachedLimit ??= 'max-tokens';
    if (this.reachedLimit) return 'The relay passes on no more requests of this session.';
    this.requestCount++;
    return undefined;
  }

  onResponse(request: JsonObject): (line: string) => void {
    const reportedUsage = {};
    this.responses.push({ request, reportedUsage });
    this.failure = undefined;
    const { lastLine } = this.agent.api;
    this.isResponseOpen = lastLine !== undefined;
    return (line) => {
      if (this.isResponseOpen && lastLine?.test(line)) {
        this.isResponseOpen = false;
        this.turnCount++;
      }
      // A stream reports usage in parts or repeatedly, so keep the latest value of each field.
      if (!line.includes('"usage"')) return;
      const event = toRecordOrEmpty(tryParseJson(line.replace(/^data:/, '')));
      const usage = toRecordOrEmpty(event.usage ?? toRecordOrEmpty(event.message ?? event.response).usage);
      Object.assign(reportedUsage, Object.fromEntries(Object.entries(usage).filter(([, count]) => count !== null)));
    };
  }

  onErrorResponse(response: HttpResponse): void {
    this.recordFailure(parseHttpFailure(response)!);
  }

  onConnectionError(error: unknown): void {
    this.recordFailure(this.createConnectionError(error));
  }

  createConnectionError(error: unknown): ModelError {
    const { reason, nextStep } = describeConnectionError(error);
    const url = this.agent.route?.upstream.origin ?? '';
    const message = t('The connection to {url} failed: {reason}', { url, reason });
    return nextStep ? new ModelError('setup', `${message}.`, { nextStep }) : new ModelError('outage', message);
  }

  private recordFailure(failure: AgentFailure): void {
    this.isResponseOpen = false;
    this.failure = failure;
    this.onEvent({ type: 'api-failure', failure });
  }
}

export function countTotalTokens({ inputTokens, outputTokens }: Usage): number {
  return inputTokens + outputTokens;
}
