import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { execa } from 'execa';
import { describe, expect, onTestFinished, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { canRunSuite } from '../support/system.js';

/** Starts a mock engine that has no containers, on `socketPath` or on a loopback port. */
async function startMockEngine({ socketPath, tls }: { socketPath?: string; tls?: https.ServerOptions } = {}) {
  const requestPaths: string[] = [];
  const handleRequest = (request, response) => {
    requestPaths.push(request.url);
    response.writeHead(404, { 'content-type': 'application/json' }).end('{"message":"No such container"}');
  };
  const server = tls ? https.createServer(tls, handleRequest) : http.createServer(handleRequest);
  await once(socketPath ? server.listen(socketPath) : server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close());
  return { requestPaths, host: socketPath ? `unix://${socketPath}` : `tcp://127.0.0.1:${server.address().port}` };
}

const adoptPortal = (env) =>
  runCli(['stand', 'adopt', '--portal', 'docker:absent'], {
    cwd: createTestDirectory(),
    env: { HOME: createTestDirectory(), ...env },
  });

async function createCertificates(subjectAltName: string) {
  const directory = createTestDirectory();
  const subject = ['-subj', '/CN=engine', '-addext', `subjectAltName=${subjectAltName}`];
  const files = ['-keyout', 'key.pem', '-out', 'cert.pem'];
  await execa('openssl', ['req', '-x509', '-newkey', 'rsa:2048', '-nodes', ...subject, ...files], { cwd: directory });
  await execa('cp', ['cert.pem', 'ca.pem'], { cwd: directory });
  const [cert, key] = ['cert.pem', 'key.pem'].map((name) => readFileSync(`${directory}/${name}`));
  return { directory, tls: { cert, key, ca: cert, requestCert: true } };
}

test('tcp:// reaches the engine with no deprecation warning', async () => {
  const { host, requestPaths } = await startMockEngine();
  const { stderr } = await adoptPortal({ DOCKER_HOST: host });
  expect(requestPaths).toEqual(['/containers/absent/json']);
  expect(stderr).toBe('bxshef: There is no container absent.\nSee the names with: docker ps');
});

test.each([
  ['IP:127.0.0.1', 'There is no container absent'],
  ['DNS:localhost', 'does not match certificate'],
])('TLS with a certificate for %s gives "%s"', async (subjectAltName, expectedMessage) => {
  const { directory, tls } = await createCertificates(subjectAltName);
  const { host } = await startMockEngine({ tls });
  const { stderr } = await adoptPortal({ DOCKER_HOST: host, DOCKER_TLS_VERIFY: '1', DOCKER_CERT_PATH: directory });
  expect(stderr).toContain(expectedMessage);
});

test('ssh:// is refused with the advice of a forwarded socket', async () => {
  const { status, stderr } = await adoptPortal({ DOCKER_HOST: 'ssh://user@127.0.0.1:1' });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/ssh:\/\/.*not supported[^]*ssh -N -L/)]);
});

test('an unknown context is an error, not the default engine', async () => {
  const { status, stderr } = await adoptPortal({ DOCKER_CONTEXT: 'removed' });
  expect([status, stderr]).toEqual([2, expect.stringContaining('context "removed" does not exist')]);
});

describe.runIf(canRunSuite('docker'))('with contexts that the docker command wrote', () => {
  test('DOCKER_HOST overrides DOCKER_CONTEXT, which overrides the current context', async () => {
    const HOME = createTestDirectory();
    const runDocker = (...args: string[]) =>
      execa('docker', args, { env: { PATH: process.env.PATH, HOME }, extendEnv: false });
    const { directory, tls } = await createCertificates('IP:127.0.0.1');
    const engines = [
      await startMockEngine({ socketPath: `${HOME}/current.sock` }),
      await startMockEngine({ tls }),
      await startMockEngine(),
    ];
    const certificates = ['ca', 'cert', 'key'].map((name) => `${name}=${directory}/${name}.pem`).join(',');
    await runDocker('context', 'create', 'current', '--docker', `host=${engines[0].host}`);
    await runDocker('context', 'create', 'secure', '--docker', `host=${engines[1].host},${certificates}`);
    await runDocker('context', 'use', 'current');
    const getRequestCounts = () => engines.map(({ requestPaths }) => requestPaths.length);

    await adoptPortal({ HOME });
    expect(getRequestCounts()).toEqual([1, 0, 0]);
    await adoptPortal({ HOME, DOCKER_CONTEXT: 'secure' });
    expect(getRequestCounts()).toEqual([1, 1, 0]);
    await adoptPortal({ HOME, DOCKER_CONTEXT: 'secure', DOCKER_HOST: engines[2].host });
    expect(getRequestCounts()).toEqual([1, 1, 1]);
  });
});
