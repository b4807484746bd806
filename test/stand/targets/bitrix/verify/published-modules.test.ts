import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import type { PortalSession } from '../../../../../src/stand/targets/bitrix/portal/session.js';
import { verifyModuleDirectory } from '../../../../../src/stand/targets/bitrix/verify/directory.js';
import { encodeWindows1251 } from '../../../../support/files.js';
import { canRunSuite } from '../../../../support/system.js';
import { createModuleDirectory, formatChangeNames, createHandlerCode } from '../../../../support/bitrix-modules.js';
import { openPortalSession } from '../../../../support/portal-conformance.js';

describe.runIf(canRunSuite('practice'))('behaviour of published modules', () => {
  let session: PortalSession;
  beforeAll(async () => void (session = await openPortalSession({ portal: 'practice', env: {} })));
  beforeEach(() => session.reset());
  afterAll(() => session?.close());

  const verifyModule = (installer, options = {}) =>
    verifyModuleDirectory(session, createModuleDirectory(installer), { id: installer.id ?? 'acme.demo', ...options });
  /** The method is on line 2 of include.php. */
  const createHandlerModule = (event: string, method: string, sourceModule?: string) => ({
    ...createHandlerCode(event, undefined, sourceModule),
    files: { 'include.php': `<?php class Handlers {\n${method} }` },
  });
  const createHandlerRunningCode = (event: string, code: string) =>
    createHandlerModule(event, `static function run(&$first = null, &$second = null) { global $USER; ${code} }`);
  const toStringMatchers = (...patterns: RegExp[]) => patterns.map((pattern) => expect.stringMatching(pattern));

  describe('an API that only a real kernel has is not a defect', () => {
    it("keeps a wizard's session between its steps, but not for the uninstall", async () => {
      const install = `if (empty($_REQUEST['step'])) { $_SESSION['acme'] = ["\\xff"]; UnRegisterModule('acme.demo');
        echo '<form><input name="step" value="2"></form>'; return; }
        Bitrix\\Main\\Application::getInstance()->getSession()->get('acme') === ["\\xff"] || boom();`;
      const { verdict, steps } = await verifyModule({ install, uninstall: `isset($_SESSION['acme']) && boom();` });
      expect([verdict, steps[0].requests]).toEqual(['clean', 2]);
    });

    it('lets admin/menu.php query whether a menu section is active', async () => {
      const menu = `<?php global $adminMenu; return $this->IsSectionActive('a') || $adminMenu->IsSectionActive('b');`;
      expect(await verifyModule({ files: { 'admin/menu.php': menu } })).toMatchObject({
        verdict: 'clean',
        warnings: [],
      });
    });

    it.each([
      [`$GLOBALS['adminPage']->Init();`, '$adminPage->Init()'],
      [`mysqli_query($DB->db_Conn, 'SELECT 1');`, 'CDatabase::$db_Conn'],
      [`file_get_contents("$root/.access.php") || throw new Error('unreadable');`, '.access.php'],
      [
        `@file_put_contents("$root/bitrix/templates/bitrix24/header.php", 'x');`,
        'bitrix/templates/bitrix24/header.php',
      ],
      ['echo START_EXEC_TIME;', 'START_EXEC_TIME'],
      ['roundEx(1.5);', 'roundEx'],
      [`CModule::CreateModuleObject('crm')->IsInstalled();`, 'the installer of crm'],
      [`if (!$DB->TableExists('b_sale_order')) return false;`, 'module sale'],
    ])('names the gap in %s', async (install, api) => {
      expect(await verifyModule({ install })).toMatchObject({
        verdict: 'inconclusive',
        gaps: [{ api, file: 'local/modules/acme.demo/install/index.php', line: 6 }],
      });
    });

    it("does not report a module's own missing file or property as a gap", async () => {
      const install = `$this->absent; @file_get_contents("$root/bitrix/modules/plain/absent.txt"); boom();`;
      expect(await verifyModule({ id: 'plain', install }, { into: 'bitrix' })).toMatchObject({
        verdict: 'defects',
        gaps: [],
      });
    });

    it("is inconclusive for an installer that fails because a module's directory is missing", async () => {
      const result = await verifyModule({ install: `if (!is_dir($root . '/bitrix/modules/sale')) return false;` });
      expect(result).toMatchObject({
        verdict: 'inconclusive',
        errors: toStringMatchers(/asks for the module sale, which/),
      });
    });
  });

  it.each([
    ['', 'inconclusive', /^handlers: needs a real portal: .*DataManager::run \(.*include\.php:1\)/],
    ['private static function run() {}', 'defects', /the method is not public/],
  ])("does not assume that a kernel class's __callStatic runs a handler: %j", async (method, verdict, error) => {
    const files = { 'include.php': `<?php class Handlers extends Bitrix\\Main\\Entity\\DataManager { ${method} }` };
    expect(await verifyModule({ ...createHandlerCode('OnAfterUserAdd'), files })).toMatchObject({
      verdict,
      errors: toStringMatchers(error),
    });
  });

  describe('on pages', () => {
    it.each(['OnEpilog', 'OnBeforeEndBufferContent', 'OnEndBufferContent', 'OnAfterEpilog', 'OnBuildGlobalMenu'])(
      'a handler of %s that fails is one defect, with its file and line',
      async (event) => {
        expect(await verifyModule(createHandlerRunningCode(event, 'boom();'))).toMatchObject({
          verdict: 'defects',
          errors: toStringMatchers(
            /^pages: an? \w+ page fails: .*boom\(\) in local\/modules\/acme\.demo\/include\.php:2$/,
          ),
        });
      },
    );

    it.each([
      [
        createHandlerRunningCode('OnProlog', `if ($USER->IsAdmin()) boom();`),
        /^pages: an admin page fails: .*include\.php:2$/,
      ],
      [
        createHandlerRunningCode('OnProlog', `defined('ADMIN_SECTION') || die('debug');`),
        /^pages: a public page comes without its content: debug .*include\.php:2/,
      ],
      [
        { files: { 'admin/menu.php': '<?php\nreturn Menu::items();' } },
        /^pages: an admin page fails: .*admin\/menu\.php:2$/,
      ],
      [createHandlerModule('OnEpilog', 'static function run($event) {}'), /Too few arguments.*include\.php:2$/],
    ])('finds the broken page in %j', async (installer, error) => {
      expect(await verifyModule(installer)).toMatchObject({ verdict: 'defects', errors: toStringMatchers(error) });
    });

    it('detects a handler that erases the content of every page', async () => {
      const { errors } = await verifyModule(
        createHandlerRunningCode('OnEndBufferContent', `$first = preg_replace('/(/', '', $first);`),
      );
      expect(errors).toEqual(
        toStringMatchers(/public page comes without its content/, /admin page comes without its content/),
      );
    });

    it('passes handlers that change the page and the menu, and read web server variables', async () => {
      const install = ['OnEndBufferContent', 'OnBuildGlobalMenu'].map((event) =>
        createHandlerCode(event, `'H', '${event}'`),
      );
      const code = `<?php declare(strict_types=1); class H {
        static function OnEndBufferContent(string &$page) { $page .= strtolower($_SERVER['HTTP_HOST']); }
        static function OnBuildGlobalMenu(array &$sections, array &$items) { $items[0]['text'] ?? boom(); } }`;
      const result = await verifyModule({
        install: install.map((handler) => handler.install).join(''),
        uninstall: install.map((handler) => handler.uninstall).join(''),
        files: { 'include.php': code, 'admin/menu.php': `<? return ['parent_menu' => 'x', 'text' => $USER->GetID()];` },
      });
      expect(result).toMatchObject({ verdict: 'clean', warnings: [] });
    });

    it.each([
      [`defined('ADMIN_SECTION') || LocalRedirect('/auth/');`, /public page is answered with status 302/],
      [`CModule::IncludeModule('sale');`, /^pages: needs a real portal: module sale \(.*include\.php:2\)/],
    ])('only warns about a prolog that runs %s', async (code, warning) => {
      const { verdict, warnings } = await verifyModule(createHandlerRunningCode('OnProlog', code));
      expect({ verdict, warnings }).toEqual({
        verdict: 'clean',
        warnings: expect.arrayContaining(toStringMatchers(warning)),
      });
    });

    it('is inconclusive for a module that redirects all non-administrators', async () => {
      const result = await verifyModule(
        createHandlerRunningCode('OnProlog', `$USER->IsAdmin() || LocalRedirect('/auth/');`),
      );
      expect(result).toMatchObject({
        verdict: 'inconclusive',
        errors: toStringMatchers(/^uninstall: a handler ended/),
      });
    });

    it('is inconclusive for a page that hits a gap, unless a leftover of the installer proves a defect', async () => {
      const installer = createHandlerRunningCode('OnEpilog', 'CCrmDeal::GetList();');
      expect(await verifyModule(installer)).toMatchObject({
        verdict: 'inconclusive',
        errors: ['pages: needs a real portal: CCrmDeal (local/modules/acme.demo/include.php:2)'],
        nextSteps: toStringMatchers(/^(?!.*timeout).*--portal/),
      });
      await session.reset();
      expect((await verifyModule({ ...installer, uninstall: '' })).verdict).toBe('defects');
    });
  });

  describe('with handlers whose events never fire on the stand', () => {
    it.each([
      [createHandlerModule('OnAfterUserAdd', 'function run() {}'), /include\.php:2\): the method is not static/],
      [
        createHandlerModule('OnSaleOrderSaved', 'function run() {}', 'sale'),
        /include\.php:2\): the method is not static/,
      ],
      [
        createHandlerModule('OnAfterUserAdd', 'private static function run() {}'),
        /include\.php:2\): the method is not public/,
      ],
      [
        createHandlerModule('OnAfterUserAdd', 'static function other() {}'),
        /include\.php:1\): the class has no such method/,
      ],
      [createHandlerCode('OnAfterUserAdd'), /install\/index\.php:6\): Class "Handlers" not found/],
      [createHandlerCode('OnAfterUserAdd', `'', 'acme_run'`), /install\/index\.php:6\): the function is not declared/],
    ])('finds that the handler of %j cannot be called', async (installer, error) => {
      expect(await verifyModule(installer)).toMatchObject({ verdict: 'defects', errors: toStringMatchers(error) });
    });

    it('finds a handler that is registered under a misspelt id', async () => {
      const validHandler = createHandlerModule('OnAfterUserAdd', 'static function run() {}');
      const [install, uninstall] = [validHandler.install, validHandler.uninstall].map((code) =>
        code.replace('$this->MODULE_ID', `'acme_demo'`),
      );
      expect((await verifyModule({ ...validHandler, install, uninstall })).errors).toEqual(
        toStringMatchers(/acme_demo cannot be included/),
      );
    });

    it.each([
      createHandlerModule('OnSaleOrderSaved', 'static function run(Bitrix\\Sale\\Order $order) { boom(); }', 'sale'),
      createHandlerModule('OnAfterUserAdd', 'static function __callStatic($name, $arguments) {}'),
      createHandlerCode('OnAfterUserAdd', `'', ''`),
    ])('passes %j', async (installer) => expect((await verifyModule(installer)).verdict).toBe('clean'));

    it("reports a class that needs a missing module as a gap, which hides no other handler's defect", async () => {
      const gapHandler = createHandlerCode('OnList', `'Acme\\Demo\\Delivery', 'run'`, 'sale');
      const files = {
        'lib/delivery.php': '<?php namespace Acme\\Demo; class Delivery extends \\Bitrix\\Sale\\Base {}',
      };
      expect(await verifyModule({ ...gapHandler, files })).toMatchObject({
        verdict: 'inconclusive',
        gaps: [{ api: 'Bitrix\\Sale\\Base', file: 'local/modules/acme.demo/lib/delivery.php', line: 1 }],
      });
      await session.reset();
      const brokenHandler = createHandlerCode('OnAfterUserAdd');
      const combinedInstaller = {
        install: gapHandler.install + brokenHandler.install,
        uninstall: gapHandler.uninstall + brokenHandler.uninstall,
        files,
      };
      expect(await verifyModule(combinedInstaller)).toMatchObject({
        verdict: 'defects',
        errors: toStringMatchers(/"Handlers" not found/),
      });
    });
  });

  describe('with unmet requirements', () => {
    const packages = { 'lib/composer.json': '{"require": {"psr/log": "^3"}}' };
    it.each([
      [
        { files: { ...packages, 'include.php': `<?php require __DIR__ . '/lib/vendor/autoload.php';` } },
        /composer install.*\/lib$/,
      ],
      [{ files: { ...packages, 'include.php': `<?php return false;` } }, /composer install/],
      [{ install: `if (!is_file(__DIR__ . '/../vendor/autoload.php')) return false;` }, /composer install/],
      [{ install: 'new Monolog\\Logger();', files: packages }, /composer install/],
      [{ install: 'new Monolog\\Logger();' }, /Logger" not found.*not the module's own/],
      [
        { install: `trigger_error('getaddrinfo for a host failed', E_USER_WARNING); count(null);` },
        /needs a real portal: the network/,
      ],
      [{ install: `if (!IsModuleInstalled('sale')) return false;` }, /needs a real portal: module sale/],
      [
        { install: `foreach (['acme.core'] as $id) Bitrix\\Main\\Loader::requireModule($id);` },
        /asks for the module acme\.core/,
      ],
      [{ install: `if (version_compare(PHP_VERSION, '9.9.0') < 0) return false;` }, /asks for PHP 9\.9/],
      [{ install: `if (!extension_loaded('acme')) throw new Exception('no');` }, /asks for the extension acme/],
      [
        { install: `if (!function_exists('CheckSerializedData2')) return false;` },
        /asks for the function CheckSerializedData2,/,
      ],
      [
        {
          install: `if (empty($_GET['key'])) { UnRegisterModule('acme.demo'); die('<form><input name=step value=2><input name=key></form>'); }`,
        },
        /wizard asks for key/,
      ],
    ])('is inconclusive for %j', async (installer, error) => {
      expect(await verifyModule(installer)).toMatchObject({
        verdict: 'inconclusive',
        errors: toStringMatchers(error),
        nextSteps: { length: 1 },
      });
    });

    it.each([
      ['clean', { install: `IsModuleInstalled('sale'); function_exists('acme_absent');` }],
      ['defects', { install: `if (!function_exists('CopyDirFiles') || !function_exists('strlen')); return false;` }],
      ['defects', { install: `if (!function_exists('own')) { function own() {} } return false;` }],
      ['defects', { install: `if (function_exists('acme_absent')) acme_absent(); return false;` }],
      ['defects', { uninstall: `if (!function_exists('acme_absent')) $skip = true; return false;` }],
      ['defects', { install: 'new App\\Setpu();', files: { 'lib/setup.php': '<?php namespace App; class Setup {}' } }],
      [
        'defects',
        { install: `IsModuleInstalled('sale'); CModule::IncludeModule('acme.core'); strlen([]);`, files: packages },
      ],
    ])('reports %s where no unmet requirement explains the result: %j', async (verdict, installer) => {
      expect((await verifyModule(installer)).verdict).toBe(verdict);
    });
  });

  it.each(['acme.my_module', 'blank_module', 'blank'])('accepts the id %s', async (id) => {
    expect(await verifyModule({ id, install: `Option::set('${id}', 'left', '1');` })).toMatchObject({
      errors: [],
      leftovers: [{ name: `${id}:left` }],
    });
  });

  it.each([
    '<input type=checkbox id=a name="F[DB]"><label for=a>Удалить таблицы</label><input type=checkbox name=x>',
    '<table><tr><td>Drop the tables</td><td><input type=checkbox name="F[DB]"></td></tr></table>',
    '<input type=checkbox name="F[DB]"> Удалить данные<br><input type=checkbox name=x checked> Не удалять файлы',
  ])('reads the label of a checkbox whose name is uninformative: %s', async (fields) => {
    const uninstall = `if (empty($_GET['step'])) die('<form><input type=hidden name=step value=2>${fields}</form>');
      if (isset($_GET['F']['DB']) && !isset($_GET['x'])) Option::delete('acme.demo');`;
    expect((await verifyModule({ install: `Option::set('acme.demo', 'k', 'v');`, uninstall })).verdict).toBe('clean');
  });

  it('reads such a label in windows-1251 too', async () => {
    const form = '<form><input type=hidden name=step value=2><label><input type=checkbox name=a>Удалить</label></form>';
    const uninstall = `if (empty($_GET['a'])) $APPLICATION->IncludeAdminFile('Итог', __DIR__ . '/ask.php');`;
    expect((await verifyModule({ uninstall, files: { 'install/ask.php': encodeWindows1251(form) } })).verdict).toBe(
      'clean',
    );
  });

  it("exposes the installer's globals to a wizard step", async () => {
    const install = `global $errors; $errors = []; $APPLICATION->IncludeAdminFile('', __DIR__ . '/end.php');`;
    expect((await verifyModule({ install, files: { 'install/end.php': '<?= count($errors);' } })).errors).toEqual([]);
  });

  it('bases a verdict only on evidence that a gap in the install cannot explain', async () => {
    const table = 'CREATE TABLE acme_a (A int, FOREIGN KEY (A) REFERENCES b_sale_order (ID))';
    const partialInstall = `$DB->Query('${table}', true); Option::set('acme.demo', 'k', 'v'); CAgent::AddAgent('boom();', 'acme.demo');`;
    const validHandler = createHandlerModule('OnAfterUserAdd', 'static function run() {}');
    const result = await verifyModule({
      ...validHandler,
      install: partialInstall + validHandler.install,
      uninstall: '',
    });
    expect(result).toMatchObject({
      verdict: 'defects',
      errors: toStringMatchers(
        /^install: needs a real portal: table b_sale_order/,
        /^agents: failed, perhaps only because/,
      ),
      leftovers: [{ kind: 'event' }],
    });
    await session.reset();
    const invalidHandler = createHandlerModule('OnAfterUserAdd', 'function run() {}');
    expect((await verifyModule({ ...invalidHandler, install: partialInstall + invalidHandler.install })).verdict).toBe(
      'defects',
    );
  });

  it('follows a wizard that redirects to its next step', async () => {
    const uninstall = `if (empty($_GET['step'])) LocalRedirect('partner_modules.php?id=acme.demo&uninstall=Y&step=2');`;
    const { verdict, steps } = await verifyModule({ uninstall });
    expect([verdict, steps.at(-1)?.requests]).toEqual(['clean', 2]);
  });

  describe('with files outside local/', () => {
    const moduleFiles = ['bitrix/admin/acme_demo.php', 'bitrix/themes/.default/icons/acme.demo/a.png'];
    const install = moduleFiles.map((name) => `RewriteFile("$root/${name}", 'x');`).join('');
    const uninstall = `unlink("$root/${moduleFiles[0]}"); DeleteDirFilesEx('/bitrix/themes/.default/icons/acme.demo');`;

    it('only warns about its own files that it removes, unless strict is set', async () => {
      expect(await verifyModule({ install, uninstall })).toMatchObject({ verdict: 'clean', warnings: { length: 2 } });
      await session.reset();
      expect(await verifyModule({ install, uninstall }, { strict: true })).toMatchObject({
        verdict: 'defects',
        coreTouched: moduleFiles,
      });
    });

    it('only warns about a rule in urlrewrite.php, and about a file that the kernel stores for it', async () => {
      const file = `['name' => 'a.txt', 'content' => 'x', 'type' => 'text/plain', 'MODULE_ID' => 'acme.demo']`;
      const result = await verifyModule({
        install: `Bitrix\\Main\\UrlRewriter::add('s1', ['CONDITION' => '#^/a/#', 'PATH' => '/a.php']);
          Option::set('acme.demo', 'file', CFile::SaveFile(${file}, 'iblock'));`,
        uninstall: `Bitrix\\Main\\UrlRewriter::delete('s1', ['PATH' => '/a.php']);
          CFile::Delete(Option::get('acme.demo', 'file')); Option::delete('acme.demo');`,
      });
      expect(result).toMatchObject({
        verdict: 'clean',
        warnings: toStringMatchers(/upload\/iblock/, /urlrewrite\.php/),
      });
    });

    it('reports a leftover file and a deleted stock file as touched', async () => {
      const result = await verifyModule({ install, uninstall: `DeleteDirFilesEx('/bitrix/themes/.default/icons');` });
      expect(result.coreTouched).toEqual([moduleFiles[0], 'bitrix/themes/.default/icons/main/.stock']);
    });

    it('has no empty stock directory, and reports no shared directory as a leftover', async () => {
      const directories = [
        'local/admin',
        'local/themes/.default',
        'bitrix/components/acme',
        'bitrix/js/acme',
        'bitrix/js/other',
      ];
      const result = await verifyModule({
        install: directories.map((name) => `CheckDirPath("$root/${name}/");`).join(''),
        uninstall: `foreach (['css', 'images', 'tools', 'gadgets', 'themes/.default/icons'] as $it) @rmdir("$root/bitrix/$it");`,
      });
      expect(formatChangeNames(result.leftovers)).toEqual(['dir bitrix/js/other']);
    });
  });
});
