import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import { startSandboxed } from '../../src/sandbox/bubblewrap.js';
import { canRunSuite } from '../support/system.js';

const HOST_ENV = { PATH: process.env.PATH };

describe.runIf(canRunSuite('sandbox'))('a sandbox', () => {
  test.each(['SIGINT', 'SIGKILL'] as const)('closes its pipes on %s at any point of its start', async (signal) => {
    // The mounts lengthen the interval before the init process sets its parent-death signal.
    const mounts = Array.from({ length: 40 }, (_, index) => ({ source: '/usr/bin', target: `/mount-${index}` }));
    for (let delayMs = 0; delayMs < 20; delayMs++) {
      const subprocess = startSandboxed({ mounts }, ['sleep', '8'], HOST_ENV, { reject: false });
      await sleep(delayMs);
      subprocess.kill(signal);
      expect(await Promise.race([subprocess.then(() => 'closed'), sleep(4000, 'open')])).toBe('closed');
    }
  });

  test('survives a signal that its command sends to its own process group', async () => {
    const script = 'trap "" TERM; kill 0; sleep 0.2; echo alive';
    expect((await startSandboxed({ mounts: [] }, ['sh', '-c', script], HOST_ENV)).stdout).toBe('alive');
  });
});
