import { expect, test } from 'vitest';
import { canRunSuite } from '../support/system.js';
import { PREAMBLE, startSelectorServer, getSkillPath, SKILLS, startSolverServer } from './project.js';
import { describeEachRelease, defineFixture } from './releases.js';
import { packFixture, unpackFixture, createWorkspace } from './workspace.js';

const [MAIL, CRON, PRICE] = ['acme-mail', 'acme-cron', 'acme-price'].map(getSkillPath);
const START = ['climb', 'skills', '--yes', '--max-steps', '2', '--max-calls', '500', '--proposer', 'sh propose.sh'];

/**
 * Returns a proposer script that applies `edits` in order. Step 1 gains nothing, step 2 gains, and step 3 is left for a
 * later release.
 */
function createProposerScript(...edits: [file: string, from: string, to: string][]) {
  const steps = edits.map(
    ([file, from, to], index) => `${index + 1}) sed 's/${from}/${to}/' ${file} > new && mv new ${file};;`,
  );
  return { 'propose.sh': `case $BXSHEF_CLIMB_STEP in\n${steps.join('\n')}\nesac\necho "Edit $BXSHEF_CLIMB_STEP"\n` };
}

defineFixture('climb-selection', async () => {
  const model = await startSelectorServer();
  const edits = createProposerScript(
    [CRON, 'chores', 'odd chores'],
    [CRON, 'chores', 'nightly chores'],
    [PRICE, 'goods', 'a pricelist'],
  );
  const workspace = createWorkspace({ ...SKILLS, ...edits }, model.env);
  workspace.commitAll();
  await workspace.run(START);
  return packFixture(workspace, { url: model.url });
});

const LESSONS = ['Queue', 'Log'];
const formatTask = (id: number, phrase: string) =>
  `## ${id}. Mail\nPhrase: ${phrase}\nExpected skill: \`acme-mail\`\n` +
  LESSONS.map((name) => `- [ ] has a ${name} <!-- check: file lib/${name}.php -->\n`).join('');

/** Starts a solver that writes only the files that the skill asks for. */
const startSkillFollowingSolver = () =>
  startSolverServer(({ raw }) =>
    Object.fromEntries(
      LESSONS.filter((name) => raw.includes(`Always add ${name}.`)).map((name) => [`lib/${name}.php`, '<?php\n']),
    ),
  );

defineFixture('climb-stand', async () => {
  const [agent, model] = [await startSkillFollowingSolver(), await startSelectorServer()];
  const edits = createProposerScript(
    ...['Take care.', 'Always add Queue.', 'Always add Log.'].map((sentence) => [MAIL, 'Call', `${sentence} Call`]),
  );
  const tasks = [PREAMBLE, formatTask(1, 'Notify the buyer.'), formatTask(2, 'Warn the keeper.')].join('\n');
  const workspace = createWorkspace({ ...SKILLS, ...edits, 'TASKS.md': tasks }, { ...agent.env, ...model.env });
  workspace.commitAll();
  await workspace.run([...START, '--objective', 'stand']);
  return packFixture(workspace, { url: model.url });
});

describeEachRelease((release) => {
  async function unpackSelectionClimb() {
    const model = await startSelectorServer();
    const workspace = unpackFixture(release, 'climb-selection', model.env, { url: model.url });
    const heldOut = JSON.parse(workspace.read('.belay/skills/holdout/cases.json')).phrases.map(({ input }) => input);
    return { workspace, heldOut, listRequestedInputs: () => model.requests.map(({ input }) => input) };
  }

  test('a climb on selection resumes with its proposer, its holdout and its call count', async () => {
    const { workspace, heldOut, listRequestedInputs } = await unpackSelectionClimb();
    const before = await workspace.json('climb report, selection', 'climb report');
    expect(before).toMatchObject({ name: 'skills', steps: 2, kept: 1 });
    expect([before.baseline, before.best]).toEqual([expect.closeTo(1 / 3), expect.closeTo(2 / 3)]);
    expect(await workspace.page()).toContain('nightly chores');
    expect(listRequestedInputs()).toEqual([]);

    const after = await workspace.json('climb skills', 'climb skills --yes --max-steps 1');
    expect(after).toMatchObject({ name: 'skills', state: 'bar-reached', baseline: before.baseline, best: 1, steps: 3 });
    expect(after.holdout).toMatchObject({ baseline: before.holdout.baseline, latest: 1 });
    expect(after.calls.total).toBe(before.calls.total + listRequestedInputs().length);
    expect(listRequestedInputs().filter((input) => heldOut.includes(input))).toHaveLength(heldOut.length);
    expect(workspace.git('show', `climb/skills:${PRICE}`)).toContain('a pricelist');
  });

  test('a manual step is evaluated with the stored check, guard and holdout', async () => {
    const { workspace } = await unpackSelectionClimb();
    await workspace.run('climb budget --clear');
    workspace.edit(PRICE, 'goods', 'a pricelist');
    workspace.edit(PRICE, 'Call', 'A body may not change. Call');
    expect(await workspace.json('climb try, guarded', 'climb try Both', 1)).toMatchObject({
      outcome: 'reverted',
      kept: 1,
    });
    workspace.edit(PRICE, 'goods', 'a pricelist');
    expect(await workspace.json('climb try, selection', 'climb try Mend')).toMatchObject({ outcome: 'kept', score: 1 });
    expect((await workspace.json('climb holdout, selection', 'climb holdout --why end')).holdout.latest).toBe(1);
    expect(await workspace.json('climb', 'climb --yes')).toMatchObject({ state: 'bar-reached', steps: 4, kept: 2 });
  });

  test('the command that its stored launcher runs still measures', async () => {
    const { workspace } = await unpackSelectionClimb();
    expect(await workspace.run('climb measure skills check')).toMatch(/0\.66\d*\s*$/);
  });

  test.runIf(canRunSuite('practice'))('a climb on the stand resumes', { timeout: 400_000 }, async () => {
    const [agent, model] = [await startSkillFollowingSolver(), await startSelectorServer()];
    const workspace = unpackFixture(release, 'climb-stand', { ...agent.env, ...model.env }, { url: model.url });
    const before = await workspace.json('climb report, stand', 'climb report');
    expect(before).toMatchObject({ name: 'stand', steps: 2, kept: 1 });
    expect([before.baseline, before.best]).toEqual([expect.closeTo(5 / 7), expect.closeTo(6 / 7)]);

    const after = await workspace.json('climb run, stand', 'climb run --max-steps 1');
    expect(after).toMatchObject({ state: 'bar-reached', baseline: before.baseline, best: 1, steps: 3, kept: 2 });
    expect(after.holdout).toMatchObject({ baseline: before.holdout.baseline, latest: 1 });
    expect(workspace.git('show', `climb/stand:${MAIL}`)).toContain('Always add Queue. Always add Log.');
  });
});
