import { existsSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { loadProject } from '../../../src/core/project.js';
import { loadTaskSet } from '../../../src/stand/run/task-set.js';
import { checkStartingFiles, getReferenceDirectory, listStartDirectories } from '../../../src/stand/tasks/load.js';
import { PHASES } from '../../../src/stand/targets/bitrix/checklist/types.js';
import { startDockerPortal } from '../../support/docker.js';
import { ROOT } from '../../support/files.js';
import { canRunSuite } from '../../support/system.js';
import { getAnswersById, listFailedItemIds, createExampleProject } from '../../support/stand.js';

const COLUMNS =
  'run,task,mode,repeat,verdict,skill_expected,skill_taken,skill_action,checklist_passed,checklist_total,' +
  'checklist_unverified,edits,feedback,core_touched,leftovers,guesses,cost_usd,seconds,portal,sandbox,';

const loadTaskFile = async (name: string) => loadTaskSet({ project: await loadProject(ROOT, {}), tasks: name }).file;

test('TASKS.example.md is example/TASKS.md, with paths that start at the root', async () => {
  const [atRoot, inExample] = [await loadTaskFile('TASKS.example.md'), await loadTaskFile('example/TASKS.md')];
  const sliceFromPreamble = (text: string) => text.slice(text.indexOf('\n> '));
  expect(
    sliceFromPreamble(atRoot.markdown.text)
      .replace(/Решение: .*\n\n/g, '')
      .replaceAll('`example/', '`'),
  ).toBe(sliceFromPreamble(inExample.markdown.text));
  const listTaskDirectories = (file) =>
    file.tasks.map((task) => [getReferenceDirectory(file, task), ...listStartDirectories(file, task)]);
  expect(listTaskDirectories(atRoot)).toEqual(listTaskDirectories(inExample));
  expect(checkStartingFiles(atRoot, atRoot.tasks).unreadable).toEqual(new Map());
});

test('the example has a check of every kind and phase, and no item without one', async () => {
  const items = (await loadTaskFile('example/TASKS.md')).tasks.flatMap((task) => task.items);
  const checks = items.flatMap((item) => item.checks);
  expect(items.filter((item) => item.checks.length === 0)).toEqual([]);
  expect(new Set(checks.map(({ kind }) => kind))).toEqual(
    new Set(['file', 'contains', 'step', 'footprint', 'bx', 'php', 'page']),
  );
  expect(new Set(checks.flatMap((check) => ('phase' in check ? check.phase : [])))).toEqual(new Set(PHASES));
});

describe.runIf(canRunSuite('practice'))('on the practice portal', () => {
  test('the reference solutions pass, and two shards merged equal the whole run', async () => {
    const { stand, report, rows, read } = createExampleProject();
    const unshardedRun = await report('run --solver reference');
    expect(unshardedRun).toMatchObject({ status: 0, verdict: 'pass', score: 1, missing: [] });
    expect(read('.bxshef/stand/results.csv').startsWith(`\ufeff${COLUMNS}`)).toBe(true);
    expect(read(`${unshardedRun.dir}/3-b-1/portal/footprint-install.txt`)).toContain('NightlyImport::run();');

    await stand('run --solver reference --shard 1/2 --out one');
    expect(await stand('merge one --out all')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('shard 2/2'),
    });
    await stand('run --solver reference --shard 2/2 --out two');
    const merged = await report('merge two one --out all');
    await stand('merge one two --out all');
    const readStableRows = (outputDirectory?: string) =>
      rows(outputDirectory).map(({ run: _run, seconds: _seconds, ...row }) => row);
    expect([rows('one').length, rows('two').length]).toEqual([3, 3]);
    expect(readStableRows('all')).toEqual(readStableRows());
    expect(merged).toMatchObject({ status: 0, score: 1 });
    expect(merged.attempts.map(getAnswersById)).toEqual(unshardedRun.attempts.map(getAnswersById));
    expect(existsSync(path.join(merged.dir, '3-b-1/solution/local/modules/acme.demo/lib/PriceImport.php'))).toBe(true);
  });

  test('the none solver fails every task, even if --code contains the solutions', async () => {
    const { stand, report, rows } = createExampleProject();
    const { status, attempts } = await report('run --solver none --code .');
    expect(status).toBe(1);
    expect(attempts.slice(1).map((attempt) => listFailedItemIds(attempt).join(' '))).toEqual([
      '1 2 3 4',
      '1 2 3 4',
      '1 2',
      '1 2 3',
      'R2',
    ]);
    expect(rows().map(({ verdict }) => verdict)).toEqual(Array(6).fill('fail'));
    expect(await stand('run --solver none --only 1 --format score')).toMatchObject({ status: 0, stdout: '0' });
    expect(rows()).toHaveLength(7);
  });

  test('a broken solution fails exactly the items that it breaks', async () => {
    const { edit, report } = createExampleProject({
      'solutions/1/lib/Installer.php': '<?php',
      'solutions/4/lib/Guess.php':
        "<?php (new Acme\\Lib\\Config\\Settings('a'))->getBool('x'); new Acme\\Lib\\Agent\\Locks();",
    });
    const install = '$this->installer()->install();';
    const uninstall = '$this->installer()->uninstall();';
    edit('solutions/1/default_option.php', "'50'", "'5'");
    edit('solutions/1/install/index.php', install, `${install} Bitrix\\Main\\Config\\Option::delete('acme.demo');`);
    edit('solutions/2/lib/PriceImport.php', "str_replace(',', '.', $row['price'])", "str_getcsv($row['price'])[0]");
    edit('solutions/3/lib/Agent/NightlyImport.php', 'PriceImport::run();', '');
    edit('solutions/3/install/index.php', 'Interval::Daily', 'Interval::Hourly');
    edit('solutions/4/install/index.php', uninstall, "UnRegisterModule('acme.demo');");
    edit('solutions/4/install/index.php', install, `RegisterModule('acme.demo'); ${install}`);
    edit('solutions/5/install/components/greeting/component.php', "ShowError('Не указано имя');", '');
    edit(
      'solutions/5/install/index.php',
      install,
      `${install} touch("$_SERVER[DOCUMENT_ROOT]/bitrix/admin/menu.php");`,
    );
    edit('solutions/6/review.md', "'50');", "'500');");

    const { status, attempts } = await report('run --solver reference');
    expect(status).toBe(1);
    expect(attempts.map(listFailedItemIds)).toEqual([
      ['2', '3', '4'],
      ['2', '4'],
      ['1', '3'],
      ['G3', 'G5', '3'],
      ['G2', 'G3', '3'],
      ['R2'],
    ]);
    expect(attempts[4].coreTouched).toEqual(['bitrix/admin/menu.php']);
    expect(attempts[3].guesses).toMatchObject([
      { symbol: 'Acme\\Lib\\Config\\Settings::getBool', file: 'lib/Guess.php' },
      { skillLine: expect.stringContaining('`Acme\\Lib\\Agent\\Locks` does not exist. Use `Acme\\Lib\\Agent\\Lock`') },
    ]);
  });
});

test.runIf(canRunSuite('docker'))(
  'in Docker the reference solver passes, the none solver fails, and an outage is inconclusive',
  async () => {
    const { portal, env, docker, stop } = await startDockerPortal();
    onTestFinished(stop);
    const { report } = createExampleProject();
    expect(await report(`run --solver reference --portal ${portal}`, env)).toMatchObject({ status: 0, score: 1 });
    expect(await report(`run --solver none --only 4 --portal ${portal}`, env)).toMatchObject({ status: 1 });
    await docker.getContainer('dev_php').kill();
    const outageRun = await report(`run --solver none --only 1 --portal ${portal}`, env);
    expect(outageRun).toMatchObject({ status: 2, score: null, attempts: [{ verdict: 'inconclusive' }] });
  },
  300_000,
);
