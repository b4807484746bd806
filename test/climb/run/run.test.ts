import { existsSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { openRepository } from '../../../src/climb/git/repository.js';
import { WorkingCopy } from '../../../src/climb/proposers/working-copy.js';
import {
  ENV,
  POLL_OPTIONS,
  createScratchRepository,
  startScratchClimb,
  createTwoRepositories,
} from '../scratch-repository.js';
import { startClaudeModel, createBashCall } from '../../support/stand.js';
import { runCli, startCli } from '../../support/cli.js';
import { createTestDirectory, writeTree } from '../../support/files.js';
import { TEST_KEY } from '../../support/model-server.js';
import { canRunSuite } from '../../support/system.js';

const LOWER_SCORE_COMMAND =
  'echo $(($(cat score) - 30)) > score; echo thinking; echo "Lower it in step $BXSHEF_CLIMB_STEP"';
const readJournal = (repo) => JSON.parse(repo.read('.belay/up/state.json')).log;

test('a command proposer reaches the bar, and the report states that it was not isolated', async () => {
  const repo = await startScratchClimb({ target: '50', holdout: 'cat score' });
  const { status, stdout } = await repo.cli('run', '--proposer', LOWER_SCORE_COMMAND);
  expect([status, stdout]).toEqual([0, expect.stringMatching(/bar reached[^]+100 → 40, moved[^]+not isolated/)]);
  expect(repo.git('log', '--format=%s', 'main..')).toBe('Lower it in step 2\nLower it in step 1');
});

test('requests a review on a plateau, and stops after the second review', async () => {
  const repo = await startScratchClimb({ locks: ['cases'] }, { cases: 'locked' });
  repo.write({ '.belay/up/notes.md': 'Caching is no use.' });
  const proposer = `case $BXSHEF_CLIMB_TASK$BXSHEF_CLIMB_STEP in
    review*) echo "The disk is the limit" ;;
    propose1) echo 1 > score; echo other > cases; echo "Change the cases" ;;
    propose2) echo 123 > score; echo "A worse idea" ;;
    propose3) cp "$BXSHEF_CLIMB_BRIEF" .belay/seen.md ;;
  esac`;
  const result = await repo.cli('run', '--proposer', proposer, '--format', 'json');
  expect([result.status, result.json().state, result.json().steps, repo.getGitStatus()]).toEqual([1, 'stuck', 10, '']);
  expect(result.stdout).toContain('Remove the blocker: The disk is the limit');
  expect(repo.read('.belay/seen.md')).toMatch(
    /A low score[^]+Change the cases: it changes locked files[^]+A worse idea[^]+Caching is no use[^]+last step\n\n123/,
  );

  const extended = await repo.cli('run', '--proposer', LOWER_SCORE_COMMAND, '--max-steps', '1', '--format', 'json');
  expect([extended.status, extended.json().best]).toEqual([0, 70]);
});

test('ends as holdout-disagrees when the holdout does not improve', async () => {
  const repo = await startScratchClimb({ holdout: 'echo 7', maxSteps: 1 });
  const result = await repo.cli('run', '--proposer', LOWER_SCORE_COMMAND, '--format', 'json');
  expect([result.status, result.json().state]).toEqual([1, 'holdout-disagrees']);
});

test("a failing proposer uses no step, and the user's edit is not modified", async () => {
  const repo = await startScratchClimb();
  const broken = await repo.cli('run', '--proposer', 'echo 1 > score; echo no quota >&2; exit 3');
  expect([broken.status, broken.stderr]).toEqual([2, expect.stringMatching(/3 times in a row.*status 3 \(no quota\)/)]);
  expect([(await repo.readSummary()).steps, repo.getGitStatus()]).toEqual([0, '']);
  repo.git(.../git (cherry-pick -n \w+)/.exec(broken.stderr)![1]!.split(' '));

  const refused = await repo.cli('run', '--proposer', LOWER_SCORE_COMMAND);
  expect([refused.status, refused.stderr]).toEqual([2, expect.stringContaining('uncommitted changes: score')]);
  expect(repo.read('score')).toBe('1\n');
});

test.each(['proposer', 'check'])('after a kill during the %s, the same command finishes its budget', async (phase) => {
  const markerFile = path.join(createTestDirectory(), 'waiting');
  const waitOnce = `if [ "$(cat score)" = 40 ] && [ ! -e ${markerFile} ]; then touch ${markerFile}; sleep 600; fi`;
  const repo = await startScratchClimb({ checks: [phase === 'check' ? `${waitOnce}; cat score` : 'cat score'] });
  const args = ['run', '--max-steps', '3', '--format', 'json'];
  const proposer = phase === 'proposer' ? `${LOWER_SCORE_COMMAND}; ${waitOnce}` : LOWER_SCORE_COMMAND;
  const killed = startCli(['climb', ...args, '--proposer', proposer], { cwd: repo.dir, env: ENV });
  await expect.poll(() => existsSync(markerFile), POLL_OPTIONS).toBe(true);
  killed.kill('SIGKILL');
  await killed;

  const resumed = await repo.cli(...args);
  expect(resumed.json()).toMatchObject({ state: 'budget-used', steps: 3, kept: 3, best: 10 });
  expect(resumed.stderr.includes('set aside')).toBe(phase === 'proposer');
});

test('does not copy files back through a symlink, into .git or under a new ignore rule', async () => {
  const outside = createTestDirectory({ 'mine.txt': 'mine' });
  const repo = createScratchRepository({ '.gitignore': '' });
  symlinkSync(outside, repo.path('linked'));
  repo.commit({});
  using copy = new WorkingCopy([await openRepository(repo.dir, ENV)], () => true, {
    original: '.claude',
    alias: 'dot-claude',
  });
  await copy.copyFiles();
  rmSync(path.join(copy.directory, 'linked'));
  symlinkSync(path.join(outside, 'mine.txt'), path.join(copy.directory, 'borrowed.txt'));
  writeTree(copy.directory, {
    'linked/new.txt': 'x',
    '.git/new': 'x',
    '.belay/new': 'x',
    '.gitignore': 'hidden\n',
    hidden: 'x',
  });

  expect((await copy.applyChanges()).sort()).toEqual(['.belay/new', 'linked/new.txt']);
  expect(readdirSync(outside)).toEqual(['mine.txt']);
  expect([repo.git('status', '--porcelain', '--ignored'), repo.has('.git/new')]).toEqual([' M .gitignore', false]);
});

describe.runIf(canRunSuite('practice'))('the real Claude Code as the proposer', () => {
  const runClimbCli = (repo, model, ...args: string[]) =>
    runCli(['climb', 'run', '--format', 'json', ...args], { cwd: repo.dir, env: { ...ENV, ...model.env } });

  test('edits a copy with no history, state, holdout or key', async () => {
    const repo = createScratchRepository({
      'unseen/a.txt': 'SECRET-1',
      'cases/held-out.txt': 'SECRET-2',
      'cases/visible.txt': 'visible',
      '.claude/skills/a/SKILL.md': 'old',
      '.gitignore': '.env\n',
      '.env': 'SECRET-3',
      'obsolete.txt': 'old',
    });
    repo.write({ '.belay/up/holdout/b.txt': 'SECRET-4' });
    await repo.init({ target: '50', holdout: 'ls unseen/*.txt >/dev/null; cat score', locks: ['cases'] });
    const model = await startClaudeModel([
      createBashCall(`grep -r SECRET . ${JSON.stringify(repo.dir)}; ls -A; printenv`),
      { tool: 'Read', input: { file_path: 'score' } },
      { tool: 'Write', input: { file_path: 'score', content: '10\n' } },
      createBashCall('rm obsolete.txt'),
      createBashCall(
        'echo new > dot-claude/skills/a/SKILL.md; echo x > .env; mkdir unseen src; ' +
          'echo x > unseen/a.txt; echo x > src/added.txt',
      ),
      'I looked around.\n\nUse a smaller number',
    ]);

    const result = await runClimbCli(repo, model);

    expect(result.json()).toMatchObject({ state: 'bar-reached', proposers: [expect.stringContaining('in a sandbox')] });
    const { raw, input, toolResults } = model.requests.at(-1)!;
    expect(toolResults.filter(({ isError }) => isError)).toEqual([]);
    expect(input).toContain('A low score');
    expect(toolResults[0]!.text).toMatch(/^obsolete\.txt$/m);
    expect(toolResults[0]!.text).not.toMatch(/^\.(git|belay)$/m);
    expect([/SECRET-\d/.test(raw), raw.includes(TEST_KEY)]).toEqual([false, false]);
    expect(repo.git('show', '--format=%s', '--name-status', '--no-renames').split(/\n+/)).toEqual([
      'Use a smaller number',
      'M\t.claude/skills/a/SKILL.md',
      'D\tobsolete.txt',
      'M\tscore',
      'A\tsrc/added.txt',
    ]);
    expect(repo.read('.env')).toBe('SECRET-3');
    expect(result.stderr).toContain('left out: unseen/a.txt');
  });

  test('edits every repository of a climb; a refused key stops it with no step', async () => {
    const { repo, web, options } = createTwoRepositories();
    await repo.init({ ...options, target: '3' });
    let hasKey = false;
    const model = await startClaudeModel(() =>
      hasKey ? [createBashCall('echo 1 > repo/score; echo 2 > web/score')] : [{ status: 401 }],
    );
    expect([(await runClimbCli(repo, model)).status, readJournal(repo).length]).toEqual([2, 1]);
    hasKey = true;
    expect([(await runClimbCli(repo, model)).json().best, web.git('show', 'HEAD:score')]).toEqual([3, '2']);
  });
});
