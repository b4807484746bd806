import { resolvePackagePath } from '../core/paths.js';
import type { Mount } from './bubblewrap.js';

/** A loopback port inside a sandbox that is forwarded to a Unix socket on the host. */
export interface Service {
  port: number;
  socketPath: string;
}

const BRIDGE_DIRECTORY = '/run/bridge';
const SANDBOX_NODE = `${BRIDGE_DIRECTORY}/node`;

/** Returns the mounts and the wrapped command that let `command` reach `services`, and nothing else, from a sandbox. */
export function wrapWithPortBridge(
  services: readonly Service[],
  command: readonly string[],
): { mounts: Mount[]; command: string[] } {
  const getSocketPath = (port: number): string => `${BRIDGE_DIRECTORY}/${port}.sock`;
  const routes = services.map(({ port }) => ({ port, socketPath: getSocketPath(port) }));
  return {
    mounts: [
      { source: process.execPath, target: SANDBOX_NODE },
      { source: resolvePackagePath('stand/port-bridge.mjs'), target: `${BRIDGE_DIRECTORY}/bridge.mjs` },
      ...services.map(({ port, socketPath }) => ({ source: socketPath, target: getSocketPath(port) })),
    ],
    command: [SANDBOX_NODE, `${BRIDGE_DIRECTORY}/bridge.mjs`, JSON.stringify(routes), ...command],
  };
}
