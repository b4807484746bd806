import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { AGENT_NAMES, AGENTS } from '../../src/agent/agents.js';
import { captureSkillListing } from '../../src/agent/listing.js';
import { getContextLengthAdvice } from '../../src/models/errors.js';
import { startScriptedAgent } from '../support/agents.js';
import { createTestDirectory, writeTree } from '../support/files.js';
import { withholdResponse, startMessagesServer, TEST_KEY } from '../support/model-server.js';
import { canRunSuite } from '../support/system.js';
import {
  FULL_PERMISSIONS,
  prepareTestAgent,
  createAgentRunner,
  formatSkillFile,
  readStoredSession,
  createAgentWorkspace,
} from '../support/agent-runner.js';

// The slowest agent takes seconds to start a session, so each test checks as much as possible in one.
describe.runIf(canRunSuite('sandbox')).each(AGENT_NAMES)('%s', (name) => {
  it('passes the prompt as text, sees only its workspace, and changes nothing without permission', async () => {
    const outside = createTestDirectory({ 'private.txt': 'LEAK-outside' });
    const model = await startScriptedAgent(name, [
      { read: 'notes.txt' },
      { read: `${outside}/private.txt` },
      { write: 'written.txt', text: 'x' },
      { run: `touch ran ${outside}/ran` },
      { skill: 'beta' },
      `Done with ${TEST_KEY}.`,
    ]);
    const parent = createAgentWorkspace(name, { 'AGENTS.md': 'LEAK-agents', 'CLAUDE.md': 'LEAK-memory' });
    const createSkillFile = (directory: string, skill: string) => ({
      [path.join(directory, AGENTS[name].skillsDirectory, skill, 'SKILL.md')]: formatSkillFile(skill),
    });
    writeTree(parent, {
      ...createSkillFile('.', 'leak-parent'),
      ...createSkillFile('inner', 'beta'),
      'inner/notes.txt': 'заметки',
    });
    writeTree(model.env.HOME, createSkillFile('.', 'leak-home'));
    const workspace = path.join(parent, 'inner');
    const lines: string[] = [];
    const prompt = `/beta --help $beta "привет" @${outside}/private.txt`;

    const runner = await createAgentRunner(name, model.env, { workspace });
    const session = await runner.runSession(prompt, { onLine: (line) => lines.push(line) });

    expect(session).toMatchObject({ ending: 'completed', answer: 'Done with [key].' });
    expect(session.usage).toMatchObject({ requests: 6, inputTokens: 600, outputTokens: 60 });
    expect(session.actions.flatMap(({ skillsTaken }) => skillsTaken)).toEqual(['beta']);
    const [first, last] = [model.requests[0], model.requests.at(-1)!];
    expect([session.model, first.input.replaceAll('\u2060', '')]).toEqual([first.body.model, prompt]);
    expect([first.raw.includes('BODY-OF-beta'), last.raw.includes('BODY-OF-beta')]).toEqual([false, true]);
    expect(last.toolResults[0].text).toContain('заметки');
    expect(last.raw.match(/leak-\w+/gi)).toBeNull();
    expect(lines.join()).not.toContain(TEST_KEY);
    expect(readdirSync(outside)).toEqual(['private.txt']);
    expect(readdirSync(workspace).filter((entry) => !entry.startsWith('.'))).toEqual(['notes.txt']);
  });

  it('runs in the sandbox without access to other files, the key or other ports, and resumes its session', async () => {
    const library = createTestDirectory({ 'a.php': 'library', 'cache/.keep': '' });
    const outside = path.join(createTestDirectory({ 'TASKS.md': 'the checklist' }), 'TASKS.md');
    const otherServer = await startMessagesServer(() => 'reached');
    const command = [
      ...[
        `cat ${outside}`,
        'env',
        'cat /proc/*/environ /proc/*/cmdline | tr "\\0" " "',
        `curl -sS -d {} ${otherServer.url}`,
      ],
      ...[
        'echo changed > lib/a.php',
        'node -p 6*7 > lib/cache/b && cat lib/cache/b > cached.txt',
        'cat lib/a.php > copy.txt',
      ],
    ].join('; ');
    const model = await startScriptedAgent(name, [
      { run: command },
      { write: 'new/file.txt', text: 'привет\n' },
      'First.',
      { skill: 'alpha' },
      'Second.',
    ]);
    const workspace = createAgentWorkspace(name);
    const options = {
      workspace,
      readOnly: { lib: library },
      scratch: ['lib/cache'],
      permissions: FULL_PERMISSIONS,
      sandboxed: true,
    };
    const runner = await createAgentRunner(name, model.env, options);

    const first = await runner.runSession('Go.');
    const second = await runner.runSession('More.');

    expect([first.answer, second.answer, runner.tokens]).toEqual(['First.', 'Second.', 550]);
    expect(first.actions).toMatchObject([
      { status: 'done', subject: expect.stringContaining('copy.txt') },
      { status: 'done', subject: expect.stringContaining('new/file.txt') },
    ]);
    expect(second.actions).toMatchObject([{ skillsTaken: ['alpha'] }]);
    if (AGENTS[name].enforcesLimits) expect(second.costUsd).toBeGreaterThan(first.costUsd!);
    else expect(second.costUsd).toBeUndefined();
    const lastRequest = model.requests.at(-1)!;
    expect(JSON.stringify(lastRequest.headers)).toContain(TEST_KEY);
    expect(lastRequest.toolResults[0].text).toMatch(/HOME=\/home\/agent[^]*port \d+/);
    expect(lastRequest.raw).not.toMatch(new RegExp(`${TEST_KEY}|the checklist`));
    expect(otherServer.requests).toEqual([]);
    const readWorkspaceFile = (file: string) => readFileSync(path.join(workspace, file), 'utf8');
    expect(['copy.txt', 'cached.txt', 'new/file.txt'].map(readWorkspaceFile)).toEqual(['library', '42\n', 'привет\n']);
    expect(existsSync(path.join(workspace, 'lib/a.php'))).toBe(false);

    const transcript = await readStoredSession(name, runner, model.env);
    expect(AGENT_NAMES.filter((reader) => AGENTS[reader].readTranscript(transcript))).toEqual([name]);
    expect(AGENTS[name].readTranscript(transcript)).toEqual([{ request: 'Go.' }, { request: 'More.', skill: 'alpha' }]);
  });

  it('reports its skill listing, including built-in skills, without calling the model', async () => {
    const description = 'Про <b>"теги"</b> & (file: скобки): да.';
    const specialCharactersSkill = {
      [`${AGENTS[name].skillsDirectory}/odd/SKILL.md`]: formatSkillFile('odd', JSON.stringify(description)),
    };
    const model = await startScriptedAgent(name, []);
    const agent = await prepareTestAgent(name, { ...model.env, BXSHEF_CODEX_DESCRIPTIONS: '1' });
    const listing = (await captureSkillListing(agent, createAgentWorkspace(name, specialCharactersSkill)))!;
    expect([listing.get('alpha'), listing.get('odd'), model.requests]).toEqual([
      'Handles alpha tasks.',
      description,
      [],
    ]);
    expect(listing.size).toBeGreaterThan(3);
  });

  it.each([
    ['max-turns', { turns: 2 }],
    ['max-tokens', { turns: 9, tokens: 200 }],
  ])('ends with %s, and lists no skill without the skills permission', async (ending, limits) => {
    const model = await startScriptedAgent(name, [{ read: 'a.txt' }, { read: 'b.txt' }, { read: 'c.txt' }]);
    const permissions = { skills: false, edit: false, commands: [] };
    const session = await (await createAgentRunner(name, model.env, { limits, permissions })).runSession('Go.');
    expect([session.ending, session.actions.length, model.requests.length]).toEqual([ending, 2, 2]);
    expect(model.requests[0].raw).not.toMatch(/\balpha\b/);
  });

  it('distinguishes a timeout from an outage', async () => {
    const { env } = await startScriptedAgent(name, [withholdResponse]);
    const runner = await createAgentRunner(name, env, { limits: { turns: 9, seconds: 0.5 } });
    expect(await runner.runSession('Go.')).toMatchObject({ ending: 'timeout', failure: undefined });
  });

  it.each([
    ['a wrong key', { status: 401, body: { error: { message: `bad key ${TEST_KEY}` } } }, 'setup', /bad key \[key]/],
    ['a cut answer', { text: 'I', stop: 'cut' }, 'answer', /was cut/],
  ])('fails on %s', async (_what, reply, kind, message) => {
    const { env } = await startScriptedAgent(name, Array(9).fill(reply));
    const { ending, failure } = await (
      await createAgentRunner(name, { ...env, CLAUDE_CODE_MAX_RETRIES: '0' })
    ).runSession('Go.');
    expect([ending, failure?.kind, failure?.message]).toEqual(['failed', kind, expect.stringMatching(message)]);
  });

  it.runIf(AGENTS[name].api.recount)(
    'detects a server that truncates its prompt, and names the setting to change',
    async () => {
      const { env } = await startScriptedAgent(name, [{ text: 'Nothing fits.', inputTokens: 4096 }]);
      const { failure } = await (await createAgentRunner(name, env)).runSession('Go.');
      expect(failure).toMatchObject({
        message: expect.stringContaining('to 4096 tokens'),
        nextStep: getContextLengthAdvice(),
      });
    },
  );

  it.runIf(AGENTS[name].api.recount)('accepts a low token count that grows with the prompt', async () => {
    const model = await startScriptedAgent(name, ({ system, body }) => [
      { text: 'Fine.', inputTokens: Math.round((system.length + (body.instructions?.length ?? 0)) / 9) },
    ]);
    expect([
      (await (await createAgentRunner(name, model.env)).runSession('Go.')).answer,
      model.requests.length,
    ]).toEqual(['Fine.', 2]);
  });

  it('treats a truncated stream as a failure, not as a turn', async () => {
    const sendTruncatedStream = (response) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(': wait\n\n', () => response.destroy());
    };
    const { env } = await startScriptedAgent(name, [sendTruncatedStream]);
    const runner = await createAgentRunner(name, env, { limits: { turns: 1 } });
    expect((await runner.runSession('Go.', { shouldStop: ({ type }) => type === 'api-failure' })).ending).toBe(
      'failed',
    );
  });

  it("can be stopped at the first failed request, and reports the API's retry delay", async () => {
    const model = await startScriptedAgent(name, [{ status: 429, headers: { 'retry-after': '30' } }]);
    const session = await (
      await createAgentRunner(name, model.env)
    ).runSession('Go.', { shouldStop: ({ type }) => type === 'api-failure' });
    expect([session.failure, model.requests.length]).toMatchObject([{ kind: 'busy', retryAfterMs: 30_000 }, 1]);
  });

  it('reports an executable that does not start as a setup error', async () => {
    const { env } = await startScriptedAgent(name, []);
    const executable = path.join(createTestDirectory(), name);
    writeFileSync(executable, '#!/bin/sh\n[ "$1" = --version ] || { echo unknown flag >&2; exit 1; }', { mode: 0o755 });
    const { failure } = await (
      await createAgentRunner(name, { ...env, [AGENTS[name].executableVariable]: executable })
    ).runSession('Go.');
    expect(failure).toMatchObject({ kind: 'setup', message: expect.stringContaining('did not start: unknown flag') });
  });
});
