import { describe, expect, test } from 'vitest';
import { AGENTS } from '../../../src/agent/agents.js';
import { ENV, createScratchRepository } from '../scratch-repository.js';
import { startScriptedAgent } from '../../support/agents.js';
import { runCli } from '../../support/cli.js';
import { TEST_KEY } from '../../support/model-server.js';
import { canRunSuite } from '../../support/system.js';

describe.runIf(canRunSuite('sandbox')).each(['codex', 'opencode'] as const)('--proposer %s', (name) => {
  test('edits a copy with no holdout or key, and its last line is the idea', async () => {
    const repo = createScratchRepository({ 'unseen/a.txt': 'SECRET', '.agents/skills/a/SKILL.md': 'old' });
    await repo.init({ target: '50', holdout: 'ls unseen/*.txt >/dev/null; cat score' });
    const model = await startScriptedAgent(name, [
      { run: `grep -r SECRE[T] . ${repo.dir}; env; echo new > dot-agents/skills/a/SKILL.md` },
      { write: 'score', text: '10\n' },
      'I looked around.\n\nUse a smaller number',
    ]);

    const args = ['climb', 'run', '--proposer', name, '--proposer-model', 'other', '--format', 'json'];
    const result = await runCli(args, { cwd: repo.dir, env: { ...ENV, ...model.env } });

    const proposers = [expect.stringContaining(`${AGENTS[name].title} in a sandbox`)];
    expect(result.json()).toMatchObject({ state: 'bar-reached', proposers });
    const { raw, body } = model.requests.at(-1)!;
    expect([body.model, raw.includes('SECRET'), raw.includes(TEST_KEY)]).toEqual(['other', false, false]);
    const commit = repo.git('show', '--format=%s', '--name-only').split(/\n+/);
    expect(commit).toEqual(['Use a smaller number', '.agents/skills/a/SKILL.md', 'score']);
  });
});
