import { describe, expect, it } from 'vitest';
import { AGENT_NAMES } from '../../../src/agent/agents.js';
import { evaluateSuite } from '../../../src/eval/evaluate.js';
import { resolveEvalSettings } from '../../../src/eval/settings.js';
import { loadSuite } from '../../../src/eval/suite.js';
import { startScriptedAgent } from '../../support/agents.js';
import { createTestDirectory } from '../../support/files.js';
import {
  withholdResponse,
  startMessagesServer,
  startOpenAiServer,
  type ModelRequest,
  type ScriptedReply,
} from '../../support/model-server.js';
import { createApiError, createLatch, createSkillFiles } from '../../support/eval.js';

/** A scripted model that picks a skill or returns a literal reply. */
type ScriptedModel = (request: ModelRequest) => { skill: string } | ScriptedReply;

const toApiScript = (model: ScriptedModel) => (request: ModelRequest) => {
  const reply = model(request);
  return reply.skill ? { tool: reply.skill } : reply;
};

/** Maps each selector to a function that returns the environment and options which select it. */
const SELECTORS = {
  offline: async () => [{}, { provider: 'offline' }],
  openai: async (model: ScriptedModel) => [(await startOpenAiServer(toApiScript(model))).env, {}],
  anthropic: async (model: ScriptedModel) => [
    (await startMessagesServer(toApiScript(model))).env,
    { provider: 'anthropic' },
  ],
  ...Object.fromEntries(
    AGENT_NAMES.map((agent) => [
      agent,
      async (model: ScriptedModel) => {
        const { env } = await startScriptedAgent(agent, (request) => [model(request)]);
        return [{ ...env, BXSHEF_CODEX_DESCRIPTIONS: '1' }, { agent }];
      },
    ]),
  ),
};

const CASES = [
  { input: 'count the penguins', expected: 'alpha' },
  { input: 'count the volcanoes', expected: 'beta' },
  { input: 'count the teacups', expected: '<none>' },
];

/** A scripted model that picks a skill only if the request has the description with the phrase's subject. */
function pickBySubject({ raw }: ModelRequest) {
  const subject = /count the (penguins|volcanoes|teacups)/.exec(raw)![1];
  const skill = { penguins: 'alpha', volcanoes: 'beta', teacups: 'gamma' }[subject]!;
  return raw.includes(`About ${subject}.`) ? { skill } : 'None fits.';
}

describe.each(Object.keys(SELECTORS))('the %s selector', (provider) => {
  const callsModel = provider !== 'offline';

  async function runSuite(model: ScriptedModel, { cases = CASES, ...control } = {}) {
    const [env, options] = await SELECTORS[provider](model);
    const cwd = createTestDirectory({
      ...createSkillFiles('alpha', cases, { description: 'About penguins.' }),
      ...createSkillFiles('beta', undefined, { description: '>-\n  About\n  teacups.', fields: 'license: MIT\n' }),
      // Codex and OpenCode ignore this field, and list the skill.
      ...(!['codex', 'opencode'].includes(provider) &&
        createSkillFiles('gamma', undefined, {
          description: 'About teacups.',
          fields: 'disable-model-invocation: true\n',
        })),
    });
    const project = { cwd, configDir: cwd, config: {}, env };
    const suite = loadSuite(project, options);
    suite.candidates[1].description = 'About volcanoes.';
    return evaluateSuite(suite, resolveEvalSettings(project, { ...options, retries: 0 }), control);
  }

  it('picks among the offered skills by their in-memory descriptions, and can pick none', async () => {
    const progress: number[] = [];
    const result = await runSuite(pickBySubject, { onProgress: (done) => progress.push(done) });
    expect(result.cases.map(({ picks }) => picks)).toEqual([['alpha'], ['beta'], ['<none>']]);
    expect([result.provider, result.gate, progress]).toEqual([provider, 'passed', [0, 1, 2, 3]]);
  });

  it.runIf(callsModel)('reports a failed call as an error, never as <none>', async () => {
    const result = await runSuite(() => createApiError(500, 'down'), { cases: CASES.slice(2) });
    expect(result).toMatchObject({ gate: 'inconclusive', hits: 0, cases: [{ picks: [null] }] });
  });

  it.runIf(callsModel)('gives no verdict on a server that ignores tools', async () => {
    const result = await runSuite(() => 'Hello.', { cases: CASES.slice(2) });
    expect(result).toMatchObject({ gate: 'inconclusive', nextStep: expect.stringContaining('call tools') });
  });

  it.runIf(callsModel)('rejects if it is aborted during a call', async () => {
    const [requestLatch, abortController] = [createLatch(), new AbortController()];
    const pendingResult = runSuite(() => (requestLatch.open(), withholdResponse), {
      cases: CASES.slice(2),
      signal: abortController.signal,
    });
    await Promise.race([requestLatch.opened, pendingResult]);
    abortController.abort(new Error('Interrupted'));
    await expect(pendingResult).rejects.toThrow('Interrupted');
  });
});
