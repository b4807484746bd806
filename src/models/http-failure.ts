import { t } from '../core/messages.js';
import { parseErrorBody } from './error-body.js';
import {
  ModelError,
  getContextLengthAdvice,
  getToolSupportAdvice,
  IncompatibleEndpointError,
  type FailureKind,
} from './errors.js';
import { getWorkspaceAdvice, WORKSPACE_HEADER } from './workspace-header.js';

export interface HttpResponse {
  status: number;
  headers: Headers;
  /** The parsed JSON, or the raw text if it is not JSON. */
  body: unknown;
}

export interface HttpFailure {
  /** Undefined for a failure inside an HTTP 200 that gives no status of its own. */
  status: number | undefined;
  /** The endpoint's error message and error code. */
  detail: string;
  retryAfterMs?: number;
}

/** Identifies the endpoint in error messages. */
export interface EndpointInfo {
  url: string;
  model: string;
  keyVariable: string;
  /** How the request was routed, if that may have caused the failure. */
  route?: string;
}

const BILLING = /insufficient_(quota|balance|funds)|quota_exhausted|billing_(hard|not)|credit balance/i;
/** Used for both an exhausted balance and a per-minute limit. Only the latter has a retry delay. */
const AMBIGUOUS_QUOTA = /exceeded your current quota/i;
const SPENDING_LIMIT = /reached your (specified|workspace).{0,30}usage limits|key limit exceeded/i;
/** Google states a retry delay with these too, though the next request fails as well. */
const ZERO_QUOTA = /\blimit:? 0(?![\d.]*\d)/i;
const DAILY_QUOTA = /\wPerDay/;
const BAD_KEY = /invalid[_ ](x-)?api[_ -]?key|incorrect api key|api key not valid|authentication_error|unauthorized/i;
const BAD_MODEL =
  /model_not_found|(unknown|invalid|no such) model\b|not a valid model|\bmodel\b.{0,80}(not found|does not exist|disabled|decommissioned)/i;
/** Anthropic reports a blocked region only as "Request not allowed". */
const BAD_REGION =
  /\b(unsupported_)?countr(y|ies)|(your|this|unsupported) region|location is not supported|request not allowed/i;
const TOO_LONG =
  /context[_ ](length|size|window)|(prompt|input|context) is too long|input token count|maximum prompt length/i;
const NO_TOOLS =
  /does not support tools|support tool use|unsupported param: tools|requires --(jinja|enable-auto-tool-choice)/i;
const MODERATED = /content_(filter|policy)|moderation|flagged/i;
const MAX_DETAIL_LENGTH = 600;

export function classifyFailure({ status, detail, retryAfterMs }: HttpFailure, endpoint: EndpointInfo): ModelError {
  const { url, model, keyVariable, route } = endpoint;
  const truncatedDetail = detail.replace(/\s+/g, ' ').trim().slice(0, MAX_DETAIL_LENGTH);
  const code = status === undefined ? t('an error inside HTTP 200') : `HTTP ${status}`;
  const response = [code, route, truncatedDetail].filter(Boolean).join(': ');
  const createSetupError = (cause: string, nextStep: string): ModelError =>
    new ModelError('setup', cause, { status, nextStep, detail });
  // With these statuses the message describes a transient state, such as "model not found on this replica".
  const isTransient = status !== undefined && (status === 429 || status >= 500);

  if (detail.includes(WORKSPACE_HEADER)) {
    return createSetupError(
      t('{url} requires a valid workspace ID with this key ({response}).', { url, response }),
      getWorkspaceAdvice(),
    );
  }
  if (status === 429 && ZERO_QUOTA.test(detail)) {
    return createSetupError(
      t('{url} gives this key a quota of 0 for "{model}" ({response}).', { url, model, response }),
      t('Waiting will not help: enable billing, or use another model.'),
    );
  }
  if (SPENDING_LIMIT.test(detail) || (status === 429 && DAILY_QUOTA.test(detail))) {
    return createSetupError(
      t('{url} reports that a spending limit or daily quota is reached ({response}).', { url, response }),
      t("Raise the limit in the provider's console, or run the command again after it resets."),
    );
  }
  const hasRetryDelay = retryAfterMs !== undefined || /(retry|try again) in \d/i.test(detail);
  if (status === 402 || BILLING.test(detail) || (AMBIGUOUS_QUOTA.test(detail) && !hasRetryDelay)) {
    return createSetupError(
      t('{url} says that the quota or balance is used up ({response}).', { url, response }),
      t('Waiting will not help: top up the account.'),
    );
  }
  if (status === 451 || ((status === 400 || status === 403) && BAD_REGION.test(detail))) {
    return createSetupError(
      t('{url} refuses requests from this region or network ({response}).', { url, response }),
      t("Check the provider's list of countries, and any proxy on the way; or use another provider or a local model."),
    );
  }
  if (status !== 429 && TOO_LONG.test(detail)) {
    const message = t("The prompt does not fit the model's context ({response}).", { response });
    return new IncompatibleEndpointError(message, { status, detail, nextStep: getContextLengthAdvice() });
  }
  if (NO_TOOLS.test(detail)) {
    return new IncompatibleEndpointError(t('The server takes no tools ({response}).', { response }), {
      status,
      detail,
      nextStep: getToolSupportAdvice(),
    });
  }
  if (status === 401 || (status === 403 && !MODERATED.test(detail)) || (!isTransient && BAD_KEY.test(detail))) {
    return createSetupError(
      t('{url} refused the key ({response}).', { url, response }),
      t('Check {keyVariable}, and that the key may use "{model}".', { keyVariable, model }),
    );
  }
  if (status === 404 || status === 405 || (!isTransient && BAD_MODEL.test(detail))) {
    return createSetupError(
      t('{url} has no model "{model}", or is not the API\'s URL ({response}).', { url, model, response }),
      t('Check --model and --url.'),
    );
  }
  if (status !== undefined && status >= 300 && status < 400) {
    return createSetupError(
      t('{url} redirects, and the key is not forwarded to another URL ({response}).', { url, response }),
      t('Give the final URL.'),
    );
  }
  const kind: FailureKind =
    isTransient || status === undefined || status === 408 || status === 409 ? 'busy' : 'request';
  return new ModelError(kind, t('The endpoint answered with {response}', { response }), {
    status,
    retryAfterMs,
    detail,
  });
}

/** Returns the failure in a response, even one with HTTP 200, or undefined if there is none. */
export function parseHttpFailure({ status, headers, body }: HttpResponse): HttpFailure | undefined {
  const ok = status < 300;
  const error = parseErrorBody(body);
  if (ok && !error.isError) return undefined;
  return {
    status: ok ? error.status : status,
    detail: error.detail,
    retryAfterMs: parseRetryAfter(headers) ?? error.retryAfterMs,
  };
}

function parseRetryAfter(headers: Headers): number | undefined {
  const milliseconds = Number.parseFloat(headers.get('retry-after-ms') ?? '');
  if (milliseconds >= 0) return milliseconds;
  const value = headers.get('retry-after');
  if (!value) return undefined;
  const delayMs = /^[\d.]+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(delayMs) ? undefined : Math.max(0, delayMs);
}
