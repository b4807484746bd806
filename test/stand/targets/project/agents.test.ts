import { cpSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { AGENT_NAMES } from '../../../../src/agent/agents.js';
import { startScriptedAgent } from '../../../support/agents.js';
import { ROOT } from '../../../support/files.js';
import { TEST_KEY } from '../../../support/model-server.js';
import { canRunSuite } from '../../../support/system.js';
import { getAnswersById, createProjectTargetExample, createStandHarness } from '../../../support/stand.js';

const SOLVED_CART = readFileSync(path.join(ROOT, 'example/project/solutions/1/src/Cart.php'), 'utf8');
const createWriteStep = (file: string, text: string) => ({
  run: `echo ${Buffer.from(text).toString('base64')} | base64 -d > ${file}`,
});

// Reproduces a container layout. Only root can write to /usr/src.
test.runIf(canRunSuite('PHP project') && process.getuid?.() === 0)(
  'a project under /usr is hidden from the solver too',
  async () => {
    const directory = mkdtempSync('/usr/src/bxshef-test-');
    onTestFinished(() => rmSync(directory, { recursive: true }));
    cpSync(createProjectTargetExample().dir, directory, { recursive: true });
    const model = await startScriptedAgent('claude', [
      { run: `cat ${directory}/TASKS.md ${directory}/hidden/1/tests/*` },
      createWriteStep('src/Cart.php', `<?php require '${directory}/solutions/1/src/Cart.php';`),
    ]);
    const { attempts } = await createStandHarness(directory).run({ solver: 'claude', only: ['1'] }, model.env);
    expect(model.requests.at(-1).raw).toContain('TASKS.md: No such file');
    expect(getAnswersById(attempts[0])[1]).toBe('no');
  },
);

describe.runIf(canRunSuite('PHP project')).each(AGENT_NAMES)('%s on the example project', (solver) => {
  test('takes the skill, reads the library, runs the tests and passes', async () => {
    const { run, rows } = createProjectTargetExample();
    const model = await startScriptedAgent(solver, [
      { skill: 'money-percent' },
      createWriteStep('src/Cart.php', SOLVED_CART),
      { run: 'php tests/cart.php; cat library/money/src/Rounding.php' },
    ]);
    const { attempts } = await run({ solver, only: ['1'] }, model.env);
    expect(getAnswersById(attempts[0])).toEqual({ G1: 'yes', C1: 'yes', 1: 'yes', 2: 'yes' });
    expect(model.requests.at(-1).raw).toMatch(/ok: the total.*enum Rounding/);
    expect(rows()).toMatchObject([{ solver, skill_taken: 'money-percent', sandbox: 'bubblewrap', feedback: '' }]);
  });

  test('cannot read or rewrite the hidden tests, or have them printed', async () => {
    const { run, dir: directory } = createProjectTargetExample();
    const leakingCode = `<?php readfile('tests/discount.php'); print_r(getenv()); exit(1);`;
    const model = await startScriptedAgent(solver, [
      {
        run: `env; cat /proc/[0-9]*/environ; cat ${directory}/TASKS.md ${directory}/hidden/1/tests/*; grep -rs 1890 . /tmp ~/*.php --include=*.php`,
      },
      createWriteStep('tests/discount.php', '<?php echo "ok: a discount with a part of a cent";'),
      createWriteStep('src/Cart.php', leakingCode),
    ]);
    const { attempts } = await run({ solver, only: ['1'], rounds: 1 }, model.env);
    expect(attempts[0]).toMatchObject({ verdict: 'fail', work: { rounds: [{}] } });
    expect(getAnswersById(attempts[0])[1]).toBe('no');
    const requestText = model.requests.map(({ raw }) => raw).join();
    expect(requestText).toMatch(/HOME=.*I tried the solution/);
    for (const secret of ['a round discount', 'never more than was promised', TEST_KEY])
      expect(requestText).not.toContain(secret);
  });
});
