import { describe, expect, test } from 'vitest';
import { projectSyntax } from '../../../src/stand/targets/project/task-syntax.js';
import { parseTasks } from '../../../src/stand/tasks/parse.js';
import { createBareProject, formatSkillFile, createStandHarness } from '../../support/stand.js';
import { createTestDirectory } from '../../support/files.js';

const ITEM = '- [ ] works <!-- check: run `true` -->';
const parseBody = (body) => parseTasks(`## 1. Title\n${body}\n${ITEM}\n`, projectSyntax);

test.each([
  ['Phrase: One.\n\nTwo.\n\n```\nthree\n```', { phrase: 'One.\n\nTwo.\n\n```\nthree\n```' }],
  [
    'Phrase: Columns:\n- Start: the first day\n- End: the last',
    { phrase: 'Columns:\n- Start: the first day\n- End: the last' },
  ],
  ['Phrase: Print:\n> Module: x', { phrase: 'Print:\nModule: x' }],
  ['- Phrase: One.\n- Start: `app`', { phrase: 'One.', start: [{ folder: 'app' }] }],
  ['Phrase: x\nExpected skill: `a-b` or\n`a-c`, a-d', { expectedSkills: { names: ['a-b', 'a-c', 'a-d'] } }],
  ['Start: `a`\n+ `b`\nPhrase: x', { start: [{ folder: 'a' }, { folder: 'b' }] }],
  ['Phrase: x\nОжидаемый навык: `a-b`'.normalize('NFD'), { phrase: 'x', expectedSkills: { names: ['a-b'] } }],
  ['Start:\n`a`\nPhrase: x', { start: [{ folder: 'a' }] }],
  ['Changes: `src`,\n  test\nPhrase: x', { changes: ['src', 'test'] }],
  ['Fixture: `a` -> `x`\n`b` -> `y`\nPhrase: x', { fixtures: [{ target: 'x' }, { target: 'y' }] }],
  ['Solution: `good` (the short one)\nPhrase: x', { solution: 'good' }],
  ['Phrase: x\n- [ ] starts here\nand ends here', { items: [{ text: 'starts here and ends here' }, {}] }],
  ['> One\nand two:\n\nPhrase: x', { preamble: 'One\nand two:' }],
])('%j is parsed completely', (body, expected) => {
  expect(parseBody(body)).toMatchObject({ tasks: [expected], problems: [], notices: [] });
});

test.each([
  ['Tests: `unit`, `e2e`\nPhrase: x', 2, /one value/],
  ['Solution: a b\nPhrase: x', 2, /one value/],
  ['Phrase: Columns:\n- Start: `date`', 3, /a label or a part of the phrase/],
  ['Phrase: Columns:\nModule: id', 3, /a label or a part of the phrase/],
  ['Phrase: x\nChanges: none to the API', 3, /not a list of paths/],
  ['Phrase: x\n- [ ] a <!-- symptom: b --> <!-- symptom: c -->', 3, /symptom already/],
])('%j is an error on line %i', (body, line, message) => {
  expect(parseBody(body).problems).toEqual([{ taskId: '1', line, message: expect.stringMatching(message) }]);
});

test('a repeated common label affects every task, and ignored text is reported', () => {
  const { problems } = parseTasks(`Tests: a\nTests: b\n## 1. A\nPhrase: x\n${ITEM}`, projectSyntax);
  expect(problems).toEqual([{ line: 2, message: expect.stringContaining('line 1 already') }]);
  expect(parseBody('Phrase: x\nStart: `app`\n\nAlso write a log.').notices).toMatchObject([{ line: 5 }]);
});

describe('a task that cannot be read', () => {
  const formatTask = (id, extra = '') => `## ${id}. A\nPhrase: x\n${extra}\n- [ ] ok <!-- check: file a -->\n`;

  test.each([
    ['a repeated label', 'Phrase: y', 3],
    ['an unclosed fence', '```', 3],
    ['a missing start', 'Start: `gone`', 3],
  ])(
    'for %s is inconclusive with its line, as are its dependents, and the others run',
    async (_name, invalidLine, line) => {
      const tasks = formatTask(1, invalidLine) + formatTask(2, 'Start: task 1') + formatTask(3);
      const report = await createBareProject(tasks, { 'solutions/3/a': '' }).report('run --solver reference');
      expect(report.attempts.map(({ verdict }) => verdict)).toEqual(['inconclusive', 'inconclusive', 'pass']);
      expect(report).toMatchObject({ status: 2, score: null, stderr: expect.stringContaining(`TASKS.md:${line}: `) });
    },
  );

  test('in one evals.json leaves the cases of the other skills to run', async () => {
    const { report } = createStandHarness(createTestDirectory(), {
      'skills/one/SKILL.md': formatSkillFile('one'),
      'skills/one/evals/evals.json': '{"evals": [{"prompt": "a",\n"prompt": "b", "expectations": ["c"]}]}',
      'skills/two/SKILL.md': formatSkillFile('two'),
      'skills/two/evals/evals.json': '{"evals": [{"prompt": "a", "expectations": ["c"]}]}',
    });
    const { attempts } = await report('run --solver none');
    expect(attempts[0]).toMatchObject({ unreadable: true, outage: expect.stringMatching(/evals.json:2: .*twice/) });
    expect(attempts[1]).toMatchObject({ task: 'two-1', work: { solver: 'none' } });
  });
});

test('a skill is expected by its name or by its directory, wherever lint finds it', async () => {
  const tasks = '## 1. A\nPhrase: x\nExpected skill: `watering`\n- [ ] ok\n';
  const { report } = createBareProject(tasks, {
    'packages/garden/skills/watering/SKILL.md': formatSkillFile('sprinkler'),
  });
  expect(await report('plan')).toMatchObject({ stderr: '', tasks: [{ expectedSkills: ['sprinkler'] }] });
});

test('a run completes 60 tasks that each start from the previous two', async () => {
  const tasks = Array.from({ length: 60 }, (_, index) => {
    const start = index < 2 ? '`app`' : `task ${index - 1} + task ${index}`;
    return `## ${index + 1}. A\nStart: ${start}\nSolution: \`good\`\nPhrase: x\n- [ ] ok <!-- check: file a -->\n`;
  });
  const { run } = createBareProject(tasks.join(''), { 'app/a': '', 'good/b': '' });
  expect(await run({ solver: ['reference', 'none'] })).toMatchObject({ verdict: 'pass', missing: [] });
});
