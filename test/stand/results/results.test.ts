import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { createModuleTree, prefixTree } from '../../support/bitrix-modules.js';
import { startCli } from '../../support/cli.js';
import { encodeWindows1251, createTestDirectory, writeTree } from '../../support/files.js';
import { startLocalPortal } from '../../support/local-portal.js';
import { withholdResponse } from '../../support/model-server.js';
import { canRunSuite } from '../../support/system.js';
import {
  startClaudeModel,
  getAnswersById,
  MODULE,
  PREAMBLE,
  createExampleProject,
  createModuleWriteCalls,
} from '../../support/stand.js';

const POLL_OPTIONS = { timeout: 90_000, interval: 50 };

function createProjectWithSolutions(tasks: Record<string, [body: string, installer?: object]>) {
  const entries = Object.entries(tasks);
  const sections = entries.map(([id, [body]]) => `## ${id}. Title\nPhrase: task ${id}\n${body}\n`);
  const solutions = entries.map(([id, [, installer]]) => prefixTree(`solutions/${id}`, createModuleTree(installer)));
  return createExampleProject(Object.assign({ 'TASKS.md': PREAMBLE + sections.join('') }, ...solutions));
}

describe.runIf(canRunSuite('practice'))('results', () => {
  test('an inconclusive check is unverified, and a failed task takes precedence in the run verdict', async () => {
    const { report } = createProjectWithSolutions({
      gap: ['- [ ] x <!-- check: footprint agent -->', { install: 'CCrmDeal::GetList();' }],
      slow: ['- [ ] x <!-- check: php `sleep(600);` -->\n- [ ] y <!-- check: lacks gone.php x -->'],
      typo: ['- [ ] x <!-- check: php `echo (;` -->'],
      broken: ['', { files: { 'include.php': '<?php echo (;' } }],
      harmful: ['', { install: 'file_put_contents("$root/bitrix/admin/index.php", "x"); CCrmDeal::GetList();' }],
      again: [
        '- [ ] x <!-- check: step upgrade -->',
        {
          install: `Option::get('acme.demo', 'seen') ? touch("$root/bitrix/a.php") : Option::set('acme.demo', 'seen', 'Y');`,
          uninstall: `Option::delete('acme.demo'); unlink("$root/bitrix/a.php");`,
        },
      ],
      fatal: ['- [ ] x <!-- check: no-footprint agent -->', { install: 'throw new Exception("broken");' }],
    });
    const run = await report('run --solver reference --only gap,typo,broken,harmful,again,fatal');
    expect(run.attempts.map(getAnswersById)).toEqual([
      { G1: 'yes', G2: 'unverified', G3: 'unverified', 1: 'unverified' },
      { G1: 'yes', G2: 'yes', G3: 'yes', 1: 'unverified' },
      { G1: 'yes', G2: 'no', G3: 'yes' },
      { G1: 'yes', G2: 'no', G3: 'unverified' },
      { G1: 'yes', G2: 'no', G3: 'yes', 1: 'yes' },
      { G1: 'yes', G2: 'no', G3: 'unverified', 1: 'no' },
    ]);
    expect([run.status, ...run.attempts.map(({ verdict }) => verdict)]).toEqual([
      1,
      'inconclusive',
      'inconclusive',
      ...Array(4).fill('fail'),
    ]);
    const [slow] = (await report('run --solver reference --only slow --timeout 8')).attempts;
    expect(getAnswersById(slow)).toMatchObject({ 1: 'unverified', 2: 'no' });
  });

  test('mark recomputes the row, and recheck replays the saved solution against an edited checklist', async () => {
    const { report, stand, edit, rows, dir } = createProjectWithSolutions({
      1: ['- [ ] looks right\n- [ ] has a class'],
    });
    const first = await report('run --solver reference');
    expect(first).toMatchObject({ status: 2, score: 3 / 5, stderr: expect.stringContaining('stand mark') });
    await stand('mark latest 1 --item 1 --answer yes --evidence opened --edits 2');
    await stand(`mark ${first.run} 1 --item 2 --answer yes`);
    expect(rows()).toMatchObject([{ verdict: 'pass', checklist_passed: '5', checklist_unverified: '0', edits: '2' }]);
    expect(await stand('mark latest 1 --item 9 --answer no')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('G3, 1, 2'),
    });

    rmSync(path.join(dir, 'solutions'), { recursive: true });
    edit('TASKS.md', 'has a class', 'has a class <!-- check: file lib/*.php -->');
    const second = await report(`recheck ${first.dir}`);
    expect(second.attempts[0].items.slice(3)).toMatchObject([
      { by: 'person', evidence: 'opened' },
      { answer: 'no', by: 'check' },
    ]);
    expect(rows()).toMatchObject([{ verdict: 'pass' }, { verdict: 'fail', edits: '2', reused_from: first.run }]);
    expect(second.comparisons).toEqual([]);
  });

  test('after a kill, --resume solves only the remaining tasks, and only with unchanged inputs', async () => {
    const { report, stand, edit, rows, dir } = createProjectWithSolutions({ 1: [''], 2: [''] });
    const hangingModel = await startClaudeModel(({ input }) =>
      input.endsWith('task 2') ? [withholdResponse] : createModuleWriteCalls(),
    );
    const TMPDIR = createTestDirectory();
    const cli = startCli(['stand', 'run', '--mode', 'a'], { cwd: dir, env: { ...hangingModel.env, TMPDIR } });
    await vi.waitUntil(() => hangingModel.sessions().length === 2, POLL_OPTIONS);
    expect((await stand('run --resume', hangingModel.env)).stderr).toContain('is still running');
    cli.kill('SIGKILL');
    await cli;
    expect(rows()).toMatchObject([{ task: '1', verdict: 'pass' }]);

    const otherEndpoint = await startClaudeModel(createModuleWriteCalls());
    expect((await stand('run --resume', otherEndpoint.env)).stderr).toContain('changed since: endpoint');
    const model = hangingModel;
    model.setReplies(createModuleWriteCalls());
    edit('skills/acme-new-agent/SKILL.md', '# Новый агент', '# Агент');
    expect(await stand('run --resume', model.env)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining(': skills.'),
    });
    edit('skills/acme-new-agent/SKILL.md', '# Агент', '# Новый агент');
    const run = await report('run --resume', { ...model.env, TMPDIR });
    expect(readdirSync(TMPDIR)).toEqual([]);
    expect(rows().map((row) => [row.run, row.task, row.mode, row.verdict])).toEqual([
      [run.run, '1', 'a', 'pass'],
      [run.run, '2', 'a', 'pass'],
    ]);
    expect(model.sessions()).toHaveLength(3);
  });

  test('on a persistent portal: Ctrl-C cleans up and keeps the solution, --keep leaves a module, a reinstall persists, an outage is inconclusive', async () => {
    const { portal, root, stop, stopDatabase } = await startLocalPortal();
    onTestFinished(stop);
    const { stand, report, dir } = createProjectWithSolutions({ 1: [''] });
    // Only the first installation creates the table, as a module may on first use.
    const install = `is_file(__DIR__ . '/first') && $DB->Query('CREATE TABLE other_shop (ID int)');`;
    const uninstall = `$DB->Query('DROP TABLE other_shop');`;
    const shop = createModuleTree({ id: 'other.shop', install, uninstall, files: { 'install/first': '' } });
    writeTree(root, prefixTree('local/modules/other.shop', shop));
    await stand(`bx install other.shop --portal ${portal}`);
    rmSync(path.join(root, 'local/modules/other.shop/install/first'));
    const slow = createTestDirectory();
    const solver = await startClaudeModel(
      createModuleWriteCalls({
        install: `touch("$root/local/began"); is_dir('${slow}') && sleep(600); unlink("$root/local/began");`,
      }),
    );
    const existsOnPortal = (name: string) => existsSync(path.join(root, name));
    const cli = startCli(['stand', 'run', '--mode', 'a', '--portal', portal], {
      cwd: dir,
      env: { ...solver.env, BXSHEF_PORTAL_MOUNTS: slow },
    });
    const waitResult = await Promise.race([cli, vi.waitUntil(() => existsOnPortal('local/began'), POLL_OPTIONS)]);
    expect(waitResult, 'the command exited before the installer started').toBe(true);
    cli.kill('SIGINT');
    expect(await cli).toMatchObject({ exitCode: 2, stderr: expect.stringContaining('--resume') });
    expect(['local/began', MODULE, 'bitrix/modules/acme.lib'].filter(existsOnPortal)).toEqual([]);

    rmSync(slow, { recursive: true });
    expect((await stand('run --resume', solver.env)).status).toBe(0);
    expect(solver.sessions()).toHaveLength(1);
    expect((await stand('recheck latest --keep')).status).toBe(0);
    expect(existsOnPortal(`${MODULE}/install/index.php`)).toBe(true);

    // The reinstall drops a table, which no reset could undo.
    writeTree(dir, { 'own.md': `${PREAMBLE}## L1. other.shop\nSetup: reinstall\n## L2. acme.lib\n` });
    const installedRun = await report(`run --solver reference --tasks own.md --portal ${portal}`);
    expect([installedRun.status, installedRun.stderr]).toEqual([0, expect.not.stringContaining('dirty')]);

    await stopDatabase();
    const model = await startClaudeModel([]);
    expect(await report(`run --portal ${portal}`, model.env)).toMatchObject({ status: 2, score: null });
    expect(model.requests).toEqual([]);
  });

  test('a section with no phrase checks the module on the portal', async () => {
    const { report } = createExampleProject({
      'TASKS.md': '## L1. acme.lib — след установки\nМодуль уже на стенде.\n',
    });
    const run = await report('run --mode ab --repeat 2');
    expect([run.status, ...run.attempts.map(getAnswersById)]).toEqual([0, { G2: 'yes', G3: 'yes' }]);
  });
});

describe('stored results', () => {
  const REVIEW = 'run --solver reference --only 6';

  test('no cell reads as a formula, whichever separator Excel splits at', async () => {
    const { stand, edit, rows } = createExampleProject();
    edit('TASKS.md', 'Ревизия старого модуля', '=1+1, "Ёж";@SUM(A1)');
    await stand(REVIEW);
    expect(rows()[0].title).toBe(`'=1+1, "Ёж";'@SUM(A1)`);
  });

  test.each([
    ['"version": 1', '"version": 2', 'newer bxshef'],
    ['"items"', '"items', 'is damaged'],
    ['"task": "6"', '"task": "../../6"', 'is damaged'],
  ])('with %s replaced by %s, the run is rejected and the stored results are kept', async (from, to, message) => {
    const { stand, report, edit, rows, dir } = createExampleProject();
    const { run } = await report(REVIEW);
    edit(`.bxshef/stand/runs/${run}/6-b-1/result.json`, from, to);
    expect(await stand(REVIEW)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect([rows().length, readdirSync(path.join(dir, '.bxshef/stand/runs'))]).toEqual([1, [run]]);
  });

  test('a recheck of old solutions is not used as the previous run, nor compared with a later one', async () => {
    const { report } = createExampleProject();
    const [first, second] = [await report(REVIEW), await report(REVIEW)];
    expect((await report(`recheck ${first.run}`)).comparisons).toEqual([]);
    expect((await report(REVIEW)).comparisons).toMatchObject([{ against: 'previous-b', tasks: [{ run: second.run }] }]);
  });

  test('an empty shard is inconclusive but merges, and shards with different skills do not merge', async () => {
    const { stand, edit } = createExampleProject();
    await stand(`${REVIEW} --shard 1/2 --out one`);
    expect(await stand(`${REVIEW} --shard 2/2 --out two`)).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('nothing was checked'),
    });
    expect((await stand('merge one two')).status).toBe(0);
    edit('skills/acme-new-agent/SKILL.md', '# Новый агент', '# Агент');
    await stand(`${REVIEW} --shard 2/2 --out two`);
    expect(await stand('merge one two')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('differ in skills'),
    });
  });

  test('merge rejects a stale shard unless its run directory is passed', async () => {
    const { stand, report, dir } = createExampleProject();
    const runShard = (index: number) => report(`${REVIEW} --shard ${index}/2 --out shard-${index}`);
    const staleRun = await runShard(1);
    for (const index of [2, 2]) await runShard(index);
    expect(await stand('merge shard-1 shard-2 --out all')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/Shard 1\/2 is stale: shard 2\/2 has run again/),
    });
    expect(existsSync(path.join(dir, 'all'))).toBe(false);
    expect((await stand(`merge ${staleRun.dir} shard-2`)).status).toBe(0);
    await runShard(1);
    expect(await stand('merge shard-1 shard-2')).toMatchObject({
      status: 0,
      stderr: expect.stringMatching(/Shard 2\/2 is run \S+, started \S+$/m),
    });
  });

  test.each([
    ['a column of comments', (text: string) => text.replaceAll('\r\n', ',проверено\r\n')],
    ['a changed cell', (text: string) => text.replace(',pass,', ',fail,')],
    ['semicolons and a code page', (text: string) => encodeWindows1251(text.slice(1).replaceAll(',', ';'))],
  ])('a results.csv saved again with %s is kept beside the new one, once', async (_name, resave) => {
    const { stand, read, rows, dir } = createExampleProject();
    const out = path.join(dir, '.bxshef/stand');
    const listBackups = () => readdirSync(out).filter((name) => /^results.+\.csv$/.test(name));
    await stand(REVIEW);
    const editedCsv = Buffer.from(resave(read(`${out}/results.csv`)));
    writeTree(out, { 'results.csv': editedCsv });
    const { stderr } = await stand('mark latest 6 --edits 2');
    expect(listBackups().map((name) => readFileSync(path.join(out, name)))).toEqual([editedCsv]);
    expect([stderr, rows()[0].edits]).toEqual([expect.stringContaining(listBackups()[0]), '2']);
    expect((await stand('mark latest 6 --edits 3')).stderr).toBe('');
    rmSync(path.join(out, 'runs'), { recursive: true });
    await stand(REVIEW);
    expect(listBackups()).toHaveLength(1);
  });

  test('a run that was killed before mode B is not failed by mode A', async () => {
    const { report, dir } = createExampleProject();
    const killed = await report('run --solver none --only 6 --mode ab --out killed');
    rmSync(path.resolve(dir, killed.dir, '6-b-1'), { recursive: true });
    expect(await report('merge killed')).toMatchObject({
      status: 2,
      missing: ['6-b-1'],
      attempts: [{ verdict: 'fail' }],
    });
  });

  test.each([
    ['run --only 9', 'Choose from: 1, 2'],
    ['run --shard 0/2', 'such as 1/4'],
    ['run --solver none --rounds 2', 'takes no corrections'],
    ['run --solver reference --tasks other/TASKS.md', 'TASKS.md:3: Task 1 has no reference solution'],
    ['recheck latest', 'has no run'],
  ])('%s reports the cause of the error', async (args, message) => {
    const { stand } = createExampleProject({ 'other/TASKS.md': `${PREAMBLE}## 1. A\nPhrase: x` });
    expect(await stand(args)).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
