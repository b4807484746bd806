import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { pipeline } from 'node:stream/promises';
import type { Fetch } from '../core/http.js';
import { toRecordOrEmpty, tryParseJson, type JsonObject } from '../core/records.js';

export interface RelayOptions {
  /** The base URL of the API. */
  upstream: URL;
  /** Added to each forwarded request. The client never sees them. */
  headers: Readonly<Record<string, string>>;
  /** The paths under `upstream`, and the client's headers, that are forwarded. */
  api: { paths: RegExp; headers: RegExp };
  fetch: Fetch;
  interceptor: RelayInterceptor;
  /** Applied to errors, in which an endpoint may echo the key. */
  redact: (text: string) => string;
  /** Default: a free port of 127.0.0.1. */
  socketPath?: string;
}

/** Approves each relayed request and observes its outcome. */
export interface RelayInterceptor {
  /** Returns the reason to reject `request`, or undefined to forward it. */
  checkRequest(request: JsonObject): string | undefined;
  /** Called when a successful response starts. The returned callback receives each line of the response. */
  onResponse(request: JsonObject): (line: string) => void;
  onErrorResponse(upstreamResponse: { status: number; headers: Headers; body: unknown }): void;
  onConnectionError(error: unknown): void;
}

export interface Relay extends Disposable {
  /** The credential that a client sends instead of the API key. It is invalid once the relay is disposed. */
  token: string;
  /** Undefined on a Unix socket. */
  port: number | undefined;
}

const REQUEST_HEADERS = /^(content-type|accept|user-agent)$/;
const ERROR_FIELD = /"error"(?!:\s*null)/;
const RESPONSE_HEADERS = /^(content-type|retry-after(-ms)?|x-should-retry|(x-)?request-id|\w+-ratelimit-[\w-]+)$/;
const MAX_REQUEST_BYTES = 32 * 1024 * 1024;

/**
 * Starts a proxy that forwards an agent's requests to the model API and adds the credentials. Rejects all other
 * requests.
 */
export async function startRelay(options: RelayOptions): Promise<Relay> {
  const token = `relay-${randomBytes(16).toString('hex')}`;
  const server = createServer((request, response) => {
    const isAuthorized = request.headers['x-api-key'] === token || request.headers.authorization === `Bearer ${token}`;
    if (!isAuthorized) return sendError(response, 403, 'The relay serves the agent only.');
    handleRequest(request, response, options).catch(() => response.destroy());
  });
  const { socketPath } = options;
  await once(socketPath ? server.listen(socketPath) : server.listen(0, '127.0.0.1'), 'listening');
  return {
    token,
    port: socketPath ? undefined : (server.address() as AddressInfo).port,
    [Symbol.dispose]() {
      server.closeAllConnections();
      server.close();
    },
  };
}

async function handleRequest(request: IncomingMessage, response: ServerResponse, options: RelayOptions): Promise<void> {
  if (request.method !== 'POST' || !options.api.paths.test(request.url ?? '')) {
    return sendError(response, 404, "The relay passes on requests for the model's answer only.");
  }
  if (!(Number(request.headers['content-length']) <= MAX_REQUEST_BYTES)) {
    return sendError(response, 413, `The relay passes on a stated length of up to ${MAX_REQUEST_BYTES} bytes.`);
  }
  const body = Buffer.concat((await request.toArray()) as Buffer[]);
  const json = tryParseJson(body.toString());
  const rejectionReason =
    json === undefined ? 'The relay passes on JSON only.' : options.interceptor.checkRequest(toRecordOrEmpty(json));
  if (rejectionReason) return sendError(response, 400, rejectionReason);
  await forwardRequest(request, { body, json: toRecordOrEmpty(json) }, response, options);
}

async function forwardRequest(
  request: IncomingMessage,
  { body, json }: { body: Buffer; json: JsonObject },
  response: ServerResponse,
  { upstream, headers, api, fetch, interceptor, redact }: RelayOptions,
): Promise<void> {
  // Abort the upstream request if the agent is killed, so that a paid response stops streaming.
  const disconnectController = new AbortController();
  response.on('close', () => disconnectController.abort());
  const clientHeaders = Object.entries(request.headers).filter(
    ([name]) => REQUEST_HEADERS.test(name) || api.headers.test(name),
  );
  const upstreamResponse = await fetch(joinUpstreamUrl(upstream, request.url!), {
    method: 'POST',
    headers: { ...(Object.fromEntries(clientHeaders) as Record<string, string>), ...headers },
    body,
    signal: disconnectController.signal,
  }).catch((error: unknown) => {
    if (!disconnectController.signal.aborted) interceptor.onConnectionError(error);
  });
  if (!upstreamResponse) return sendError(response, 502, `No answer from ${upstream.origin}.`);

  const { status } = upstreamResponse;
  response.writeHead(
    status,
    Object.fromEntries([...upstreamResponse.headers].filter(([name]) => RESPONSE_HEADERS.test(name))),
  );
  if (upstreamResponse.ok)
    return pipeline(streamResponseLines(upstreamResponse, interceptor.onResponse(json), redact), response);
  const text = redact(await upstreamResponse.text());
  interceptor.onErrorResponse({ status, headers: upstreamResponse.headers, body: tryParseJson(text) ?? text });
  response.end(text);
}

/**
 * Yields the response body and calls `onLine` for each line. Redacts only lines with an error, which an API may report
 * in a successful response; the model's text is unchanged.
 */
async function* streamResponseLines(
  upstreamResponse: Response,
  onLine: (line: string) => void,
  redact: RelayOptions['redact'],
): AsyncGenerator<string> {
  const processLine = (line: string): string => {
    onLine(line);
    return ERROR_FIELD.test(line) ? redact(line) : line;
  };
  let partialLine = '';
  for await (const text of upstreamResponse.body?.pipeThrough(new TextDecoderStream()) ?? []) {
    // Splitting only the new text keeps the cost of one long line linear.
    const lines = text.split('\n');
    lines[0] = partialLine + lines[0];
    partialLine = lines.pop()!;
    yield lines.map((line) => `${processLine(line)}\n`).join('');
  }
  yield processLine(partialLine);
}

export function joinUpstreamUrl(upstream: URL, path: string): string {
  return upstream.origin + upstream.pathname.replace(/\/+$/, '') + path;
}

function sendError(response: ServerResponse, status: number, message: string): void {
  const body = JSON.stringify({ type: 'error', error: { type: 'relay_error', message } });
  response.writeHead(status, { 'content-type': 'application/json' }).end(body);
}
