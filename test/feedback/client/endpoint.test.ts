import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { runCli } from '../../support/cli.js';
import { createTestDirectory, writeTree } from '../../support/files.js';
import { createSkillFileTree } from '../../support/skills.js';
import { startTestReceiver } from '../../support/feedback.js';

const SEND_COMMAND = 'feedback send --skill acme-a --task Recount --outcome failed';
const REPORT = JSON.stringify({ skill: 'acme-a', task: 'Recount', outcome: 'failed' });

async function startRecordingServer() {
  const authorizations: (string | undefined)[] = [];
  const server = createServer((request, response) => {
    authorizations.push(request.headers.authorization);
    response.end(request.method === 'GET' ? '[]' : '{"success": true}');
  }).listen(0, '127.0.0.1');
  onTestFinished(() => void server.close());
  await once(server, 'listening');
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}/feedback`, authorizations };
}

function createCheckout(url: string) {
  const cwd = createTestDirectory({
    ...createSkillFileTree('acme-a'),
    '.bxshef.json': JSON.stringify({ feedback: url }),
    '.bxshef/feedback/a.json': REPORT,
  });
  const userEnv = { XDG_DATA_HOME: createTestDirectory(), FEEDBACK_READ_TOKEN: 'read', BXSHEF_FEEDBACK_TOKEN: 'send' };
  return { cwd, run: (command: string, env = {}) => runCli(command.split(' '), { cwd, env: { ...userEnv, ...env } }) };
}

test.each(['feedback list', 'eval harvest'])(
  '%s makes no request to the URL of an untrusted config',
  async (command) => {
    const [configured, userServer] = [await startRecordingServer(), await startRecordingServer()];
    const result = await createCheckout(configured.url).run(command, { BXSHEF_FEEDBACK_URL: userServer.url });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining('bxshef trust') });
    expect(configured.authorizations).toEqual([]);
  },
);

test.each([SEND_COMMAND, 'feedback send'])(
  '%s posts to the URL of an untrusted config without the token',
  async (command) => {
    const { url, authorizations } = await startRecordingServer();
    expect((await createCheckout(url).run(command)).status).toBe(0);
    expect(authorizations).toEqual([undefined]);
  },
);

test('a 401 says that the token was withheld, and --trust-config then sends the report', async () => {
  const { url, tickets } = await startTestReceiver({ sendToken: 'send' });
  const { run } = createCheckout(url);
  expect(await run('feedback send')).toMatchObject({
    status: 2,
    stderr: expect.stringMatching(/BXSHEF_FEEDBACK_TOKEN was not sent.*bxshef trust/),
  });
  expect((await run('feedback send --trust-config')).status).toBe(0);
  expect(tickets()).toHaveLength(1);
});

test('bxshef trust permits sending both tokens, until the URL changes', async () => {
  const [first, second] = [await startRecordingServer(), await startRecordingServer()];
  const { cwd, run } = createCheckout(first.url);
  for (const command of ['trust', SEND_COMMAND, 'feedback list']) await run(command);
  writeTree(cwd, { '.bxshef.json': JSON.stringify({ feedback: second.url }) });
  for (const command of [SEND_COMMAND, 'feedback list']) await run(command);
  expect([first.authorizations, second.authorizations]).toEqual([['Bearer send', 'Bearer read'], [undefined]]);
});

test('an origin that the user names needs no trust', async () => {
  const { url, authorizations } = await startRecordingServer();
  const { run } = createCheckout(url);
  await run(SEND_COMMAND, { BXSHEF_FEEDBACK_URL: url });
  await run(`feedback list --url ${url}`);
  expect(authorizations).toEqual(['Bearer send', 'Bearer read']);
});
