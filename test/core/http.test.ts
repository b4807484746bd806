import { describe, expect, it } from 'vitest';
import { describeConnectionError, createProxyAwareFetch } from '../../src/core/http.js';
import { openModel } from '../../src/models/model.js';
import { requireModel } from '../../src/models/settings.js';
import { runEvalAsJson, respondWithScriptedPick, buildProjectContext, createTwoSkillProject } from '../support/eval.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { startMessagesServer, startOpenAiServer } from '../support/model-server.js';
import { startTlsProxy, startProxyServer, startHttp2Proxy } from '../support/network.js';

const sendPost = (env: Record<string, string>, url: string, options = {}) =>
  createProxyAwareFetch(env, options)(url, { method: 'POST', body: '{}' });

it.each(['openai', 'anthropic'])('eval works with a server that negotiates HTTP/2: %s', async (provider) => {
  const server = await (provider === 'openai' ? startOpenAiServer : startMessagesServer)(respondWithScriptedPick);
  const { url, trust, httpVersions } = await startHttp2Proxy(server.url);
  const run = await runEvalAsJson(
    createTwoSkillProject(3),
    { ...server.env, ...trust },
    '--provider',
    provider,
    '--url',
    url,
  );
  expect(run.json()).toMatchObject({ hits: 3, errors: 0, gate: 'passed' });
  expect(new Set(httpVersions)).toEqual(new Set(['2.0']));
});

describe('the proxy variables', () => {
  it('route plain HTTP through the proxy, in either letter case and without a scheme, unless NO_PROXY matches', async () => {
    const [{ url }, proxy] = [await startOpenAiServer(() => 'hello'), await startProxyServer()];
    const routes = [
      [{ HTTP_PROXY: proxy.url }, true],
      [{ http_proxy: ` ${proxy.host} `, HTTP_PROXY: '' }, true],
      [{ HTTP_PROXY: proxy.url, NO_PROXY: 'example.test, 127.0.0.1' }, false],
      [{ HTTP_PROXY: proxy.url, no_proxy: '*' }, false],
      [{ HTTPS_PROXY: proxy.url }, false],
    ] as const;
    for (const [env, isProxied] of routes) {
      expect(await (await sendPost(env, url)).text()).toContain('hello');
      expect(proxy.seen.splice(0)).toEqual(isProxied ? [`POST ${url}`] : []);
    }
  });

  it.each(['openai', 'anthropic'])('tunnel eval over TLS, with proxy credentials: %s', async (provider) => {
    const server = await (provider === 'openai' ? startOpenAiServer : startMessagesServer)(respondWithScriptedPick);
    const [tls, proxy] = [await startTlsProxy(server.url), await startProxyServer('me:p@ss')];
    const env = { ...server.env, ...tls.trust, HTTPS_PROXY: `http://me:p%40ss@${proxy.host}` };
    const run = await runEvalAsJson(createTwoSkillProject(3), env, '--provider', provider, '--url', tls.url);
    expect(run.json()).toMatchObject({ hits: 3, gate: 'passed' });
    expect(new Set(proxy.seen)).toEqual(new Set([`CONNECT ${tls.host}`]));
    expect(server.requests[0].headers).not.toHaveProperty('proxy-authorization');
  });

  it("apply to a judge's requests, and an error reports that a local server was requested through the proxy", async () => {
    const [server, proxy] = [await startOpenAiServer(() => 'yes'), await startProxyServer()];
    const project = buildProjectContext('/', { ...server.env, HTTP_PROXY: proxy.url });
    const judge = openModel(requireModel(project, { retries: 0 }, 'The judge'));
    expect([await judge.complete({ prompt: 'Is it?' }), proxy.seen]).toEqual([
      'yes',
      [`POST ${server.url}/chat/completions`],
    ]);
    server.close();
    await expect(judge.complete({ prompt: 'Is it?' })).rejects.toThrow('NO_PROXY does not list this server');
  });

  it('tunnel the feedback client over TLS', async () => {
    const receiver = await startOpenAiServer(() => ({
      status: 200,
      body: { success: true, data: { id: 'ticket-7' } },
    }));
    const [tls, proxy] = [await startTlsProxy(receiver.url), await startProxyServer()];
    const env = { ...tls.trust, HTTPS_PROXY: proxy.url, BXSHEF_FEEDBACK_URL: tls.url };
    const args = 'feedback send --skill alpha --task Import --outcome done --helped steps'.split(' ');
    expect(await runCli(args, { cwd: createTestDirectory(), env })).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('ticket-7'),
    });
    expect(proxy.seen).toEqual([`CONNECT ${tls.host}`]);
  });
});

describe('a connection error that a retry cannot fix has a specific next step', () => {
  const describeRequestError = (env: Record<string, string>, url: string) =>
    sendPost(env, url).then(() => ({}), describeConnectionError);

  it('wrong proxy credentials and an invalid proxy URL are reported without the password', async () => {
    const { url } = await startOpenAiServer(respondWithScriptedPick);
    const [tls, proxy] = [await startTlsProxy(url), await startProxyServer('me:right')];
    for (const target of [url, tls.url]) {
      expect(await describeRequestError({ HTTP_PROXY: `http://me:wrong@${proxy.host}` }, target)).toEqual({
        reason: 'the proxy refused it with HTTP 407',
        nextStep: expect.stringContaining('password in HTTPS_PROXY'),
      });
    }
    expect(await describeRequestError({ HTTP_PROXY: 'http://me:secret@' }, url)).toEqual({
      reason: 'HTTP_PROXY is not a valid proxy URL',
      nextStep: expect.not.stringContaining('secret'),
    });
  });

  it('an https URL with a plain HTTP port', async () => {
    const { url } = await startOpenAiServer(respondWithScriptedPick);
    expect(await describeRequestError({}, url.replace('http', 'https'))).toMatchObject({
      reason: 'it does not speak TLS',
    });
  });

  it.each([
    ['unknown', 'IP:127.0.0.1', /does not trust its certificate.*\n.*NODE_EXTRA_CA_CERTS/],
    ["another host's", 'DNS:other.test', /certificate is not valid.*\nCheck the address/],
  ])(
    'a certificate that is %s stops eval without a retry, also through a proxy',
    async (kind, subjectAltName, message) => {
      const server = await startOpenAiServer(respondWithScriptedPick);
      const [tls, proxy] = [await startTlsProxy(server.url, subjectAltName), await startProxyServer()];
      const env = { ...server.env, ...(kind !== 'unknown' && tls.trust), BXSHEF_EVAL_URL: tls.url };
      for (const route of [{}, { HTTPS_PROXY: proxy.url }]) {
        const run = await runEvalAsJson(createTwoSkillProject(50), { ...env, ...route }, '--concurrency', '1');
        expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
      }
      expect([proxy.seen.length, server.requests.length]).toEqual([1, 0]);
    },
  );
});

it('rejects a response larger than maxBytes', async () => {
  const { url } = await startOpenAiServer(() => 'long '.repeat(1000));
  await expect(sendPost({}, url, { maxBytes: 1000 }).then((response) => response.text())).rejects.toThrow(/max size/);
});
