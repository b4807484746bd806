import { cpSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, test } from 'vitest';
import { loadProject } from '../../../src/core/project.js';
import { loadInputs } from '../../../src/stand/run/inputs.js';
import { startScriptedAgent } from '../../support/agents.js';
import { runCli } from '../../support/cli.js';
import { encodeWindows1251, createTestDirectory } from '../../support/files.js';
import { startOpenAiServer } from '../../support/model-server.js';
import { canRunSuite } from '../../support/system.js';
import { getAnswersById, formatSkillFile, createStandHarness } from '../../support/stand.js';

const createSkillRepository = (evals: unknown) =>
  createStandHarness(createTestDirectory(), {
    'skills/sales-summary/SKILL.md': formatSkillFile('sales-summary'),
    'skills/sales-summary/scripts/sum.sh': 'echo "The total is 30 units."',
    'skills/sales-summary/evals/files/q1.csv': 'a,10\nb,20\n',
    'skills/sales-summary/evals/evals.json': Buffer.isBuffer(evals) ? evals : JSON.stringify({ evals }, null, 1),
    'outside.txt': '',
  });

test('a case becomes a task with its prompt, its files, and its expectations or else its expected output', async () => {
  const evals = [
    {
      id: 0,
      prompt: 'Подведи итог продаж за квартал',
      files: ['evals\\files\\q1.csv'],
      expectations: ['Назван итог', 'Нет лишнего'],
    },
    { id: 'b', prompt: 'Summarise', expected_output: 'A summary', files: null, expectations: [] },
    { prompt: 'Again', assertions: [{ name: 'total', text: 'It has a total' }] },
  ];
  const { tasks } = await createSkillRepository(encodeWindows1251(JSON.stringify({ evals }))).report(
    'plan --encoding windows-1251',
  );
  expect(tasks.map(({ id, prompt, unverifiable }) => [id, prompt, ...unverifiable.map(({ text }) => text)])).toEqual([
    [
      'sales-summary-0',
      'Подведи итог продаж за квартал\n\nФайлы к задаче:\n- evals/files/q1.csv',
      'Назван итог',
      'Нет лишнего',
    ],
    ['sales-summary-b', 'Summarise', 'A summary'],
    ['sales-summary-3', 'Again', 'It has a total'],
  ]);
});

const CASE = { id: 1, prompt: 'p', expectations: ['e'] };

test.each([
  [[], /evals.json:2: .*at least one case/],
  [[{ id: 1, expectations: ['e'] }], /needs a "prompt"/],
  [[{ id: 1, prompt: 'p' }], /needs "expectations"/],
  [[{ ...CASE, files: ['gone.pdf'] }], /no file "gone.pdf"/],
  [[{ ...CASE, files: ['../../outside.txt'] }], /outside the skill's directory/],
  [[{ ...CASE, files: ['evals'] }], /holds the expectations/],
  [Buffer.from('{"evals": [],}'), /remove the comma/],
])('%j is rejected', async (evals, message) => {
  await expect(createSkillRepository(evals).run({ solver: 'none' })).rejects.toThrow(message);
});

test('a case with a repeated id is inconclusive, and the first one runs', async () => {
  const { attempts } = await createSkillRepository([CASE, CASE]).run({ solver: 'none' });
  expect(attempts).toMatchObject([
    { task: 'sales-summary-1', work: { solver: 'none' } },
    { unreadable: true, outage: expect.stringContaining('evals.json:10: There is a task sales-summary-1 already') },
  ]);
});

test('a repository may be one skill, and its results, report and secrets are no part of that skill', async () => {
  const cwd = path.join(createTestDirectory(), 'sales-summary');
  cpSync(path.join(createSkillRepository([CASE]).dir, 'skills/sales-summary'), cwd, { recursive: true });
  const { run, stand } = createStandHarness(cwd, { '.env': 'KEY=1' });
  expect((await run({ solver: 'none' })).attempts).toMatchObject([{ task: 'sales-summary-1' }]);
  expect((await stand('recheck latest')).stderr).toContain('item 1 is unverified');
  expect((await runCli(['report'], { cwd })).status).toBe(0);
  const { solverInputs } = loadInputs({ project: await loadProject(cwd, {}), out: 'elsewhere' }, true);
  expect([...solverInputs.skills.keys()]).toEqual(['sales-summary/SKILL.md', 'sales-summary/scripts/sum.sh']);
});

describe.runIf(canRunSuite('sandbox'))('with no file but evals.json', () => {
  test('A and B are judged by the documents, the answer and the tool calls', async () => {
    const expectations = ['summary.md gives the total', 'The answer names the file', 'The script was used'];
    const { report } = createSkillRepository([
      { id: 1, prompt: 'Sum it up', files: ['evals/files/q1.csv'], expectations },
    ]);
    const agent = await startScriptedAgent('claude', ({ raw }) =>
      raw.includes('- sales-summary')
        ? [
            { skill: 'sales-summary' },
            { run: 'sh .claude/skills/sales-summary/scripts/sum.sh > summary.md' },
            'See summary.md.',
          ]
        : [{ run: 'cat evals/files/q1.csv; grep -r "gives the tot[a]l" .' }, 'I could not tell.'],
    );
    const modeBEvidence = [
      { source: 'project:summary.md', quote: 'The total is 30 units.' },
      { source: 'run:answer', quote: 'See summary.md.' },
      { source: 'run:tool-calls', quote: 'scripts/sum.sh' },
    ];
    const judge = await startOpenAiServer(({ input }) => {
      const isSolved = input.includes('project:summary.md');
      const answers = modeBEvidence.map((evidence, index) =>
        isSolved
          ? { id: index + 1, answer: 'yes', ...evidence }
          : { id: index + 1, answer: 'no', source: 'run:answer', quote: 'I could not tell.' },
      );
      return JSON.stringify({ answers });
    });
    const run = await report('run --mode ab --judge', { ...agent.env, ...judge.env });
    expect(run.attempts.map(getAnswersById)).toEqual([
      { 1: 'no', 2: 'no', 3: 'no' },
      { 1: 'yes', 2: 'yes', 3: 'yes' },
    ]);
    expect([run.status, run.comparisons[0].differences[0]]).toMatchObject([
      0,
      { measure: 'items', before: 0, after: 3 },
    ]);
    const requestText = agent.requests.map(({ raw }) => raw).join();
    expect([requestText.includes('b,20'), requestText.includes(expectations[0])]).toEqual([true, false]);
    expect((await report('recheck latest --judge', judge.env)).status).toBe(0);
  });

  test('a run without --judge warns that no expectation can be answered', async () => {
    const notices: string[] = [];
    await createSkillRepository([CASE]).run({ solver: 'none', onNotice: (text) => notices.push(text) });
    expect(notices).toEqual([expect.stringContaining('--judge')]);
  });
});
