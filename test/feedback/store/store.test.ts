import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { expect, onTestFinished, test } from 'vitest';
import { BIN } from '../../support/cli.js';
import { encodeWindows1251, createTestDirectory, writeTree } from '../../support/files.js';
import {
  sendHttpRequest,
  waitForListeningUrl,
  createLegacyTicketFile,
  postJson,
  openRawConnection,
  fetchWithReadToken,
  startTestReceiver,
  spawnReceiver,
  createTicket,
  waitForOutput,
} from '../../support/feedback.js';

const getPastTimestamp = (days: number) => new Date(Date.now() - days * 86_400_000).toISOString();
const UNSHARE = ['--mount', ...(process.getuid?.() === 0 ? [] : ['--map-root-user'])];
const canMount = spawnSync('unshare', [...UNSHARE, 'mount', '-t', 'tmpfs', 'none', '/mnt']).status === 0;

test('every acknowledged ticket survives kill -9 during 1,000 concurrent posts', async () => {
  const dataDirectory = createTestDirectory();
  const { child, url } = await spawnReceiver(dataDirectory, { FEEDBACK_RATE: '0', FEEDBACK_RATE_TOTAL: '0' });
  const acknowledged: string[] = [];
  await Promise.allSettled(
    // Each sender posts until it fails, so requests are in flight at the kill however the two processes are scheduled.
    Array.from({ length: 1000 }, async (_, sender) => {
      for (let index = 0; ; index++) {
        const title = `Тикет ${sender}, ${index}`;
        if ((await postJson(url, createTicket({ title }))).status !== 201) return;
        if (acknowledged.push(title) === 200) child.kill('SIGKILL');
      }
    }),
  );
  expect((await child).signal).toBe('SIGKILL');
  expect(acknowledged.length).toBeGreaterThanOrEqual(200);

  const { tickets, log } = await startTestReceiver({}, dataDirectory);
  expect(tickets().map(({ title }) => title)).toEqual(expect.arrayContaining(acknowledged));
  expect(log).toEqual([]);
  expect(readdirSync(dataDirectory)).toHaveLength(tickets().length);
});

test('SIGTERM completes the in-flight request, and waits for no idle connection', async () => {
  const dataDirectory = createTestDirectory();
  const { child, url } = await spawnReceiver(dataDirectory, { FEEDBACK_TIMEOUT_SECONDS: '3600' });
  const port = Number(new URL(url).port);
  await openRawConnection(port);
  const { socket, closed } = await openRawConnection(port);
  const body = Buffer.from(JSON.stringify(createTicket()));
  socket.write(`POST /feedback HTTP/1.1\r\nHost: x\r\nExpect: 100-continue\r\nContent-Length: ${body.length}\r\n\r\n`);
  await waitForOutput(socket, /100 Continue/);
  child.kill('SIGTERM');
  await waitForOutput(child.stderr, /Stopping/);
  await expect(postJson(url)).rejects.toThrow();
  socket.write(body);
  expect(await closed).toContain('201 Created');
  expect((await child).exitCode).toBe(0);
  expect(readdirSync(dataDirectory)).toHaveLength(1);
});

test.runIf(canMount)(
  'a full disk gives 507 and no partial file, and posting works again once space is freed',
  async () => {
    const directory = createTestDirectory();
    const script = 'mount -t tmpfs -o size=64k none "$0" && exec "$1" "$2" feedback serve --port 0 --data "$0"';
    const child = execa('unshare', [...UNSHARE, 'sh', '-c', script, directory, process.execPath, BIN], {
      env: { PATH: process.env.PATH, FEEDBACK_READ_TOKEN: 'dev' },
      extendEnv: false,
      reject: false,
    });
    onTestFinished(() => void child.kill('SIGKILL'));
    const url = await waitForListeningUrl(child.stdout);
    const mountPath = `/proc/${child.pid}/root${directory}`;
    // Two tickets fit; the write of the third fails partway.
    const largeTicket = createTicket({ body: 'я'.repeat(12_000) });
    expect([(await postJson(url, largeTicket)).status, (await postJson(url, largeTicket)).status]).toEqual([201, 201]);
    expect(await postJson(url, largeTicket)).toMatchObject({ status: 507, json: { error: { code: 'STORAGE_FULL' } } });
    const files = readdirSync(mountPath).map((name) => path.join(mountPath, name));
    expect(files.map((file) => JSON.parse(readFileSync(file, 'utf8')))).toMatchObject([largeTicket, largeTicket]);

    rmSync(files[0]!);
    expect((await postJson(url, largeTicket)).status).toBe(201);
    expect((await fetchWithReadToken(url)).json).toHaveLength(2);
  },
);

test('opens a data directory in the old layout, skipping and logging damaged files once', async () => {
  const context = { skill: 'acme.lib:x', outcome: 'done', helped: ['шаги'], version: '1.0' };
  const receivedAt = getPastTimestamp(1);
  const tree = {
    '2026-01-05-10-30-acme.lib-a1b2c3.json': createLegacyTicketFile(receivedAt, { context, redacted: 2 }),
    'cut.json': createLegacyTicketFile(receivedAt).slice(0, 40),
    'empty.json': '',
    'newer.json': createLegacyTicketFile(receivedAt, { version: 2 }),
    'other.json': '{"name": "not a ticket"}',
    'notes.txt': 'mine',
  };
  const {
    url,
    log,
    dataDir: dataDirectory,
  } = await startTestReceiver({}, createTestDirectory({ ...tree, 'directory.json/x': '' }));
  expect((await fetchWithReadToken(url)).json).toEqual([
    { ...createTicket({ context }), redacted: 2, receivedAt, file: Object.keys(tree)[0] },
  ]);
  await postJson(url);
  expect((await fetchWithReadToken(url)).json).toHaveLength(2);
  expect(log.toSorted()).toEqual([
    'Skipped cut.json: it is not valid JSON.',
    "Skipped directory.json: it is not a file of a ticket's size.",
    'Skipped empty.json: it is not valid JSON.',
    'Skipped newer.json: the file was written by a newer bxshef: it has format version 2, and this one reads 1.',
    'Skipped other.json: it is not a ticket.',
  ]);
  for (const [name, text] of Object.entries(tree))
    expect(readFileSync(path.join(dataDirectory, name), 'utf8')).toBe(text);
});

test('keeps old tickets, unless a retention is set', async () => {
  const dataDirectory = createTestDirectory({
    'old.json': createLegacyTicketFile(getPastTimestamp(900)),
    'new.json': createLegacyTicketFile(getPastTimestamp(2.9)),
  });
  expect((await startTestReceiver({}, dataDirectory)).tickets()).toHaveLength(2);
  await startTestReceiver({ retentionDays: 3 }, dataDirectory);
  expect(readdirSync(dataDirectory)).toEqual(['new.json']);
});

test("at start, deletes the temporary files of interrupted writes, and no other program's", async () => {
  const name = '2026-01-05-10-30-acme-a-a1b2c3.json';
  const dataDirectory = createTestDirectory({
    [`${name}.unfinished`]: '{',
    [`${name}.0a1b2c3d.unfinished`]: '{',
    'a.json.unfinished': '',
  });
  await startTestReceiver({}, dataDirectory);
  expect(readdirSync(dataDirectory)).toEqual(['a.json.unfinished']);
});

test('a stored ticket with a duplicate key or invalid bytes is logged and kept, not served in part', async () => {
  const text = createLegacyTicketFile(getPastTimestamp(1));
  const dataDirectory = createTestDirectory({
    'duplicate.json': text.replace('{', '{"body": "The first body.",'),
    'legacy.json': encodeWindows1251(text),
  });
  const { tickets, log } = await startTestReceiver({}, dataDirectory);
  expect(tickets()).toEqual([]);
  expect(log.toSorted()).toEqual([
    'Skipped duplicate.json: it has a duplicate key.',
    'Skipped legacy.json: it is neither UTF-8 nor UTF-16 with a byte order mark.',
  ]);
  expect(readdirSync(dataDirectory)).toHaveLength(2);
});

test.each([{ maxFiles: 3 }, { maxMegabytes: 0.035 }])('concurrent posts cannot overrun %o', async (limit) => {
  const { url, dataDir: dataDirectory } = await startTestReceiver(limit);
  const largeTicket = createTicket({ body: 'я'.repeat(5000) });
  const responses = await Promise.all(Array.from({ length: 10 }, () => postJson(url, largeTicket)));
  expect(responses.map(({ status }) => status).sort()).toEqual([201, 201, 201, ...Array(7).fill(507)]);
  rmSync(path.join(dataDirectory, readdirSync(dataDirectory)[0]!));
  expect((await postJson(url, largeTicket)).status).toBe(201);
});

test('detects files that are added or deleted while it runs', async () => {
  const { url, dataDir: dataDirectory, tickets } = await startTestReceiver();
  await postJson(url);
  writeTree(dataDirectory, { 'copied.json': createLegacyTicketFile(getPastTimestamp(1), { title: 'Copied' }) });
  expect(tickets().map(({ title }) => title)).toEqual(['Copied', createTicket().title]);
  rmSync(dataDirectory, { recursive: true });
  expect(tickets()).toEqual([]);
  expect((await postJson(url)).status).toBe(201);
});

test('a failed write gives a 500 that reveals no path to the sender', async () => {
  const { url, dataDir: dataDirectory, log } = await startTestReceiver();
  rmSync(dataDirectory, { recursive: true });
  writeFileSync(dataDirectory, '');
  const { status, text } = await postJson(url);
  expect([status, text.includes(dataDirectory), log.join().includes(dataDirectory)]).toEqual([500, false, true]);
  expect((await sendHttpRequest(url.replace('feedback', 'health'))).status).toBe(200);
});
