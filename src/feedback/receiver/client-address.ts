import { lookup } from 'node:dns/promises';
import type { IncomingMessage } from 'node:http';
import { BlockList, isIP, isIPv6, SocketAddress } from 'node:net';
import { getErrorMessage } from '../../core/errors.js';
import { t } from '../../core/messages.js';

const PROXY_HEADERS = ['x-forwarded-for', 'forwarded', 'x-real-ip', 'x-vibe-request-id'];
const PROXY_LOOKUP_TTL_MS = 10_000;

const LOOPBACK_NETWORKS = createSubnetList('127.0.0.0/8', '::1/128');
const PRIVATE_NETWORKS = createSubnetList('10.0.0.0/8', '172.16.0.0/12', '192.168.0.0/16', 'fc00::/7');

/** Returns true if `request` comes from loopback and was not forwarded by a local proxy. */
export function isLocalRequest(request: IncomingMessage): boolean {
  return (
    containsAddress(LOOPBACK_NETWORKS, getPeerAddress(request)) &&
    PROXY_HEADERS.every((name) => request.headers[name] === undefined)
  );
}

/** Returns the rate-limit key of `address`. One subscriber gets a whole IPv6 /64, so that counts as one client. */
export function toClientKey(address: string): string {
  if (!isIPv6(address)) return address;
  const canonical = new SocketAddress({ address: address.replace(/%.*/, ''), family: 'ipv6' }).address;
  if (canonical.includes('.')) return canonical.slice(canonical.lastIndexOf(':') + 1);
  const [head = [], tail = []] = canonical.split('::').map((half) => half.split(':').filter(Boolean));
  const zeros = Array<string>(8 - head.length - tail.length).fill('0');
  return [...head, ...zeros, ...tail].slice(0, 4).join(':');
}

/** Identifies the sender of a request. `X-Forwarded-For` is accepted only from the trusted proxy. */
export class ClientIdentifier {
  private proxy?: { addresses: Promise<BlockList>; expires: number };

  constructor(
    private readonly trustProxy: string | undefined,
    private readonly log: (message: string) => void,
  ) {}

  async resolveClientKey(request: IncomingMessage): Promise<string> {
    const peer = getPeerAddress(request);
    // Earlier entries are supplied by the client and cannot be trusted.
    const lastEntry = request.headersDistinct['x-forwarded-for']?.at(-1)?.split(',').at(-1)?.trim() ?? '';
    const forwardedAddress = lastEntry.replace(/^\[(.*)\](?::\d+)?$|^([\d.]+):\d+$/, '$1$2');
    return toClientKey(isIP(forwardedAddress) && (await this.isProxy(peer)) ? forwardedAddress : peer);
  }

  /**
   * Whether `peer` is the trusted proxy: any loopback or private address if `trustProxy` is `1`, else an address of
   * that host name.
   */
  private async isProxy(peer: string): Promise<boolean> {
    if (this.trustProxy === undefined) return false;
    if (this.trustProxy === '1')
      return containsAddress(LOOPBACK_NETWORKS, peer) || containsAddress(PRIVATE_NETWORKS, peer);
    // A proxy in a container gets a new address when it restarts.
    if (!this.proxy || this.proxy.expires < performance.now()) {
      this.proxy = { addresses: this.resolve(this.trustProxy), expires: performance.now() + PROXY_LOOKUP_TTL_MS };
    }
    return containsAddress(await this.proxy.addresses, peer);
  }

  /** Returns the IP addresses of `host`. If the DNS lookup fails, logs the error and returns an empty list. */
  private async resolve(host: string): Promise<BlockList> {
    const list = new BlockList();
    try {
      for (const { address } of await lookup(host, { all: true })) list.addAddress(address, getAddressFamily(address));
    } catch (error) {
      this.log(
        t('TRUST_PROXY: no address for {host} ({reason}); X-Forwarded-For is ignored.', {
          host,
          reason: getErrorMessage(error),
        }),
      );
    }
    return list;
  }
}

/**
 * Returns the IP address of the socket's peer. A Unix socket's peer has none and counts as 127.0.0.1. A closed
 * connection may have none either, and gets 0.0.0.0 so that it does not count as local.
 */
function getPeerAddress({ socket }: IncomingMessage): string {
  return socket.remoteAddress ?? (socket.destroyed || socket.localPort !== undefined ? '0.0.0.0' : '127.0.0.1');
}

function createSubnetList(...ranges: string[]): BlockList {
  const list = new BlockList();
  for (const [address = '', prefixLength] of ranges.map((range) => range.split('/'))) {
    list.addSubnet(address, Number(prefixLength), getAddressFamily(address));
  }
  return list;
}

function containsAddress(list: BlockList, address: string): boolean {
  return list.check(address, getAddressFamily(address));
}

function getAddressFamily(address: string): 'ipv4' | 'ipv6' {
  return isIPv6(address) ? 'ipv6' : 'ipv4';
}
