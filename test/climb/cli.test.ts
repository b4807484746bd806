import { chmodSync } from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { openCheckout, ENV, createScratchRepository, startScratchClimb } from './scratch-repository.js';

const INIT = ['init', 'up', '--goal', 'A low score', '--check', 'cat score', '--direction', 'min'];

test('returns the documented exit statuses and JSON throughout a climb', async () => {
  const repo = createScratchRepository();
  const initResult = await repo.cli(
    ...INIT,
    '--target',
    '2x',
    '--guard',
    'true',
    '--runs',
    '2',
    '--min-gain',
    '3%',
    '--max-steps',
    '9',
  );
  expect(initResult.stdout).toMatch(/^Climb card: up[^]*100 now, bar 50[^]*cat score, 2 runs, min gain 3%[^]*9 steps/);
  expect(initResult.stderr).toContain('Warning: No --lock');
  const tryScore = (score: number, ...args: string[]) => {
    repo.write({ score: `${score}\n` });
    return repo.cli('try', 'An idea', ...args);
  };
  const kept = await tryScore(80, '--format', 'json');
  const summary = { version: 1, name: 'up', baseline: 100, best: 80, kept: 1, state: 'climbing' };
  expect([kept.status, kept.json()]).toMatchObject([0, { ...summary, steps: 1, outcome: 'kept', score: 80 }]);
  const reverted = await tryScore(81, '--format', 'json');
  expect([reverted.status, reverted.json()]).toMatchObject([
    1,
    { ...summary, steps: 2, outcome: 'reverted', score: 81 },
  ]);
  expect(await tryScore(80)).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('Nothing has') });
  expect((await repo.cli('restore', '2')).stdout).toBe('Restored step 2 (An idea): score.');
  expect((await tryScore(50)).stdout).toMatch(/^KEPT step 3: 80 → 50[^]*BAR REACHED/);
  expect((await repo.cli('raise', '-5', '--why', 'More')).stdout).toContain('The bar is now -5');
  expect((await repo.cli('relock', '--why', 'Exact', '--min-gain', '0')).stdout).toContain('- min-gain: 3% → 0');
  expect((await repo.cli('review', 'The parser')).status).toBe(0);
  expect((await repo.cli('budget', '--steps', '1')).stdout).toContain('Limit: 4 steps in all');
  expect((await repo.cli('prove', '--repeat', '2')).stdout).toContain('steady');
  repo.write({ '.belay/up/notes.md': 'Try the lexer next' });
  expect((await repo.cli('status')).stdout).toMatch(/step 2 +reverted +81[^]*The parser[^]*Try the lexer next/);
  expect((await repo.cli('status', 'up', '--format', 'json')).json()).toMatchObject({
    ...summary,
    best: 50,
    kept: 2,
    steps: 3,
  });
  expect((await repo.cli('list')).stdout).toMatch(/up +climbing +100 → 50 +2 of 3 +climb\/up/);
  expect((await repo.cli('report', '--needs', 'A database dump')).stdout).toMatch(
    /^Climb up: needs you \(check changed, bar changed\)[^]*- A database dump/,
  );
});

test('--dry-run prints the card, runs no command and creates nothing', async () => {
  const repo = createScratchRepository();
  const { status, stdout } = await repo.cli(...INIT, '--guard', 'touch ../ran', '--target', '2x', '--dry-run');
  expect([status, stdout]).toEqual([0, expect.stringContaining('not measured yet, bar 2x better')]);
  expect([repo.git('branch'), repo.has('.belay'), repo.has('../ran')]).toEqual(['* main', false, false]);
  expect((await repo.cli(...INIT, '--runs', 'many')).stderr).toContain('"many" is not a number');
});

test("never prints or stores the holdout's output, even when it crashes", async () => {
  const repo = createScratchRepository({ held: 'echo HIDDEN; echo HIDDEN >&2; [ ! -e ../down ] && echo 70' });
  const results = [await repo.cli(...INIT, '--holdout', 'sh held', '--target', '50')];
  repo.write({ score: '50' });
  results.push(await repo.cli('try', 'Overfit'), await repo.cli('holdout', '--why', 'Final'));
  repo.write({ '../down': '' });
  results.push(await repo.cli('holdout', '--why', 'Again'));
  expect(results.map(({ status }) => status)).toEqual([0, 0, 1, 2]);
  expect(results[1].stdout).toMatch(/70 → 70, did not improve[^]*not a win/);
  expect(results[3].stdout).toContain('HOLDOUT GAVE NO SCORE');
  expect(JSON.stringify(results)).not.toContain('HIDDEN');
  expect(() => repo.git('grep', '--no-index', 'HIDDEN', '.belay')).toThrow(expect.objectContaining({ status: 1 }));
});

test('works in a worktree, from a subdirectory, with Cyrillic, failing hooks, signing and no identity', async () => {
  const parent = path.join(createTestDirectory(), 'мои проекты');
  const origin = createScratchRepository(
    { 'папка с кодом/счёт': '100', 'тесты/а б': '' },
    path.join(parent, 'главный'),
  );
  origin.git('worktree', 'add', '--quiet', '--detach', '../рабочая копия');
  for (const hook of ['pre-commit', 'commit-msg', 'reference-transaction', 'post-checkout']) {
    origin.write({ [`.git/hooks/${hook}`]: '#!/bin/sh\nexit 1\n' });
    chmodSync(origin.path(`.git/hooks/${hook}`), 0o755);
  }
  origin.git('config', 'commit.gpgSign', 'true');
  origin.git('config', 'user.useConfigOnly', 'true');
  const repo = openCheckout(origin.path('../рабочая копия'));
  const inner = openCheckout(repo.path('папка с кодом'));
  await inner.init({ name: 'скорость', checks: ['cat "папка с кодом/счёт"'], locks: ['тесты'] });
  const idea = '"кэш" $(touch pwned) `id`';
  inner.write({ счёт: '90' });
  expect((await inner.cli('try', idea)).status).toBe(0);
  expect((await inner.step({ счёт: '95', '../новый файл': '' })).outcome).toBe('reverted');
  expect(repo.git('log', '-1', '--format=%an: %s', 'climb/скорость')).toBe(`bxshef: ${idea}`);
  expect([repo.getGitStatus(), origin.getGitStatus(), origin.git('branch', '--show-current')]).toEqual([
    '',
    '',
    'main',
  ]);
});

test("commits with the user's git identity, and ignores an inherited GIT_DIR", async () => {
  const repo = await startScratchClimb();
  repo.git('config', 'user.name', 'Configured');
  repo.git('config', 'user.email', 'configured@example.com');
  repo.write({ score: '1' });
  await runCli(['climb', 'try', 'x'], {
    cwd: repo.dir,
    env: { ...ENV, GIT_DIR: createScratchRepository().path('.git') },
  });
  expect(repo.git('log', '-1', '--format=%an')).toBe('Configured');
});

test('defaults to the climb whose branch is checked out', async () => {
  const repo = await startScratchClimb();
  await repo.init({ name: 'second' });
  expect((await repo.step(90)).name).toBe('second');
  repo.git('switch', 'climb/up');
  expect(await repo.readSummary()).toMatchObject({ name: 'up', best: 100 });
  repo.git('switch', 'main');
  await expect(repo.readSummary()).rejects.toThrow('None of the climbs (second, up)');
  expect((await repo.cli('status', 'secnd')).stderr).toMatch(/no climb "secnd".*second/);
});

test('rejects a state file that is edited, truncated or of a newer format', async () => {
  const repo = await startScratchClimb();
  const state = repo.read('.belay/up/state.json');
  for (const [text, message] of [
    [state.replace('"best": 100', '"best": 1'), /edited by hand/],
    [state.slice(0, 50), /damaged/],
    [state.replace('"version": 2', '"version": 3'), /format version 3/],
  ] as const) {
    repo.write({ '.belay/up/state.json': text });
    await expect(repo.step(90)).rejects.toThrow(message);
  }
  repo.write({ '.belay/up/state.json': state });
  expect((await repo.step(90)).outcome).toBe('kept');
});

test('--help lists the subcommands once, before the flags of the bare command', async () => {
  const { stdout } = await runCli(['climb', '--help'], { cwd: createTestDirectory(), env: ENV });
  expect(stdout.match(/^(?:COMMANDS|USAGE|FLAGS)$/gm)).toEqual(['COMMANDS', 'USAGE', 'FLAGS']);
  expect(stdout).toMatch(/climb init [^]*climb try [^]*USAGE/);
  expect(stdout).not.toMatch(/^ +climb measure /m);
});
