import { describe, expect, test } from 'vitest';
import { applyNoStyle } from '../../../src/output/terminal.js';
import { estimateGain } from '../../../src/stand/report/comparison/interval.js';
import { computeSkillEffects } from '../../../src/stand/report/comparison/skill-effects.js';
import { formatStandReport } from '../../../src/stand/report/text.js';
import { startScriptedAgent } from '../../support/agents.js';
import { canRunSuite } from '../../support/system.js';
import { createBareProject, formatSkillFile } from '../../support/stand.js';

/** Each task lists the expected skills, the skill used in mode B, and how many of two items each attempt passed. */
function computeVerdictsBySkill(
  tasks: { expects: string[]; took?: string; a: number[]; b: number[]; outage?: string; builtOn?: string[] }[],
) {
  const results = tasks.flatMap(({ expects, took, outage, builtOn, ...passed }, task) =>
    (['a', 'b'] as const).flatMap((mode) =>
      passed[mode].map((count) => ({
        ...{ task: `${task}`, mode, skillsExpected: expects, outage, builtOn },
        items: [0, 1].map((index) => ({ key: `${index}`, answer: index < count ? 'yes' : 'no' })),
        work: { solver: 'claude', skills: mode === 'b' && took ? [{ name: took }] : [] },
      })),
    ),
  );
  const run = {
    inputs: {},
    settings: { solver: 'claude', mode: 'ab' },
    skills: ['x-feedback', 'x-one', 'x-two'],
    results,
  };
  return Object.fromEntries(computeSkillEffects([run]).map(({ skill, verdict, reason }) => [skill, reason ?? verdict]));
}

const [BETTER, WORSE] = [
  { a: [0, 0, 0, 0], b: [2, 2, 2, 2] },
  { a: [2, 2, 2, 2], b: [1, 1, 1, 1] },
];

test.each([
  [
    [
      { expects: ['x-one'], took: 'x-one', ...BETTER },
      { expects: ['x-two'], took: 'x-two', ...WORSE },
    ],
    'helps',
    'hurts',
  ],
  [[{ expects: ['x-one'], took: 'x-one', a: [0, 0, 0], b: [2, 2, 2] }], 'within-noise', 'no-task'],
  [Array(8).fill({ expects: ['x-one'], took: 'x-one', a: [0], b: [2] }), 'helps', 'no-task'],
  [[{ expects: ['x-*'], took: 'x-two', ...BETTER }], 'no-task', 'helps'],
  [[{ expects: ['x-one'], took: 'x-two', ...WORSE }], 'never-taken', 'hurts'],
  [[{ expects: ['<none>'], took: 'x-two', ...WORSE }], 'no-task', 'hurts'],
  [[{ expects: ['x-one'], took: 'x-one', ...BETTER, outage: 'down' }], 'nothing-measured', 'no-task'],
])('case %#: each skill is judged by the tasks attributed to it', (tasks, one, two) => {
  expect(computeVerdictsBySkill(tasks)).toEqual({ 'x-one': one, 'x-two': two });
});

const createTask = (skill, passed, ...builtOn) => ({ expects: [skill], took: skill, ...passed, builtOn });
const SAME = { a: [2, 2, 2, 2], b: [2, 2, 2, 2] };

test.each([
  [[createTask('x-one', BETTER), createTask('x-two', BETTER, '0')], 'inherited'],
  [[createTask('x-one', WORSE), createTask('x-two', WORSE, '0')], 'inherited'],
  [[createTask('x-one', BETTER), createTask('x-one', SAME, '0'), createTask('x-two', BETTER, '1')], 'inherited'],
  [[createTask('x-one', SAME), createTask('x-two', BETTER, '0')], 'helps'],
  [[createTask('x-one', WORSE), createTask('x-two', BETTER, '0')], 'helps'],
  [[createTask('x-two', BETTER), createTask('x-two', BETTER, '0')], 'helps'],
  [[createTask('x-one', BETTER), createTask('x-two', BETTER, '0'), createTask('x-two', BETTER)], 'helps'],
])("case %#: a skill is not credited with the gain of another's earlier task", (tasks, answer) => {
  expect(computeVerdictsBySkill(tasks)['x-two']).toBe(answer);
});

test.each([
  [1, 4],
  [1, 10],
  [3, 2],
  [5, 4],
  [8, 1],
  [20, 1],
])(
  'with %i tasks and %i repeats the interval contains the true gain, and false positives are rare',
  (count, repeats) => {
    let state = 7;
    const getRandom = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
    const TRIALS = 1000;
    const computeMissRate = (gain: number) =>
      Array.from({ length: TRIALS }, () => {
        const tasks = Array.from({ length: count }, () => {
          const passProbability = getRandom() * (1 - gain);
          // The items of one attempt pass or fail together, which maximizes the variance.
          const createSide = (probability: number) =>
            Array.from({ length: repeats }, () => Number(getRandom() < probability));
          return { before: createSide(passProbability), after: createSide(passProbability + gain), step: 1 / 4 };
        });
        const [low, high] = estimateGain(tasks).interval;
        return gain < low || gain > high;
      }).filter(Boolean).length / TRIALS;
    expect(computeMissRate(0)).toBeLessThan(0.05);
    // 5%, plus three standard errors of this estimate.
    expect(computeMissRate(0.3)).toBeLessThan(0.07);
  },
);

const AGENTS = ['claude', 'codex'];
const TASKS =
  '## 1. Use it\nPhrase: Use the library.\nExpected skill: `one`\n- [ ] right <!-- check: contains a.php "add(" -->\n';
const TREE = {
  'skills/one/SKILL.md': formatSkillFile('one'),
  'lib/Cart.php': '<?php namespace Acme; class Cart { public static function add() {} }',
  'solutions/1/a.php': '<?php Acme\\Cart::add();',
};

describe.runIf(canRunSuite('sandbox'))('a run', () => {
  test('in modes A and B reports whether the skill helps, its cost and the guesses that it prevented', async () => {
    const { run } = createBareProject(TASKS, TREE);
    const model = await startScriptedAgent('claude', ({ raw }) =>
      raw.includes('Use this for one')
        ? [{ skill: 'one' }, { write: 'a.php', text: '<?php Acme\\Cart::add();' }]
        : [{ write: 'a.php', text: '<?php Acme\\Cart::put();' }],
    );
    const report = await run({ solver: 'claude', mode: 'ab', repeat: 4, jobs: 2, code: ['lib'] }, model.env);
    const text = formatStandReport(report, '/', applyNoStyle);
    expect(text).toMatch(/one +helps +\+100% \(\+\d+ to \+100\) +4\/4 +\+\d+ +\S+ s +1 prevented\n/);
    expect(text).toContain('one prevented: Acme\\Cart::put');
  });

  test('records the task that each one started from', async () => {
    const later = '\n## 2. Later\nStart: task 1\nPhrase: Go on.\n- [ ] kept <!-- check: file a.php -->\n';
    const { attempts } = await createBareProject(TASKS + later, { ...TREE, 'solutions/2/b.php': '' }).run();
    expect(attempts.map(({ builtOn }) => builtOn)).toEqual([[], ['1']]);
  });

  test('with several solvers compares them, and resumes, rechecks and takes a mark', async () => {
    const { stand, report, rows } = createBareProject(TASKS, TREE);
    const first = await report('run --solver reference,none --mode ab --repeat 4');
    expect(first.comparisons.map(({ against, solver }) => `${against} ${solver}`)).toEqual([
      'a reference',
      'a none',
      'solver none',
    ]);
    expect(first.comparisons[2].differences[0]).toMatchObject({ before: 1, after: 0, noise: 'beyond' });
    expect(new Set(rows().map(({ solver, verdict }) => `${solver} ${verdict}`))).toEqual(
      new Set(['reference pass', 'none fail']),
    );
    expect(await report('run --resume')).toMatchObject({ run: first.run, missing: [] });
    expect((await stand('mark latest 1 --mode b --repeat 1 --edits 3')).stderr).toContain('--solver none');
    await stand('mark latest 1 --mode b --repeat 1 --solver none --edits 3');
    expect((await stand('recheck latest')).stdout).toMatch(
      /b #1 none +fail +0\/1 +- +3 .*From reference to none, on 1 task/s,
    );
  });

  test('with two agents gives each its own model, and reuses its own mode A', async () => {
    const { run } = createBareProject(TASKS, TREE);
    const models = await Promise.all(
      AGENTS.map((name) => startScriptedAgent(name, [{ run: `echo '${name} add(' > a.php` }])),
    );
    const env = Object.assign({}, ...models.map((model) => model.env));
    const options = {
      solver: AGENTS,
      solverModel: AGENTS.map((name) => `${name}=model-of-${name}`),
      mode: 'a',
    };
    await expect(run({ ...options, solverModel: 'other=x' }, env)).rejects.toThrow('does not say which');
    const first = await run(options, env);
    expect(first.attempts.map(({ verdict, work }) => [verdict, work.model])).toEqual(
      AGENTS.map((name) => ['pass', `model-of-${name}`]),
    );
    const secondRun = await run({ ...options, solver: AGENTS.at(-1), solverModel: `model-of-${AGENTS.at(-1)}` }, env);
    expect(secondRun.attempts[0].work).toMatchObject({ solver: AGENTS.at(-1), solvedIn: first.run });
  });
});
