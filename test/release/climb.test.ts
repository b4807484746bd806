import { existsSync } from 'node:fs';
import { setTimeout } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { createTestDirectory } from '../support/files.js';
import { describeEachRelease, defineFixture } from './releases.js';
import { packFixture, unpackFixture, createWorkspace, type ReleaseWorkspace } from './workspace.js';

const FILES = {
  score: '100\n',
  'bench/check.sh': 'if [ -n "$STALL" ]; then touch litter "$STALL"; sleep 600; fi\necho "cost: $(cat score)"\n',
  'bench/holdout.sh': 'echo "cost: $(( $(cat score) * 2 ))"\n',
  'bench/propose.sh': 'echo $(( $(cat score) - 10 )) > score\necho "Cut $BXSHEF_CLIMB_STEP of $BXSHEF_CLIMB_NAME"\n',
};
const DIED_MARKER = '.git/belay/died';
const INIT = [
  ...['climb', 'init', 'cost', '--goal', 'Дешевле', '--direction', 'min', '--score', 'cost: (\\d+)'],
  ...['--check', 'sh bench/check.sh', '--holdout', 'sh bench/holdout.sh', '--guard', 'test ! -e broken'],
  ...['--prepare', 'true', '--lock', 'bench', '--lock', '!bench/cache', '--min-gain', '2', '--target', '50'],
  ...['--max-steps', '30'],
];

async function initClimb() {
  const workspace = createWorkspace(FILES);
  workspace.commitAll();
  await workspace.run(INIT);
  return workspace;
}

function tryScore(workspace: ReleaseWorkspace, score: number, status: number, label?: string) {
  workspace.write({ score: `${score}\n` });
  const args = ['climb', 'try', `Score ${score}`];
  return label ? workspace.json(label, args, status) : workspace.run(args, status);
}

defineFixture('climb', async () => {
  const workspace = await initClimb();
  await tryScore(workspace, 90, 0);
  workspace.write({ 'идея.txt': 'worth another look\n' });
  await tryScore(workspace, 95, 1);
  await workspace.run('climb holdout --why midway');
  await workspace.run('climb review Reviewed');
  await workspace.run('climb raise 40 --why harder');
  await workspace.run(['climb', 'relock', '--why', 'stricter', '--guard', 'test -s score']);
  await workspace.run(['climb', 'run', '--proposer', 'sh bench/propose.sh', '--max-steps', '1'], 1);
  await workspace.run('climb budget --steps 20 --hours 876000');
  workspace.write({ '.belay/cost/notes.md': 'A note by hand.\n' });
  return packFixture(workspace);
});

defineFixture('climb-killed', async () => {
  const workspace = await initClimb();
  const stallMarker = `${createTestDirectory()}/stalled`;
  workspace.write({ score: '70\n' });
  const subprocess = workspace.start(['climb', 'try', 'Never scored'], { STALL: stallMarker });
  await vi.waitUntil(() => existsSync(stallMarker), 60_000);
  subprocess.kill('SIGKILL');
  await subprocess;
  await vi.waitUntil(() => workspace.has(DIED_MARKER), 60_000);
  return packFixture(workspace);
});

describeEachRelease((release) => {
  test('a stored climb opens with all its data', async () => {
    const workspace = unpackFixture(release, 'climb');
    const expectedSummary = { name: 'cost', baseline: 100, best: 80, steps: 3, kept: 2, state: 'climbing', target: 40 };
    expect(await workspace.json('climb status', 'climb status')).toMatchObject({ ...expectedSummary, warnings: [] });
    expect((await workspace.json('climb list', 'climb list')).climbs).toMatchObject([expectedSummary]);
    const report = await workspace.json('climb report', 'climb report');
    expect(report).toMatchObject({ ...expectedSummary, holdout: { baseline: 200, latest: 160 } });
    expect(await workspace.page()).toContain('Cut 3 of cost');
    expect(workspace.git('status', '--porcelain')).toBe('');
  });

  test('its locks and guards hold, and steps are kept, reverted and restored', async () => {
    const workspace = unpackFixture(release, 'climb');
    const { log } = JSON.parse(workspace.read('.belay/cost/state.json'));
    workspace.write({ 'bench/check.sh': 'echo "cost: 1"\n' });
    await workspace.run('climb try Cheat', 2);
    workspace.git('checkout', '--', '.');

    await workspace.json('climb restore', 'climb restore 2');
    expect([workspace.read('score'), workspace.read('идея.txt')]).toEqual(['95\n', 'worth another look\n']);
    expect(await tryScore(workspace, 79, 1, 'climb try, reverted')).toMatchObject({ outcome: 'reverted', score: 79 });
    workspace.write({ broken: '' });
    await tryScore(workspace, 60, 1);
    expect(await tryScore(workspace, 70, 0, 'climb try')).toMatchObject({
      outcome: 'kept',
      best: 70,
      steps: 6,
      kept: 3,
    });
    expect(workspace.git('show', 'climb/cost:score')).toBe('70');
    expect(JSON.parse(workspace.read('.belay/cost/state.json')).log.slice(0, log.length)).toMatchObject(log);
    expect(workspace.read('.belay/cost/notes.md')).toContain('A note by hand.');
  });

  test('its settings can be updated, and it resumes with its stored proposer', async () => {
    const workspace = unpackFixture(release, 'climb');
    await workspace.json('climb review', 'climb review Again');
    await workspace.json('climb budget', 'climb budget --steps 5 --hours 1');
    await workspace.json('climb prove', 'climb prove --repeat 2');
    expect(await workspace.json('climb relock', 'climb relock --why looser --min-gain 1')).toMatchObject({ best: 80 });
    expect(await workspace.json('climb raise', 'climb raise 30 --why more')).toMatchObject({ target: 30 });
    const report = await workspace.json('climb run', 'climb run --max-steps 1', 1);
    expect(report).toMatchObject({ best: 70, steps: 4, kept: 3 });
    expect(workspace.git('log', '-1', '--format=%B')).toContain('Cut 4 of cost');
    const { holdout } = await workspace.json('climb holdout', 'climb holdout --why end');
    expect(holdout).toMatchObject({ baseline: 200, latest: 140 });
  });

  test('the edit of a killed step is restored, and can be tried', async () => {
    const workspace = unpackFixture(release, 'climb-killed');
    // Files newer than this marker would be treated as the user's later edits.
    await setTimeout(50);
    workspace.write({ [DIED_MARKER]: workspace.read(DIED_MARKER) });
    expect(await workspace.json('climb status, killed', 'climb status')).toMatchObject({ best: 100, steps: 0 });
    expect([workspace.read('score'), workspace.has('litter')]).toEqual(['70\n', false]);
    expect(await workspace.json('climb try, killed', 'climb try Again')).toMatchObject({ best: 70, steps: 1 });
  });

  test('a new climb starts with the released fields', async () => {
    const workspace = createWorkspace(FILES, {}, release);
    workspace.commitAll();
    await workspace.json('climb init, dry run', [...INIT, '--dry-run']);
    expect(await workspace.json('climb init', INIT)).toMatchObject({ name: 'cost', baseline: 100 });
  });
});
