import { describeConnectionError } from '../core/http.js';
import { t } from '../core/messages.js';
import { tryParseJson } from '../core/records.js';
import { ModelError } from './errors.js';
import { classifyFailure, parseHttpFailure, type HttpResponse } from './http-failure.js';
import { redactSecrets } from './secrets.js';
import { KEY_VARIABLES } from './settings.js';
import type { ModelSettings } from './types.js';
import { WORKSPACE_HEADER } from './workspace-header.js';

/** The SDKs add headers from variables such as OPENAI_CUSTOM_HEADERS, which were meant for another endpoint. */
const FORWARDED_HEADERS = ['accept', 'content-type', 'user-agent', 'anthropic-version'];

interface ClientOptions {
  baseURL: string;
  apiKey: string;
  maxRetries: number;
  timeout: number;
  logLevel: 'off';
  fetch: typeof fetch;
}

/** The common shape of both SDKs' `APIError`. An error without `status` is a connection failure. */
type ApiErrorClass = new (...args: never[]) => Error & { status?: number; headers?: Headers; error?: unknown };

/**
 * Builds the client options for either SDK. Disables its retries and relaxes its timeout, because `Throttle` handles
 * both for all calls.
 */
export function buildClientOptions(settings: ModelSettings): ClientOptions {
  return {
    baseURL: settings.url,
    // Without a placeholder, an SDK would read another endpoint's key from the environment.
    apiKey: 'set-by-buildHeaders',
    maxRetries: 0,
    timeout: Math.ceil(settings.timeoutSeconds + 60) * 1000,
    logLevel: 'off',
    fetch: (url, { method, headers, body, signal } = {}) =>
      settings.fetch(url as string, {
        method,
        headers: buildHeaders(settings, headers),
        body: body as string,
        signal: signal ?? undefined,
      }),
  };
}

function buildHeaders(
  { provider, key, workspaceId }: ModelSettings,
  sdkHeaders: RequestInit['headers'],
): Record<string, string> {
  const headers = Object.fromEntries([...new Headers(sdkHeaders)].filter(([name]) => FORWARDED_HEADERS.includes(name)));
  if (key !== undefined) headers['x-api-key'] = key;
  if (key !== undefined && provider === 'openai') headers.authorization = `Bearer ${key}`;
  if (workspaceId) headers[WORKSPACE_HEADER] = workspaceId;
  return headers;
}

/**
 * Returns the response body of an SDK call, or throws a `ModelError`. Also detects a failure that a gateway sends with
 * HTTP 200.
 */
export async function readResponseBody(
  call: { withResponse(): Promise<{ data: unknown; response: Response }> },
  ApiError: ApiErrorClass,
  settings: ModelSettings,
): Promise<unknown> {
  const redactKey = (text: string): string => redactSecrets(text, [settings.key]);
  const route = settings.isLocalBehindProxy ? t('through the proxy, as NO_PROXY does not list this server') : undefined;
  const httpResponse = await call.withResponse().then(
    ({ data, response: { status, headers } }): HttpResponse => {
      // An SDK leaves JSON as text when the server did not label it.
      return { status, headers, body: typeof data === 'string' ? (tryParseJson(data) ?? data) : data };
    },
    (error: unknown): HttpResponse => {
      if (error instanceof ApiError && error.status && error.headers) {
        return { status: error.status, headers: error.headers, body: error.error ?? error.message };
      }
      // The parser's message quotes the body and may truncate a key, which redaction would then miss.
      if (error instanceof SyntaxError) throw new ModelError('busy', t('The answer is not valid JSON'));
      const { reason, nextStep } = describeConnectionError(error);
      const cause = [route, redactKey(reason)].filter(Boolean).join(': ');
      const message = t('The connection to {url} failed: {cause}', { url: settings.url, cause });
      throw nextStep ? new ModelError('setup', `${message}.`, { nextStep }) : new ModelError('outage', message);
    },
  );
  const failure = parseHttpFailure(httpResponse);
  if (failure) {
    const endpoint = { ...settings, route, keyVariable: KEY_VARIABLES[settings.provider] };
    throw classifyFailure({ ...failure, detail: redactKey(failure.detail) }, endpoint);
  }
  if (typeof httpResponse.body !== 'string') return httpResponse.body;
  throw new ModelError(
    'busy',
    t('The answer is not JSON: {start}', { start: redactKey(httpResponse.body).slice(0, 80) }),
  );
}
