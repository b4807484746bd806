import type { Dispatcher } from 'undici';
import { readVariable, type Environment } from './environment.js';
import { CannotCheckError, getErrorCode, getErrorMessage } from './errors.js';
import { t } from './messages.js';

export type Fetch = (url: string | URL, init?: FetchOptions) => Promise<Response>;

export interface FetchOptions {
  method?: string;
  headers?: Record<string, string>;
  body?: string | Buffer;
  /** The only timeout, because a local model can take longer than any default. */
  signal?: AbortSignal;
}

const STATUSES_WITHOUT_BODY = [204, 205, 304];
const UNTRUSTED_CERTIFICATE = /SELF_SIGNED|UNABLE_TO_(GET_ISSUER|VERIFY_LEAF)|CERT_UNTRUSTED/;

/**
 * Returns a fetch function that uses the proxies in `env`. It follows no redirect, which would send an API key to
 * another URL or turn a POST into a GET. undici's own `fetch` would reject ports such as 6000, on which local servers
 * do listen.
 */
export function createProxyAwareFetch(env: Environment, { maxBytes }: { maxBytes?: number } = {}): Fetch {
  let dispatcher: Promise<Dispatcher> | undefined;
  return async (url, { method = 'GET', ...options } = {}) => {
    const { origin, pathname, search } = new URL(url);
    const request = { ...options, origin, path: pathname + search, method, headersTimeout: 0, bodyTimeout: 0 };
    const {
      statusCode: status,
      headers,
      body,
    } = await (await (dispatcher ??= createDispatcher(env, maxBytes))).request(request);
    // The headers object of an HTTP/2 response has a symbol key, which the Response constructor rejects.
    const headerEntries = Object.entries(headers).map(([name, value]): [string, string] => [name, String(value)]);
    return new Response(STATUSES_WITHOUT_BODY.includes(status) ? null : body, { status, headers: headerEntries });
  };
}

async function createDispatcher(env: Environment, maxResponseSize: number | undefined): Promise<Dispatcher> {
  const { default: undici } = await import('undici');
  return new undici.EnvHttpProxyAgent({
    httpProxy: readProxyUrl(env, 'HTTP_PROXY'),
    httpsProxy: readProxyUrl(env, 'HTTPS_PROXY'),
    noProxy: readProxyVariable(env, 'NO_PROXY'),
    // Proxies commonly allow tunnels only to port 443.
    proxyTunnel: false,
    maxResponseSize,
  });
}

/** Whether a proxy is set for `url` and `NO_PROXY` is empty, so that even requests to localhost use the proxy. */
export function isProxiedWithoutExceptions(env: Environment, url: string): boolean {
  const names = url.startsWith('https:') ? ['HTTPS_PROXY', 'HTTP_PROXY'] : ['HTTP_PROXY'];
  return names.some((name) => readProxyVariable(env, name)) && !readProxyVariable(env, 'NO_PROXY');
}

/**
 * Returns the proxy URL in variable `name`, or an empty string. The error omits the value, which may contain a
 * password.
 */
function readProxyUrl(env: Environment, name: string): string {
  const value = readProxyVariable(env, name);
  const url = value === '' || value.includes('://') ? value : `http://${value}`;
  if (url === '' || (URL.canParse(url) && /^(https?|socks5?):/i.test(url))) return url;
  throw new CannotCheckError(
    t('{name} is not a valid proxy URL.', { name }),
    t('Write it like http://proxy.example.com:3128.'),
  );
}

/** Returns the value of variable `name`, preferring its lowercase spelling, or an empty string. */
function readProxyVariable(env: Environment, name: string): string {
  return readVariable(env, name.toLowerCase()) ?? readVariable(env, name) ?? '';
}

/** Describes why a request got no response. `nextStep` is set only if a retry cannot succeed. */
export function describeConnectionError(error: unknown): { reason: string; nextStep?: string } {
  if (error instanceof CannotCheckError) return { reason: error.message.replace(/\.$/, ''), nextStep: error.nextStep };
  if (error instanceof Error && error.cause !== undefined) return describeConnectionError(error.cause);
  const code = getErrorCode(error) ?? '';
  const reason = getErrorMessage(error) || code;
  if (UNTRUSTED_CERTIFICATE.test(code)) {
    return {
      reason: t('Node does not trust its certificate ({reason})', { reason }),
      nextStep: t(
        'Set NODE_EXTRA_CA_CERTS to a PEM file with the root certificate of the provider or of your company.',
      ),
    };
  }
  if (code.includes('CERT')) {
    return {
      reason: t('its certificate is not valid ({reason})', { reason }),
      nextStep: t("Check the address and this computer's clock, or tell the server's owner."),
    };
  }
  if (code === 'ERR_SSL_WRONG_VERSION_NUMBER' || code === 'ERR_SSL_PACKET_LENGTH_TOO_LONG') {
    return { reason: t('it does not speak TLS'), nextStep: t('Check the port, or write the address with http://.') };
  }
  const proxyStatus = /^Proxy .*\((4\d\d)\)/.exec(reason)?.[1];
  if (proxyStatus === undefined) return { reason };
  return {
    reason: t('the proxy refused it with HTTP {status}', { status: proxyStatus }),
    nextStep: t('Check the user and password in HTTPS_PROXY or HTTP_PROXY, or add the host to NO_PROXY.'),
  };
}
