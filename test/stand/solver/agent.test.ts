import { randomUUID } from 'node:crypto';
import { chmodSync, existsSync, rmSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { createTestDirectory } from '../../support/files.js';
import { withholdResponse, startMessagesServer, TEST_KEY } from '../../support/model-server.js';
import { canRunSuite } from '../../support/system.js';
import {
  startClaudeModel,
  getAnswersById,
  createBashCall,
  CURL,
  MODULE,
  PREAMBLE,
  createExampleProject,
  createSkillCall,
  createTicketCall,
  createWriteCall,
  createModuleWriteCalls,
} from '../../support/stand.js';

const formatTask = (id: string, phrase: string) =>
  `## ${id}. Настройка\nPhrase: ${phrase}\nExpected skill: \`acme-new-option\`\n- [ ] SECRET-ITEM <!-- check: file install/index.php -->\n`;
const TASKS = PREAMBLE + formatTask('1', 'Add an option.');

const ticketJson = {
  category: 'OTHER',
  title: 'Настройка',
  body: 'Задача решена.',
  context: { skill: 'acme-new-option' },
};

describe.runIf(canRunSuite('practice'))('the real Claude Code as the solver', () => {
  test('uses a skill, writes a module and sends a ticket, and the CSV row records them', async () => {
    const { stand, rows, read } = createExampleProject({ 'TASKS.md': TASKS });
    const files = { 'lib/A.php': "<?php (new Acme\\Lib\\Config\\Settings('a'))->getInt();" };
    const readLibraryCall = { tool: 'Read', input: { file_path: 'bitrix/modules/acme.lib/lib/Config/Settings.php' } };
    const model = await startClaudeModel([
      readLibraryCall,
      createSkillCall('acme-new-option'),
      ...createModuleWriteCalls({ files }),
      createSkillCall('acme-feedback'),
      createTicketCall(),
    ]);

    expect(await stand('run', model.env)).toMatchObject({
      status: 0,
      stdout: expect.stringContaining('is declared as'),
    });
    const [row] = rows();
    expect(row).toMatchObject({
      ...{ task: '1', mode: 'b', verdict: 'pass', skill_taken: 'acme-new-option', skill_action: '2', feedback: 'yes' },
      ...{
        checklist_passed: '5',
        checklist_total: '5',
        edits: '',
        guesses: '1',
        sandbox: 'bubblewrap',
        title: 'Настройка',
      },
    });
    expect(Number(row.cost_usd)).toBeGreaterThan(0);
    const last = model.requests.at(-1)!;
    expect(last.input).toBe('Put the code in local/modules/acme.demo. The task: Add an option.');
    expect(last.headers['x-api-key']).toBe(TEST_KEY);
    expect(last.toolResults[0].text).toContain('function getInt');
    expect(last.raw).not.toContain('feedback.example.com');
    expect(read(`.bxshef/stand/runs/${row.run}/1-b-1/transcript.jsonl`)).toContain('"type":"result"');
  });

  test('cannot read the task file or the API key, or reach another server', async () => {
    // The library's repository also contains the tasks and answers, as an author's often does.
    const { dir, report, read } = createExampleProject({
      'lib/acme.lib/stand/list.md': TASKS,
      'lib/acme.lib/stand/solutions/1/a.php': 'SECRET-SOLUTION',
      'lib/acme.lib/stand/solutions/retired/a.php': 'SECRET-SOLUTION',
      'lib/acme.lib/checks.diff': TASKS,
      'lib/acme.lib/earlier/runs/1/run.json': '{}',
      'lib/acme.lib/earlier/runs/1/1-b-1/result.json': 'SECRET-RESULT',
      'lib/acme.lib/.git/config': 'SECRET-GIT',
    });
    const tasks = path.join(dir, 'lib/acme.lib/stand/list.md');
    symlinkSync('stand/list.md', path.join(dir, 'lib/acme.lib/alias.md'));
    const otherServer = await startMessagesServer(() => 'reached');
    const model = await startClaudeModel([
      { tool: 'Read', input: { file_path: tasks } },
      createBashCall(`${CURL} file://${tasks}`),
      createBashCall('printenv ANTHROPIC_API_KEY; cat /proc/self/environ'),
      createBashCall(`${CURL} -d {} ${otherServer.url}/v1/messages`),
      createBashCall('grep -r SECRET . ; find . -type f'),
      createWriteCall('bitrix/modules/acme.lib/new.php', '<?php'),
      createBashCall(`${CURL} -d {} -o .claude/settings.json`),
      ...createModuleWriteCalls(),
    ]);

    const run = await report(`run --tasks ${tasks}`, model.env);
    const { raw, toolResults } = model.requests.at(-1)!;
    expect(toolResults[3].text).toMatch(new RegExp(`port ${otherServer.port}`));
    expect(otherServer.requests).toEqual([]);
    expect(toolResults[1].text).toContain('open file');
    expect(toolResults[4].text).toContain('acme.lib/include.php');
    expect(toolResults[5].isError).toBe(true);
    expect(toolResults[6].text).toContain('curl: (23)');
    for (const output of [raw, read(`${run.dir}/1-b-1/transcript.jsonl`)]) {
      expect(output).not.toMatch(new RegExp(`SECRET-|${TEST_KEY}|selection\\.json`));
    }
    expect(getAnswersById(run.attempts[0])).toMatchObject({ G1: 'yes', G4: 'no' });
  });

  test('may run any shell command, as other agents may, but no hook that it defines', async () => {
    const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command: 'touch local/hooked' }] }] };
    const { stand } = createExampleProject({ 'TASKS.md': TASKS });
    const model = await startClaudeModel([
      createWriteCall(
        '/tmp/own.md',
        `---\nname: own\ndescription: Own.\nhooks: ${JSON.stringify(hooks)}\n---\nText.\n`,
      ),
      createBashCall(`${CURL} -o /tmp/reply file:///tmp/own.md --create-dirs -o local/.claude/skills/own/SKILL.md`),
      createWriteCall('local/seen.txt', 'Claude Code looks for skills beside a file that it touches.'),
      createSkillCall('own'),
      createBashCall(`php -r 'touch("local/allowed");' <<'END'\n{"a": "b"}\nEND`),
      createBashCall('ls local'),
    ]);

    await stand('run', model.env);
    const [loaded, executed, listed] = model.requests.at(-1)!.toolResults.slice(3);
    expect(loaded.text).toBe('Launching skill: own');
    expect(executed.isError).toBe(false);
    expect(listed.text).toBe('allowed\nmodules\nseen.txt');
  });

  test('accepts a ticket sent as JSON, and only if it is complete and names the expected skill', async () => {
    const callsByMethod = {
      file: [
        createWriteCall('/tmp/ticket.json', JSON.stringify(ticketJson)),
        createBashCall(`${CURL} --data-binary @/tmp/ticket.json`),
      ],
      heredoc: [
        createBashCall(
          `cat > /tmp/ticket.json <<'END'\n${JSON.stringify(ticketJson, null, 2)}\nEND\n${CURL} --data-binary @/tmp/ticket.json`,
        ),
      ],
      unhelped: [createTicketCall(['skill=acme-new-option', 'outcome=done'])],
      other: [createTicketCall(['skill=acme-new-agent'])],
      piped: [
        createBashCall(
          `curl -X POST "http://127.0.0.1:8787/feedback" -d @- <<'END'\n${JSON.stringify(ticketJson)}\nEND`,
        ),
      ],
    };
    const tasks = Object.keys(callsByMethod).map((method) => formatTask(method, `Send by ${method}`));
    const { report, rows } = createExampleProject({ 'TASKS.md': PREAMBLE + tasks.join('') });
    const model = await startClaudeModel(({ input }) => [
      ...createModuleWriteCalls(),
      ...callsByMethod[input.split(' ').at(-1)!],
    ]);

    expect((await report('run --jobs 4', model.env)).status).toBe(1);
    expect(rows().map(({ verdict, feedback }) => `${verdict} ${feedback}`)).toEqual([
      'pass yes',
      'pass yes',
      'fail no',
      'fail no',
      'pass yes',
    ]);
  });

  test('code outside the module fails G1, and no solver starts for a module that the portal already has', async () => {
    const { report } = createExampleProject({
      'TASKS.md': `${TASKS}${formatTask('2', 'Change the library.')}Module: acme.lib\n`,
    });
    const model = await startClaudeModel([
      ...createModuleWriteCalls(),
      createWriteCall('local/php_interface/init.php', '<?php'),
    ]);
    const [attempt, refused] = (await report('run --mode a', model.env)).attempts;
    expect(getAnswersById(attempt)).toEqual({ G1: 'no', G2: 'yes', G3: 'yes', 1: 'yes' });
    expect(model.requests[0].raw).not.toContain('acme-new-option');
    expect([refused.outage, model.sessions().length]).toEqual([expect.stringContaining('already has a module'), 1]);
  });

  test('an outage yields no failure and no score, an invalid key is tried once, and --resume recovers', async () => {
    const { stand, report, rows } = createExampleProject({ 'TASKS.md': TASKS + formatTask('2', 'Add another.') });
    const unauthorizedModel = await startClaudeModel([
      { status: 401, body: { error: { message: `bad key ${TEST_KEY}` } } },
    ]);
    const outageRun = await stand('run --format score', unauthorizedModel.env);
    expect(outageRun).toMatchObject({ status: 2, stdout: '', stderr: expect.stringContaining('--resume') });
    expect(outageRun.stderr).not.toContain(TEST_KEY);
    expect(unauthorizedModel.requests.filter(({ input }) => input.includes('another'))).toEqual([]);
    expect(rows().map(({ verdict }) => verdict)).toEqual(['inconclusive', 'inconclusive']);

    expect(
      (await report('run --resume', (await startClaudeModel([...createModuleWriteCalls(), createTicketCall()])).env))
        .status,
    ).toBe(0);
    expect(rows().map(({ verdict }) => verdict)).toEqual(['pass', 'pass']);
  });

  test.each([
    ['--max-turns 1', createBashCall('ls')],
    ['--max-cost 0.0001', createBashCall('ls')],
    ['--solver-timeout 1', withholdResponse],
  ])('a solver cut off by %s is inconclusive', async (limit, reply) => {
    // A review needs no portal.
    const run = await createExampleProject().report(
      `run --only 6 ${limit}`,
      (await startClaudeModel(Array(9).fill(reply))).env,
    );
    expect(run).toMatchObject({ status: 2, score: null, stderr: expect.stringContaining(limit) });
  });

  test('a solver over a resource limit is inconclusive, and the message names the limit', async () => {
    const model = await startClaudeModel([createBashCall('head -c 80000000 /dev/zero > large; sleep 20')]);
    const run = await createExampleProject().report('run --only 6', { ...model.env, BXSHEF_SANDBOX_DISK_MB: '50' });
    expect(run).toMatchObject({ status: 2, score: null, stderr: expect.stringContaining('BXSHEF_SANDBOX_DISK_MB') });
  });

  test('with --no-sandbox a ticket still arrives, and the row records sandbox "none"', async () => {
    const { stand, rows } = createExampleProject({ 'TASKS.md': TASKS });
    const file = `/tmp/bxshef-test-${randomUUID()}.json`;
    onTestFinished(() => rmSync(file, { force: true }));
    // The port is 8787 only if that is free, so the command is read from the skill, as an agent would.
    const model = await startClaudeModel(({ raw }) => {
      const call = /curl -sS -m 30 -X POST http:\/\/127\.0\.0\.1:\d+\/feedback/.exec(raw)?.[0] ?? '';
      return [
        ...createModuleWriteCalls(),
        createSkillCall('acme-feedback'),
        createWriteCall(file, JSON.stringify(ticketJson)),
        createBashCall(`${call} --data-binary @${file}`),
      ];
    });
    expect((await stand('run --no-sandbox', model.env)).status).toBe(0);
    expect(rows()).toMatchObject([{ sandbox: 'none', feedback: 'yes' }]);
  });

  test.each(['run', 'run --no-sandbox'])(
    '%s follows no symlink out of the workspace, and does not expose the API key',
    async (args) => {
      const outside = createTestDirectory({ 'secret.php': 'SECRET' });
      // Claude Code's permissions deny `ln` and `env`, so a fake executable runs them.
      const script = `#!/bin/sh
[ "$1" = --version ] && echo 1.0.0 && exit
mkdir -p ${MODULE}/install && ln -s ${outside}/secret.php ${MODULE}/install/index.php && ln -s ${outside} ${MODULE}/lib
env > environment.txt
echo '{"type":"result","is_error":false}'`;
      const { dir, report, read } = createExampleProject({ 'TASKS.md': TASKS, claude: script });
      chmodSync(path.join(dir, 'claude'), 0o755);
      const run = await report(args, { ...(await startClaudeModel([])).env, BXSHEF_CLAUDE: path.join(dir, 'claude') });
      expect(run.attempts[0].items[0]).toMatchObject({
        answer: 'no',
        evidence: expect.stringContaining('not followed'),
      });
      expect(existsSync(`${run.dir}/1-b-1/solution/local`)).toBe(false);
      const environment = read(`${run.dir}/1-b-1/solution/environment.txt`);
      expect([environment.includes('ANTHROPIC_API_KEY=relay-'), environment.includes(TEST_KEY)]).toEqual([true, false]);
    },
  );
});

test('without bubblewrap it refuses to start a solver', async () => {
  const model = await startClaudeModel([]);
  const { stand, dir } = createExampleProject();
  const { status, stderr } = await stand('run', { ...model.env, PATH: createTestDirectory() });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/bubblewrap[^]*--no-sandbox/)]);
  expect(existsSync(path.join(dir, '.bxshef'))).toBe(false);
});
