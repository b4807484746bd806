import { once } from 'node:events';
import { readdirSync } from 'node:fs';
import { createServer, type RequestListener } from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { convertReportToTicket } from '../../../src/feedback/client/report.js';
import { runCli } from '../../support/cli.js';
import { encodeWindows1251, createTestDirectory } from '../../support/files.js';
import { createLegacyTicketFile, postJson, startTestReceiver, createTicket } from '../../support/feedback.js';

const REPORT = { skill: 'acme-new-agent', task: 'Ночной пересчёт остатков', outcome: 'partial' };
const FLAGS = Object.entries(REPORT).flatMap(([name, value]) => [`--${name}`, value]);
const runFeedback = (args: string[], url: string, cwd = createTestDirectory(), env = {}) =>
  runCli(['feedback', ...args], { cwd, env: { BXSHEF_FEEDBACK_URL: url, ...env } });
const createOutbox = (files: Record<string, string | Buffer>) =>
  createTestDirectory(
    Object.fromEntries(Object.entries(files).map(([name, text]) => [`.bxshef/feedback/${name}`, text])),
  );
const listPendingFiles = (directory: string) => readdirSync(path.join(directory, '.bxshef/feedback'));

async function startHttpServer(listener: RequestListener) {
  const server = createServer(listener).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/feedback`;
}

test("send posts to the config's URL rather than the environment's, with the token", async () => {
  const [configured, other] = [await startTestReceiver({ sendToken: 'тайна' }), await startTestReceiver()];
  const cwd = createTestDirectory({ '.bxshef.json': JSON.stringify({ feedback: configured.url }) });
  const args = [
    'send',
    ...FLAGS,
    '--helped',
    'шаги',
    '--helped',
    'пример',
    '--issue',
    'missing: интервал',
    '--issue',
    'wrong: Agent::go()',
  ];
  const sent = await runFeedback([...args, '--agent', 'a', '--version', '1.2', '--main', '24.0'], other.url, cwd, {
    BXSHEF_FEEDBACK_TOKEN: 'тайна',
    BXSHEF_TRUST_CONFIG: '1',
  });
  expect([sent.status, sent.stderr]).toEqual([0, '']);
  expect(other.tickets()).toEqual([]);
  expect(configured.tickets()).toMatchObject([
    {
      category: 'BUG',
      title: '[acme-new-agent] Ночной пересчёт остатков',
      body: 'Outcome: partial\nTask: Ночной пересчёт остатков\nmissing: интервал\nwrong: Agent::go()',
      context: {
        skill: 'acme-new-agent',
        outcome: 'partial',
        helped: ['шаги', 'пример'],
        agent: 'a',
        version: '1.2',
        main: '24.0',
      },
    },
  ]);
  expect(await runFeedback(args, other.url, cwd)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('Set BXSHEF_FEEDBACK_TOKEN'),
  });
});

test.each([
  [[], 'OTHER'],
  [['missing'], 'SUGGESTION'],
  [['missing', 'noise'], 'DOCS'],
  [['unclear'], 'DOCS'],
  [['unclear', 'wrong', 'missing'], 'BUG'],
])('the kinds %j give %s', (kinds, category) => {
  expect(convertReportToTicket({ ...REPORT, issues: kinds.map((kind) => ({ kind, text: 'x' })) }).category).toBe(
    category,
  );
});

test.each([
  [{ outcome: 'done', helped: [' '] }, 'needs "helped"'],
  [{ outcome: 'ok' }, '"outcome" must be'],
  [{ task: '' }, '"task" is missing'],
  [{ skill: 'a b' }, 'context.skill'],
  [{ issues: ['no kind here'] }, 'needs a kind'],
  [{ issues: ['wrong:'] }, 'has no text'],
])('refuses a report with %j', (fields, message) => {
  expect(() => convertReportToTicket({ ...REPORT, ...fields })).toThrow(message);
});

test('a secret is neither sent nor echoed', async () => {
  const { url, tickets } = await startTestReceiver();
  const { status, stdout, stderr } = await runFeedback(['send', ...FLAGS, '--helped', 'пароль: Zima2026'], url);
  expect([status, stdout, stderr, tickets()]).toEqual([
    1,
    '',
    'Not sent: helped seems to hold a password; take it out.',
    [],
  ]);
});

test.each([
  [['send', ...FLAGS], '', 'No feedback URL'],
  [['send', ...FLAGS], 'example.com', 'BXSHEF_FEEDBACK_URL is not an http'],
  [['send', '--task', 'x'], '', '--task needs --skill'],
  [['list', '--since', 'вчера'], '', '--since: expected'],
  [['list'], '', 'Set FEEDBACK_READ_TOKEN'],
])('%j at "%s" cannot run', async (args, url, message) => {
  expect(await runFeedback(args, url)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
});

test('lists the pending files, sends them, and deletes only the accepted ones', async () => {
  const { url, tickets } = await startTestReceiver();
  const cwd = createOutbox({
    'a.json': JSON.stringify({ ...REPORT, issues: [{ kind: 'unclear', text: 'шаг 2' }], helped: ['пример'] }),
    'broken.json': '{\n"skill": "x",\n}',
    'newer.json': JSON.stringify({ ...REPORT, formatVersion: 2 }),
    'repeated.json': JSON.stringify(REPORT).replace('{', '{"task": "The first task",'),
    'typo.json': JSON.stringify({ ...REPORT, issue: ['wrong: step 2'] }),
    'secret.json': JSON.stringify({ ...REPORT, task: 'token=abcd1234' }),
    'windows.json': encodeWindows1251(JSON.stringify(REPORT)),
  });
  const listed = await runFeedback([], url, cwd);
  expect(listed.stdout).toMatch(/a\.json +partial +DOCS +\[acme-new-agent\] Ночной/);
  expect(listed.stdout).toMatch(/broken\.json +invalid +line 3 /);
  expect(listed.stdout).toMatch(/repeated\.json +invalid .*"task" occurs twice/);
  expect(listed.stdout).toMatch(/typo\.json +invalid +the key "issue" is unknown/);
  expect(listed.stdout).toMatch(/windows\.json +invalid .*--encoding/);
  expect(listed.stdout).toMatch(/will not be sent: 5\.\n2 reports waiting/);
  expect(tickets()).toEqual([]);

  const sent = await runFeedback(['send', '--encoding', 'windows-1251'], url, path.join(cwd, '.bxshef'));
  expect([sent.status, sent.stdout.split('\n').at(-1)]).toEqual([1, 'Sent 2 of 3 reports.']);
  expect(listPendingFiles(cwd)).toEqual(['broken.json', 'newer.json', 'repeated.json', 'secret.json', 'typo.json']);
  expect(tickets().map(({ category, title }) => category + title)).toEqual(
    ['DOCS', 'OTHER'].map((category) => `${category}[acme-new-agent] ${REPORT.task}`),
  );
});

test('keeps a file when the receiver is rate-limited, stopped, redirected or not a receiver', async () => {
  const cwd = createOutbox({ 'a.json': JSON.stringify(REPORT) });
  const [busy, stopped] = [await startTestReceiver({ ratePerAddress: 1 }), await startTestReceiver()];
  const loginPageUrl = await startHttpServer((_request, response) => response.end('<h1>Sign in</h1>'));
  const redirectUrl = await startHttpServer((_request, response) =>
    response.writeHead(301, { location: loginPageUrl }).end(),
  );
  const tlsPortUrl = await startHttpServer((_request, response) => response.writeHead(400).end('<h1>Use HTTPS</h1>'));
  await postJson(busy.url);
  await stopped.close();
  const expected = {
    [busy.url]: 'Try again in',
    [stopped.url]: 'No answer',
    [loginPageUrl]: 'not in the feedback protocol',
    [redirectUrl]: loginPageUrl,
    [tlsPortUrl]: 'Check the URL',
  };
  for (const [url, message] of Object.entries(expected)) {
    expect(await runFeedback(['send'], url, cwd)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(message),
    });
    expect(listPendingFiles(cwd)).toEqual(['a.json']);
  }
});

test("files go to their own project's receiver, also from inside a nested project", async () => {
  const [outer, nested] = [await startTestReceiver(), await startTestReceiver()];
  const root = createTestDirectory({
    '.bxshef.json': JSON.stringify({ feedback: outer.url }),
    '.bxshef/feedback/a.json': JSON.stringify(REPORT),
    'nested/.bxshef.json': JSON.stringify({ feedback: nested.url }),
  });
  expect((await runFeedback(['send'], '', path.join(root, 'nested'))).status).toBe(0);
  expect([outer.tickets().length, nested.tickets().length]).toEqual([1, 0]);
});

test('keeps a file that the receiver rejects as invalid, and exits with 1', async () => {
  const cwd = createOutbox({ 'a.json': JSON.stringify(REPORT) });
  const errorBody = JSON.stringify({ success: false, error: { code: 'VALIDATION_ERROR', message: 'title: no' } });
  const rejectingUrl = await startHttpServer((_request, response) => response.writeHead(400).end(errorBody));
  expect(await runFeedback(['send'], rejectingUrl, cwd)).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('title'),
  });
  expect(listPendingFiles(cwd)).toEqual(['a.json']);
});

test('list shows counts, complaints and what helped, as plain text', async () => {
  const done = { category: 'OTHER', context: { skill: 'acme-new-agent', outcome: 'done', helped: ['шаги'] } };
  const files = {
    '1.json': createLegacyTicketFile('2026-01-01T00:00:00Z'),
    '2.json': createLegacyTicketFile('2026-01-02T00:00:00Z', { category: 'DOCS', title: 'a\x1b[2J\nb\u202e' }),
    '3.json': createLegacyTicketFile('2026-01-03T00:00:00Z', done),
    '4.json': createLegacyTicketFile('2026-01-04T00:00:00Z', done),
    '5.json': createLegacyTicketFile('2026-01-05T00:00:00Z', { context: { skill: 'acme-other' } }),
  };
  const { url } = await startTestReceiver({ retentionDays: 0 }, createTestDirectory(files));
  const runList = (...args: string[]) =>
    runFeedback(['list', ...args], url, createTestDirectory(), { FEEDBACK_READ_TOKEN: 'dev' });
  expect((await runList('--skill', 'acme-new-agent')).stdout.split('\n')).toEqual([
    'acme-new-agent: 4 tickets (BUG 1, DOCS 1, OTHER 2)',
    '  Outcomes: done 2',
    '  Latest complaints:',
    '    2026-01-02 DOCS a\\u001b[2J b\\u202e',
    `      ${createTicket().body}`,
    '    2026-01-01 BUG Нет метода',
    `      ${createTicket().body}`,
    '  What helped:',
    '    2 × шаги',
  ]);
  expect((await runList('--format', 'json', '--since', '2026-01-04')).json()).toMatchObject({
    version: 1,
    skills: [
      { skill: 'acme-new-agent', tickets: 1 },
      { skill: 'acme-other', categories: { BUG: 1 } },
    ],
    tickets: [{ file: '4.json' }, { file: '5.json' }],
  });
});

test('list applies --limit itself for an older receiver, and counts what it cannot read', async () => {
  const body = `[${createLegacyTicketFile('2026-01-02T00:00:00Z', { title: 'new' })}, null, ${createLegacyTicketFile('2026-01-01T00:00:00Z')}]`;
  const url = await startHttpServer((_request, response) => response.end(body));
  const listed = await runFeedback(
    ['list', '--url', url, '--limit', '1', '--format', 'json'],
    '',
    createTestDirectory(),
    {
      FEEDBACK_READ_TOKEN: 'dev',
    },
  );
  expect(listed.json().tickets).toMatchObject([{ title: 'new' }]);
  expect(listed.stderr).toContain('Left out 1 entry');
});
