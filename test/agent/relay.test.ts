import { expect, onTestFinished, test } from 'vitest';
import { AGENTS, type AgentName } from '../../src/agent/agents.js';
import { UsageLimiter } from '../../src/agent/usage-limiter.js';
import { startRelay } from '../../src/sandbox/relay.js';
import { startMessagesServer, startOpenAiServer, TEST_KEY } from '../support/model-server.js';
import { startProxyServer } from '../support/network.js';

async function startTestRelay(name: AgentName, env, turns = 5) {
  const route = AGENTS[name].connect({ cwd: '/', configDir: '/', config: {}, env }, {}).route();
  const limiter = new UsageLimiter({ ...AGENTS[name], route }, { turns }, () => {});
  const redactKey = (text) => text.replaceAll(TEST_KEY, '[key]');
  const relay = await startRelay({ ...route, api: AGENTS[name].api, interceptor: limiter, redact: redactKey });
  onTestFinished(relay[Symbol.dispose]);
  const postJson = (requestPath: string, body = {}, key = relay.token) =>
    fetch(`http://127.0.0.1:${relay.port}${requestPath}`, {
      method: 'POST',
      headers: { 'x-api-key': key },
      body: JSON.stringify(body),
    });
  return { postJson, limiter };
}

test('the relay adds the key, keeps the base path, and redacts a key that an error echoes', async () => {
  const server = await startMessagesServer(({ headers }) => ({ status: 401, body: `bad key ${headers['x-api-key']}` }));
  const { postJson } = await startTestRelay('claude', {
    ...server.env,
    ANTHROPIC_BASE_URL: `${server.url}/gateway/`,
  });
  const response = await postJson('/v1/messages');
  expect([response.status, await response.text()]).toEqual([401, 'bad key [key]']);
  expect(server.requests[0]).toMatchObject({ path: '/gateway/v1/messages', headers: { 'x-api-key': TEST_KEY } });
});

test("the relay redacts a key in an error inside a successful response, but not in the model's text", async () => {
  const formatStream = (key: string) =>
    `data: {"delta":"привет, ${TEST_KEY}","error":null}\r\n\r\ndata: {"error":{"message":"bad key ${key}"}}`;
  const headers = { 'content-type': 'text/event-stream' };
  const server = await startOpenAiServer(() => ({ status: 200, headers, body: formatStream(TEST_KEY) }));
  const { postJson } = await startTestRelay('opencode', server.env);
  expect(await (await postJson('/chat/completions')).text()).toBe(formatStream('[key]'));
});

test('the relay rejects a wrong token, other paths, network tools and requests over its limit', async () => {
  const server = await startMessagesServer(() => 'hello');
  const { postJson } = await startTestRelay('claude', server.env, 1);
  expect((await postJson('/v1/messages', {}, 'other')).status).toBe(403);
  expect((await postJson('/v1/files')).status).toBe(404);
  expect((await postJson('/v1/messages', { tools: [{ type: 'web_fetch_20250910' }] })).status).toBe(400);
  for (let requestCount = 0; requestCount < 22; requestCount++) await postJson('/v1/messages');
  expect([(await postJson('/v1/messages')).status, server.requests.length]).toEqual([400, 22]);
});

test("an OAuth token is sent as a bearer token, through the environment's proxy", async () => {
  const [server, proxy] = [await startMessagesServer(() => 'hello'), await startProxyServer()];
  const env = { ANTHROPIC_BASE_URL: server.url, CLAUDE_CODE_OAUTH_TOKEN: TEST_KEY, HTTP_PROXY: proxy.url };
  const { postJson } = await startTestRelay('claude', env);
  expect(await (await postJson('/v1/messages')).text()).toContain('hello');
  expect([proxy.seen, server.requests[0].headers.authorization]).toEqual([
    [`POST ${server.url}/v1/messages`],
    `Bearer ${TEST_KEY}`,
  ]);
});

test('an endpoint that is down is an outage', async () => {
  const server = await startMessagesServer(() => 'hello');
  const { postJson, limiter } = await startTestRelay('claude', server.env);
  server.close();
  expect([(await postJson('/v1/messages')).status, limiter.failure]).toMatchObject([502, { kind: 'outage' }]);
});

test.each([
  [
    'codex',
    '/responses',
    { input: [{ type: 'additional_tools', tools: [{ type: 'namespace', tools: [{ type: 'mcp' }] }] }] },
  ],
  ['codex', '/responses', { input: [], tools: [{ type: 'web_search' }] }],
  ['opencode', '/chat/completions', { web_search_options: {} }],
] as const)(
  'for %s the relay forwards only %s, counts its tokens, and rejects %j',
  async (name, requestPath, hostedToolRequest) => {
    const server = await startOpenAiServer(() => 'hello');
    const { postJson, limiter } = await startTestRelay(name, server.env);
    expect([(await postJson(requestPath, hostedToolRequest)).status, (await postJson('/files')).status]).toEqual([
      400, 404,
    ]);
    await (await postJson(requestPath, name === 'codex' ? { input: [] } : { stream: true })).text();
    expect(server.requests).toMatchObject([
      { path: `/v1${requestPath}`, headers: { authorization: `Bearer ${TEST_KEY}` } },
    ]);
    expect(limiter.usage).toMatchObject({ requests: 1, inputTokens: 100, outputTokens: 10 });
  },
);
