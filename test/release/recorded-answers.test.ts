import { expect, test } from 'vitest';
import { PHRASE_COUNT, startSelectorServer, getSkillPath, SKILLS } from './project.js';
import { describeReleasesWith, defineFixture } from './releases.js';
import { packFixture, unpackFixture, createWorkspace } from './workspace.js';

const EVAL = 'eval --repeat 2 --cache-dir answers';

defineFixture('eval-recorded', async () => {
  const workspace = createWorkspace(SKILLS, (await startSelectorServer()).env);
  await workspace.run(EVAL, 1);
  return packFixture(workspace);
});

describeReleasesWith('eval-recorded', (release) => {
  test('recorded answers give the verdict with no key and no endpoint', async () => {
    const workspace = unpackFixture(release, 'eval-recorded');
    expect(await workspace.json('eval, recorded', EVAL, 1)).toMatchObject({
      model: 'scripted',
      gate: 'failed',
      trials: PHRASE_COUNT * 2,
      cached: PHRASE_COUNT * 2,
      hits: 12,
    });
    expect(await workspace.json('eval, recorded pass', `${EVAL} --min 0.3`)).toMatchObject({ gate: 'passed' });
  });

  test('the stored skill digests identify the description that was edited', async () => {
    const workspace = unpackFixture(release, 'eval-recorded');
    workspace.edit(getSkillPath('acme-cron'), 'chores', 'nightly chores');
    const { exitCode, stdout, stderr } = await workspace.start(`${EVAL} --require-model`);
    expect(exitCode).toBe(2);
    expect(stdout + stderr).toContain('Skills edited since: acme-cron.');
  });
});
