import { describe, expect, test } from 'vitest';
import { classifyNoise } from '../../../src/stand/report/comparison/difference.js';
import { startMessagesServer } from '../../support/model-server.js';
import { canRunSuite } from '../../support/system.js';
import {
  startClaudeModel,
  MODULE,
  PREAMBLE,
  createExampleProject,
  hasSkillListing,
  createTicketCall,
  createWriteCall,
  createModuleWriteCalls,
} from '../../support/stand.js';

const TASKS = `${PREAMBLE}## 1. Option
Phrase: Add an option.
- [ ] SECRET-ITEM <!-- check: php \`echo COption::GetOptionString('acme.demo', 'size'); // SECRET-CODE\` equals "SECRET-VALUE" -->
- [ ] has a class <!-- check: contains lib/*.php SECRET_NAME --> <!-- symptom: I found no class. -->
`;
const writeDefaultsCall = createWriteCall(
  `${MODULE}/default_option.php`,
  "<?php $acme_demo_default_option = ['size' => 'SECRET' . '-VALUE'];",
);
const createClassWriteCall = (code = '') =>
  createWriteCall(`${MODULE}/lib/A.php`, `<?php class SECRET_NAME {} ${code}`);

describe.runIf(canRunSuite('practice'))('with the real Claude Code', () => {
  test('rounds resume the solver with symptoms, never the checklist, and count the edits', async () => {
    const { report, rows } = createExampleProject({ 'TASKS.md': TASKS });
    const model = await startClaudeModel([
      ...createModuleWriteCalls(),
      createTicketCall(),
      'First try.',
      writeDefaultsCall,
      'Second try.',
      createClassWriteCall(),
    ]);
    const run = await report('run --rounds 5', model.env);

    expect(rows()).toMatchObject([{ verdict: 'pass', edits: '3', rounds: '2', feedback: 'yes' }]);
    const resumed = model.requests.find(({ step }) => step === 3)!;
    expect(resumed.raw).toMatch(/First try[^]*gives a wrong result: nothing[^]*I found no class/);
    expect(resumed.raw).not.toContain('SECRET');
    expect(run.attempts[0].work.rounds.map(({ passed }) => passed)).toEqual([4, 5]);

    // The limit applies to all rounds together.
    const { costUsd } = run.attempts[0].work;
    const runWithCostLimit = async (fraction: number) =>
      (await report(`run --rounds 5 --max-cost ${costUsd * fraction}`, model.env)).verdict;
    expect([await runWithCostLimit(1.1), await runWithCostLimit(0.6)]).toEqual(['pass', 'inconclusive']);

    await report('run --rounds 1', (await startClaudeModel([...createModuleWriteCalls(), createTicketCall()])).env);
    expect(rows()[3]).toMatchObject({ verdict: 'fail', edits: '2', rounds: '1' });
  });

  test('mode A is solved once, and B is compared with it and with the previous B', async () => {
    const { report, stand, edit, rows } = createExampleProject({ 'TASKS.md': TASKS });
    let modeBReplies = [...createModuleWriteCalls(), writeDefaultsCall, createClassWriteCall(), createTicketCall()];
    const model = await startClaudeModel((request) =>
      hasSkillListing(request) ? modeBReplies : createModuleWriteCalls(),
    );
    const countModeASessions = () => model.sessions().filter((request) => !hasSkillListing(request)).length;

    const first = await report('run --mode ab', model.env);
    expect(first).toMatchObject({ status: 0, score: 1, attempts: [{ verdict: 'fail' }, { verdict: 'pass' }] });
    expect(first.comparisons).toMatchObject([{ against: 'a', regressions: [] }]);
    expect(first.comparisons[0].differences[0]).toMatchObject({
      measure: 'items',
      before: 3,
      after: 5,
      noise: 'unknown',
    });

    edit('skills/acme-new-option/SKILL.md', '## Ловушки', '## Советы');
    modeBReplies = [
      ...createModuleWriteCalls(),
      createClassWriteCall('new Acme\\Lib\\Config\\Setting();'),
      createTicketCall(),
    ];
    const { stdout } = await stand('run --mode ab', model.env);
    expect(countModeASessions()).toBe(1);
    expect(rows()[2]).toMatchObject({ mode: 'a', reused_from: first.run, checklist_passed: '3', feedback: '' });
    expect(stdout).toMatch(/task 1, 1\. SECRET-ITEM: 100% -> 0%, noise unknown.*\n.*task 1, guesses: 0 -> 1/);
    expect(stdout).not.toContain('REGRESSION');

    edit('lib/acme.lib/install/version.php', '1.2.0', '1.3.0');
    await stand('run --mode a', model.env);
    await stand('run --mode a --solver-model claude-sonnet-4-5', model.env);
    expect(countModeASessions()).toBe(3);
  });

  test('--jobs runs solvers concurrently, and a dependent task starts from the earlier solution', async () => {
    const tasks =
      '## 1. A\nPhrase: one\n## 2. B\nPhrase: two\n## 3. C\nStart: 1\nPhrase: three\n- [ ] kept <!-- check: file one.txt -->';
    const { report } = createExampleProject({ 'TASKS.md': PREAMBLE + tasks });
    const waiting: (() => void)[] = [];
    const server = await startMessagesServer(async ({ step, input }) => {
      const name = input.split(' ').at(-1)!;
      if (name === 'three') return 'Nothing to do.';
      // Neither request is answered until both have arrived.
      if (step === 0)
        await new Promise<void>((resolve) => waiting.push(resolve) === 2 && waiting.forEach((release) => release()));
      return createModuleWriteCalls({ files: { [`${name}.txt`]: name } })[step] ?? 'Done.';
    });
    const run = await report('run --mode a --jobs 2', { ...(await startClaudeModel([])).env, ...server.env });
    expect(run).toMatchObject({ status: 0, attempts: [{ task: '1' }, { task: '2' }, { task: '3' }] });
  });
});

test('a difference is beyond noise only with enough repeats', () => {
  const createConstantSample = (before: number, after: number, repeats: number) => ({
    before: Array(repeats).fill(before),
    after: Array(repeats).fill(after),
  });
  // Exactly 2 of the 20 splits of six values are this extreme, and 2 of the 70 splits of eight.
  expect(classifyNoise([createConstantSample(1, 5, 3)])).toEqual({ noise: 'within', p: expect.closeTo(2 / 20, 1.7) });
  expect(classifyNoise([createConstantSample(1, 5, 4)])).toEqual({ noise: 'beyond', p: expect.closeTo(2 / 70, 2) });
  expect(
    classifyNoise([createConstantSample(1, 2, 2), createConstantSample(7, 8, 2), createConstantSample(4, 5, 2)]).noise,
  ).toBe('beyond');
  expect(classifyNoise([{ before: [1, 5, 2, 6, 3], after: [2, 6, 1, 5, 5] }]).noise).toBe('within');
  expect(classifyNoise([createConstantSample(1, 9, 1)]).noise).toBe('unknown');
});
