import { describe, expect, onTestFinished, test } from 'vitest';
import { createLegacyTicketFile } from '../support/feedback.js';
import { createTestDirectory, writeTree } from '../support/files.js';
import { startLocalPortal } from '../support/local-portal.js';
import { startOpenAiServer } from '../support/model-server.js';
import { canRunSuite } from '../support/system.js';
import { getFieldsFixtureName } from './fields.js';
import { createModuleFiles, PREAMBLE, startSelectorServer, getSkillPath, SKILLS } from './project.js';
import { describeEachRelease, isRecorded, readFixture, RECORDING } from './releases.js';
import { createWorkspace } from './workspace.js';

// Checks the JSON fields of commands that read no stored file. The other tests in this directory check the commands
// that they run.

const TASKS = `${PREAMBLE}## 1. Mail\nPhrase: Send a letter.\nExpected skill: \`acme-mail\`\n- [ ] has a queue\n- [ ] reads well\n`;
const LEAKY_INSTALL = `global $DB; $root = $_SERVER["DOCUMENT_ROOT"];
  $DB->Query("CREATE TABLE IF NOT EXISTS acme_demo_queue (ID int PRIMARY KEY)");
  COption::SetOptionString("acme.demo", "size", "7");
  CAgent::AddAgent("undefined_agent();", "acme.demo");
  CAgent::AddAgent("rtrim('');", "main");
  RegisterModuleDependences("main", "OnAfterUserAdd", "acme.demo", "Acme", "added");
  (new CUserTypeEntity())->Add(["ENTITY_ID" => "USER", "FIELD_NAME" => "UF_ACME", "USER_TYPE_ID" => "string"]);
  touch("$root/bitrix/modules/main/acme.php");`;

const startModelWithAnswer = async (answer: object) => (await startOpenAiServer(() => JSON.stringify(answer))).env;

describeEachRelease((release) => {
  const createProject = (files = {}) => createWorkspace({ ...SKILLS, ...files }, {}, release);

  test('lint and doctor', async () => {
    const workspace = createProject();
    workspace.edit(getSkillPath('acme-mail'), 'Call', '`Other\\Thing` or `Acme\\Lib\\Clock::nov()`. Call');
    workspace.edit(getSkillPath('acme-cron'), 'Helps with', 'Helps: with');
    expect(await workspace.json('lint', 'lint --verbose', 1)).toMatchObject({ skills: 3 });
    expect((await workspace.json('lint, fixed', 'lint --fix', 1)).errors).toBe(1);
    // With an empty PATH directory, the result is the same on every machine.
    await workspace.json('doctor', 'doctor', 0, { PATH: createTestDirectory() });
  });

  test('eval by words, with an outage, of one phrase, and its suggestions', async () => {
    const workspace = createProject({ 'skills/acme-quiet/SKILL.md': '---\nname: acme-quiet\n---\n' });
    expect(await workspace.json('eval', 'eval')).toMatchObject({ provider: 'offline', gate: 'not-enforced' });
    const failingServer = await startOpenAiServer(() => ({ status: 500 }));
    const outage = await workspace.json('eval, outage', 'eval --retries 0 --only shop', 2, failingServer.env);
    expect(outage).toMatchObject({ gate: 'inconclusive', score: null });
    await workspace.json('eval try, words', 'eval try letter');
    await workspace.json('eval try', 'eval try letter', 0, (await startSelectorServer()).env);
    const phrases = {
      self: ['Notify a buyer'],
      neighbour: [{ input: 'Tidy up', expected: 'acme-cron' }],
      none: ['Paint it'],
    };
    await workspace.json('eval suggest', 'eval suggest acme-mail --write', 0, await startModelWithAnswer(phrases));
  });

  test('eval harvest and confirm', async () => {
    const ticket = createLegacyTicketFile(new Date().toISOString(), {
      title: 'Notify a buyer',
      context: { skill: 'acme-mail' },
    });
    const workspace = createProject({ 'tickets/1.json': ticket });
    expect((await workspace.json('eval harvest', 'eval harvest tickets --write')).phrases).toHaveLength(1);
    expect(await workspace.json('eval confirm', 'eval confirm --all')).toMatchObject({ confirmed: 1 });
  });

  test("a climb's judge and the stand's plan", async () => {
    const workspace = createProject({ 'TASKS.md': TASKS, 'rubric.md': 'Short.' });
    const judge = await startModelWithAnswer({ score: 70, notes: ['Cut it.'] });
    expect((await workspace.json('climb judge', 'climb judge TASKS.md --rubric rubric.md', 0, judge)).score).toBe(70);
    await workspace.json('stand plan', 'stand plan');
    const checks = await startModelWithAnswer({ items: [{ id: '1', checks: ['file lib/Queue.php', 'nonsense'] }] });
    await workspace.json('stand plan, draft', 'stand plan --draft', 0, checks);
  });

  describe.runIf(canRunSuite('practice'))('on a portal', () => {
    test('verify, and each command of bx', async () => {
      const { portal, root, stop } = await startLocalPortal({ adopt: false });
      onTestFinished(stop);
      const module = createModuleFiles('local/modules/acme.demo', 'acme.demo', { install: LEAKY_INSTALL });
      const workspace = createWorkspace(
        { ...module, '.bxshef.json': JSON.stringify({ stand: { portal } }) },
        { BXSHEF_TRUST_CONFIG: '1' },
        release,
      );
      await workspace.run('stand adopt');
      const verified = await workspace.json('stand verify', 'stand verify local/modules/acme.demo', 1);
      expect(verified).toMatchObject({
        verdict: 'defects',
        installed: true,
        coreTouched: ['bitrix/modules/main/acme.php'],
      });
      expect(verified.leftovers.map(({ kind }) => kind)).toEqual(
        expect.arrayContaining(['file', 'option', 'agent', 'event', 'uf', 'table']),
      );

      writeTree(root, { ...module, 'page.php': '<?php echo "page";' });
      const commands = [
        ...['install', 'status', 'footprint', 'agents', 'options', 'run-agent', 'upgrade'].map((command) => [
          command,
          'acme.demo',
        ]),
        ...[
          ['uf', 'UF_ACME'],
          ['sql', 'SELECT ID FROM b_module'],
          ['php', 'echo 1;'],
          ['render', '/page.php'],
          ['snapshot'],
        ],
        ...['uninstall', 'reset'].map((command) => [command, 'acme.demo']),
      ];
      for (const args of commands)
        await workspace.json(`stand bx, ${args[0]}`, ['stand', 'bx', ...args], args[0] === 'run-agent' ? 1 : 0);
      await workspace.json('stand bx', 'stand bx status acme.demo');
    });

    test('selftest', async () => {
      expect(await createWorkspace({}, {}, release).json('stand selftest', 'stand selftest')).toMatchObject({
        passed: true,
      });
    });
  });

  test.skipIf(RECORDING)('every command that printed JSON has its fields recorded', () => {
    const commands = readFixture(release, 'surface').allowed.flatMap(
      (fact) => /(.*) --format takes json$/.exec(fact)?.[1] ?? [],
    );
    expect(commands.filter((command) => !isRecorded(release, getFieldsFixtureName(command)))).toEqual([]);
  });
});
