import { describe, expect, it } from 'vitest';
import { findStandIns } from '../../src/stand/targets/bitrix/portal/backends/practice-stand-ins.js';
import { runCli } from '../support/cli.js';
import { createTestDirectory } from '../support/files.js';
import { canRunSuite } from '../support/system.js';
import { php } from './cases.js';

const createProject = (practice: object, files = {}) =>
  createTestDirectory({ '.bxshef.json': JSON.stringify({ stand: { practice } }), ...files });

describe.runIf(canRunSuite('practice'))('the settings of the practice portal', () => {
  it('takes the version of main from the flag, else from the config', async () => {
    const cwd = createProject({ mainVersion: '20.5.0' });
    const versionArgs = [
      'stand',
      'bx',
      'php',
      php`echo SM_VERSION, ' ', Bitrix\Main\ModuleManager::getVersion('main');`,
    ];
    expect((await runCli(versionArgs, { cwd })).stdout).toBe('20.5.0 20.5.0');
    expect((await runCli([...versionArgs, '--main-version', '18.0.1'], { cwd })).stdout).toBe('18.0.1 18.0.1');
  });

  it('installs stand-ins as modules with classes, functions and tables, and adds to main', async () => {
    const cwd = createProject(
      { standIns: 'мои' },
      {
        'мои/README.md': 'notes',
        'мои/sale/practice.sql':
          '\uFEFFCREATE TABLE b_sale_status (ID char(2));\r\nINSERT INTO b_sale_status VALUES ("N");',
        'мои/sale/lib/Order.php': php`<?php namespace Bitrix\Sale; class Order { const KIND = 'order'; }`,
        'мои/sale/classes/CSaleOrder.php': `<?php class CSaleOrder { const KIND = 'old'; }`,
        'мои/main/functions/mine.php': `<?php function Mine() { return 'mine'; }`,
      },
    );
    const code = php`CModule::IncludeModule('sale'); echo implode(' ', [Bitrix\Sale\Order::KIND, CSaleOrder::KIND, Mine(),
      $DB->Query('SELECT ID FROM b_sale_status')->Fetch()['ID']]);`;
    expect(await runCli(['stand', 'bx', 'php', code], { cwd })).toMatchObject({
      status: 0,
      stdout: 'order old mine N',
    });
  });

  it("reports an error in a stand-in's SQL", async () => {
    const cwd = createProject({ standIns: 'own' }, { 'own/sale/practice.sql': 'CREATE TABEL x (ID int);' });
    const result = await runCli(['stand', 'bx', 'php', '1;'], { cwd });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringMatching(/TABEL[^]*practice\.sql/) });
  });
});

describe('invalid settings of the practice portal', () => {
  it.each([
    [{ 'Order.php': '' }, 'belongs to no Bitrix module'],
    [{ 'acme.demo/lib/Order.php': '' }, 'belongs to no Bitrix module'],
    [{ 'README.md': '' }, 'There are no stand-ins'],
  ])('are reported: %j', (files, message) => expect(() => findStandIns(createTestDirectory(files))).toThrow(message));

  it.each([
    [['bx', 'php', '1;', '--main-version', '23'], 'not a version of main'],
    [['run', '--main-version', '23.0.0', '--portal', 'local:.'], 'Only the practice portal'],
  ])('are reported: %j', async (flags, message) => {
    const result = await runCli(['stand', ...flags]);
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
  });
});
