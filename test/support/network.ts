import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createSecureServer } from 'node:http2';
import { connect, type AddressInfo, type Server, type Socket } from 'node:net';
import path from 'node:path';
import { buffer } from 'node:stream/consumers';
import { createServer } from 'node:tls';
import { execa } from 'execa';
import { createProxy } from 'proxy';
import { onTestFinished } from 'vitest';
import { createTestDirectory } from './files.js';

/** Creates a self-signed certificate. `trust` is the environment in which Node accepts it. */
async function createCertificate(subjectAltName: string) {
  const directory = createTestDirectory();
  const [key, cert] = ['key.pem', 'cert.pem'].map((name) => path.join(directory, name));
  const opensslArgs = 'req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -subj /CN=test'.split(
    ' ',
  );
  await execa('openssl', [...opensslArgs, '-addext', `subjectAltName=${subjectAltName}`, '-keyout', key, '-out', cert]);
  return { tlsOptions: { key: readFileSync(key), cert: readFileSync(cert) }, trust: { NODE_EXTRA_CA_CERTS: cert } };
}

/** Starts a TLS-terminating proxy on loopback for the plain HTTP server at `plainUrl`. */
export async function startTlsProxy(plainUrl: string, subjectAltName = 'IP:127.0.0.1') {
  const { tlsOptions, trust } = await createCertificate(subjectAltName);
  const upstreamUrl = new URL(plainUrl);
  const server = createServer(tlsOptions, (clientSocket) => {
    const upstreamSocket = connect(Number(upstreamUrl.port), '127.0.0.1').on('error', () => clientSocket.destroy());
    clientSocket.on('error', () => {}).on('close', () => upstreamSocket.destroy());
    clientSocket.pipe(upstreamSocket).pipe(clientSocket);
  });
  const host = await listenOnLoopback(server);
  return { url: plainUrl.replace(upstreamUrl.origin, `https://${host}`), host, trust };
}

/** Starts an HTTPS reverse proxy for `plainUrl` that offers HTTP/2 by ALPN. `httpVersions` has each request's version. */
export async function startHttp2Proxy(plainUrl: string) {
  const { tlsOptions, trust } = await createCertificate('IP:127.0.0.1');
  const { origin } = new URL(plainUrl);
  const httpVersions: string[] = [];
  const server = createSecureServer({ ...tlsOptions, allowHTTP1: true }, async (request, response) => {
    httpVersions.push(request.httpVersion);
    const upstream = await fetch(origin + request.url, { method: 'POST', body: await buffer(request) });
    response.writeHead(upstream.status, { 'content-type': upstream.headers.get('content-type') });
    response.end(await upstream.text());
  });
  return { url: plainUrl.replace(origin, `https://${await listenOnLoopback(server)}`), trust, httpVersions };
}

/**
 * Starts a real HTTP proxy on loopback. `seen` records the method and target of each request; `credentials` is
 * `user:password`.
 */
export async function startProxyServer(credentials?: string) {
  const seen: string[] = [];
  const proxy = createProxy();
  proxy.authenticate = ({ method, url, headers }) => {
    seen.push(`${method} ${url}`);
    return !credentials || headers['proxy-authorization'] === `Basic ${Buffer.from(credentials).toString('base64')}`;
  };
  const host = await listenOnLoopback(proxy);
  return { url: `http://${host}`, host, seen };
}

async function listenOnLoopback(server: Server) {
  const sockets: Socket[] = [];
  server.on('connection', (socket) => sockets.push(socket));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => {
    for (const socket of sockets) socket.destroy();
    server.close();
  });
  return `127.0.0.1:${(server.address() as AddressInfo).port}`;
}
