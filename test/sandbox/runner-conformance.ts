import { expect, test } from 'vitest';
import { createTestDirectory } from '../support/files.js';

export function runScript(runner, script: string, workspace = createTestDirectory()) {
  const mounts = [{ source: workspace, target: '/workspace', writable: true }];
  return runner({ script, mounts, env: {}, network: false, seconds: 40 });
}

export const buildWriteCommand = (file: string, megabytes: number) =>
  `php -r 'file_put_contents("${file}", str_repeat("a", ${megabytes} << 20));'`;

/** What the bubblewrap and Docker runners both guarantee. */
export function defineRunnerLimitTests(createRunner) {
  const allocateCommand = `php -d memory_limit=-1 -r '$text = str_repeat("a", 60 << 20); sleep(3);'`;

  test.each([
    ['memory', 'BXSHEF_SANDBOX_MEMORY_MB', '150', `for i in 1 2 3 4; do ${allocateCommand} & done; wait`],
    ['processes', 'BXSHEF_SANDBOX_PROCESSES', '12', `for i in ${'x '.repeat(20)}; do sleep 3 & done; wait`],
    ['disk', 'BXSHEF_SANDBOX_DISK_MB', '8', `for i in 1 2 3 4; do ${buildWriteCommand("'$i'", 5)}; done; sleep 20`],
  ])('a command over the total %s limit has no status', async (resource, variable, limit, script) => {
    const result = await runScript(await createRunner({ [variable]: limit }), script);
    expect(result).toMatchObject({ abortReason: 'resource', exceededLimit: { resource } });
    expect(result.exceededLimit.message).toMatch(new RegExp(`${limit} .*${variable}`));
    expect(result).not.toHaveProperty('status');
  });

  test('a command within the limits keeps its status and output', async () => {
    const runner = await createRunner({ BXSHEF_SANDBOX_MEMORY_MB: '150', BXSHEF_SANDBOX_DISK_MB: '8' });
    const result = await runScript(
      runner,
      `${buildWriteCommand('a', 2)}; ${allocateCommand}; echo out; echo err >&2; exit 3`,
    );
    expect(result).toEqual({ status: 3, stdout: 'out\n', stderr: 'err\n' });
  });

  test.each([0, 5, 50])('an abort after %i ms ends the command', { timeout: 30_000 }, async (delayMs) => {
    const controller = new AbortController();
    const runner = await createRunner({}, controller.signal);
    setTimeout(() => controller.abort(new Error('interrupted')), delayMs);
    await expect(runScript(runner, 'sleep 60')).rejects.toThrow('interrupted');
  });
}
