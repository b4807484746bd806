import { Readable } from 'node:stream';
import { afterAll, beforeAll, describe, expect, onTestFinished, test, vi } from 'vitest';
import { buildContainerOptions } from '../../src/stand/targets/project/docker-container.js';
import { createDockerRunner } from '../../src/stand/targets/project/docker-runner.js';
import { createPracticeImageTar } from '../support/docker-image.js';
import { startDockerEngine } from '../support/docker.js';
import { canRunSuite } from '../support/system.js';
import { buildWriteCommand, defineRunnerLimitTests, runScript } from './runner-conformance.js';

describe.runIf(canRunSuite('docker'))('Docker', () => {
  let engine;
  beforeAll(async () => {
    engine = await startDockerEngine();
    const imported = await engine.docker.importImage(Readable.from(createPracticeImageTar()), { repo: 'practice' });
    await new Promise((resolve) => engine.docker.modem.followProgress(imported, resolve));
  }, 180_000);
  afterAll(() => engine?.stop(), 60_000);
  const createRunner = (env, signal?) => createDockerRunner('practice', { ...engine.env, ...env }, signal);

  defineRunnerLimitTests(createRunner);

  test.runIf(process.getuid?.() === 0)("the container's own layer counts towards the disk limit", async () => {
    const runner = await createRunner({ BXSHEF_SANDBOX_DISK_MB: '8' });
    const result = await runScript(runner, `${buildWriteCommand('/large', 20)}; sleep 20`);
    expect(result).toMatchObject({ exceededLimit: { resource: 'disk' } });
  });
});

test("a container runs as the workspace's owner, which a rootless engine maps to root", () => {
  vi.spyOn(process, 'getuid').mockReturnValue(1234);
  vi.spyOn(process, 'getgid').mockReturnValue(56);
  onTestFinished(() => void vi.restoreAllMocks());
  const command = { script: 'true', mounts: [], env: {}, network: false, seconds: 1 };
  const limits = { memory: 1, processes: 1, disk: 1 };
  const getUser = (isRootless) => buildContainerOptions({ image: 'a', isRootless, limits }, command).User;
  expect([getUser(false), getUser(true)]).toEqual(['1234:56', '0:0']);
});
