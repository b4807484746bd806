import { expect, test } from 'vitest';
import { toClientKey, isLocalRequest } from '../../../src/feedback/receiver/client-address.js';
import { SlidingWindowLimiter } from '../../../src/feedback/receiver/rate-limiter.js';
import { readReceiverPort, readReceiverSettings } from '../../../src/feedback/receiver/settings.js';
import { runCli } from '../../support/cli.js';
import { createTestDirectory } from '../../support/files.js';
import {
  sendHttpRequest,
  postJson,
  openRawConnection,
  fetchWithReadToken,
  READ_AUTH_HEADERS,
  startTestReceiver,
  createTicket,
} from '../../support/feedback.js';

const testOnLinux = test.runIf(process.platform === 'linux');
const withForwardedFor = (address: string) => ({ headers: { 'x-forwarded-for': address } });

test('reading needs the read token, and is disabled without one', async () => {
  const { url } = await startTestReceiver({ sendToken: 'send' });
  for (const route of [url, `${url}.md`]) {
    expect((await fetchWithReadToken(route)).status).toBe(200);
    expect((await sendHttpRequest(route)).json.error.code).toBe('UNAUTHORIZED');
    expect((await sendHttpRequest(route, { headers: { authorization: 'Bearer send' } })).status).toBe(401);
  }
  expect(await fetchWithReadToken((await startTestReceiver({ readToken: undefined })).url)).toMatchObject({
    status: 403,
    json: { error: { code: 'FORBIDDEN' } },
  });
});

test.each(['X-Forwarded-For', 'Forwarded', 'X-Real-IP', 'X-Vibe-Request-Id'])(
  '%s makes a reader remote',
  async (name) => {
    const headers = { ...READ_AUTH_HEADERS, [name]: '127.0.0.1' };
    expect((await sendHttpRequest((await startTestReceiver({ trustProxy: '1' })).url, { headers })).status).toBe(403);
    expect((await sendHttpRequest((await startTestReceiver({ readRemote: true })).url, { headers })).status).toBe(200);
  },
);

test('only a loopback peer is local', () => {
  const peers = ['127.0.0.1', '::1', '::ffff:127.0.0.1', '172.17.0.1', '::ffff:10.0.0.1', '2001:db8::1', undefined];
  const localPeers = peers.filter((remoteAddress) =>
    isLocalRequest({ socket: { remoteAddress, localPort: 1 }, headers: {} } as never),
  );
  expect(localPeers).toEqual(peers.slice(0, 3));
});

test('rate-limits even the correct token after five wrong ones', async () => {
  const { url, tickets } = await startTestReceiver({ sendToken: 'right' });
  const postWithToken = async (token: string) =>
    (await postJson(url, createTicket(), { headers: { authorization: `Bearer ${token}` } })).status;
  const statuses = [];
  for (const token of ['right', '', 'r', 'righT', 'rightt', 'dev', 'right']) statuses.push(await postWithToken(token));
  expect(statuses).toEqual([201, 401, 401, 401, 401, 401, 429]);
  expect(tickets()).toHaveLength(1);
});

test('limits the rate per address and in total', async () => {
  const { url } = await startTestReceiver({ ratePerAddress: 1, rateTotal: 3, trustProxy: '1' });
  const statuses = [];
  for (const address of ['192.0.2.1', '192.0.2.9, 192.0.2.1', '2001:db8::1', '2001:db8::2', '192.0.2.2:5000']) {
    statuses.push((await postJson(url, createTicket(), withForwardedFor(address))).status);
  }
  expect(statuses).toEqual([201, 429, 201, 429, 201]);
  const rejectedResponse = await postJson(url, createTicket(), withForwardedFor('192.0.2.3'));
  expect(rejectedResponse.json.error.code).toBe('RATE_LIMITED');
  expect(rejectedResponse.headers['retry-after']).toMatch(/^[1-9]\d?$/);
});

test.each([
  [undefined, 429],
  ['localhost', 201],
  ['192.0.2.200', 429],
])('with TRUST_PROXY=%s a second forwarded address gets %i', async (trustProxy, status) => {
  const { url } = await startTestReceiver({ ratePerAddress: 1, trustProxy });
  await postJson(url, createTicket(), withForwardedFor('192.0.2.1'));
  expect((await postJson(url, createTicket(), withForwardedFor('192.0.2.2'))).status).toBe(status);
});

test('equivalent spellings of an address have one key', () => {
  expect(toClientKey('::ffff:c000:201')).toBe('192.0.2.1');
  expect(toClientKey('2001:0DB8:0:0:1::1')).toBe(toClientKey('2001:db8::2'));
  expect(toClientKey('2001:db8:0:1::1')).not.toBe(toClientKey('2001:db8::1'));
});

test('the limiter uses a one-minute sliding window, and a bounded number of keys', () => {
  let now = 0;
  const limiter = new SlidingWindowLimiter(2, () => now);
  limiter.record('a');
  now = 45_000;
  limiter.record('a');
  expect(limiter.getRetryAfterSeconds('a')).toBe(15);
  now = 60_000;
  expect(limiter.getRetryAfterSeconds('a')).toBe(0);
  limiter.record('a');
  for (let index = 1; index < 10_000; index++) limiter.record(`${index}`);
  expect(limiter.getRetryAfterSeconds('a')).toBe(45);
  limiter.record('one too many');
  expect(limiter.getRetryAfterSeconds('a')).toBe(0);
});

test('disconnects idle and slow clients', async () => {
  const { port, tickets, log } = await startTestReceiver({ requestTimeoutMs: 300 });
  const [idleClient, slowClient] = [await openRawConnection(port), await openRawConnection(port)];
  slowClient.socket.write('POST /feedback HTTP/1.1\r\nHost: x\r\nContent-Length: 60000\r\n\r\n');
  const writeTimer = setInterval(() => slowClient.socket.write(' '), 50);
  await Promise.all([idleClient.closed, slowClient.closed]).finally(() => clearInterval(writeTimer));
  expect([tickets(), log]).toEqual([[], []]);
});

testOnLinux('one address cannot take all connections', async () => {
  const { port, url } = await startTestReceiver({ requestTimeoutMs: 600_000 });
  for (let index = 0; index < 64; index++) await openRawConnection(port, '127.0.0.2');
  await expect(postJson(url, createTicket(), { localAddress: '127.0.0.2' })).rejects.toThrow();
  expect((await postJson(url, createTicket(), { localAddress: '127.0.0.3' })).status).toBe(201);
});

test("the defaults are the protocol's", () => {
  expect(readReceiverPort({})).toBe(8787);
  expect(readReceiverSettings({ FEEDBACK_TOKEN: ' ', FEEDBACK_RATE: '' })).toEqual({
    readRemote: false,
    ratePerAddress: 20,
    rateTotal: 300,
    authFailures: 5,
    maxFiles: 20_000,
    maxMegabytes: 200,
    retentionDays: 0,
    requestTimeoutMs: 30_000,
  });
});

test.each([
  'FEEDBACK_RATE=1.5',
  'FEEDBACK_RETENTION_DAYS=-1',
  'FEEDBACK_MAX_MB=2GB',
  'TRUST_PROXY=true',
  'FEEDBACK_ENCODING=ansi',
])('refuses %s', (setting) => {
  const [name, value] = setting.split('=') as [string, string];
  expect(() => readReceiverSettings({ [name]: value })).toThrow(`${name} is "${value}"`);
});

test('serve reports a port that is in use', async () => {
  const { port } = await startTestReceiver();
  const { status, stderr } = await runCli(['feedback', 'serve'], {
    env: { PORT: `${port}`, DATA_DIR: createTestDirectory() },
  });
  expect([status, stderr]).toEqual([2, expect.stringContaining(`127.0.0.1:${port}: it is already in use`)]);
});
