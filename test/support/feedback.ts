import { once } from 'node:events';
import { request, type IncomingMessage, type RequestOptions } from 'node:http';
import { connect } from 'node:net';
import type { Readable } from 'node:stream';
import { onTestFinished } from 'vitest';
import type { ReceiverSettings } from '../../src/feedback/receiver/settings.js';
import { startReceiver } from '../../src/feedback/receiver/start.js';
import { startCli } from './cli.js';
import { createTestDirectory } from './files.js';

export const READ_AUTH_HEADERS = { authorization: 'Bearer dev' };

export function createTicket(fields: object = {}) {
  return {
    category: 'BUG',
    title: 'Нет метода',
    body: 'В навыке назван метод, которого нет.',
    context: { skill: 'acme-new-agent' },
    ...fields,
  };
}

/** Returns the content of a ticket's file as version 1.1 wrote it. */
export function createLegacyTicketFile(receivedAt: string, fields: object = {}) {
  return JSON.stringify({ ...createTicket(fields), receivedAt }, null, 2);
}

export async function startTestReceiver(
  settings: Partial<ReceiverSettings> = {},
  dataDirectory = createTestDirectory(),
) {
  const log: string[] = [];
  const started = await startReceiver({
    dataDir: dataDirectory,
    settings: { readToken: 'dev', ...settings },
    log: (line) => log.push(line),
  });
  onTestFinished(started.close);
  return { ...started, port: started.port!, dataDir: dataDirectory, log };
}

/** Resolves to the first match of `pattern` in the output of `stream`. */
export function waitForOutput(stream: Readable, pattern: RegExp) {
  return new Promise<RegExpExecArray>((resolve, reject) => {
    let text = '';
    stream.on('data', (chunk) => {
      const match = pattern.exec((text += chunk));
      if (match) resolve(match);
    });
    stream.on('close', () => reject(new Error(`No ${pattern} in: ${text}`)));
  });
}

export async function waitForListeningUrl(stdout: Readable) {
  return (await waitForOutput(stdout, /Listening on (\S+)\n/))[1]!;
}

export async function spawnReceiver(dataDirectory: string, env: Record<string, string> = {}, flags: string[] = []) {
  const child = startCli(['feedback', 'serve', '--port', '0', '--data', dataDirectory, ...flags], {
    env: { FEEDBACK_READ_TOKEN: 'dev', ...env },
  });
  onTestFinished(() => void child.kill('SIGKILL'));
  return { child, url: await waitForListeningUrl(child.stdout) };
}

/** Sends one request on a new connection. */
export async function sendHttpRequest(url: string, options: RequestOptions = {}, body?: string | Buffer) {
  const clientRequest = request(url, { agent: false, method: body === undefined ? 'GET' : 'POST', ...options }).end(
    body,
  );
  const [response] = (await once(clientRequest, 'response')) as [IncomingMessage];
  clientRequest.on('error', () => {});
  const text = Buffer.concat(await response.toArray()).toString();
  const json = response.headers['content-type']?.includes('json') ? JSON.parse(text) : undefined;
  return { status: response.statusCode, headers: response.headers, text, json };
}

export const postJson = (url: string, data: unknown = createTicket(), options: RequestOptions = {}) =>
  sendHttpRequest(url, options, JSON.stringify(data));

export const fetchWithReadToken = (url: string) => sendHttpRequest(url, { headers: READ_AUTH_HEADERS });

export async function openRawConnection(port: number, localAddress?: string) {
  const socket = connect({ port, host: '127.0.0.1', localAddress });
  onTestFinished(() => void socket.destroy());
  let received = '';
  socket.on('data', (chunk) => (received += chunk)).on('error', () => {});
  const closed = new Promise<string>((resolve) => socket.on('close', () => resolve(received)));
  await once(socket, 'connect');
  return { socket, closed };
}
