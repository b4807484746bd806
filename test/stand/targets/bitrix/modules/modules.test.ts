import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { describeChanges, collapsePaths } from '../../../../../src/stand/targets/bitrix/footprint/collapse.js';
import { isModuleOwnedFile, isStockPage } from '../../../../../src/stand/targets/bitrix/footprint/file-ownership.js';
import { readModuleId } from '../../../../../src/stand/targets/bitrix/modules/identify.js';
import { locateModule } from '../../../../../src/stand/targets/bitrix/modules/locate.js';
import { detectModuleRequirements } from '../../../../../src/stand/targets/bitrix/modules/requirements.js';
import { detectModuleRoot } from '../../../../../src/stand/targets/bitrix/modules/module-root.js';
import { readDirectoryTree } from '../../../../../src/stand/files/read-directory.js';
import { encodeWindows1251, createTestDirectory } from '../../../../support/files.js';
import { createModuleDirectory, createModuleTree, prefixTree } from '../../../../support/bitrix-modules.js';

describe("a module's id", () => {
  it.each([
    [`class acme_my_module extends CModule { var $MODULE_ID = "acme.my_module"; }`, 'acme.my_module'],
    [`class blank_module extends CModule { public $MODULE_ID = 'blank_module'; }`, 'blank_module'],
    [`class blank extends CModule { function __construct() { $this->MODULE_ID = 'blank'; } }`, 'blank'],
    [`class a_b_c extends CModule { const ID = 'a_b.c'; var $MODULE_ID = self::ID; } // модуль`, 'a_b.c'],
    [`class a_new extends CModule { const MODULE_ID = 'a.old'; var $MODULE_ID = 'A.New'; }`, 'a.new'],
    [`class a_b extends CModule { var $OLD_MODULE_ID = 'a.old'; /* $MODULE_ID = 'a_b'; */ }`, 'a.b'],
    [`class a_copied extends CModule { var $MODULE_ID = 'a.renamed'; }`, 'a.renamed'],
  ])('in %s', (source, id) => {
    expect(readModuleId(createTestDirectory({ 'install/index.php': encodeWindows1251(`<? ${source}`) }))).toBe(id);
  });

  it('is the directory name if the installer computes it with basename', () => {
    const source = '<?php class a_b_c extends CModule { function __construct() { $this->MODULE_ID = basename(f()); } }';
    expect(readModuleId(path.join(createTestDirectory({ 'a.b_c/install/index.php': source }), 'a.b_c'))).toBe('a.b_c');
  });
});

describe('a module in a repository', () => {
  it.each(['www/local/modules/acme.demo', '.last_version'])('is found in %s', (directory) => {
    const root = createTestDirectory({
      ...prefixTree(directory, createModuleTree()),
      'vendor/other/install/index.php': '',
    });
    expect(locateModule(root)).toEqual({ dir: path.join(root, directory), id: 'acme.demo' });
  });

  it('is selected by --module; otherwise the candidates are listed', () => {
    const root = createTestDirectory({
      ...prefixTree('a', createModuleTree()),
      ...prefixTree('src/b', createModuleTree({ id: 'acme.other' })),
    });
    expect(locateModule(root, 'acme.other').dir).toBe(path.join(root, 'src/b'));
    expect(() => locateModule(root)).toThrow(/several modules:\n {2}a \(acme\.demo\)\n {2}src\/b \(acme\.other\)/);
  });
});

describe("the module root that a module's code expects", () => {
  const createAdminStub = (...moduleRoots: string[]) => ({
    'install/admin/page.php': `<? ${moduleRoots.map((moduleRoot) => `require '${moduleRoot}/modules/acme.demo/admin/page.php';`).join('')}`,
  });
  it.each([
    ['bitrix', { install: `copy($root . '/bitrix/modules/' . self::ID . '/a', 'b');` }],
    ['bitrix', { install: `copy("$root/bitrix/modules/{$id}/a", 'b');` }],
    ['bitrix', { install: `copy($root . BX_ROOT . "/modules/acme.demo/a", 'b');` }],
    ['bitrix', { files: createAdminStub('bitrix') }],
    ['local', { install: `copy("$root/local/modules/acme.demo/a", 'b');`, files: createAdminStub('bitrix') }],
    [undefined, { files: createAdminStub('bitrix', 'local') }],
    [undefined, { install: `require "$root/bitrix/modules/main/a.php"; // bitrix/modules/acme.demo` }],
  ])('is %s for %j', (moduleRoot, installer) => {
    expect(detectModuleRoot(readDirectoryTree(createModuleDirectory(installer)), 'acme.demo')).toBe(moduleRoot);
  });
});

describe("a module's requirements", () => {
  const detectRequirements = (installer) =>
    detectModuleRequirements(readDirectoryTree(createModuleDirectory(installer)));

  it('are read from its installer and its composer.json at any depth', () => {
    const manifest = '\uFEFF{"require": {"php": ">=8.1", "ext-soap": "*", "psr/log": "^3"}}';
    const install = `if (PHP_VERSION_ID < 80300 || !extension_loaded('gd') || !IsModuleInstalled("Acme.Core")) return;`;
    expect(detectRequirements({ install, files: { 'lib/composer.json': manifest } })).toEqual({
      composerDirectory: 'lib',
      modules: ['acme.demo', 'acme.core'],
      extensions: ['gd', 'soap'],
      functions: [],
      namespaces: [],
      php: '8.3',
    });
  });

  it.each([
    { 'composer.json': '{"require": {"php": ">=7.1", "composer/installers": "~1.0"}}' },
    { 'composer.json': '{"require": {"psr/log": "^3"}}', 'vendor/autoload.php': '' },
    { 'composer.json': '{broken' },
  ])('do not include composer install with %j', (files) =>
    expect(detectRequirements({ files }).composerDirectory).toBeUndefined(),
  );
});

describe('file ownership', () => {
  it.each([
    ...[
      'bitrix/admin/acme_exchange.php',
      'bitrix/admin/acme.exch.list.php',
      'bitrix/admin/acmeexchange_list.php',
      'bitrix/admin/exchange.php',
    ],
    ...['bitrix/js/acme/exchange/a.js', 'bitrix/components/acme/list/class.php', 'upload/acme.exchange/.htaccess'],
    ...['bitrix/themes/.default/icons/icon_acme_exchange.png', 'bitrix/gadgets/acme.exchange/a/index.php'],
  ])('%s belongs to the module', (file) => expect(isModuleOwnedFile(file, 'acme.exchange')).toBe(true));

  it.each([
    ...['bitrix/admin/acme_other.php', 'bitrix/js/acme.exchange2/a.js', 'bitrix/js/main/acme_exchange.js'],
    ...['bitrix/modules/main/acme_exchange.php', 'bitrix/php_interface/acme_exchange.php', 'acme_exchange/index.php'],
    ...['bitrix/components/bitrix/acme.exchange/class.php', 'bitrix/js/other.exchange/a.js'],
  ])('%s does not belong to the module', (file) => expect(isModuleOwnedFile(file, 'acme.exchange')).toBe(false));

  it("distinguishes the product's pages from those that a module should install", () => {
    const pages = ['bitrix/admin/user_edit.php', 'crm/deal/index.php', 'bitrix/admin/acme_list.php', 'report.php'];
    expect(pages.map((page) => isStockPage(page, 'acme.user'))).toEqual([true, true, false, false]);
  });
});

it('collapses the files of one directory into a line, separately for each kind of change', () => {
  const manyPaths = Array.from({ length: 40 }, (_, index) => `bitrix/js/acme/lib/${index % 2}/${index}.js`);
  const line = 'bitrix/js/acme/lib/ (40 files: 0/0.js, 1/1.js, 0/2.js, …)';
  expect(collapsePaths(['a.php', ...manyPaths, 'bitrix/js/b.js'])).toEqual(['a.php', line, 'bitrix/js/b.js']);
  const changes = [
    ...manyPaths.map((name) => ({ kind: 'file', name, change: 'added' })),
    { kind: 'file', name: 'bitrix/js/acme/lib/x', change: 'deleted' },
  ];
  expect(describeChanges(changes)).toEqual([`file ${line}`, 'file bitrix/js/acme/lib/x (deleted)']);
});
