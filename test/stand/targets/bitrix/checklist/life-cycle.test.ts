import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { runInCallContext } from '../../../../../src/core/call-context.js';
import { runLifeCycle } from '../../../../../src/stand/targets/bitrix/checklist/life-cycle.js';
import { SharedPortal } from '../../../../../src/stand/targets/bitrix/checklist/shared-portal.js';
import { FootprintRules, matchesWildcard } from '../../../../../src/stand/targets/bitrix/footprint/rules.js';
import { verifyModuleDirectory } from '../../../../../src/stand/targets/bitrix/verify/directory.js';
import { ROOT } from '../../../../support/files.js';
import { canRunSuite } from '../../../../support/system.js';
import { createModuleDirectory } from '../../../../support/bitrix-modules.js';

const id = 'acme.demo';
const createAdminPage = (code: string) => ({
  install: `CopyDirFiles(__DIR__ . '/admin', "$root/bitrix/admin");`,
  uninstall: `DeleteDirFiles(__DIR__ . '/admin', "$root/bitrix/admin");`,
  files: { 'install/admin/acme_demo_list.php': `<?php ${code}` },
});
const createAgent = (code: string) => ({
  install: `CAgent::AddAgent('acmeTick();', '${id}');`,
  uninstall: `CAgent::RemoveModuleAgents('${id}'); @unlink("$root/bitrix/tools/tick.php");`,
  files: { 'include.php': `<?php function acmeTick() { ${code} return 'acmeTick();'; }` },
});

describe.runIf(canRunSuite('practice'))('an installed module', () => {
  let portal: SharedPortal;
  beforeAll(() => {
    const project = { cwd: ROOT, configDir: ROOT, config: {}, env: { PATH: process.env.PATH } };
    portal = new SharedPortal({ project, portal: 'practice' });
  });
  afterAll(() => portal?.close());

  const verifyModule = (installer) =>
    portal.use((session) => verifyModuleDirectory(session, createModuleDirectory(installer), { id }));
  const runModuleLifeCycle = (installer) =>
    portal.use((session) =>
      runLifeCycle(session, { module: id, dir: createModuleDirectory(installer), fixtures: {}, checks: [] }),
    );

  it.each([
    ['an admin page that requires a missing file', createAdminPage(`require 'local/absent.inc';`), /absent\.inc/],
    ['an admin page that names a missing class', createAdminPage('new AcmeTable();'), /AcmeTable/],
    ['an admin page that does not parse', createAdminPage('if ('), /acme_demo_list\.php.*ParseError/],
    ['a settings page that calls a missing function', { files: { 'options.php': '<?php draw();' } }, /mid=acme\.demo/],
    ['an agent that throws', createAgent(`throw new Exception('boom');`), /boom/],
    ['an agent that writes a core file', createAgent(`touch('bitrix/tools/tick.php');`), /tools\/tick\.php/],
  ])('fails both verify and the life cycle with %s', async (_, installer, expectedError) => {
    const { verdict, errors, coreTouched } = await verifyModule(installer);
    expect([verdict, [...errors, ...coreTouched]]).toEqual(['defects', [expect.stringMatching(expectedError)]]);
    const { installation } = await runModuleLifeCycle(installer);
    expect(installation).toMatchObject({ answer: 'no', evidence: expect.stringMatching(expectedError) });
  });

  it.each([
    [`if (check_bitrix_sessid()) COption::SetOptionString('acme.demo', 'deleted', 'Y');`, []],
    [`isset($_GET['ID']) || throw new Exception('no ID');`, [expect.stringMatching(/no ID.*no parameters/)]],
    [`file_put_contents($_SERVER['DOCUMENT_ROOT'] . '/upload/export.csv', 'a;b');`, []],
    [
      `$class = 'Acme' . ($_GET['type'] ?? '') . 'Table'; new $class();`,
      [expect.stringMatching(/AcmeTable.*no parameters/)],
    ],
    [`new CAdminList('list');`, [expect.stringMatching(/not checked.*CAdminList/)]],
  ])('is clean with an admin page that runs %s', async (code, warnings) => {
    expect(await verifyModule(createAdminPage(code))).toMatchObject({ verdict: 'clean', warnings });
  });

  it('reports a file that an admin page writes outside upload', async () => {
    const installer = createAdminPage(`touch($_SERVER['DOCUMENT_ROOT'] . '/bitrix/tools/page.php');`);
    expect(await verifyModule(installer)).toMatchObject({ verdict: 'defects', coreTouched: ['bitrix/tools/page.php'] });
  });

  it('passes the life cycle with a working agent', async () => {
    expect((await runModuleLifeCycle(createAgent(''))).installation.answer).toBe('yes');
  });

  it('gives a judge the same outputs in every locale', async () => {
    const installer = createAdminPage(`CModule::IncludeModule('crm'); new CAdminList('list');`);
    const withGap = { ...installer, uninstall: `${installer.uninstall} CModule::IncludeModule('sale');` };
    const [english, russian] = await Promise.all(
      (['en', 'ru'] as const).map((locale) =>
        portal.use((session) =>
          runInCallContext({ locale }, () =>
            runLifeCycle(session, { module: id, dir: createModuleDirectory(withGap), fixtures: {}, checks: [] }),
          ),
        ),
      ),
    );
    expect(russian.steps.uninstall.evidence).toMatch(/[а-я]/);
    expect(russian.outputs.get('warnings')).toContain('module crm');
    expect(russian.outputs).toEqual(english.outputs);
  });

  it.each([
    [`$DB->Query("SELECT * FROM b_iblock_element_prop_s$iblockId");`, /b_iblock_element_prop_s\d+/],
    [`CIBlock::SetFields($iblockId, ['CODE' => ['IS_REQUIRED' => 'Y']]); $element->Add($fields);`, /the field CODE/],
    [`CIBlockElement::GetList([], ['CHECK_PERMISSIONS' => 'Y']);`, /CHECK_PERMISSIONS/],
  ])('reports a gap where the practice kernel would respond differently to %s', async (code, expectedGap) => {
    const setup = `CModule::IncludeModule('iblock');
      (new CIBlockType())->Add(['ID' => 'acme', 'LANG' => ['ru' => ['NAME' => 'Acme']]]);
      $iblockId = (new CIBlock())->Add(['NAME' => 'A', 'IBLOCK_TYPE_ID' => 'acme', 'LID' => 's1', 'VERSION' => 2]);
      [$element, $fields] = [new CIBlockElement(), ['IBLOCK_ID' => $iblockId, 'NAME' => 'B']];
      $element->Add($fields);`;
    const { gaps } = await portal.use((session) => session.runPhp(setup + code, { admin: false }));
    expect(gaps.map(({ api }) => api)).toEqual([expect.stringMatching(expectedGap)]);
  });

  it('throws when the portal runs out of disk space', async () => {
    const install = `@file_put_contents('/dev/full', 'x') || throw new Exception(error_get_last()['message']);`;
    await expect(runModuleLifeCycle({ install })).rejects.toThrow(/portal practice failed.*No space left/);
  });
});

it('matches path masks as git does, and wildcards without backtracking', () => {
  const rules = new FootprintRules({ masks: ['upload/(auto)/*.log', 'option:main:last_*_at'] });
  const isMasked = (kind, name) => rules.isMasked({ kind, name, change: 'added' }, []);
  expect([isMasked('file', 'upload/(auto)/a.log'), isMasked('file', 'upload/auto/a.log')]).toEqual([true, false]);
  expect([isMasked('option', 'main:last_run_at'), isMasked('option', 'main:last_at')]).toEqual([true, false]);
  expect(matchesWildcard(`${'*a'.repeat(40)}*b`, 'a'.repeat(200))).toBe(false);
});
