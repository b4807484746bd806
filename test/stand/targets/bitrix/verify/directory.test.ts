import { symlinkSync } from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import type { PortalSession } from '../../../../../src/stand/targets/bitrix/portal/session.js';
import { verifyModuleDirectory } from '../../../../../src/stand/targets/bitrix/verify/directory.js';
import { createTestDirectory } from '../../../../support/files.js';
import { canRunSuite } from '../../../../support/system.js';
import { createModuleDirectory, formatChangeNames } from '../../../../support/bitrix-modules.js';
import { openPortalSession } from '../../../../support/portal-conformance.js';

const id = 'acme.demo';

describe.runIf(canRunSuite('practice'))('verdicts', () => {
  let session: PortalSession;
  beforeAll(async () => {
    const settings = { masks: ['bitrix/tmp', 'option:main:last_*'], allow: ['bitrix/components/{id}'] };
    session = await openPortalSession({ portal: 'practice', env: {} }, {}, settings);
  });
  beforeEach(() => session.reset());
  afterAll(() => session?.close());

  const verifyModule = (installer) => verifyModuleDirectory(session, createModuleDirectory(installer), { id });
  const buildWriteCode = (...paths: string[]) => paths.map((name) => `RewriteFile("$root/${name}", 'x');`).join('');

  it('allows the configured paths, masks noise, and never masks a name that contains the module id', async () => {
    const allowedPaths = [
      'bitrix/admin/acme_demo_list.php',
      'bitrix/css/acme.demo/a.css',
      'bitrix/components/acme.demo/a',
    ];
    const foreignPaths = ['bitrix/admin/acme_other.php', 'bitrix/js/acme.demo2/a.js', 'upload/a.csv'];
    const result = await verifyModule({
      install: `${buildWriteCode(...allowedPaths, ...foreignPaths, 'bitrix/tmp/noise', 'bitrix/cache/x', 'local/js/a.js')}
        mkdir("$root/bitrix/tmp/acme_demo_lock"); Option::set('main', 'last_run', '1');`,
      uninstall: `array_map('DeleteDirFilesEx', ['bitrix/css/acme.demo', 'bitrix/components/acme.demo', 'local/js/a.js',
        'bitrix/js/acme.demo2', 'upload/a.csv', 'bitrix/admin/acme_other.php', 'bitrix/admin/acme_demo_list.php']);`,
    });
    expect(result.coreTouched).toEqual(foreignPaths);
    expect(formatChangeNames(result.leftovers)).toEqual(['dir bitrix/tmp/acme_demo_lock']);
  });

  it("reproduces the kernel's pitfalls: a handler unregistered without its class, and site options", async () => {
    const result = await verifyModule({
      install: `RegisterModuleDependences('main', 'OnX', 'acme.demo', 'A', 'b'); Option::set('acme.demo', 'k', 'v', 's1');`,
      uninstall: `UnRegisterModuleDependences('main', 'OnX', 'acme.demo'); Option::delete('acme.demo', ['site_id' => '']);`,
    });
    expect(formatChangeNames(result.leftovers)).toEqual(['event main:OnX -> acme.demo A::b', 'option acme.demo:k@s1']);
  });

  it.each([
    [`throw new Exception('boom');`, /Exception: boom in local\/modules\/acme\.demo\/install\/index\.php:6/],
    [`own_missing_function();`, /undefined function own_missing_function/],
    [`new Acme\\Demo\\CAgent();`, /Class "Acme\\Demo\\CAgent" not found/],
    [`$DB->Query('SELECT * FROM b_acme_absent');`, /b_acme_absent.* in local\/modules\/acme\.demo\//],
    [`$APPLICATION->ThrowException('нужен ключ'); return false;`, /returned false: нужен ключ/],
    [`UnRegisterModule('acme.demo'); die('no licence');`, /not registered: no licence/],
    [`ini_set('memory_limit', '16M'); for ($a = [];;) $a[] = str_repeat('x', 999);`, /memory size/],
    [`posix_kill(getmypid(), 9);`, /ended without a result/],
    [`CAcmeHelpr::go();`, /Class "CAcmeHelpr" not found/],
    [`eval('class COrders { static function add(int $n) {} }'); COrders::add('x');`, /must be of type int/],
    [`Bitrix\\Main\\Loader::requireModule('acme_demo');`, /acme_demo is required/],
    [`if (`, /ParseError.*index\.php:\d/],
  ])('finds a defect in an installer that runs %s', async (install, error) => {
    const result = await verifyModule({ install });
    expect(result).toMatchObject({ verdict: 'defects', installed: false, errors: [expect.stringMatching(error)] });
  });

  it.each([
    [`CCrmDeal::GetList();`, 'CCrmDeal'],
    [`try { CAgent::CheckAgents(); } catch (Throwable) {}`, 'CAgent::CheckAgents'],
    [`if (CModule::IncludeModule('crm')) { Option::set('acme.demo', 'k', 'v'); }`, 'module crm'],
    [`error_log(implode("\\n", range(1, 30000))); class_exists('CSaleOrder');`, 'CSaleOrder'],
    [`CurrencyFormat('x');`, 'CurrencyFormat'],
    [`__IncludeLang('x');`, '__IncludeLang'],
    [`Option::get(null, 'x');`, 'Bitrix\\Main\\Config\\Option::get'],
    [`$DB->Query('SELECT 1 FROM b_crm_deal', true);`, 'table b_crm_deal'],
  ])('is inconclusive for an installer that runs %s', async (install, missingApi) => {
    const result = await verifyModule({ install });
    expect(result).toMatchObject({
      verdict: 'inconclusive',
      errors: [`install: needs a real portal: ${missingApi} (local/modules/acme.demo/install/index.php:6)`],
      gaps: [{ api: missingApi, file: 'local/modules/acme.demo/install/index.php', line: 6 }],
    });
  });

  it("does not mistake a module's own class for the kernel's", async () => {
    expect(
      (await verifyModule({ install: `if (!class_exists('CAcmeHelper')) eval('class CAcmeHelper {}');` })).verdict,
    ).toBe('clean');
  });

  it('reports a defect for a class that the module declares but does not load', async () => {
    const files = {
      'classes/general/orders.php': '<?php\nclass COrders {}',
      'tests/stubs.php': '<?php class CSaleOrder {}',
    };
    expect((await verifyModule({ install: 'new COrders();', files })).verdict).toBe('defects');
    await session.reset();
    expect((await verifyModule({ install: 'new CSaleOrder();', files })).verdict).toBe('inconclusive');
  });

  it.each([
    ['defects', 'a core file overwritten', { install: `${buildWriteCode('bitrix/header.php')} CCrmDeal::GetList();` }],
    [
      'defects',
      'an earlier failure',
      { install: `CAgent::AddAgent('no();', 'acme.demo');`, uninstall: 'new CSaleOrder();' },
    ],
    ['inconclusive', 'a core file added', { install: `${buildWriteCode('bitrix/new.php')} CCrmDeal::GetList();` }],
    ['inconclusive', 'a later failure', { install: `CModule::IncludeModule('crm');`, uninstall: 'no();' }],
  ])('reports %s for a missing kernel API with %s', async (verdict, _, installer) => {
    const result = await verifyModule(installer);
    expect(result.verdict).toBe(verdict);
    expect(result.errors).toContainEqual(expect.stringContaining('needs a real portal'));
  });

  it('finds a broken include.php, though no step of the installer loads it', async () => {
    expect(await verifyModule({ files: { 'include.php': '<?php broken(;' } })).toMatchObject({
      verdict: 'defects',
      errors: [expect.stringMatching(/^include: ParseError.*include\.php:1$/)],
    });
  });

  it.each([
    [
      { files: { 'include.php': '<?php CCrmDeal::Add();' } },
      [expect.stringMatching(/^include: needs a real portal: CCrmDeal \(.*include\.php:1\)$/)],
    ],
    [{ files: { 'include.php': '<?php return false;' } }, [expect.stringContaining('acme.demo is required')]],
    [
      {
        install: `$DB->RunSQLBatch(__DIR__ . '/a.sql');`,
        files: { 'install/a.sql': 'DO 1; CREAT TABLE\nacme (ID int);' },
      },
      [expect.stringMatching(/^install: went on after an error in an SQL batch: .*CREAT TABLE acme.*index\.php:6\)$/)],
    ],
    [{ install: `die('no table');` }, ['install: DoInstall ended with exit, die or a redirect: no table']],
    [{ install: `$APPLICATION->ThrowException('no table');` }, ['install: DoInstall went on after an error: no table']],
    [{ install: `$APPLICATION->IncludeAdminFile('', __DIR__ . '/end.php');`, files: { 'install/end.php': 'ok' } }, []],
  ])('warns about an observation that proves no defect: %j', async (installer, warnings) => {
    expect(await verifyModule(installer)).toMatchObject({ verdict: 'clean', warnings });
  });

  it("runs an agent that was added without the module's id, as cron would", async () => {
    const { errors } = await verifyModule({
      install: `CAgent::AddAgent('Acme\\Demo\\Job::run();'); CAgent::AddAgent('strval("");', 'acme_demo');`,
      files: { 'lib/job.php': '<?php namespace Acme\\Demo; class Job { static function run() {} }' },
    });
    expect(errors).toEqual([
      expect.stringMatching(/Job" not found in the given code/),
      expect.stringContaining('acme_demo cannot be'),
    ]);
  });

  it("treats the vendor's empty directory as shared, and the module's as a leftover", async () => {
    const install = `mkdir("$root/local/components/acme", 0755, true); mkdir("$root/local/components/acme.demo");`;
    expect(formatChangeNames((await verifyModule({ install })).leftovers)).toEqual(['dir local/components/acme.demo']);
  });

  it('runs every agent, with no user, and reports each that fails', async () => {
    const { errors, coreTouched } = await verifyModule({
      install: `foreach (['$GLOBALS["USER"]->GetID();', 'no_semicolon()', 'strval("next()");', '!touch("bitrix/by-agent");'] as $name)
        CAgent::AddAgent($name, 'acme.demo');`,
      uninstall: `unlink("$root/bitrix/by-agent");`,
    });
    expect(errors).toEqual([
      expect.stringMatching(/^agents: .*on null/),
      expect.stringMatching(/^agents: no_semicolon/),
      expect.stringMatching(/returned "next\(\)".*cannot run next/),
    ]);
    expect(coreTouched).toEqual(['bitrix/by-agent']);
  });

  it('reports and reverts a module that prevents the kernel from starting', async () => {
    const result = await verifyModule({
      install: `RegisterModuleDependences('main', 'OnPageStart', 'acme.demo', 'No', 'x');`,
    });
    expect(result.errors).toEqual([
      expect.stringMatching(/^handlers: main:OnPageStart -> No::x cannot be called \(.*install\/index\.php:6\)/),
      expect.stringMatching(/^uninstall: The kernel did not start.*"No" not found/),
    ]);
    await session.reset();
    expect((await session.runPhp('echo 1;')).output).toBe('1');
  });

  it('answers a wizard so that no data is kept, and stops one that never ends', async () => {
    const fields = `<input name=uninstall value=Y><input name="data[removeAll]" type=checkbox value=Y>
      <input type=radio name=keep value=Y checked><input type=radio name=keep value=N>
      <input type=submit name=go value=Назад><button name=go value=on></button>`;
    const uninstall = `global $data, $keep, $go; if (!$data) die('<form><input name=q></form><form>${fields}</form>');
      if ($data['removeAll'] . $keep . $go === 'YNon') Option::delete('acme.demo');`;
    expect(await verifyModule({ install: `Option::set('acme.demo', 'k', 'v');`, uninstall })).toMatchObject({
      verdict: 'clean',
    });
    const loopingResult = await verifyModule({ uninstall: `die('<form><input name=step value=2></form>');` });
    expect(loopingResult.errors).toEqual([expect.stringContaining('keeps showing the same form')]);
  });

  it('upgrades, renders a component, and excludes fixtures from the footprint', async () => {
    await session.deployFixtures({
      '/upload/import/price.csv': 'a;b',
      'local/components/acme/hello/component.php':
        '<?php $arResult["N"] = $arParams["N"]; $this->includeComponentTemplate();',
      'local/components/acme/hello/templates/.default/template.php': 'Привет, <?= $arResult["N"] ?>',
    });
    await session.deploy(createModuleDirectory(), { id });
    await session.install(id);
    await session.deploy(createModuleDirectory({ install: `Option::set('acme.demo', 'v', '2');` }), { id });
    expect((await session.upgrade(id)).outcome).toBe('ok');
    expect(formatChangeNames(await session.computeFootprint())).toEqual(['module acme.demo', 'option acme.demo:v']);
    const source = `<? require 'bitrix/header.php'; $APPLICATION->IncludeComponent('acme:hello', '', ['N' => $_GET['n']]);`;
    expect((await session.render('/test/?n=<мир>', { source })).output).toBe('Привет, &lt;мир&gt;');
    await session.deploy(createModuleDirectory({ install: `RegisterModule('acme.demo');` }), { id });
    expect((await session.upgrade(id)).message).toContain('Duplicate entry');
  });

  it('skips symbolic links that point outside the module, and rejects a module that is such a link', async () => {
    const directory = createModuleDirectory({ files: { 'lib/a.php': 'inside' } });
    const outsideDirectory = createTestDirectory({ note: 'outside' });
    const links = {
      out: outsideDirectory,
      'out.php': `${outsideDirectory}/note`,
      'in.php': 'lib/a.php',
      'lib/loop': '..',
    };
    for (const [name, target] of Object.entries(links)) symlinkSync(target, path.join(directory, name));
    expect((await session.deploy(directory, { id })).skipped).toEqual(['lib/loop', 'out', 'out.php']);
    expect((await session.render('/local/modules/acme.demo/in.php')).output).toBe('inside');
    await expect(session.deploy(path.join(directory, 'out'), { id, within: directory })).rejects.toThrow(
      'leads out of',
    );
  });
});

describe.runIf(canRunSuite('practice'))('a session with a library', () => {
  it('does not attribute a failure to the module if a library is only partly installed', async () => {
    const directory = createModuleDirectory({ id: 'acme.lib', install: `if (!CModule::IncludeModule('crm')) return;` });
    const session = await openPortalSession(
      { portal: 'practice', env: {} },
      { libraries: [{ id: 'acme.lib', dir: directory }] },
    );
    const result = await verifyModuleDirectory(session, createModuleDirectory({ install: 'return false;' }), {
      id,
    }).finally(() => session.close());
    expect(result).toMatchObject({
      verdict: 'inconclusive',
      errors: [expect.stringContaining('acme.lib needs a real')],
    });
  });

  it("empties the library's table between tasks, and rebuilds the portal if it cannot revert a change", async () => {
    const directory = createModuleDirectory({
      id: 'acme.lib',
      install: `$DB->Query('CREATE TABLE acme_log (LINE blob)');`,
    });
    const session = await openPortalSession(
      { portal: 'practice', env: {} },
      { libraries: [{ id: 'acme.lib', dir: directory }] },
    );
    try {
      for (const statement of [
        `INSERT INTO acme_log VALUES (0xFF), (NULL)`,
        'DROP TABLE acme_log',
        'DROP TABLE b_agent',
      ]) {
        expect((await session.runPhp(`$DB->Query('${statement}');`)).outcome).toBe('ok');
        await session.reset();
        expect((await session.callBx(['sql', 'SELECT COUNT(*) n FROM acme_log'])).output).toBe('row n=0\n');
      }
      expect(session.baseline.tables.has('b_agent')).toBe(true);
    } finally {
      await session.close();
    }
  });
});
