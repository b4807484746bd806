import { readFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { runEval } from '../../src/eval/run.js';
import {
  createApiError,
  runEvalInProcess,
  createPhrases,
  buildProjectContext,
  createSkillFiles,
  createTwoSkillProject,
} from '../support/eval.js';
import { startScriptedAgent } from '../support/agents.js';
import { createTestDirectory } from '../support/files.js';
import type { ModelRequest } from '../support/model-server.js';
import { canRunSuite } from '../support/system.js';
import { FULL_PERMISSIONS, createAgentRunner, createAgentWorkspace } from '../support/agent-runner.js';

describe.runIf(canRunSuite('sandbox'))('OpenCode', () => {
  it('edits a file with a reasoning model that accepts tools only on /responses', async () => {
    const patchText = '*** Begin Patch\n*** Add File: made.txt\n+content\n*** End Patch';
    const getRejection = ({ body }: ModelRequest) => {
      if ('max_tokens' in body)
        return createApiError(400, "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead.");
      return (
        body.messages &&
        createApiError(400, 'Function tools with reasoning_effort are not supported. Use /v1/responses.')
      );
    };
    const { env, requests } = await startScriptedAgent('opencode', (request) => {
      const rejection = getRejection(request);
      return rejection ? [rejection] : [{ skill: 'alpha' }, { tool: 'apply_patch', input: { patchText } }];
    });
    const workspace = createAgentWorkspace('opencode');
    const options = { workspace, permissions: FULL_PERMISSIONS, sandboxed: true };
    const session = await (
      await createAgentRunner('opencode', { ...env, BXSHEF_EVAL_MODEL: 'gpt-6-astra' }, options)
    ).runSession('Go.');

    expect(session).toMatchObject({ ending: 'completed', answer: 'Done.', usage: { inputTokens: 300 } });
    expect(session.actions).toMatchObject([{ skillsTaken: ['alpha'] }, { tool: 'apply_patch', subject: 'made.txt' }]);
    expect(readFileSync(path.join(workspace, 'made.txt'), 'utf8')).toBe('content\n');
    expect(requests.map((request) => request.path.split('/').at(-1))).toEqual([
      ...['completions', 'completions', 'responses', 'responses', 'responses'],
    ]);
    expect(requests.at(-1)!.toolResults[0].text).toContain('BODY-OF-alpha');
  });

  it('does not treat the default model as GPT-5', async () => {
    const { env, requests } = await startScriptedAgent('opencode', []);
    const options = { permissions: FULL_PERMISSIONS, sandboxed: true };
    for (const model of ['', 'scripted'])
      await (await createAgentRunner('opencode', { ...env, BXSHEF_EVAL_MODEL: model }, options)).runSession('Go.');
    const [defaultRequest, plainRequest] = requests;
    const getToolNames = ({ tools }: ModelRequest) => tools.map(({ name }) => name);
    expect(defaultRequest.body.model).toBe('bitrix/bitrixgpt-5.6-agent');
    expect(defaultRequest.body).not.toHaveProperty('reasoning_effort');
    expect(getToolNames(defaultRequest)).toEqual(getToolNames(plainRequest));
    expect(defaultRequest.system.slice(0, 500)).toBe(plainRequest.system.slice(0, 500));
  });
});

it('Claude Code sends the workspace header and the effort', async () => {
  const { env, requests } = await startScriptedAgent('claude', [{ skill: 'alpha' }]);
  await runEvalInProcess(
    createTwoSkillProject(),
    { ...env, ANTHROPIC_WORKSPACE_ID: 'wrkspc_1' },
    { agent: 'claude', reasoningEffort: 'low' },
  );
  expect(requests[0]).toMatchObject({
    headers: { 'anthropic-workspace-id': 'wrkspc_1' },
    body: { output_config: { effort: 'low' } },
  });
});

it("Claude Code sends nothing to an untrusted config's URL", async () => {
  const { env, url, requests } = await startScriptedAgent('claude', [{ skill: 'alpha' }]);
  const config = { eval: { provider: 'anthropic', url } } as const;
  const project = { ...buildProjectContext(createTwoSkillProject(), { ...env, ANTHROPIC_BASE_URL: '' }), config };
  await expect(runEval(project, { agent: 'claude' })).rejects.toThrow('not trusted');
  expect(requests).toEqual([]);
  project.env.BXSHEF_TRUST_CONFIG = '1';
  expect((await runEval(project, { agent: 'claude' })).gate).toBe('passed');
});

describe.runIf(canRunSuite('sandbox'))('eval offers the skills that the agent lists', () => {
  const MANUAL = { fields: 'disable-model-invocation: true\n' };
  const TREE = {
    ...createSkillFiles('zz-plain', createPhrases(1, 'zz-plain')),
    ...createSkillFiles('zz-manual', undefined, MANUAL),
    ...createSkillFiles('zz-policy'),
    'skills/zz-policy/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n',
    'skills/zz-untitled/SKILL.md': '---\nname: zz-untitled\n---\n\nSends mail.\n',
  };

  it.each([
    ['claude', ['zz-plain', 'zz-policy', 'zz-untitled'], ['zz-manual']],
    ['codex', ['zz-manual', 'zz-plain', 'zz-rival'], ['zz-policy', 'zz-untitled']],
    ['opencode', ['zz-manual', 'zz-plain', 'zz-policy', 'zz-rival'], ['zz-untitled']],
  ] as const)('%s', async (agent, expectedListed, expectedHidden) => {
    const { env, requests } = await startScriptedAgent(agent, [{ skill: 'zz-plain' }]);
    const competitors = path.join(createTestDirectory(createSkillFiles('zz-rival', undefined, MANUAL)), 'skills');
    const result = await runEvalInProcess(createTestDirectory(TREE), env, { agent, with: [competitors] });
    expect([...new Set(requests[0].raw.match(/zz-[a-z]+/g))].sort()).toEqual(expectedListed);
    expect(result.notOffered.map(({ name }) => name).sort()).toEqual(expectedHidden);
    expect([result.gate, result.notes.filter((note) => note.includes('does not list'))]).toEqual(['passed', []]);
  });
});
