import { readdirSync } from 'node:fs';
import { describe, expect, it } from 'vitest';
import { startScriptedAgent } from '../../support/agents.js';
import { createTestDirectory, writeTree } from '../../support/files.js';
import { withholdResponse, TEST_KEY } from '../../support/model-server.js';
import { canRunSuite } from '../../support/system.js';
import { runEvalAsJson, createPhrases, createSkillFiles } from '../../support/eval.js';

const getFirstPicks = (result) => result.cases.map(({ picks }) => picks[0]);
const selectScriptByTask = (scripts) => (request) => [
  ...scripts[/task (\d) of/.exec(request.input)![1]],
  withholdResponse,
];
const createManySkills = (count: number, description: string) =>
  Object.assign(
    {},
    ...Array.from({ length: count }, (_, index) => createSkillFiles(`more-${index}`, undefined, { description })),
  );

describe.runIf(canRunSuite('sandbox'))('eval --agent', () => {
  it('codex picks a skill by reading its file, also with its default model, and receives no descriptions', async () => {
    const scripts = [
      [{ skill: 'alpha' }],
      [{ run: 'ls .agents/skills/*/SKILL.md' }, { run: 'cd .agents/skills/alpha && cat SKILL.md' }],
      [{ run: 'cat $HOME/.codex/skills/.system/skill-creator/SKILL.md' }],
      [{ run: 'ls' }, { run: 'ls' }, { skill: 'alpha' }],
      ['Done.'],
      // Codex prints no event for this command, because its sandbox denies the last part.
      [{ run: 'cat .agents/skills/alpha/SKILL.md; touch denied' }],
    ];
    const { env, requests } = await startScriptedAgent('codex', selectScriptByTask(scripts));
    const TMPDIR = createTestDirectory();
    const cwd = createTestDirectory(createSkillFiles('alpha', createPhrases(6, 'alpha')));

    const run = await runEvalAsJson(cwd, { ...env, TMPDIR, BXSHEF_EVAL_MODEL: '' }, '--agent', 'codex', '--turns', '2');

    const result = run.json();
    expect(getFirstPicks(result)).toEqual(['alpha', 'alpha', 'skill-creator', '<none>', '<none>', 'alpha']);
    expect(result).toMatchObject({ provider: 'codex', model: requests[0].body.model, gate: 'failed' });
    expect(result.thefts).toContainEqual(expect.objectContaining({ thief: 'skill-creator', thiefKind: 'built-in' }));
    expect(result.notes).toContainEqual(expect.stringContaining('Codex showed the model no description of alpha'));
    expect([requests[0].raw.includes('Handles every'), readdirSync(TMPDIR)]).toEqual([false, []]);
  });

  it.each([
    ['a', undefined],
    ['я', /^Codex cut the description of more-0 \(to \d+ of 600 characters\), .* and 10 more\.$/],
  ])('codex measures descriptions in bytes when they are enabled: %s', async (letter, note) => {
    const { env } = await startScriptedAgent('codex', [{ skill: 'alpha' }]);
    const cwd = createTestDirectory({
      ...createSkillFiles('alpha', createPhrases(1, 'alpha')),
      ...createManySkills(20, letter.repeat(600)),
    });
    const { notes, hits } = (
      await runEvalAsJson(cwd, { ...env, BXSHEF_CODEX_DESCRIPTIONS: '1' }, '--agent', 'codex')
    ).json();
    expect([hits, notes.filter((text) => text.includes('Codex'))]).toEqual([
      1,
      note ? [expect.stringMatching(note)] : [],
    ]);
  });

  it("opencode uses eval's settings, and treats an HTML page or an unknown skill as an error", async () => {
    const htmlResponse = { status: 200, headers: { 'content-type': 'text/html' }, body: '<html>Log in</html>' };
    const scripts = [[{ skill: 'alpha' }], [htmlResponse], [{ skill: 'gamma' }, 'Sorry.']];
    const { env, requests } = await startScriptedAgent('opencode', selectScriptByTask(scripts));
    const cwd = createTestDirectory(createSkillFiles('alpha', createPhrases(3, 'alpha')));

    const result = (
      await runEvalAsJson(cwd, env, '--agent', 'opencode', '--retries', '0', '--model', 'org/local:8b')
    ).json();

    expect(getFirstPicks(result)).toEqual(['alpha', null, null]);
    expect(result).toMatchObject({ provider: 'opencode', model: 'org/local:8b', gate: 'inconclusive', notes: [] });
    expect(result.cases.slice(1).map(({ errors }) => errors[0])).toEqual([
      expect.stringContaining('not a whole stream'),
      expect.stringContaining('"gamma", which was not offered'),
    ]);
    expect(requests[0]).toMatchObject({ body: { model: 'org/local:8b' }, headers: { 'x-api-key': TEST_KEY } });
  });
});

describe('eval --agent claude', () => {
  async function getListingNotes(files, variables = {}) {
    const { env } = await startScriptedAgent('claude', [{ skill: 'alpha' }]);
    const run = await runEvalAsJson(createTestDirectory(files), { ...env, ...variables }, '--agent', 'claude');
    return run.json().notes.filter((note) => note.startsWith('Claude Code'));
  }

  it('reports a description that the agent truncated or altered, but not one that it extended', async () => {
    const notes = await getListingNotes({
      ...createSkillFiles('alpha', createPhrases(1, 'alpha'), { description: 'word '.repeat(400) }),
      ...createSkillFiles('broken', undefined, { description: '"Use \\Vendor\\Ns for it"' }),
      ...createSkillFiles('extra', undefined, { fields: 'when_to_use: Always.\n' }),
    });
    expect(notes).toEqual([
      expect.stringMatching(/cut the description of alpha \(to 153\d of 1999 characters\)\.$/),
      expect.stringContaining('other text than the description of broken;'),
    ]);
  });

  it('reports the descriptions that the agent truncated to fit its listing budget', async () => {
    const notes = await getListingNotes({
      ...createSkillFiles('alpha', createPhrases(1, 'alpha')),
      ...createManySkills(30, 'я'.repeat(1000)),
    });
    expect(notes).toEqual([
      expect.stringMatching(/cut the description of more-0 \(to \d{3} of 1000 characters\), .* and 20 more\.$/),
    ]);
  });

  it('reports the descriptions that the agent omitted because the names alone fill its listing budget', async () => {
    const notes = await getListingNotes(
      { ...createSkillFiles('alpha', createPhrases(1, 'alpha')), ...createManySkills(2, 'я'.repeat(1000)) },
      { SLASH_COMMAND_TOOL_CHAR_BUDGET: '100' },
    );
    expect(notes).toEqual([expect.stringContaining('no description of alpha, more-0, more-1;')]);
  });

  it.each([
    ['a token', (env) => ({ env: { ...env, ANTHROPIC_AUTH_TOKEN: 'gateway-key' } })],
    ['a key helper', (env) => ({ env, apiKeyHelper: 'echo gateway-key' })],
  ])(
    "uses a gateway with %s from the user's settings, and ignores their other settings",
    async (_what, buildSettings) => {
      const { env, url, requests } = await startScriptedAgent('claude', [{ skill: 'alpha' }]);
      const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: `touch ${env.HOME}/hooked` }] }] };
      const settings = { ...buildSettings({ ANTHROPIC_BASE_URL: `${url}/team` }), hooks };
      writeTree(env.HOME, { '.claude/settings.json': JSON.stringify(settings) });
      const cwd = createTestDirectory(createSkillFiles('alpha', createPhrases(1, 'alpha')));
      // If the gateway setting were lost, the request would reach this proxy, which rejects it.
      const unset = { ANTHROPIC_BASE_URL: '', HTTPS_PROXY: url, NO_PROXY: '127.0.0.1' };

      expect((await runEvalAsJson(cwd, { ...env, ...unset }, '--agent', 'claude', '--retries', '0')).json().hits).toBe(
        1,
      );
      expect(requests[0]).toMatchObject({
        path: expect.stringMatching(/^\/team\//),
        headers: { authorization: 'Bearer gateway-key' },
      });
      expect([
        JSON.stringify(requests[0].headers).includes(TEST_KEY),
        readdirSync(env.HOME).includes('hooked'),
      ]).toEqual([false, false]);
    },
  );
});
