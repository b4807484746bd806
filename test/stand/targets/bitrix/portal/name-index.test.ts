import { readdirSync, readFileSync, symlinkSync } from 'node:fs';
import path from 'node:path';
import { describe, expect, it } from 'vitest';
import { runCli } from '../../../../support/cli.js';
import { encodeWindows1251, createTestDirectory } from '../../../../support/files.js';
import { canRunSuite } from '../../../../support/system.js';

const PORTAL_FILES = {
  'bitrix/modules/main/include/prolog_before.php': `<?php touch(__DIR__ . '/started');`,
  'bitrix/modules/main/classes/general/version.php': '<?php define("SM_VERSION", "25.100.0");',
  'bitrix/modules/main/tools.php': encodeWindows1251(
    `<? function LocalRedirect($url, $key = 'SECRET') { /* переход */ }`,
  ),
  'bitrix/modules/crm/install/version.php': `<?php $arModuleVersion = ['VERSION' => '25.0.1'];`,
  'bitrix/modules/crm/lib/deal.php': `<?php namespace Bitrix\\Crm;
    class Deal { static function add(array $fields) { 'SECRET'; new \\Bitrix\\Main\\Event('crm', 'OnDealAdd'); } }`,
  'bitrix/modules/crm/install/components/a/class.php': '<?php class Copied {}',
  'bitrix/modules/acme.lib/lib/old.php': '<?php class Hidden {}',
  'local/modules/acme.lib/lib/new.php': '<?php class Shown {}',
  'bitrix/components/bitrix/news.list/component.php': '',
};
const createSkillText = (call: string) =>
  `---\nname: deals\ndescription: Adds deals. Use when a deal is needed.\n---\n\n\`\`\`php\n${call}\n\`\`\`\n`;

describe.runIf(canRunSuite('practice'))('stand index', () => {
  it("writes a portal's names without its source, leaves the portal unchanged, and produces an index that lint accepts", async () => {
    const root = createTestDirectory(PORTAL_FILES);
    const before = readdirSync(root, { recursive: true });
    const cwd = createTestDirectory({
      'skills/deals/SKILL.md': createSkillText('\\Bitrix\\Crm\\Deal::add([]);\n\\Bitrix\\Crm\\Deal::ad([]);'),
    });
    const result = await runCli(['stand', 'index', '--portal', `local:${root}`, '--format', 'json'], { cwd });
    expect(result.json()).toMatchObject({ version: 1, classes: 2, functions: 1, components: 1, events: 1 });
    expect(result.json().modules).toEqual({ main: '25.100.0', crm: '25.0.1', 'acme.lib': '' });
    expect(readdirSync(root, { recursive: true })).toEqual(before);
    const text = readFileSync(path.join(cwd, 'bitrix-names.json'), 'utf8');
    expect(text).toMatch(/^(?![^]*(SECRET|переход|Hidden|Copied))[^]*Shown/);

    const { findings } = (await runCli(['lint', '--code', 'bitrix-names.json', '--format', 'json'], { cwd })).json();
    expect(findings.flatMap(({ symbol }) => symbol ?? [])).toEqual(['Bitrix\\Crm\\Deal::ad']);
  });

  it("indexes every class that the autoloader would find, whatever its directory's name or link target", async () => {
    const libraryPath = 'local/modules/acme.lib/lib';
    const classes = ['lang', 'test', 'install/steps'].map((directory, index) => [
      `${libraryPath}/${directory}/a.php`,
      `<?php class In${index} {}`,
    ]);
    const root = createTestDirectory({
      ...PORTAL_FILES,
      ...Object.fromEntries(classes),
      'shared/a.php': '<?php class In3 {}',
    });
    symlinkSync(path.join(root, 'shared'), path.join(root, libraryPath, 'linked'));
    symlinkSync(path.join(root, libraryPath), path.join(root, 'shared/back'));
    const cwd = createTestDirectory();
    await runCli(['stand', 'index', '--portal', `local:${root}`], { cwd });
    const text = readFileSync(path.join(cwd, 'bitrix-names.json'), 'utf8');
    expect([...new Set(text.match(/\bIn\d/g))].sort()).toEqual(['In0', 'In1', 'In2', 'In3']);
  });

  it.each([
    [() => [], 'No portal is named'],
    [() => ['--portal', `local:${createTestDirectory()}`], 'has no Bitrix kernel'],
    [() => ['--portal', `local:${createTestDirectory(PORTAL_FILES)}`, '--out', '.'], 'Cannot write'],
    [
      () => ['--portal', `local:${createTestDirectory(PORTAL_FILES)}`, '--out', 'absent/names.json'],
      'absent is not a directory',
    ],
  ])('writes nothing on bad input: %$', async (args, message) => {
    const cwd = createTestDirectory();
    const result = await runCli(['stand', 'index', ...args()], { cwd });
    expect(result).toMatchObject({ status: 2, stderr: expect.stringContaining(message) });
    expect(readdirSync(cwd)).toEqual([]);
  });
});
