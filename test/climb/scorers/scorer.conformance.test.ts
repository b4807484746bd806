import { rmSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { openScorer } from '../../../src/climb/scorers/index.js';
import { replaceDescription } from '../../../src/climb/scorers/skills/description.js';
import { readHoldoutCases } from '../../../src/climb/scorers/skills/config.js';
import { readClimb } from '../../../src/climb/state/store.js';
import { ENV, startScratchClimb } from '../scratch-repository.js';
import { startClaudeModel } from '../../support/stand.js';
import { startOpenAiServer } from '../../support/model-server.js';
import { canRunSuite } from '../../support/system.js';
import { AGENT_FILE, createDamagedExample, FIXED_DESCRIPTION, pickByDescription } from '../damaged-example.js';
import { createExampleWithTasks, SKILL_HINT, OPTION_FILE, PHRASES, solveFlagTask } from './flag-tasks.js';

const START = ['skills', '--yes', '--name', 'up', '--retries', '0', '--proposer', 'true', '--max-steps', '1'];

/**
 * For each scorer, starts a climb "up" on which higher is better, and returns: `better`, an edit that gains;
 * `disableDependency`, which removes what the check relies on; `heldOut`, texts that no proposer may see; and the files
 * that a proposer must (`visibleFiles`) and must not (`excludedFiles`) receive.
 */
const SCORERS = {
  async command() {
    const buildCheck = (cases: string) => `cat ${cases} ../database && cat score`;
    const repo = await startScratchClimb(
      { direction: 'max', checks: [buildCheck('seen')], holdout: buildCheck('unseen') },
      { seen: 'a case\n', unseen: 'SECRET\n', '../database': '' },
    );
    const disableDependency = () => rmSync(repo.path('../database'));
    return {
      repo,
      env: {},
      better: { score: '120\n' },
      disableDependency,
      heldOut: ['SECRET'],
      visibleFiles: ['score', 'seen'],
    };
  },

  async eval() {
    const repo = createDamagedExample(({ write }) => write({ 'skills/acme-new-agent/examples.json': '[]' }));
    let isDown = false;
    const { env } = await startOpenAiServer((request) => (isDown ? { status: 401 } : pickByDescription(request)));
    await repo.climb(env, ...START);
    return {
      repo,
      env,
      better: { [AGENT_FILE]: replaceDescription(repo.read(AGENT_FILE), FIXED_DESCRIPTION) },
      disableDependency: () => (isDown = true),
      heldOut: readHoldoutCases(repo.path('.belay/up')).phrases.map(({ input }) => input),
      visibleFiles: [AGENT_FILE],
      excludedFiles: ['README.md', 'skills/acme-new-agent/examples.json', 'skills/acme-new-agent/evals/notes.md'],
    };
  },

  async stand() {
    const repo = createExampleWithTasks();
    let isDown = false;
    const { env } = await startClaudeModel((request) =>
      isDown ? [{ status: 400 }, { status: 400 }] : solveFlagTask(request),
    );
    await repo.climb(env, ...START, '--objective', 'stand');
    return {
      repo,
      env,
      better: { [OPTION_FILE]: `${repo.read(OPTION_FILE)}\n${SKILL_HINT}\n` },
      disableDependency: () => (isDown = true),
      heldOut: [PHRASES[readHoldoutCases(repo.path('.belay/up')).tasks[0]!], 'SECRET'],
      visibleFiles: [OPTION_FILE, 'lib/acme.lib/lib/Config/Settings.php'],
    };
  },
};

describe.each(Object.keys(SCORERS))('the scorer %s', (name) => {
  test.runIf(name !== 'stand' || canRunSuite('practice'))('keeps the contract', { timeout: 400_000 }, async () => {
    const { repo, env, better, disableDependency, heldOut, visibleFiles, excludedFiles = [] } = await SCORERS[name]();
    const climb = readClimb(repo.dir, 'up');
    const openTestScorer = (contextOverrides = {}) =>
      openScorer({ cwd: repo.dir, env: { ...ENV, ...env }, ...contextOverrides }, climb);
    const scorer = await openTestScorer();
    expect(climb.settings.scorer).toBe(name);

    // It scores what is on disk, and changes none of it.
    expect(await scorer.score()).toMatchObject({ score: climb.baseline });
    repo.write(better);
    const before = repo.git('diff');
    const gained = await scorer.score();
    expect([gained.score! > climb.baseline, gained.objection]).toEqual([true, undefined]);
    expect(gained.output.trimEnd().split('\n').at(-1)).toBe(String(gained.score));
    expect(await scorer.scoreHoldout()).toEqual({
      score: expect.toSatisfy((score) => score > climb.holdout!.baseline),
    });
    expect([repo.git('diff'), repo.git('ls-files', '--others', '--exclude-standard')]).toEqual([before, '']);

    // Nothing that a proposer gets quotes the holdout.
    const files = repo.git('ls-files').split('\n');
    const readableFiles = files.filter((file) => scorer.isVisibleToProposer(repo.path(file)));
    const findings = await scorer.describeFindings();
    const texts = [findings, gained.output, ...readableFiles.map(repo.read)].join('\n');
    expect([findings.length > 0, heldOut.length > 0]).toEqual([true, true]);
    expect(heldOut.filter((text) => texts.includes(text))).toEqual([]);
    expect([...visibleFiles, ...excludedFiles].filter((file) => scorer.isVisibleToProposer(repo.path(file)))).toEqual(
      visibleFiles,
    );

    // An interruption and an outage give no score.
    const reason = new Error('Interrupted');
    await expect((await openTestScorer({ signal: AbortSignal.abort(reason) })).score()).rejects.toBe(reason);
    disableDependency();
    const noScore = { score: null, failure: expect.any(String) };
    expect(await scorer.score()).toMatchObject(noScore);
    expect(await scorer.scoreHoldout()).toEqual(noScore);
  });
});
