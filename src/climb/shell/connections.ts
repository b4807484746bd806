import { existsSync, readdirSync, readFileSync, readlinkSync } from 'node:fs';
import type { Environment } from '../../core/environment.js';
import { listProcessTree } from '../../core/processes.js';

const TCP_TABLES = ['/proc/net/tcp', '/proc/net/tcp6'];
const LISTEN_STATE = '0A';
/** 127.0.0.0/8, also mapped to IPv6, and ::1, as the kernel prints them on a little-endian machine. */
const LOOPBACK_ADDRESS = /^(?:(?:0{16}FFFF0000)?[\dA-F]{6}7F|0{24}01000000)$/;
const ENDPOINT_VARIABLE = /_(?:PROXY|(?:BASE|API|EVAL)_URL|API_BASE|ENDPOINT)$/i;

export const canListConnections = (): boolean => existsSync(TCP_TABLES[0]!);

/**
 * Whether a process of the session `leader` is connected to another host, or to a local port that `env` names as a
 * proxy or an API endpoint. Linux only.
 */
export function hasRemoteConnection(leader: number, env: Environment): boolean {
  const inodes = new Set(listProcessTree(leader).flatMap(listSocketInodes));
  if (inodes.size === 0) return false;
  const endpointPorts = listEndpointPorts(env);
  const rows = TCP_TABLES.filter(existsSync).flatMap((table) => readFileSync(table, 'latin1').split('\n'));
  return rows.some((row) => {
    const [, , peer = '', state, , , , , , inode = ''] = row.trim().split(/\s+/);
    if (!inodes.has(inode) || state === LISTEN_STATE) return false;
    const [address = '', port = ''] = peer.split(':');
    return !LOOPBACK_ADDRESS.test(address) || endpointPorts.includes(parseInt(port, 16));
  });
}

function listEndpointPorts(env: Environment): number[] {
  return Object.entries(env).flatMap(([name, value = '']) =>
    ENDPOINT_VARIABLE.test(name) ? Number(URL.parse(value)?.port) || [] : [],
  );
}

function listSocketInodes(pid: number): string[] {
  const inodes = [];
  for (const descriptor of readOrSkip(() => readdirSync(`/proc/${pid}/fd`)) ?? []) {
    const target = readOrSkip(() => readlinkSync(`/proc/${pid}/fd/${descriptor}`));
    if (target?.startsWith('socket:[')) inodes.push(target.slice('socket:['.length, -1));
  }
  return inodes;
}

function readOrSkip<Result>(read: () => Result): Result | undefined {
  try {
    return read();
  } catch {
    // The process has exited, or has closed the descriptor.
    return undefined;
  }
}
