// Runs inside a sandbox that has no network: serves loopback ports from Unix sockets, then starts a command.
// Usage: node port-bridge.mjs '[{"port":1,"socketPath":"/a"}]' PROGRAM ARGUMENT...
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { connect, createServer } from 'node:net';

const [routes, program, ...args] = process.argv.slice(2);

/** @type {(route: { port: number, socketPath: string }) => Promise<unknown>} */
function forwardPort({ port, socketPath }) {
  const server = createServer({ allowHalfOpen: true }, (client) => {
    const service = connect({ path: socketPath, allowHalfOpen: true });
    client.on('error', () => service.destroy());
    service.on('error', () => client.destroy());
    client.pipe(service).pipe(client);
  });
  return once(server.listen(port, '127.0.0.1'), 'listening');
}

await Promise.all(JSON.parse(routes).map(forwardPort));
const [status] = await once(spawn(program, args, { stdio: 'inherit' }), 'exit');
process.exit(status ?? 1);
