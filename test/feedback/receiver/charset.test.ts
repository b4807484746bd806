import { expect, test } from 'vitest';
import { encodeWindows1251, createTestDirectory } from '../../support/files.js';
import {
  sendHttpRequest,
  postJson,
  fetchWithReadToken,
  startTestReceiver,
  spawnReceiver,
  createTicket,
} from '../../support/feedback.js';

const LEGACY_BODY = encodeWindows1251(JSON.stringify(createTicket()));

test('an undeclared code page is reported to the sender and to the operator, and nothing is stored', async () => {
  const { url, log, tickets } = await startTestReceiver();
  const { status, json } = await sendHttpRequest(url, {}, LEGACY_BODY);
  expect([status, json.error.message]).toEqual([400, expect.stringContaining('not UTF-8')]);
  expect(log).toEqual([expect.stringContaining('--encoding')]);
  expect(tickets()).toEqual([]);
});

test.each([
  [{}, ['--encoding', 'windows-1251']],
  [{ FEEDBACK_ENCODING: 'windows-1251' }, []],
  [{ FEEDBACK_ENCODING: 'koi8-r' }, ['--encoding', 'windows-1251']],
])('serve with %j and %j accepts windows-1251', async (env, flags) => {
  const { url } = await spawnReceiver(createTestDirectory(), env, flags);
  expect((await sendHttpRequest(url, {}, LEGACY_BODY)).status).toBe(201);
  expect((await fetchWithReadToken(url)).json).toMatchObject([createTicket()]);
});

test('text that the sender replaced with "?" is refused, and text that only has some is accepted', async () => {
  const { url } = await startTestReceiver();
  const replaced = await postJson(url, JSON.parse(JSON.stringify(createTicket()).replace(/[а-яё]/gi, '?')));
  expect([replaced.status, replaced.json.error.message]).toEqual([400, expect.stringContaining('code page')]);
  expect((await postJson(url, createTicket({ body: 'Why??? The label shows ?????? after $a ?? $b.' }))).status).toBe(
    201,
  );
});
