import { execFileSync } from 'node:child_process';
import { chmodSync, cpSync, rmSync, statSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { listClimbs } from '../../../src/climb/engine/read.js';
import { recordReview } from '../../../src/climb/engine/update.js';
import { startCli } from '../../support/cli.js';
import { createTestDirectory } from '../../support/files.js';
import {
  openCheckout,
  ENV,
  isRunning,
  POLL_OPTIONS,
  startScratchClimb,
  createTwoRepositories,
} from '../scratch-repository.js';

type TestCheckout = ReturnType<typeof openCheckout>;

const REAL_GIT = execFileSync('sh', ['-c', 'command -v git'], { encoding: 'utf8' }).trim();

/**
 * A git wrapper that counts the calls that change refs, files or the index, and kills its parent just before or after
 * the chosen one. The point before a call equals the point after the previous one and is skipped, unless the journal
 * changed or the check ran (it removes $SEEN) in between.
 */
const KILLING_GIT_WRAPPER = `#!/bin/sh
pass() {
  read count < "$COUNTER"; echo $((count + 1)) > "$COUNTER"
  if [ $((count + 1)) = "$KILL_AT" ]; then kill -9 $PPID; exit 1; fi
}
for word; do
  case " $COUNTED " in *" $word "*) counted=yes ;; esac
done
[ "$counted" ] || exec "${REAL_GIT}" "$@"
cmp -s "$JOURNAL" "$SEEN" || pass
"${REAL_GIT}" "$@" || exit
cp "$JOURNAL" "$SEEN" 2> /dev/null
pass
`;

const SWAP_ARGUMENTS = '-u';
const MUTATING_ARGUMENTS = `${SWAP_ARGUMENTS} update-ref symbolic-ref reset restore`;

/** Runs a command on a fresh copy of the repositories for each kill point, until it completes without being killed. */
async function killAtEveryPoint(
  template: TestCheckout,
  args: string[],
  verify: (repo: TestCheckout, web: TestCheckout) => Promise<string>,
  countedArguments = MUTATING_ARGUMENTS,
) {
  const tools = openCheckout(createTestDirectory({ git: KILLING_GIT_WRAPPER }));
  chmodSync(tools.path('git'), 0o755);
  const outcomes = [];
  for (let point = 1; ; point++) {
    const copy = createTestDirectory();
    cpSync(path.dirname(template.dir), copy, { recursive: true });
    tools.write({ counter: '0\n' });
    const env = {
      ...ENV,
      PATH: `${tools.dir}:${ENV.PATH}`,
      COUNTER: tools.path('counter'),
      COUNTED: countedArguments,
      JOURNAL: path.join(copy, 'repo/.git/belay/journal.json'),
      SEEN: path.join(copy, 'seen'),
      KILL_AT: `${point}`,
    };
    const [repo, web] = ['repo', 'web'].map((name) => openCheckout(path.join(copy, name)));
    const { signal } = await startCli(['climb', ...args], { cwd: repo.dir, env });
    outcomes.push(await verify(repo, web).catch((cause) => Promise.reject(new Error(`At point ${point}`, { cause }))));
    if (signal !== 'SIGKILL') return outcomes;
  }
}

describe('after kill -9 at any point', { timeout: 600_000 }, () => {
  test.each([
    { outcome: 'kept', score: 90, paired: false },
    { outcome: 'reverted', score: 110, paired: false },
    { outcome: 'kept', score: 90, paired: true },
  ])(
    'a step to be $outcome (paired: $paired) is finished or undone in both repositories',
    async ({ outcome, score, paired }) => {
      const { repo: template, options } = createTwoRepositories({ '.gitignore': '.env\n', '.env': 'secret' });
      const check = 'rm -f ../seen; touch junk ../web/junk; echo $(( $(cat score) + $(cat ../web/score) ))';
      await template.init({ ...options, paired, checks: [check] });
      template.write({ score: `${score}`, new: 'mine', '../web/score': `${score}`, '../web/new': 'mine' });
      const isKept = outcome === 'kept';
      const outcomes = await killAtEveryPoint(
        template,
        ['try', 'Both'],
        async (repo, web) => {
          const { steps } = await repo.readSummary();
          if (steps === 0) {
            for (const checkout of [repo, web]) {
              expect([checkout.git('show', 'HEAD:score'), checkout.read('score'), checkout.getGitStatus()]).toEqual([
                '100',
                `${score}`,
                ' M score\n?? new',
              ]);
            }
            await repo.step({});
          }
          expect(await repo.readSummary()).toMatchObject({ steps: 1, kept: isKept ? 1 : 0, best: isKept ? 180 : 200 });
          for (const checkout of [repo, web]) {
            expect([checkout.git('show', 'HEAD:score'), checkout.getGitStatus(), checkout.read('.env')]).toEqual([
              isKept ? '90' : '100',
              '',
              'secret',
            ]);
            const saved = isKept
              ? 'HEAD'
              : checkout.git('for-each-ref', '--count=1', '--format=%(refname)', 'refs/belay/up');
            expect(checkout.git('ls-tree', '--name-only', saved)).toBe('.gitignore\nnew\nscore');
          }
          return steps === 0 ? 'undone' : 'finished';
        },
        paired ? SWAP_ARGUMENTS : MUTATING_ARGUMENTS,
      );
      expect(outcomes.join(' ')).toMatch(/^(undone ){4,}(finished ?){4,}$/);
    },
  );

  test('init is finished in both repositories', async () => {
    const { repo: template } = createTwoRepositories();
    template.write({ 'tests/a': '' });
    const args = ['init', 'up', '--goal=g', '--direction=min', '--check=cat score', '--repo=../web', '--lock=tests'];
    const outcomes = await killAtEveryPoint(template, args, async (repo, web) => {
      expect(await listClimbs(repo.context)).toHaveLength(1);
      for (const checkout of [repo, web]) expect(checkout.git('status', '--porcelain', '--branch')).toBe('## climb/up');
      return repo.git('ls-files', 'tests');
    });
    expect(outcomes.join(' ')).toMatch(/^(tests\/a ?){7,}$/);
  });

  test('relock is finished', async () => {
    const template = await startScratchClimb({ checks: ['ls tests | wc -l'], locks: ['tests'] }, { 'tests/a': '' });
    template.write({ 'tests/b': '' });
    const outcomes = await killAtEveryPoint(template, ['relock', '--why=More'], async (repo) => {
      return `${(await repo.readSummary()).best}${repo.getGitStatus()}`;
    });
    expect(outcomes).toEqual(['2', '2', '2', '2']);
  });
});

describe('while a command runs in the tree', () => {
  const HANGING_COMMAND = 'if [ -e ../hang ]; then touch junk; sleep 300 & echo $! > ../pid; wait; fi; cat score';

  async function startHangingTry(options: object) {
    const repo = await startScratchClimb(options);
    repo.write({ score: '90', new: 'mine', '../hang': '' });
    const child = startCli(['climb', 'try', 'Slow'], { cwd: repo.dir, env: ENV });
    await expect.poll(() => repo.has('../pid') && repo.read('../pid'), POLL_OPTIONS).toMatch(/\n/);
    rmSync(repo.path('../hang'));
    const killTry = async (signal: NodeJS.Signals) => {
      child.kill(signal);
      const result = await child;
      await expect.poll(() => isRunning(Number(repo.read('../pid'))), POLL_OPTIONS).toBe(false);
      await expect.poll(() => repo.has('.git/belay/died'), POLL_OPTIONS).toBe(true);
      // File times are coarse, so wait until the next write gets a later ctime.
      const readChangeTime = (file: string) => statSync(repo.path(file)).ctimeMs;
      const touchClockFile = () => {
        repo.write({ '../tick': 'now' });
        return readChangeTime('../tick');
      };
      await expect.poll(touchClockFile, POLL_OPTIONS).toBeGreaterThan(readChangeTime('.git/belay/died'));
      return result;
    };
    return { repo, end: killTry };
  }

  test.each([
    ['the check', { checks: [HANGING_COMMAND] }],
    ['the check of the best', { checks: [HANGING_COMMAND], paired: true }],
    ['--prepare', { prepare: HANGING_COMMAND }],
    ['a guard', { guards: [HANGING_COMMAND] }],
    ['the holdout', { holdout: HANGING_COMMAND, target: '90' }],
  ])('kill -9 during %s ends it, releases the lock and restores the edit', async (_phase, options) => {
    const { repo, end: killTry } = await startHangingTry(options);
    await killTry('SIGKILL');
    expect(await repo.step({})).toMatchObject({ outcome: 'kept', steps: 1, best: 90 });
    expect([repo.git('ls-files'), repo.getGitStatus()]).toEqual(['new\nscore', '']);
    expect(repo.notices.join()).toContain('Undid an interrupted command: step 1');
  });

  test('rejects a second mutating command, still reports status, and restores the edit on Ctrl-C', async () => {
    const { repo, end: killTry } = await startHangingTry({ checks: [HANGING_COMMAND], paired: true });
    await expect(recordReview(repo.context, 'x')).rejects.toThrow(/still running/);
    expect((await repo.readSummary()).steps).toBe(0);
    expect(repo.has('junk')).toBe(true);
    expect(await killTry('SIGINT')).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('Interrupted') });
    expect(repo.getGitStatus()).toBe(' M score\n?? new');
  });

  test.each([false, true])(
    "edits made after a kill are kept, the check's files are not (paired: %s)",
    async (paired) => {
      const { repo, end: killTry } = await startHangingTry({ checks: [HANGING_COMMAND], paired });
      await killTry('SIGKILL');
      expect(await repo.step({ score: '70', later: 'mine too' })).toMatchObject({ outcome: 'kept', best: 70 });
      expect(repo.git('ls-files')).toBe('later\nnew\nscore');
    },
  );

  test('does not restore an edit that was discarded after a kill', async () => {
    const { repo, end: killTry } = await startHangingTry({ checks: [HANGING_COMMAND] });
    await killTry('SIGKILL');
    repo.git('reset', '--hard');
    repo.git('clean', '--force');
    await repo.readSummary();
    expect(repo.getGitStatus()).toBe('');
  });

  test('does not modify a branch that was checked out after a kill', async () => {
    const { repo, end: killTry } = await startHangingTry({ checks: [HANGING_COMMAND] });
    await killTry('SIGKILL');
    repo.git('switch', 'main');
    const before = repo.getGitStatus();
    await repo.readSummary();
    expect([repo.getGitStatus(), repo.git('branch', '--show-current')]).toEqual([before, 'main']);
  });
});

test('applies a decision that git failed to apply once the cause is removed', async () => {
  const repo = await startScratchClimb({ checks: ['[ ! -e jam ] || touch .git/index.lock; cat score'] });
  await expect(repo.step({ score: '90', jam: '' })).rejects.toThrow(/index\.lock/);
  rmSync(repo.path('.git/index.lock'));
  expect([await repo.readSummary(), repo.getGitStatus()]).toMatchObject([{ best: 90, kept: 1 }, '']);
});

test('lets only one of several concurrent commands change the climb', async () => {
  const repo = await startScratchClimb();
  repo.write({ score: '90' });
  const results = await Promise.allSettled([1, 2, 3].map(() => repo.step({})));
  expect(results.filter(({ status }) => status === 'fulfilled')).toHaveLength(1);
  expect(await repo.readSummary()).toMatchObject({ steps: 1, best: 90 });
});
