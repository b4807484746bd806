import { createInterface } from 'node:readline';
import { expect, onTestFinished, test } from 'vitest';
import { expectFields } from './fields.js';
import { describeEachRelease, defineFixture } from './releases.js';
import { readFileTree, packFixture, unpackFixture, createWorkspace, type ReleaseWorkspace } from './workspace.js';

const SETTINGS = {
  PORT: '0',
  DATA_DIR: 'tickets',
  FEEDBACK_TOKEN: 'sender',
  FEEDBACK_READ_TOKEN: 'reader',
  FEEDBACK_RETENTION_DAYS: '0',
};
const CONTEXT = {
  skill: 'acme-mail',
  outcome: 'partial',
  helped: ['порядок шагов'],
  agent: 'a',
  version: '1.2',
  main: '25.0',
};
const TICKET = { category: 'BUG', title: 'Нет интервала', body: 'Write to me: someone@example.com', context: CONTEXT };
const FORM = {
  category: 'docs',
  title: 'By a form',
  body: 'Sent as a skill sends it.',
  skill: 'acme-cron',
  helped: 'steps',
};

async function startReceiver(workspace: ReleaseWorkspace) {
  const server = workspace.start('feedback serve', SETTINGS);
  onTestFinished(async () => {
    server.kill();
    await server;
  });
  const { value: firstLine } = await createInterface(server.stdout)[Symbol.asyncIterator]().next();
  const { origin } = new URL(/http:\S+/.exec(firstLine)[0]);
  const sendRequest = (route: string, token: string, init = {}) =>
    fetch(origin + route, { ...init, headers: { Authorization: `Bearer ${token}`, ...init.headers } });
  return {
    env: { BXSHEF_FEEDBACK_URL: `${origin}/feedback`, BXSHEF_FEEDBACK_TOKEN: 'sender', FEEDBACK_READ_TOKEN: 'reader' },
    get: (route: string, token = 'reader') => sendRequest(route, token),
    postForm: (fields) => sendRequest('/feedback', 'sender', { method: 'POST', body: new URLSearchParams(fields) }),
    post: (ticket, token = 'sender') =>
      sendRequest('/feedback', token, {
        method: 'POST',
        body: JSON.stringify(ticket),
        headers: { 'Content-Type': 'application/json' },
      }),
  };
}

defineFixture('tickets', async () => {
  const workspace = createWorkspace({});
  const { post, postForm, get } = await startReceiver(workspace);
  await post(TICKET);
  await postForm(FORM);
  const served = await (await get('/feedback')).json();
  expect(served).toHaveLength(2);
  return { ...packFixture(workspace), served };
});

// Agents write these files, not bxshef, so the fixture stores the ticket that the release sent for one.
defineFixture('outbox', async () => {
  const issues = ['wrong', 'unclear', 'noise', 'missing'].map((kind) => ({ kind, text: `что-то ${kind}` }));
  const report = { formatVersion: 1, ...CONTEXT, task: 'Nightly recount', issues };
  const workspace = createWorkspace({ '.bxshef/feedback/report.json': JSON.stringify(report) });
  const fixture = packFixture(workspace);
  const { env, get } = await startReceiver(workspace);
  await workspace.run('feedback send', 0, env);
  const [{ category, context }] = await (await get('/feedback')).json();
  return { ...fixture, sent: { category, context }, texts: [report.task, ...issues.map(({ text }) => text)] };
});

describeEachRelease((release) => {
  test('stored tickets are served unchanged, and new ones are appended', async () => {
    const workspace = unpackFixture(release, 'tickets');
    const { served, files } = workspace.fixture;
    const { env, get, post } = await startReceiver(workspace);
    expect(await (await get('/feedback')).json()).toMatchObject(served);
    expect(await (await get('/feedback?skill=acme-mail&since=2020-01-01&limit=5')).json()).toMatchObject([served[0]]);
    expect(await (await get('/feedback.md')).text()).toContain(TICKET.title);

    expect((await post({ ...TICKET, title: 'A later one' })).status).toBe(201);
    const { tickets } = await workspace.json('feedback list', 'feedback list', 0, env);
    expect(tickets).toMatchObject([...served, { title: 'A later one' }]);
    expect(readFileTree(workspace.dir)).toMatchObject(files);
  });

  test('a report in the outbox is sent completely, and then deleted', async () => {
    const workspace = unpackFixture(release, 'outbox');
    const { env, get } = await startReceiver(workspace);
    expect(await workspace.run('feedback')).toContain('report.json');
    await workspace.run('feedback send', 0, env);
    const tickets = await (await get('/feedback')).json();
    expect(tickets).toMatchObject([workspace.fixture.sent]);
    expect(workspace.fixture.texts.filter((text) => !JSON.stringify(tickets).includes(text))).toEqual([]);
    expect(workspace.has('.bxshef/feedback/report.json')).toBe(false);
  });

  test('the routes keep their statuses, codes and fields', async () => {
    const { get, post, postForm } = await startReceiver(createWorkspace({}));
    const routes = [
      ['GET health', () => get('/health', 'none'), 200],
      ['POST feedback', () => post(TICKET), 201],
      ['POST feedback, form', () => postForm(FORM), 201],
      ['GET feedback', () => get('/feedback'), 200],
      ['POST feedback, invalid', () => post({ title: 'Alone' }), 400, 'VALIDATION_ERROR'],
      ['POST feedback, wrong token', () => post(TICKET, 'reader'), 401, 'UNAUTHORIZED'],
      ['GET elsewhere', () => get('/elsewhere'), 404, 'NOT_FOUND'],
      ['POST feedback, large', () => post({ ...TICKET, body: 'x'.repeat(70_000) }), 413, 'TOO_LARGE'],
    ];
    for (const [label, sendRequest, status, code] of routes) {
      const response = await sendRequest();
      const body = await response.json();
      expect([response.status, body.error?.code], label).toEqual([status, code]);
      expectFields(release, label, body);
    }
  });
});
