import { existsSync, readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import MarkdownIt from 'markdown-it';
import { expect, test } from 'vitest';
import { startReceiver } from '../../../src/feedback/receiver/start.js';
import { createTestDirectory } from '../../support/files.js';
import { canRunSuite } from '../../support/system.js';
import {
  sendHttpRequest,
  createLegacyTicketFile,
  postJson,
  fetchWithReadToken,
  startTestReceiver,
  spawnReceiver,
  createTicket,
} from '../../support/feedback.js';

const runShell = (script: string, cwd?: string) =>
  execa('sh', ['-c', script], { cwd, env: { PATH: process.env.PATH }, extendEnv: false });

test.runIf(canRunSuite('curl'))(
  'accepts the multi-line curl form with Cyrillic text, and stores it scrubbed',
  async () => {
    const dataDirectory = createTestDirectory();
    const { url } = await spawnReceiver(dataDirectory);
    const { stdout } = await runShell(String.raw`curl -sS -m 30 -X POST ${url} \
    --data-urlencode 'category=docs' \
    --data-urlencode 'title=Агент не запускается: 100% & "ёж"' \
    --data-urlencode 'body=Вызвал \Acme\Lib\Agent::run() из lang/ru/install.php в acme.demo.
a+b=$c, пароль: Тайна123, звонить +7 (999) 123-45-67' \
    --data-urlencode 'skill=acme-new-agent' \
    --data-urlencode 'outcome=partial' \
    --data-urlencode 'helped=порядок шагов' \
    --data-urlencode 'helped=пример с https://client.bitrix24.ru/rest/1/abcd1234efgh/' \
    --data-urlencode 'agent=claude-code' --data-urlencode 'main=24.100.0' \
    --data-urlencode 'version=' --data-urlencode 'portal=dropped'`);

    const title = 'Агент не запускается: 100% & "ёж"';
    const response = JSON.parse(stdout);
    expect(response).toEqual({
      success: true,
      data: {
        id: expect.stringMatching(/^[\da-f]+$/),
        category: 'DOCS',
        title,
        status: 'NEW',
        createdAt: expect.any(String),
      },
    });
    const stored = {
      category: 'DOCS',
      title,
      body: 'Вызвал \\Acme\\Lib\\Agent::run() из lang/ru/install.php в acme.demo.\na+b=$c, пароль: [redacted] звонить [redacted]',
      context: {
        skill: 'acme-new-agent',
        outcome: 'partial',
        helped: ['порядок шагов', 'пример с [redacted]'],
        agent: 'claude-code',
        main: '24.100.0',
      },
      redacted: 3,
      receivedAt: response.data.createdAt,
    };
    const file = `${stored.receivedAt.slice(0, 16).replace(/[T:]/g, '-')}-acme-new-agent-${response.data.id}.json`;
    expect(readdirSync(dataDirectory)).toEqual([file]);
    expect(JSON.parse(readFileSync(path.join(dataDirectory, file), 'utf8'))).toEqual({ version: 1, ...stored });
    expect((await fetchWithReadToken(url)).json).toEqual([{ ...stored, file }]);
  },
);

test.runIf(canRunSuite('curl')).each([
  ['a JSON file', '--data-binary @ticket.json'],
  ['a labelled JSON file', "-H 'Content-Type: application/json' --data-binary @ticket.json"],
  ['chunks', "-H 'Transfer-Encoding: chunked' --data-binary @ticket.json"],
  [
    'a multipart form',
    `-F category=BUG -F 'title=${createTicket().title}' -F 'body=${createTicket().body}' -F skill=acme-new-agent`,
  ],
])('accepts %s from curl', async (_name, args) => {
  const { url, tickets } = await startTestReceiver();
  await runShell(
    `curl -sSf -m 30 -X POST ${url} ${args}`,
    createTestDirectory({ 'ticket.json': JSON.stringify(createTicket()) }),
  );
  expect(tickets()).toMatchObject([createTicket()]);
});

test('names every invalid field, and stores nothing', async () => {
  const { url, dataDir: dataDirectory } = await startTestReceiver();
  const context = { skill: '../x', outcome: 'fine', helped: Array(21).fill('a'), agent: {} };
  const { status, json } = await postJson(url, { category: 'x', title: 'ab', body: 'too short', context });
  expect([status, json.success, json.error.code]).toEqual([400, false, 'VALIDATION_ERROR']);
  expect(json.error.message.split('; ').map((problem: string) => problem.split(':')[0])).toEqual(
    'category title body context.skill context.outcome context.helped context.agent'.split(' '),
  );
  expect(readdirSync(dataDirectory)).toEqual([]);
});

test('enforces the limits at their boundaries', async () => {
  const { url } = await startTestReceiver();
  const postFields = async (fields: object) => (await postJson(url, createTicket(fields))).status;
  const createSkillFields = (length: number) => ({ context: { skill: 's'.repeat(length) } });
  expect(await postFields({ title: 'абв', body: 'я'.repeat(10), ...createSkillFields(100) })).toBe(201);
  expect(await postFields({ title: '😀'.repeat(200), body: 'я'.repeat(20_000) })).toBe(201);
  expect(await postFields({ title: 'я'.repeat(201) })).toBe(400);
  expect(await postFields({ body: 'я'.repeat(20_001) })).toBe(400);
  expect(await postFields(createSkillFields(101))).toBe(400);

  const createPaddedBody = (bytes: number) =>
    Buffer.concat([Buffer.from(JSON.stringify(createTicket())), Buffer.alloc(bytes, ' ')]).subarray(0, bytes);
  for (const headers of [{}, { 'transfer-encoding': 'chunked' }]) {
    expect((await sendHttpRequest(url, { headers }, createPaddedBody(65_536))).status).toBe(201);
    expect(await sendHttpRequest(url, { headers }, createPaddedBody(65_537))).toMatchObject({
      status: 413,
      json: { error: { code: 'TOO_LARGE' } },
    });
  }
});

test.runIf(canRunSuite('curl'))('curl gets the 413 for a large upload', async () => {
  const { url } = await startTestReceiver();
  const { stdout } = await runShell(
    `curl -sS -m 30 ${url} --data-binary @big`,
    createTestDirectory({ big: 'a'.repeat(3_000_000) }),
  );
  expect(JSON.parse(stdout).error.code).toBe('TOO_LARGE');
});

test('answers /health, and 404 elsewhere', async () => {
  const { url } = await startTestReceiver();
  expect((await sendHttpRequest(url.replace('feedback', 'health'))).json).toEqual({ ok: true });
  for (const response of [await sendHttpRequest(`${url}/x`), await sendHttpRequest(url, { method: 'DELETE' })]) {
    expect(response).toMatchObject({ status: 404, json: { success: false, error: { code: 'NOT_FOUND' } } });
  }
});

test('filters by skill, since and limit, oldest first', async () => {
  const files = Array.from({ length: 400 }, (_, index) => [
    `${400 - index}.json`,
    createLegacyTicketFile(new Date(Date.UTC(2026, 0, 1, 0, index)).toISOString(), {
      title: `${index}`,
      context: { skill: index % 2 ? 'odd' : 'even' },
    }),
  ]);
  const { url } = await startTestReceiver({ retentionDays: 0 }, createTestDirectory(Object.fromEntries(files)));
  const fetchTitles = async (query: string) =>
    (await fetchWithReadToken(`${url}?${query}`)).json.map(({ title }: { title: string }) => Number(title));
  expect(await fetchTitles('')).toEqual(files.map((_, index) => index));
  expect(await fetchTitles('skill=even&limit=2')).toEqual([396, 398]);
  expect(await fetchTitles('since=2026-01-01T09:38+03:00')).toEqual([398, 399]);
  expect(await fetchTitles('skill=eve')).toEqual([]);
  for (const query of ['limit=0', 'limit=x', 'since=yesterday', 'since=2026-02-30']) {
    expect((await fetchWithReadToken(`${url}?${query}`)).json.error.message).toMatch(
      new RegExp(`^${query.split('=')[0]}:`),
    );
  }
});

test("a ticket's text stays text in the Markdown summary", async () => {
  const text = '<img src=x> [a](b) ![c](d) **e** `f` | \n# g\n\x1b[2J https://a.example/';
  const fields = { title: text, body: text, context: { skill: '_x_', outcome: 'failed', helped: [text] } };
  const { url } = await startTestReceiver(
    {},
    createTestDirectory({ 'a.json': createLegacyTicketFile(new Date().toISOString(), fields) }),
  );
  const summary = await fetchWithReadToken(`${url}.md`);
  const html = new MarkdownIt({ html: true, linkify: true }).render(summary.text);
  expect(html.match(/(?<=<)\w+/g)).toEqual(['h1', 'h2', 'p', 'h3', 'ul', 'li', 'h3', 'ul', 'li']);
  expect(html).toContain('1 ticket: BUG 1. Outcomes: failed 1.');
  expect(html).toContain('&lt;img src=x&gt; [a](b) ![c](d) **e** `f` | # g \\u001b[2J');
});

test('startReceiver listens on a Unix socket and returns the tickets', async () => {
  const directory = createTestDirectory();
  const socketPath = path.join(directory, 's');
  const { url, tickets, close } = await startReceiver({
    dataDir: path.join(directory, 'data'),
    listen: { socketPath },
  });
  expect((await postJson(url, createTicket(), { socketPath })).status).toBe(201);
  expect((await sendHttpRequest(url, { socketPath })).status).toBe(403);
  await close();
  expect(tickets({ skill: 'acme-new-agent' })).toMatchObject([createTicket()]);
  expect(existsSync(socketPath)).toBe(false);
  await expect(
    startReceiver({ dataDir: directory, listen: { socketPath: socketPath + 'x'.repeat(108) } }),
  ).rejects.toThrow('too long');
});
