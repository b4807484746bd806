import { existsSync, readFileSync } from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import { isIP } from 'node:net';
import path from 'node:path';
import Docker from 'dockerode';
import type { Environment } from '../../core/environment.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { resolveDockerEndpoint } from './docker-endpoint.js';

export function connectToDocker(env: Environment): Docker {
  const endpoint = resolveDockerEndpoint(env);
  if (!endpoint) return new Docker();
  const { host, origin, certificateDirectory } = endpoint;
  const socketPath = /^(?:unix|npipe):\/\/(.+)/.exec(host)?.[1];
  // Each key that is omitted would be filled from process.env by dockerode.
  if (socketPath) return new Docker({ socketPath, host: undefined, protocol: 'http' });
  const url = URL.parse(host);
  if (url?.protocol === 'tcp:' && url.hostname) return connectOverTcp(url, certificateDirectory);
  if (host.startsWith('ssh://')) {
    throw new CannotCheckError(
      t('The URL in {origin} uses ssh://, which is not supported: the host key would not be verified.', { origin }),
      t('Forward the socket with {command}, then set {variable}.', {
        command: 'ssh -N -L "$HOME/docker.sock:/var/run/docker.sock" USER@HOST',
        variable: 'DOCKER_HOST="unix://$HOME/docker.sock"',
      }),
    );
  }
  throw new CannotCheckError(
    t('The URL in {origin} is "{host}".', { origin, host }),
    t('Expected unix://PATH, tcp://HOST:PORT or npipe://PATH.'),
  );
}

/**
 * Given a `host`, dockerode calls the deprecated `url.parse`, which prints DEP0169. So it gets a placeholder
 * `socketPath`, and an agent whose options replace that with the address.
 */
function connectOverTcp(url: URL, certificateDirectory: string | undefined): Docker {
  const host = url.hostname.replace(/^\[|\]$/g, '');
  const address = { host, port: Number(url.port || (certificateDirectory ? 2376 : 2375)), socketPath: undefined };
  const agent = certificateDirectory
    ? new https.Agent({ ...address, ...readCertificates(certificateDirectory), servername: isIP(host) ? '' : host })
    : new http.Agent(address);
  const protocol = certificateDirectory ? 'https' : 'http';
  const options = { socketPath: url.href, host: undefined, protocol, agent, headers: { Host: url.host } } as const;
  return new Docker(options);
}

function readCertificates(directory: string): https.AgentOptions {
  const [ca, cert, key] = ['ca.pem', 'cert.pem', 'key.pem']
    .map((name) => path.join(directory, name))
    .map((file) => (existsSync(file) ? readFileSync(file) : undefined));
  return { ca, cert, key };
}
