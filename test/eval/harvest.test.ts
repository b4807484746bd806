import { readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { AGENT_NAMES, AGENTS } from '../../src/agent/agents.js';
import { harvestPhrases, type HarvestOptions } from '../../src/app/harvest/harvest.js';
import { confirmPhrases } from '../../src/eval/phrases/confirm.js';
import { convertReportToTicket } from '../../src/feedback/client/report.js';
import { createRun, saveResult } from '../../src/stand/results/store.js';
import { createAgentRunner, readStoredSession } from '../support/agent-runner.js';
import { createLegacyTicketFile, startTestReceiver } from '../support/feedback.js';
import { startScriptedAgent } from '../support/agents.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory, writeTree, type FileTree } from '../support/files.js';
import { startOpenAiServer } from '../support/model-server.js';
import {
  runEvalInProcess,
  respondWithScriptedPick,
  createPhrases,
  buildProjectContext,
  createSkillFiles,
} from '../support/eval.js';

const ALPHA_PHRASE_FILE = 'skills/alpha/evals/selection.json';
const createProject = (extraFiles: FileTree = {}) =>
  createTestDirectory({
    ...createSkillFiles('alpha', createPhrases(1, 'alpha')),
    ...createSkillFiles('beta'),
    ...extraFiles,
  });
const readText = (cwd: string, file: string) => readFileSync(path.join(cwd, file), 'utf8');

function runHarvest(cwd: string, options: Partial<HarvestOptions>, env = {}, notices: string[] = []) {
  return harvestPhrases(buildProjectContext(cwd, env), { paths: [], count: 20, write: false, ...options }, (text) =>
    notices.push(text),
  );
}

/** Creates a receiver's files, with a ticket for each `[skill, title]`. */
function createTicketFiles(...reports: [skill: string, title: string][]): FileTree {
  const formatTicketFile = ([skill, title]: string[]) =>
    createLegacyTicketFile(new Date().toISOString(), { title, context: { skill } });
  return Object.fromEntries(reports.map((report, index) => [`tickets/${index}.json`, formatTicketFile(report)]));
}

/** Stores a stand run with one attempt for each of `attempts`, whose fields override the defaults. */
function storeRun(cwd: string, attempts: { prompt: string; skill?: string; result?: object; work?: object }[]) {
  const results = attempts.map(({ prompt, skill, result, work }, index) => ({
    ...{ task: String(index), kind: 'build', mode: 'b', repeat: 1, items: [], ...result },
    work: { solver: 'claude', prompt, skills: skill ? [{ name: skill, action: 1 }] : [], ...work },
  }));
  const planned = results.map(({ task, mode }) => `${task}-${mode}-1`);
  const record = { id: 'r1', startedAt: '2026-01-01T00:00:00Z', settings: {}, planned, whole: planned };
  const run = createRun(path.join(cwd, '.bxshef/stand'), record);
  for (const result of results) saveResult(run, result);
}

describe('eval harvest', () => {
  it("drops a title's tag, which names the skill", async () => {
    const cwd = createProject(createTicketFiles(['beta', '[beta] Выгрузи заказы за месяц']));
    const { phrases: harvestedPhrases } = await runHarvest(cwd, { paths: ['tickets'], write: true });
    expect(harvestedPhrases.map(({ input }) => input)).toEqual(['Выгрузи заказы за месяц']);
  });

  it('harvests the task of each receiver ticket, whether a skill or the client sent it', async () => {
    const task = 'Пересчитывай остатки ночью,\nи пиши в журнал';
    const sentTicket = convertReportToTicket({
      skill: 'beta',
      task,
      outcome: 'failed',
      issues: ['wrong: no such method'],
    });
    const data = createTestDirectory({
      ...createTicketFiles(['alpha', 'Агент пересчёта']),
      'tickets/sent.json': createLegacyTicketFile(new Date().toISOString(), sentTicket),
    });
    const { port } = await startTestReceiver({}, path.join(data, 'tickets'));
    const env = { BXSHEF_FEEDBACK_URL: `http://127.0.0.1:${port}/feedback`, FEEDBACK_READ_TOKEN: 'dev' };
    const cwd = createProject();
    writeTree(cwd, { 'list.json': (await runCli(['feedback', 'list', '--format', 'json'], { cwd, env })).stdout });
    const harvestedFields = {
      notes: 'real, реальная',
      source: expect.stringMatching(/^ticket of 2/),
      confirmed: false,
    };
    for (const sources of [{ tickets: true }, {}, { paths: [data] }, { paths: ['list.json'] }]) {
      expect((await runHarvest(cwd, sources, env)).phrases).toEqual([
        { input: 'Агент пересчёта', expected: 'alpha', ...harvestedFields, file: ALPHA_PHRASE_FILE },
        { input: task, expected: 'beta', ...harvestedFields, file: 'skills/beta/evals/selection.json' },
      ]);
    }
  });

  it.each(AGENT_NAMES)(
    "harvests the user's requests from a real transcript of %s, and skips other files",
    async (name) => {
      const model = await startScriptedAgent(name, [{ skill: 'alpha' }, 'Done.', 'No skill for that.']);
      const runner = await createAgentRunner(name, model.env);
      for (const prompt of ['Выгрузи заказы, token=a1b2c3d4e5f6a7b8c9d0', 'Explain this beta error'])
        await runner.runSession(prompt);
      const transcript = await readStoredSession(name, runner, model.env);
      const cwd = createProject({
        'logs/shop/session.jsonl': transcript,
        'logs/settings.json': '{}',
        'logs/torn.jsonl': '{"a',
      });
      const { phrases: harvestedPhrases } = await runHarvest(cwd, { paths: ['logs'] });
      const source = `${AGENTS[name].title} transcript session.jsonl`;
      expect(harvestedPhrases).toMatchObject([
        { input: expect.stringMatching(/^Выгрузи заказы, (?!.*a1b2)/), expected: 'alpha', source, confirmed: false },
        { input: 'Explain this beta error', expected: '<none>', source, confirmed: false },
      ]);
    },
  );

  it('reports an unreadable file and reads the rest of the directory', async () => {
    const cwd = createProject(createTicketFiles(['alpha', 'a task for alpha']));
    symlinkSync('absent', path.join(cwd, 'tickets/gone.json'));
    const notices: string[] = [];
    expect((await runHarvest(cwd, { paths: ['tickets'] }, {}, notices)).phrases).toHaveLength(1);
    expect(notices).toEqual([expect.stringMatching(/^Skipped.*gone\.json/)]);
  });

  it("harvests from stand runs only an agent's picks, by the majority of its attempts", async () => {
    const cwd = createProject();
    storeRun(cwd, [
      ...['alpha', 'beta', 'beta'].map((skill) => ({ prompt: 'asked three times', skill })),
      { prompt: 'a beta job that took no skill' },
      { prompt: 'without the skills', result: { mode: 'a' } },
      { prompt: 'solved by the reference', work: { solver: 'reference' } },
      { prompt: 'cut by an outage', work: { stopped: { by: 'outage' } } },
    ]);
    for (const sources of [{ stand: true }, {}, { paths: ['.bxshef'] }]) {
      expect((await runHarvest(cwd, sources)).phrases).toMatchObject([
        { input: 'asked three times', expected: 'beta', source: 'stand run r1, task 1' },
        { input: 'a beta job that took no skill', expected: '<none>', file: 'skills/beta/evals/selection.json' },
      ]);
    }
  });

  it('scrubs secrets, counts every skipped request, and adds a phrase once', async () => {
    const cwd = createProject();
    storeRun(cwd, [
      { prompt: 'Подключи https://shop.example.com/rest/1/abc с password=hunter2hunter2', skill: 'alpha' },
      { prompt: 'TASK 0  of alpha -> alpha.', skill: 'alpha' },
      { prompt: 'one more for alpha', skill: 'alpha' },
      { prompt: 'a task for a stranger', skill: 'gamma' },
      { prompt: 'go on' },
      { prompt: 'log line\n'.repeat(500) },
    ]);
    const first = await runHarvest(cwd, { write: true, count: 1 });
    expect(first.leftOut).toEqual({ repeats: 1, otherSkills: 1, tooShort: 1, tooLong: 1, overCount: 1 });
    expect(readText(cwd, first.draftsFile)).toContain('Подключи');
    expect(JSON.stringify(first) + readText(cwd, first.draftsFile)).not.toMatch(/hunter2|shop\.example/);
    expect((await runHarvest(cwd, { write: true })).phrases).toMatchObject([{ input: 'one more for alpha' }]);
    expect((await runHarvest(cwd, { write: true })).phrases).toEqual([]);
  });

  it('writes no file if one of them cannot be appended to', async () => {
    const cwd = createProject({
      ...createTicketFiles(['alpha', 'for alpha'], ['beta', 'for beta']),
      'skills/beta/evals/selection.json': '[{',
    });
    const before = readText(cwd, ALPHA_PHRASE_FILE);
    await expect(runHarvest(cwd, { paths: ['tickets'], write: true })).rejects.toThrow('not a valid JSON list');
    expect(readText(cwd, ALPHA_PHRASE_FILE)).toBe(before);
  });

  it.each([
    [{}, 'nothing to harvest'],
    [{ stand: true }, 'no results here'],
    [{ tickets: true }, 'needs a token'],
    [{ paths: ['absent'] }, 'absent does not exist'],
    [{ paths: ['skills'] }, 'skills holds no transcript, ticket or run'],
  ])('rejects %j', async (sources, message) => {
    await expect(runHarvest(createProject(), sources)).rejects.toThrow(message);
  });
});

describe('a harvested label', () => {
  it('is printed, then written, and counts in the gate only once it is confirmed', async () => {
    const { env } = await startOpenAiServer(respondWithScriptedPick);
    const cwd = createTestDirectory({
      ...createSkillFiles('alpha'),
      ...createSkillFiles('beta'),
      ...createTicketFiles(['alpha', 'really for beta -> beta']),
    });
    const getNextStep = async (variables = {}) =>
      (await runCli(['eval'], { cwd, env: variables })).stderr.split('\n').at(-1);
    expect(await getNextStep()).toMatch(/bxshef eval harvest DIRECTORY --write$/);
    const printed = await runCli(['eval', 'harvest', 'tickets'], { cwd });
    expect(printed.stdout).toMatch(/^alpha\n {2}"really for beta -> beta" {2}ticket of /);
    expect((await runEvalInProcess(cwd, {}, { mayBeEmpty: true })).unconfirmed).toBeUndefined();

    await runCli(['eval', 'harvest', 'tickets', '--write'], { cwd });
    writeTree(cwd, createSkillFiles('beta', createPhrases(1, 'beta')));
    expect(await runEvalInProcess(cwd, env)).toMatchObject({ gate: 'passed', trials: 1 });
    expect(await runCli(['eval', 'confirm'], { cwd })).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--all'),
    });
    await runCli(['eval', 'confirm', '--all'], { cwd });
    expect(await runEvalInProcess(cwd, env, { only: 'реальная' })).toMatchObject({ gate: 'failed', trials: 1 });
  });

  const createEntry = (input: string, expected = 'alpha', confirmed = false) => ({ input, expected, confirmed });
  const formatWindowsJson = (entries: object[]) =>
    `\ufeff${JSON.stringify(entries, null, '\t')}\n`.replaceAll('\n', '\r\n');

  it("is confirmed, corrected, deleted or skipped interactively, and the file's formatting is preserved", async () => {
    const existingPhrases = createPhrases(1, 'alpha');
    const cwd = createProject({
      [ALPHA_PHRASE_FILE]: formatWindowsJson([
        ...existingPhrases,
        ...[...'abcdefg'].map((input) => createEntry(input)),
      ]),
    });
    const run = await runCli(['eval', 'confirm'], { cwd, input: 'd\r\nY\r\nbetta\r\nbeta\r\n\r\nnone\r\nd\r\nq\r\n' });
    expect(run).toMatchObject({ status: 0, stdout: 'Confirmed: 3. Deleted: 2. Still unconfirmed: 2.' });
    expect(run.stderr).toContain('Did you mean "beta"');
    const expectedEntries = [
      createEntry('b', 'alpha', true),
      createEntry('c', 'beta', true),
      createEntry('d'),
      createEntry('e', '<none>', true),
      createEntry('g'),
    ];
    expect(readText(cwd, ALPHA_PHRASE_FILE)).toBe(formatWindowsJson([...existingPhrases, ...expectedEntries]));
  });

  it.each([0, 1, 2])('is deleted cleanly at index %i, in any formatting', async (deletedIndex) => {
    const entries = ['a', 'b', 'c'].map((input, index) => createEntry(input, 'alpha', index !== deletedIndex));
    for (const text of [formatWindowsJson(entries), JSON.stringify(entries)]) {
      const cwd = createProject({ [ALPHA_PHRASE_FILE]: text });
      await confirmPhrases(buildProjectContext(cwd, {}), {}, async () => 'delete');
      expect(JSON.parse(readText(cwd, ALPHA_PHRASE_FILE).replace('\ufeff', ''))).toEqual(
        entries.toSpliced(deletedIndex, 1),
      );
    }
  });

  it('does not overwrite an edit that was made during the prompt', async () => {
    const cwd = createProject({ [ALPHA_PHRASE_FILE]: formatWindowsJson([createEntry('a')]) });
    const edited = formatWindowsJson([createEntry('by hand'), createEntry('a')]);
    const confirming = confirmPhrases(
      buildProjectContext(cwd, {}),
      {},
      async () => (writeTree(cwd, { [ALPHA_PHRASE_FILE]: edited }), 'confirm'),
    );
    await expect(confirming).rejects.toThrow('has changed meanwhile');
    expect(readText(cwd, ALPHA_PHRASE_FILE)).toBe(edited);
  });

  it('is rejected if "confirmed" is a string', async () => {
    const cwd = createProject({
      [ALPHA_PHRASE_FILE]: JSON.stringify([{ ...createEntry('a phrase'), confirmed: 'false' }]),
    });
    await expect(runEvalInProcess(cwd, {})).rejects.toThrow('"confirmed" must be true or false');
  });
});
