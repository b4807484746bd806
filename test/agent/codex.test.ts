import { writeFileSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { captureSkillListing } from '../../src/agent/listing.js';
import { startScriptedAgent } from '../support/agents.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { canRunSuite } from '../support/system.js';
import { prepareTestAgent, createAgentRunner, formatSkillFile } from '../support/agent-runner.js';

describe.runIf(canRunSuite('sandbox')).each([
  ['its own model', ''],
  ['another model', 'scripted'],
])('Codex with %s', (_model, BXSHEF_EVAL_MODEL) => {
  it("counts each skill that it read once, whatever the command's outcome", async () => {
    const { env } = await startScriptedAgent('codex', [
      { run: 'cat .agents/skills/alpha/SKILL.md; touch denied' },
      { run: 'cat .agents/skills/gamma/SKILL.md' },
      { run: 'cat .agents/skills/beta/SKILL.md; false' },
    ]);
    const { actions } = await (await createAgentRunner('codex', { ...env, BXSHEF_EVAL_MODEL })).runSession('Go.');
    expect(actions.flatMap(({ skillsTaken }) => skillsTaken)).toEqual(['alpha', 'beta']);
  });

  it('fails, instead of continuing without a shell, if its own sandbox cannot start', async () => {
    const { env } = await startScriptedAgent('codex', [{ run: 'ls' }]);
    const BXSHEF_CODEX = path.join(createTestDirectory(), 'codex');
    const restrictedBubblewrap = 'bwrap --dev-bind / / --unshare-user --uid 1000 --disable-userns';
    const script = `#!/bin/sh\nexec ${restrictedBubblewrap} '${process.execPath}' '${env.BXSHEF_CODEX}' "$@"`;
    writeFileSync(BXSHEF_CODEX, script, { mode: 0o755 });
    const { failure } = await (
      await createAgentRunner('codex', { ...env, BXSHEF_CODEX, BXSHEF_EVAL_MODEL })
    ).runSession('Go.');
    expect(failure).toMatchObject({
      kind: 'setup',
      message: expect.stringContaining('its own sandbox fails (bwrap: '),
    });
  });
});

it.runIf(canRunSuite('sandbox')).each([
  [480, false],
  [500, true],
])(
  'lint and Codex agree on whether 20 descriptions of %i Cyrillic letters are truncated',
  async (letterCount, isTruncated) => {
    const description = 'я'.repeat(letterCount);
    const names = Array.from({ length: 20 }, (_, index) => `s${10 + index}`);
    const cwd = createTestDirectory(
      Object.fromEntries(names.map((name) => [`.agents/skills/${name}/SKILL.md`, formatSkillFile(name, description)])),
    );
    const { env } = await startScriptedAgent('codex', []);

    const listing = await captureSkillListing(
      await prepareTestAgent('codex', { ...env, BXSHEF_CODEX_DESCRIPTIONS: '1' }),
      cwd,
    );
    const { findings } = (await runCli(['lint', '--format', 'json'], { cwd })).json();

    const hasWarning = findings.some(({ rule, message }) => rule === 'listing-budget' && message.includes('Codex'));
    expect([listing!.get('s10') !== description, hasWarning]).toEqual([isTruncated, isTruncated]);
  },
);
