import { describe, expect, test } from 'vitest';
import { readResourceLimits } from '../../src/sandbox/limits.js';
import { createSandboxRunner } from '../../src/stand/targets/project/sandbox-runner.js';
import { canRunSuite } from '../support/system.js';
import { defineRunnerLimitTests, runScript } from './runner-conformance.js';

const createRunner = (env = {}, signal?: AbortSignal) =>
  createSandboxRunner({ PATH: process.env.PATH, ...env }, [], signal);

test.each(['0', '-1', '2GB', '1.5', '1e3', '9999999999'])('the limit %s is rejected', (value) => {
  expect(() => readResourceLimits({ BXSHEF_SANDBOX_MEMORY_MB: value })).toThrow(
    `BXSHEF_SANDBOX_MEMORY_MB is "${value}"`,
  );
});

describe.runIf(canRunSuite('practice'))('bubblewrap', () => {
  defineRunnerLimitTests(createRunner);

  test('the kernel enforces limits by default, and every writable tmpfs has a size', async () => {
    const script = 'ulimit -Hd; ulimit -Hf; df -k --output=size /tmp /dev/shm | tail -2; touch /a /dev/a /usr/src/a';
    const { stdout, stderr } = await runScript(await createRunner(), script);
    expect(stdout.trim().split(/\s+/)).toEqual(['16777216', '10485760', '5242880', '5242880']);
    expect(stderr.match(/Read-only file system/g)).toHaveLength(3);
  });

  test.each(['/tmp', '/dev/shm'])('files in %s count towards the disk limit', async (directory) => {
    const runner = await createRunner({ BXSHEF_SANDBOX_DISK_MB: '8' });
    const result = await runScript(runner, `head -c 20000000 /dev/zero > ${directory}/a; sleep 20`);
    expect(result).toMatchObject({ exceededLimit: { resource: 'disk' } });
  });

  test('memory that forked processes share is counted once', async () => {
    const runner = await createRunner({ BXSHEF_SANDBOX_MEMORY_MB: '150' });
    const script = `text=$(head -c 30000000 /dev/zero | tr '\\0' a); for i in 1 2 3 4 5 6 7 8; do (sleep 1; :) & done; wait`;
    expect(await runScript(runner, script)).toMatchObject({ status: 0 });
  });

  test('an allocation that the kernel refuses at once is reported as a lack of memory', async () => {
    const result = await runScript(await createRunner(), 'node -e "new ArrayBuffer(2e10)"');
    expect(result).toMatchObject({ abortReason: 'resource', exceededLimit: { resource: 'memory' } });
  });
});
