import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli } from '../support/cli.js';
import { createTestDirectory, writeTree } from '../support/files.js';
import { startOpenAiServer } from '../support/model-server.js';
import {
  createApiError,
  runEvalAsJson,
  respondWithScriptedPick,
  createPhrases,
  createSkillFiles,
  createTwoSkillProject,
} from '../support/eval.js';

describe('the gate', () => {
  const createNineOfTenProject = () =>
    createTestDirectory({
      ...createSkillFiles('alpha', createPhrases(9, 'alpha')),
      ...createSkillFiles('beta', createPhrases(1, 'alpha', 'beta')),
      ...createSkillFiles('gamma'),
    });

  it('passes at exactly --min, but warns of a never-picked skill, a skill with no phrases and too few phrases', async () => {
    const { env } = await startOpenAiServer(respondWithScriptedPick);
    const run = await runCli(['eval'], { cwd: createNineOfTenProject(), env });
    expect(run.status).toBe(0);
    expect(run.stdout).toContain(
      'alpha took 1 trial from beta\n  "task 0 of beta -> alpha"  skills/beta/evals/selection.json:3',
    );
    expect(run.stdout).toMatch(/alpha +9 +1.000 +0.900\nbeta +1 +0.000 +-/);
    expect(run.stdout).toContain('Never picked for their own phrases: beta\nNo phrases expect: gamma\nToo few phrases');
    expect(run.stdout.split('\n').at(-1)).toBe(
      'eval: 9/10 = 0.900 (95%: 0.60-0.98), by scripted (openai); passed --min 0.9',
    );
  });

  it.each([
    [['--min', '0.91'], 'the score is below --min 0.91'],
    [['--min-skill', '0.5'], 'below --min-skill 0.5: beta'],
  ])('fails with %j', async (args, reason) => {
    const run = await runEvalAsJson(
      createNineOfTenProject(),
      (await startOpenAiServer(respondWithScriptedPick)).env,
      ...args,
    );
    expect([run.status, run.json().gate, run.json().reasons]).toEqual([1, 'failed', [reason]]);
  });

  it('is inconclusive on one error, unless --max-errors allows it; the error is not a miss', async () => {
    const { env } = await startOpenAiServer((request) =>
      request.input.includes(' 0 ') ? createApiError(400, 'No') : respondWithScriptedPick(request),
    );
    const cwd = createTwoSkillProject(4);
    const strictRun = await runEvalAsJson(cwd, env);
    expect(strictRun).toMatchObject({ status: 2, stderr: expect.stringContaining('1 of 4 trials got no answer') });
    expect(strictRun.json()).toMatchObject({
      gate: 'inconclusive',
      trials: 4,
      hits: 3,
      errors: 1,
      score: 1,
      thefts: [],
    });
    expect((await runEvalAsJson(cwd, env, '--max-errors', '1')).json().gate).toBe('passed');
    expect(await runCli(['eval', '--format', 'score'], { cwd, env })).toMatchObject({ status: 2, stdout: '' });
    expect((await runEvalAsJson(cwd, env, '--max-errors', '9', '--only', 'task 0')).json().gate).toBe('inconclusive');
  });

  it('does not pass --min-skill for a skill whose every trial was an allowed error', async () => {
    const { env } = await startOpenAiServer((request) =>
      request.input.includes('beta') ? createApiError(400, 'No') : respondWithScriptedPick(request),
    );
    const run = await runEvalAsJson(createNineOfTenProject(), env, '--max-errors', '1', '--min-skill', '0.5');
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('no phrase was answered for beta') });
  });

  it('fails --min-skill for a skill that has phrases but lost its description', async () => {
    const cwd = createNineOfTenProject();
    writeTree(cwd, { 'skills/beta/SKILL.md': '---\nname: beta\n---\n' });
    const run = await runEvalAsJson(cwd, (await startOpenAiServer(respondWithScriptedPick)).env, '--min-skill', '0.5');
    expect([run.status, run.json().reasons]).toEqual([1, ['below --min-skill 0.5: beta']]);
  });

  it('does not narrow the interval for repeats, or for a phrase that is in two files', async () => {
    const { env, requests } = await startOpenAiServer(respondWithScriptedPick);
    const singleResult = (await runEvalAsJson(createTwoSkillProject(5), env)).json();
    const duplicatedProject = createTestDirectory({
      ...createSkillFiles('alpha', createPhrases(5, 'alpha')),
      ...createSkillFiles('beta', createPhrases(5, 'alpha')),
    });
    const repeatedResult = (await runEvalAsJson(duplicatedProject, env, '--repeat', '3')).json();
    expect([singleResult.trials, repeatedResult.trials, requests.length]).toEqual([5, 30, 20]);
    expect(repeatedResult.interval).toEqual(singleResult.interval);
    expect(singleResult.interval[0]).toBeCloseTo(0.5655, 3);
  });

  it('marks a phrase whose repeats disagree', async () => {
    const { env } = await startOpenAiServer(({ index }) => ({ tool: index === 1 ? 'beta' : 'alpha' }));
    const run = await runCli(['eval', '--repeat', '3', '--concurrency', '1'], { cwd: createTwoSkillProject(), env });
    expect(run.stdout).toMatch(/beta took 1 trial from alpha\n.*\n +unstable: alpha 2, beta 1/);
  });
});

describe('phrases', () => {
  it('may expect one of several skills, or none, and --only matches inputs and notes', async () => {
    const { env } = await startOpenAiServer(respondWithScriptedPick);
    const cwd = createTestDirectory({
      ...createSkillFiles('alpha', [
        { input: 'РЕАЛЬНАЯ задача -> beta', expected: ['alpha', 'beta'] },
        { input: 'small talk -> <none>', expected: '<none>', notes: 'реальная' },
        ...createPhrases(1, 'alpha', '<none>'),
      ]),
      ...createSkillFiles('beta'),
    });
    const result = (await runEvalAsJson(cwd, env, '--only', 'реальная')).json();
    expect(result).toMatchObject({ trials: 2, score: 1 });
    expect(result.skills).toMatchObject([
      { recall: null, neverPicked: true },
      { recall: 1, precision: 1 },
    ]);
  });

  it('from skill-creator treat should_trigger: false as "not this skill", which another skill satisfies', async () => {
    const triggers = [
      { query: 'mine -> alpha', should_trigger: true },
      { query: 'theirs -> beta', should_trigger: false },
      { query: 'nobody -> <none>', should_trigger: false },
      { query: 'stolen -> alpha', should_trigger: false },
    ];
    const cwd = createTestDirectory({
      ...createSkillFiles('alpha'),
      ...createSkillFiles('beta'),
      'skills/alpha/evals/trigger.json': JSON.stringify(triggers),
    });
    const result = (await runEvalAsJson(cwd, (await startOpenAiServer(respondWithScriptedPick)).env)).json();
    expect(result.cases.map(({ hits }) => hits)).toEqual([1, 1, 1, 0]);
    expect(result.skills[0]).toMatchObject({ recall: 1, precision: 0.5 });
  });

  it('that expect a skill which is not offered are misses, with the reason', async () => {
    const { env, requests } = await startOpenAiServer(respondWithScriptedPick);
    const cwd = createTestDirectory({
      ...createSkillFiles('alpha', createPhrases(1, 'alpha', 'alhpa')),
      ...createSkillFiles('manual', createPhrases(1, '<none>', 'manual'), {
        fields: 'disable-model-invocation: true\n',
      }),
      ...createSkillFiles('quoted', undefined, { description: 'Broken YAML: still offered' }),
    });
    const run = await runCli(['eval'], { cwd, env });
    expect(requests[0].tools.map(({ description }) => description)).toEqual([
      'Handles every alpha task.',
      'Broken YAML: still offered',
    ]);
    expect(run.stdout).toContain('Not offered: manual (disable-model-invocation)');
    expect(run.stdout).toMatch(/expect "alhpa", which is not offered.*Did you mean "alpha"/);
    expect(run.status).toBe(1);
  });

  it('can pick a competitor from --with, whose own phrases are not evaluated', async () => {
    const { env, requests } = await startOpenAiServer(respondWithScriptedPick);
    const cwd = createTestDirectory({
      ...createSkillFiles('own', createPhrases(1, 'foreign', 'own')),
      ...createSkillFiles('own', undefined, { dir: 'installed', description: 'An older copy.' }),
      ...createSkillFiles('foreign', createPhrases(3, 'foreign'), { dir: 'installed' }),
    });
    const run = await runCli(['eval', '--with', 'installed'], { cwd, env });
    expect(run.stdout).toContain('foreign (a competitor) took 1 trial from own');
    expect(requests).toHaveLength(1);
    expect(requests[0].raw).not.toContain('older copy');
  });
});

describe('--baseline', () => {
  it('lists fixed and broken phrases, and distinguishes a significant change from noise', async () => {
    let isWrong = (number: number) => number < 10;
    const { env } = await startOpenAiServer(({ input }) => ({
      tool: isWrong(Number(input.split(' ')[1])) ? 'beta' : 'alpha',
    }));
    const cwd = createTwoSkillProject(20);
    writeFileSync(path.join(cwd, 'before.json'), (await runEvalAsJson(cwd, env)).stdout);

    isWrong = (number) => (number >= 2 && number < 10) || number === 19;
    const noisyRun = await runCli(['eval', '--baseline', 'before.json', '--repeat', '3'], { cwd, env });
    expect(noisyRun.stdout).toContain(
      '0.500 to 0.550 on 20 shared phrases, within noise (p = 1.000); 2 fixed, 1 broken',
    );
    expect(noisyRun.stdout).toContain('broken: "task 19 of');

    isWrong = () => false;
    const { baseline } = (await runEvalAsJson(cwd, env, '--baseline', 'before.json')).json();
    expect(baseline).toMatchObject({ change: 'better', broken: [], pValue: expect.closeTo(2 / 1024, 9) });
    expect(baseline.fixed).toHaveLength(10);
  });

  it.each(['utf-8', 'ibm866', 'windows-1251'])(
    "reads a file saved by PowerShell, or reports that the console's code page corrupted it: %s",
    async (encoding) => {
      const cwd = createTestDirectory(
        createSkillFiles('навык', [{ input: 'Пересчитай ИТОГИ за ночь', expected: 'навык' }]),
      );
      const server = await startOpenAiServer(({ tools }) => ({ tool: tools[0].name }));
      const consoleText = new TextDecoder(encoding).decode(Buffer.from((await runEvalAsJson(cwd, server.env)).stdout));
      writeFileSync(path.join(cwd, 'before.json'), `\ufeff${consoleText.replaceAll('\n', '\r\n')}`, 'utf16le');
      const run = await runEvalAsJson(cwd, server.env, '--baseline', 'before.json');
      if (encoding === 'utf-8')
        expect(run.json().baseline).toMatchObject({ compared: 1, before: 1, added: 0, removed: 0 });
      else expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(/garbled.*\n.*OutputEncoding/) });
    },
  );

  it('does not report a renamed skill as an improvement', async () => {
    const { env } = await startOpenAiServer(({ input, tools }) => ({
      tool: tools[input.endsWith('zeta') ? 1 : 0].name,
    }));
    const createSetWithName = (name: string) => {
      const skillPhrases = createPhrases(8, 'it').map(({ input }) => ({ input, expected: name }));
      return createTestDirectory({
        ...createSkillFiles(name, skillPhrases),
        ...createSkillFiles('zeta', createPhrases(1, 'zeta')),
      });
    };
    const cwd = createSetWithName('new');
    writeTree(cwd, { 'before.json': (await runEvalAsJson(createSetWithName('old'), env)).stdout });
    const { baseline } = (await runEvalAsJson(cwd, env, '--baseline', 'before.json')).json();
    expect(baseline).toMatchObject({ compared: 1, fixed: [], change: 'within-noise' });
  });
});

it.each([
  ['a bar over 1', ['--min', '90'], {}, /a number from 0 to 1/],
  ['no repeats', ['--repeat', '0'], {}, /--repeat/],
  ['a filter that leaves nothing', ['--only', 'zzz'], {}, /No phrase has "zzz"/],
  ['no phrases', [], { 'skills/alpha/evals/selection.json': '[]' }, /has phrases/],
  [
    'a malformed phrase',
    [],
    { 'skills/beta/evals/selection.json': '[\n{"input": "a long phrase"}]' },
    /selection.json:2:1: .*"expected"/,
  ],
  ['two skills of one name', [], { 'skills/beta/SKILL.md': '---\nname: alpha\ndescription: x\n---\n' }, /both named/],
  ['a baseline that is none', ['--baseline', 'old.json'], { 'old.json': '{"findings": []}' }, /not a result of eval/],
  ['a newer baseline', ['--baseline', 'old.json'], { 'old.json': '{"version": 2}' }, /newer bxshef/],
  ['a file for a cache', ['--cache-dir', 'file'], { file: '' }, /Cannot keep answers/],
])('rejects %s before any call', async (_what, args, files, message) => {
  const { env, requests } = await startOpenAiServer(respondWithScriptedPick);
  const cwd = createTestDirectory({
    ...createSkillFiles('alpha', createPhrases(1, 'alpha')),
    ...createSkillFiles('beta'),
    ...files,
  });
  const run = await runCli(['eval', ...args], { cwd, env });
  expect(run).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) });
  expect(requests).toEqual([]);
});

it("adds a note if a local server's answers are attributed to the default model", async () => {
  const { url, env } = await startOpenAiServer(() => 'no');
  const collectNotes = async (variables: Record<string, string>) =>
    (await runCli(['eval', '--dir', 'example/skills', '--only', 'ночь', '--format', 'json'], { env: variables }))
      .json()
      .notes.join();
  expect(await collectNotes({ BXSHEF_EVAL_URL: url })).toContain('only the default');
  expect(await collectNotes(env)).not.toContain('only the default');
});
