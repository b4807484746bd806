import { symlinkSync } from 'node:fs';
import { execaSync } from 'execa';
import { describe, expect, test } from 'vitest';
import { createModuleTree } from '../../support/bitrix-modules.js';
import { startScriptedAgent } from '../../support/agents.js';
import { createTestDirectory } from '../../support/files.js';
import { TEST_KEY } from '../../support/model-server.js';
import { canRunSuite } from '../../support/system.js';
import { MODULE, PREAMBLE, createExampleProject, createTicketCall } from '../../support/stand.js';

const TASKS = `${PREAMBLE}## 1. Option
Phrase: Add an option.
Expected skill: \`acme-new-option\`
- [ ] SECRET-ITEM <!-- check: file lib/A.php --> <!-- symptom: I found no class. -->
`;
const moduleWriteSteps = Object.entries(createModuleTree({})).map(([name, text]) => ({
  write: `${MODULE}/${name}`,
  text: String(text),
}));
const classWriteStep = { write: `${MODULE}/lib/A.php`, text: '<?php' };
/** Reads the port from the request `raw`: it is 8787 in the sandbox, but outside it only if that port is free. */
const createTicketStep = (raw: string) => ({
  run: createTicketCall().input.command.replace('8787', /127\.0\.0\.1:(\d+)\/feedback/.exec(raw)?.[1] ?? '8787'),
});

describe.runIf(canRunSuite('practice')).each(['codex', 'opencode'] as const)('--solver %s', (name) => {
  test('takes a skill, sends a ticket and is corrected in a round, with its tokens counted and no cost', async () => {
    const { dir, report, rows, read } = createExampleProject({ 'TASKS.md': TASKS });
    const model = await startScriptedAgent(name, [
      { run: `exec 2>&1; cat ${dir}/TASKS.md; env; grep -r SECRET .; echo x > .agents/own; find . -type f` },
      { skill: 'acme-new-option' },
      ...moduleWriteSteps,
      createTicketStep(''),
      'First try.',
      classWriteStep,
    ]);

    const run = await report(`run --solver ${name} --rounds 2`, model.env);

    expect(rows()).toMatchObject([
      {
        ...{ verdict: 'pass', solver: name, model: 'scripted', sandbox: 'bubblewrap', feedback: 'yes', rounds: '1' },
        ...{
          skill_taken: 'acme-new-option',
          skill_action: '2',
          cost_usd: '',
          tokens: `${model.requests.length * 110}`,
        },
      },
    ]);
    const { raw, toolResults } = model.requests.at(-1)!;
    expect(raw).toMatch(/First try[^]*I found no class/);
    expect(toolResults[0].text).toMatch(/Read-only file system[^]*acme\.lib\/include\.php/);
    for (const output of [raw, read(`${run.dir}/1-b-1/transcript.jsonl`)]) {
      expect(output).not.toMatch(new RegExp(`SECRET-|${TEST_KEY}|selection\\.json`));
    }
  });

  test('with --no-sandbox it writes only to its workspace, and a ticket still arrives', async () => {
    const { stand, rows, read } = createExampleProject({ 'TASKS.md': TASKS });
    const outside = createTestDirectory({ 'mine.txt': 'mine' });
    const model = await startScriptedAgent(name, ({ raw }) => [
      { write: `${outside}/mine.txt`, text: 'changed' },
      { write: 'bitrix/modules/acme.lib/include.php', text: 'LIBRARY-CHANGED' },
      { read: 'bitrix/modules/acme.lib/include.php' },
      ...moduleWriteSteps,
      classWriteStep,
      { skill: 'acme-feedback' },
      createTicketStep(raw),
    ]);

    expect((await stand(`run --solver ${name} --no-sandbox`, model.env)).status).toBe(0);
    expect([rows(), read(`${outside}/mine.txt`)]).toMatchObject([[{ sandbox: 'none', feedback: 'yes' }], 'mine']);
    expect(model.requests.at(-1)!.toolResults[2].text).toContain('<?php');
  });
});

test.runIf(canRunSuite('practice'))(
  'a solver with no known price is stopped by --max-tokens, and the run is inconclusive',
  async () => {
    const model = await startScriptedAgent('codex', Array(9).fill({ run: 'ls' }));
    // A review needs no portal.
    const run = await createExampleProject().report(
      'run --only 6 --solver codex --max-tokens 300 --max-cost 1',
      model.env,
    );
    expect(run).toMatchObject({
      status: 2,
      score: null,
      stderr: expect.stringContaining('cut off by --max-tokens 300'),
    });
    expect([run.stderr, model.requests.length]).toEqual([expect.stringContaining('No price is known for Codex'), 3]);
  },
);

test.runIf(canRunSuite('sandbox'))('OpenCode is not started in the sandbox without ripgrep', async () => {
  const { env } = await startScriptedAgent('opencode', []);
  const PATH = createTestDirectory();
  symlinkSync(execaSync('sh', ['-c', 'command -v bwrap']).stdout, `${PATH}/bwrap`);
  const { status, stderr } = await createExampleProject().stand('run --solver opencode', { ...env, PATH });
  expect([status, stderr]).toEqual([2, expect.stringContaining('apt-get install ripgrep')]);
});
