import { afterAll, beforeAll, describe, expect, it, vi } from 'vitest';
import { runCli, startCli } from '../../../../../support/cli.js';
import { startDockerPortal } from '../../../../../support/docker.js';
import { createTestDirectory } from '../../../../../support/files.js';
import { canRunSuite } from '../../../../../support/system.js';
import { createModuleDirectory } from '../../../../../support/bitrix-modules.js';
import { definePortalConformanceTests } from '../../../../../support/portal-conformance.js';

describe.runIf(canRunSuite('docker'))('a portal in Docker', () => {
  let dockerPortal: Awaited<ReturnType<typeof startDockerPortal>>;
  beforeAll(async () => void (dockerPortal = await startDockerPortal()));
  afterAll(() => dockerPortal?.stop());

  definePortalConformanceTests(() => dockerPortal);

  const getTrustingEnv = () => ({ ...dockerPortal.env, BXSHEF_TRUST_CONFIG: '1' });
  const isPaused = async () => (await dockerPortal.docker.getContainer('dev_cron').inspect()).State.Paused;
  const isInstalling = async () =>
    JSON.stringify(await dockerPortal.docker.getContainer('dev_php').top()).includes('sleep 999');
  const waitUntil = (condition: () => Promise<boolean>) => vi.waitUntil(condition, { timeout: 60_000, interval: 100 });

  async function startEndlessRun(docker = {}) {
    const config = { stand: { portal: 'docker:', docker } };
    const options = { cwd: createTestDirectory({ '.bxshef.json': JSON.stringify(config) }), env: getTrustingEnv() };
    const run = startCli(['stand', 'verify', createModuleDirectory({ install: `exec('sleep 999');` })], options);
    await waitUntil(isInstalling);
    return { run, options };
  }

  it('detects and pauses the cron container, and after SIGINT resumes it and leaves the portal clean', async () => {
    const { run, options } = await startEndlessRun();
    expect(await isPaused()).toBe(true);
    run.kill('SIGINT');
    expect(await run).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Interrupted') });
    expect([await isPaused(), await isInstalling()]).toEqual([false, false]);
    expect((await runCli(['stand', 'bx', 'footprint', 'acme.demo'], options)).stdout).toBe('');
  });

  it('terminates the installer when the run is killed, and the next run cleans up and resumes cron', async () => {
    const { run, options } = await startEndlessRun({ cron: 'dev_cron' });
    run.kill('SIGKILL');
    await waitUntil(async () => !(await isInstalling()));
    const nextRun = await runCli(['stand', 'verify', createModuleDirectory()], options);
    expect(nextRun).toMatchObject({ status: 0, stderr: expect.stringContaining('Cleaned up') });
    expect(nextRun.stdout).toContain('acme.demo on docker:dev_php: clean');
    expect(await isPaused()).toBe(false);
  });

  it('reports a missing container, a wrong root and an unreachable engine', async () => {
    const runPing = (portal: string, options = {}) =>
      runCli(['stand', 'bx', 'ping', '--portal', portal], { env: dockerPortal.env, ...options });
    const cwd = createTestDirectory({ '.bxshef.json': '{"stand": {"docker": {"root": "/tmp"}}}' });
    const results = [
      await runPing('docker:absent'),
      await runPing(dockerPortal.portal, { cwd, env: getTrustingEnv() }),
      await runPing(dockerPortal.portal, { env: { DOCKER_HOST: `unix://${cwd}/none.sock` } }),
    ];
    expect(results).toMatchObject(
      ['no container absent', 'has no Bitrix kernel', 'Docker failed'].map((text) => ({
        status: 2,
        stderr: expect.stringContaining(text),
      })),
    );
  });
});
