import { existsSync, readFileSync } from 'node:fs';
import path from 'node:path';
import * as fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { appendPhrases } from '../../src/eval/phrases/append.js';
import { runCli } from '../support/cli.js';
import { encodeWindows1251, createTestDirectory, writeTree } from '../support/files.js';
import { startOpenAiServer } from '../support/model-server.js';
import {
  createApiError,
  createToolCallResponse,
  runEvalInProcess,
  createSkillFiles,
  createTwoSkillProject,
} from '../support/eval.js';

describe('eval try', () => {
  it('shows the pick and its words, with no phrase file', async () => {
    const run = await runCli(['eval', 'try', 'do the beta thing'], {
      cwd: createTestDirectory({ ...createSkillFiles('alpha'), ...createSkillFiles('beta') }),
    });
    expect(run).toMatchObject({ status: 0, stdout: 'beta  words: beta\nby offline word matching, not a model' });
  });

  it("counts a model's answers, and exits with 2 on an error", async () => {
    const replies = ['No.', { tool: 'beta' }, { tool: 'beta' }, createApiError(400, 'Refused')];
    const { env } = await startOpenAiServer(({ index }) => replies[index]);
    const run = await runCli(['eval', 'try', 'any task', '--repeat', '4'], { cwd: createTwoSkillProject(), env });
    expect(run.stdout).toBe('beta  2 of 4\n<none>  1 of 4\nby scripted (openai)');
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('Refused') });
  });

  it.each([
    [createToolCallResponse(['alpha', 'beta']), 0, 'One reply called several skills: alpha, beta.'],
    ['Hello.', 2, 'Use a model that can call tools'],
  ])('reports parallel calls and missing tool support: %#', async (reply, status, notice) => {
    const { env } = await startOpenAiServer(() => reply);
    const run = await runCli(['eval', 'try', 'any task'], { cwd: createTwoSkillProject(), env });
    expect(run).toMatchObject({ status, stderr: expect.stringContaining(notice) });
  });
});

describe('eval suggest', () => {
  const answer = JSON.stringify({
    self: ['новая задача для второго', 'short', 'TASK 0 of alpha -> alpha'],
    neighbour: [
      { input: 'a task for the neighbour', expected: 'alpha' },
      { input: 'a task for a stranger', expected: 'gamma' },
    ],
    none: ['a task for nobody'],
  });
  const notes = 'model-written (scripted)';
  const usablePhrases = [
    { input: 'новая задача для второго', expected: 'beta', notes },
    { input: 'a task for the neighbour', expected: 'alpha', notes },
    { input: 'a task for nobody', expected: '<none>', notes },
  ];
  const FILE = 'skills/beta/evals/selection.json';

  it('drafts usable phrases, and writes them only with --write', async () => {
    const { env, requests } = await startOpenAiServer(() => answer);
    const cwd = createTwoSkillProject();
    const draft = await runCli(['eval', 'suggest', 'beta'], { cwd, env });
    expect(JSON.parse(draft.stdout)).toEqual(usablePhrases);
    expect(draft.stderr.match(/^Left out/gm)).toHaveLength(3);
    expect(requests[0].input).toContain('Handles every alpha task.');
    expect(existsSync(path.join(cwd, FILE))).toBe(false);

    expect((await runCli(['eval', 'suggest', 'beta', '--write'], { cwd, env })).status).toBe(0);
    expect(readFileSync(path.join(cwd, FILE), 'utf8')).toBe(`${JSON.stringify(usablePhrases, null, 2)}\n`);
  });

  it.each([
    ['a broken file', 'beta', '[{"input": ', /not a valid JSON list/],
    ['another encoding', 'beta', encodeWindows1251('[{"input": "старая фраза автора", "expected": "beta"}]'), /UTF-8/],
    ['an unknown skill', 'bета', '[]', /There is no skill/],
  ])('rejects %s before any call', async (_what, name, content, message) => {
    const { env, requests } = await startOpenAiServer(() => answer);
    const cwd = createTwoSkillProject();
    writeTree(cwd, { [FILE]: content });
    const run = await runCli(['eval', 'suggest', name, '--write'], { cwd, env });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringMatching(message) });
    expect([requests, readFileSync(path.join(cwd, FILE))]).toEqual([[], Buffer.from(content)]);
  });

  it('drafts for all skills without duplicates, and keeps the other drafts if one fails', async () => {
    const { env } = await startOpenAiServer(({ input }) => {
      const name = /"name": "(\w+)"/.exec(input)![1];
      return name === 'gamma'
        ? createApiError(400, 'No')
        : JSON.stringify({ self: [`a task for ${name}`], none: ['a task for nobody'] });
    });
    const manualSkill = createSkillFiles('manual', undefined, { fields: 'disable-model-invocation: true\n' });
    const cwd = createTestDirectory({
      ...createSkillFiles('alpha'),
      ...createSkillFiles('beta'),
      ...createSkillFiles('gamma'),
      ...manualSkill,
    });
    expect((await runCli(['eval'], { cwd, env })).stderr).toMatch(/\n.*: bxshef eval suggest --all --write$/);
    expect((await runCli(['eval', 'suggest'], { cwd, env })).stderr).toContain('or give --all');
    const run = await runCli(['eval', 'suggest', '--all', '--write', '--format', 'json'], { cwd, env });
    expect([run.status, run.json().failed]).toEqual([2, [{ skill: 'gamma', reason: expect.stringContaining('No') }]]);
    const { cases } = await runEvalInProcess(cwd, {});
    expect(cases.map(({ input }) => input).sort()).toEqual(
      ['alpha', 'beta', 'nobody'].map((name) => `a task for ${name}`),
    );
    expect(cases.find(({ expected }) => expected[0] === 'beta')!.file).toBe(FILE);
  });

  it('needs a model', async () => {
    const run = await runCli(['eval', 'suggest', 'beta'], { cwd: createTwoSkillProject() });
    expect(run).toMatchObject({ status: 2, stderr: expect.stringContaining('needs a model') });
  });

  it("preserves a file's existing text, in any formatting", async () => {
    const file = path.join(createTestDirectory(), 'selection.json');
    const entry = fc.record({ input: fc.string({ unit: 'grapheme' }), expected: fc.string(), notes: fc.string() });
    const layout = fc.tuple(
      fc.constantFrom('', '\ufeff'),
      fc.constantFrom('', '\t', '    '),
      fc.constantFrom('\n', '\r\n'),
    );
    const property = fc.property(
      fc.array(entry),
      fc.array(entry, { minLength: 1 }),
      layout,
      async (existingEntries, addedEntries, [bom, indent, eol]) => {
        const before = bom + `${JSON.stringify(existingEntries, null, indent)}\n`.replaceAll('\n', eol);
        writeTree(path.dirname(file), { 'selection.json': before });
        await appendPhrases([{ file, entries: addedEntries }]);
        const after = readFileSync(file, 'utf8');
        const insertionOffset = before.slice(0, before.lastIndexOf(']')).trimEnd().length;
        expect(after.slice(0, insertionOffset) + after.slice(insertionOffset - before.length)).toBe(before);
        expect(JSON.parse(after.slice(bom.length))).toEqual([...existingEntries, ...addedEntries]);
        expect(new Set(after.match(/\r?\n/g))).toEqual(new Set([eol]));
      },
    );
    await fc.assert(property, { seed: 4, numRuns: 60 });
  });
});
