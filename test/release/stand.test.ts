import { readdirSync } from 'node:fs';
import path from 'node:path';
import { parse } from 'csv-parse/sync';
import { describe, expect, test, vi } from 'vitest';
import { canRunSuite } from '../support/system.js';
import { createModuleFiles, PREAMBLE, SKILLS, startSolverServer } from './project.js';
import { describeEachRelease, defineFixture } from './releases.js';
import { packFixture, unpackFixture, createWorkspace, type ReleaseWorkspace } from './workspace.js';

const OUT = '.bxshef/stand';
const MAIL = `## 1. Письмо
Phrase: Notify the buyer.
Expected skill: \`acme-mail\`
- [ ] has a queue <!-- check: file lib/Queue.php -->
- [ ] reads well
`;
const CHAIN = `## 1. First
Phrase: Notify the buyer.
- [ ] has a queue <!-- check: file lib/Queue.php -->

## 2. Second
Start: task 1
Phrase: Keep a log too.
- [ ] has both <!-- check: file lib/Queue.php --> <!-- check: file lib/Log.php -->

## 3. Review
Review: \`solutions/1\`
Phrase: Review the module.
`;
const CLAIM = { file: 'lib/Queue.php', line: 1, quote: 'class Queue', claim: 'It is empty.' };
const WITH_SOLUTIONS = {
  ...SKILLS,
  'TASKS.md': PREAMBLE + CHAIN,
  ...createModuleFiles('solutions/1', 'acme.demo'),
  'solutions/1/lib/Queue.php': '<?php class Queue {}\n',
  'solutions/2/lib/Log.php': '<?php\n',
  'solutions/3/review.md': `\`\`\`json\n${JSON.stringify([CLAIM])}\n\`\`\`\n`,
};

/** Starts a solver that, if the skill is offered, writes the queue, a guess, a leftover and a file in the kernel. */
const startFaultySolver = () =>
  startSolverServer(({ raw }) => {
    if (!raw.includes('- acme-mail')) return {};
    const install = `COption::SetOptionString("main", "acme_left", "1"); touch($_SERVER["DOCUMENT_ROOT"] . "/bitrix/modules/main/acme.php");`;
    const installer = createModuleFiles('.', 'acme.demo', { install })['./install/index.php'];
    return { 'lib/Queue.php': '<?php Acme\\Lib\\Clock::today();\n', 'install/index.php': installer };
  });

const listRuns = (workspace: ReleaseWorkspace, outputDirectory = OUT) =>
  readdirSync(path.join(workspace.dir, outputDirectory, 'runs'));
const readRows = (workspace: ReleaseWorkspace, outputDirectory = OUT) =>
  parse(workspace.read(`${outputDirectory}/results.csv`), { bom: true, columns: true });

defineFixture('run', async () => {
  const workspace = createWorkspace({ ...SKILLS, 'TASKS.md': PREAMBLE + MAIL }, (await startFaultySolver()).env);
  await workspace.run('stand run --mode ab --rounds 1 --solver-model scripted', 1);
  await workspace.run('stand mark latest 1 --mode a --item 2 --answer no --evidence Сумбурно', 0);
  return packFixture(workspace);
});

defineFixture('run-unfinished', async () => {
  const workspace = createWorkspace(WITH_SOLUTIONS);
  const subprocess = workspace.start('stand run --solver reference');
  const hasFirstRow = () => workspace.has(`${OUT}/results.csv`) && readRows(workspace).length > 0;
  await vi.waitUntil(hasFirstRow, { timeout: 120_000, interval: 5 });
  subprocess.kill('SIGINT');
  await subprocess;
  expect(readRows(workspace).map(({ task }) => task)).not.toContain('2');
  return packFixture(workspace);
});

defineFixture('run-shards', async () => {
  const workspace = createWorkspace(WITH_SOLUTIONS);
  for (const part of [1, 2]) await workspace.run(`stand run --solver reference --shard ${part}/2 --out part${part}`);
  return packFixture(workspace);
});

describeEachRelease((release) => {
  test('a stored run accepts a mark, and results.csv is rebuilt with every column and cell', async () => {
    const workspace = unpackFixture(release, 'run');
    const before = readRows(workspace);
    await workspace.json('stand mark', 'stand mark latest 1 --mode b --edits 9');
    const after = readRows(workspace);
    const columns = Object.keys(before[0]);
    expect(Object.keys(after[0]).slice(0, columns.length)).toEqual(columns);
    expect(after).toMatchObject([before[0], { ...before[1], edits: '9' }]);
    expect(after[1]).toMatchObject({ skill_taken: 'acme-mail', feedback: 'yes', core_touched: '1', guesses: '1' });
    const page = await workspace.page();
    for (const stored of ['Сумбурно', 'acme_left', 'Clock::today']) expect(page).toContain(stored);
  });

  test('shards merge into one run', async () => {
    const workspace = unpackFixture(release, 'run-shards');
    const before = ['part1', 'part2'].flatMap((outputDirectory) => readRows(workspace, outputDirectory));
    const merged = await workspace.json('stand merge', 'stand merge part1 part2');
    expect(merged).toMatchObject({ verdict: 'pass', score: 1, missing: [] });
    expect(readRows(workspace)).toMatchObject(before.map(({ run: _run, reused_from: _from, ...cells }) => cells));
  });

  describe.runIf(canRunSuite('practice'))('on the practice portal', () => {
    test('saved solutions are checked again, against a new item', async () => {
      const workspace = unpackFixture(release, 'run');
      const [run] = listRuns(workspace);
      workspace.edit(
        'TASKS.md',
        '- [ ] reads well',
        '- [ ] reads well\n- [ ] tells the time <!-- check: contains lib/*.php "today" -->',
      );
      const { attempts } = await workspace.json('stand recheck', ['stand', 'recheck', run], 1);
      const answers = attempts.map(({ items }) => Object.fromEntries(items.map(({ id, answer }) => [id, answer])));
      expect(answers).toMatchObject([
        { 1: 'no', 2: 'no', 3: 'no', G2: 'yes', G3: 'yes' },
        { 1: 'yes', 2: 'unverified', 3: 'yes', G2: 'no', G3: 'no', G4: 'yes' },
      ]);
      expect(readRows(workspace).map(({ reused_from }) => reused_from)).toEqual(['', '', run, run]);
    });

    test('an attempt without the skills is reused, with no model request', async () => {
      const agent = await startFaultySolver();
      const workspace = unpackFixture(release, 'run', agent.env);
      const [run] = listRuns(workspace);
      const report = await workspace.json(
        'stand run, reused',
        'stand run --mode a --rounds 1 --solver-model scripted',
        1,
      );
      expect(report).toMatchObject({ spentUsd: 0, attempts: [{ work: { solvedIn: run } }] });
      expect(agent.requests).toEqual([]);
    });

    test('an interrupted run is resumed from its stored solutions', async () => {
      const workspace = unpackFixture(release, 'run-unfinished');
      const [[run], before] = [listRuns(workspace), readRows(workspace)];
      const report = await workspace.json('stand run', 'stand run --resume');
      expect(report).toMatchObject({ run, verdict: 'pass', score: 1, missing: [] });
      expect(readRows(workspace).map(({ task }) => task)).toEqual(['1', '2', '3']);
      expect(readRows(workspace)[0]).toMatchObject(before[0]);
    });
  });
});
