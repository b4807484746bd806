import { cpSync } from 'node:fs';
import { expect, test } from 'vitest';
import { ENV } from '../../scratch-repository.js';
import { runCli } from '../../../support/cli.js';
import { createTestDirectory } from '../../../support/files.js';
import { createDamagedExample, FIXED_DESCRIPTION, startScriptedModel } from '../../damaged-example.js';

test('sends the key to a stored --url only where the user passed or trusted it', async () => {
  const repo = createDamagedExample();
  const model = await startScriptedModel(() => FIXED_DESCRIPTION);
  const env = { ...ENV, HOME: createTestDirectory(), BXSHEF_EVAL_KEY: 'made-up-key', BXSHEF_EVAL_MODEL: 'm' };
  const started = await repo.climb(env, '--yes', '--url', model.url, '--max-steps', '1', '--proposer', 'true');
  expect(started.status, started.stderr).toBe(1);
  expect((await repo.climb(env, 'holdout', '--why', 'Same directory')).stdout).not.toContain('no score');

  const copy = createTestDirectory();
  cpSync(repo.dir, copy, { recursive: true });
  const runRelock = (...flags) => runCli(['climb', 'relock', '--why', 'Copy', ...flags], { cwd: copy, env });
  const requestCount = model.requests.length;
  expect(await runRelock()).toMatchObject({ status: 2, stderr: expect.stringContaining('not trusted') });
  expect(model.requests).toHaveLength(requestCount);
  expect((await runRelock('--trust-config')).status).toBe(0);
});

test('a recall of 0 is a baseline when the endpoint can call tools', async () => {
  const repo = createDamagedExample();
  const model = await startScriptedModel(
    () => FIXED_DESCRIPTION,
    ({ input, tools }) => (input.includes('control check') ? { tool: tools[0].name, input: {} } : 'No skill fits.'),
  );
  const { status, stderr } = await repo.climb(model.env, '--yes', '--max-steps', '1');
  expect([status, model.proposals.length], stderr).toEqual([1, 1]);
});
