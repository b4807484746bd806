import { expect, test } from 'vitest';
import { readClimb } from '../../src/climb/state/store.js';
import { upgradeClimb } from '../../src/climb/state/upgrade.js';
import { BARE_ENV, unpackFixture } from './workspace.js';
import path from 'node:path';
import { openScorer } from '../../src/climb/scorers/index.js';
import { startSelectorServer, getSkillPath } from './project.js';

test('a climb of format 1 is saved as format 2, and its benchmark has no score without a match', async () => {
  const workspace = unpackFixture('af57051', 'climb');
  await workspace.run('climb budget --clear');
  const { version, settings } = JSON.parse(workspace.read('.belay/cost/state.json'));
  expect([version, settings.noMatch]).toEqual([2, undefined]);
  await workspace.run('climb relock --why x --drop-lock bench');
  workspace.write({ 'bench/check.sh': 'echo done' });
  expect(await workspace.run('climb try Silence', 1)).toContain('no score');
});

test.each([
  [1, undefined, 'time: (\\d+)', ['run']],
  [2, 'zero', 'time: (\\d+)', ['run']],
  [1, undefined, '(\\d+) failed', []],
])('format %s with noMatch=%s and the pattern %s must match in %j', (version, noMatch, scorePattern, mustMatch) => {
  const stored = { name: 'up', target: null, settings: { checks: ['run'], guards: [], scorePattern, noMatch } };
  expect(upgradeClimb(stored, version, '').settings).toMatchObject({ noMatch: undefined, mustMatch });
});

test.each([
  ['climb-selection', 'skills', 'eval'],
  ['climb-stand', 'stand', 'stand'],
])('%s of format 1 no longer runs its script', (fixture, name, scorer) => {
  const { settings } = readClimb(unpackFixture('af57051', fixture, {}, { url: 'http://127.0.0.1:9' }).dir, name);
  expect(settings).toMatchObject({ scorer, guards: [] });
  expect(JSON.stringify(settings)).not.toContain('run.sh');
});

test('a climb on skills takes another check, and keeps its guard, its holdout and its secrets', async () => {
  const model = await startSelectorServer();
  const workspace = unpackFixture('af57051', 'climb-selection', model.env, { url: model.url });
  const doublingCheck = `sh .belay/skills/check/run.sh check | tail -n 1 | awk '{ print $1 * 2 }'`;
  await workspace.run('climb budget --clear');
  expect(await workspace.run(['climb', 'relock', '--why', 'x', '--check', doublingCheck])).toMatch(/→ 1\.33/);

  const priceSkillFile = getSkillPath('acme-price');
  workspace.edit(priceSkillFile, 'goods', 'a pricelist');
  workspace.edit(priceSkillFile, 'Call', 'A body may not change. Call');
  expect(await workspace.run('climb try Both', 1)).toMatch(/scored 2, the guard/);
  workspace.edit(priceSkillFile, 'goods', 'a pricelist');
  expect(await workspace.run('climb try Mend')).toMatch(/^KEPT.* → 2[^]*Holdout: .* → 1, moved/);

  const scorer = await openScorer({ cwd: workspace.dir, env: BARE_ENV }, readClimb(workspace.dir, 'skills'));
  const files = [priceSkillFile, priceSkillFile.replace('SKILL.md', 'evals/selection.json')];
  expect(files.map((file) => scorer.isVisibleToProposer(path.join(workspace.dir, file)))).toEqual([true, false]);
});
