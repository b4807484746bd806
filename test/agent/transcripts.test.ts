import { onTestFinished, describe, expect, it } from 'vitest';
import { AGENTS } from '../../src/agent/agents.js';
import { AgentRunner } from '../../src/agent/runner.js';
import { startScriptedAgent } from '../support/agents.js';
import { canRunSuite } from '../support/system.js';
import {
  READ_ONLY_PERMISSIONS,
  prepareTestAgent,
  readStoredSession,
  createAgentWorkspace,
} from '../support/agent-runner.js';

describe.runIf(canRunSuite('sandbox'))('a stored session', () => {
  it.each([
    ['claude', '/alpha do it', { skill: 'made-up' }],
    ['codex', 'do it with $alpha', { read: 'notes.txt' }],
  ] as const)(
    'of %s excludes a request that named its skill, and the skills that it loaded',
    async (name, explicitSkillPrompt, nonSkillStep) => {
      const model = await startScriptedAgent(name, [
        nonSkillStep,
        'One.',
        { skill: 'beta' },
        'Two.',
        { skill: 'beta' },
        { skill: 'alpha' },
      ]);
      const agent = await prepareTestAgent(name, model.env);
      // Send the prompt unescaped, as a user would type it.
      const buildCommand = (plan) => ({ ...agent.connection.buildCommand(plan), input: plan.prompt });
      const options = {
        workspace: createAgentWorkspace(name),
        permissions: READ_ONLY_PERMISSIONS,
        limits: { turns: 9 },
      };
      const runner = new AgentRunner({ ...agent, connection: { ...agent.connection, buildCommand } }, options);
      onTestFinished(() => runner.close());
      for (const prompt of ['поправь <b>шапку</b>', explicitSkillPrompt, 'and then\nthe rest'])
        await runner.runSession(prompt);

      const transcript = await readStoredSession(name, runner, model.env);
      expect(transcript).toContain('BODY-OF-alpha');
      expect(AGENTS[name].readTranscript(`${transcript}{"cut off`)).toEqual([
        { request: 'поправь <b>шапку</b>' },
        { request: 'and then\nthe rest', skill: 'beta' },
      ]);
    },
  );
});
