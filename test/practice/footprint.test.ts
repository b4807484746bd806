import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { PortalSession } from '../../src/stand/targets/bitrix/portal/session.js';
import { verifyModuleDirectory } from '../../src/stand/targets/bitrix/verify/directory.js';
import { createModuleDirectory, formatChangeNames } from '../support/bitrix-modules.js';
import { openPortalSession } from '../support/portal-conformance.js';
import { canRunSuite } from '../support/system.js';
import { php } from './cases.js';

const INCLUDE_MODULES_CODE = php`CModule::IncludeModule('iblock'); CModule::IncludeModule('highloadblock');
  $blocks = Bitrix\Highloadblock\HighloadBlockTable::class;`;

const install = php`${INCLUDE_MODULES_CODE}
  (new CIBlockType())->Add(['ID' => 'acme', 'LANG' => ['ru' => ['NAME' => 'Тип']]]);
  $iblock = (new CIBlock())->Add(['IBLOCK_TYPE_ID' => 'acme', 'CODE' => 'news', 'NAME' => 'Новости', 'LID' => 's1', 'GROUP_ID' => [2 => 'R']]);
  (new CIBlockProperty())->Add(['IBLOCK_ID' => $iblock, 'CODE' => 'KIND', 'NAME' => 'Вид', 'PROPERTY_TYPE' => 'L', 'VALUES' => ['a']]);
  (new CIBlockSection())->Add(['IBLOCK_ID' => $iblock, 'NAME' => 'Раздел']);
  (new CIBlockElement())->Add(['IBLOCK_ID' => $iblock, 'NAME' => 'Первая', 'PROPERTY_VALUES' => ['KIND' => 1]]);
  $block = $blocks::add(['NAME' => 'Color', 'TABLE_NAME' => 'acme_color'])->getId();
  (new CUserTypeEntity())->Add(['ENTITY_ID' => "HLBLOCK_$block", 'FIELD_NAME' => 'UF_NAME', 'USER_TYPE_ID' => 'string', 'EDIT_FORM_LABEL' => ['ru' => 'Имя']]);
  CEventType::Add(['EVENT_NAME' => 'ACME', 'LID' => 'ru']);
  (new CEventMessage())->Add(['EVENT_NAME' => 'ACME', 'LID' => 's1', 'SUBJECT' => 'Тема']);
  Bitrix\Main\Sms\TemplateTable::add(['EVENT_NAME' => 'ACME']);
  CEvent::Send('ACME', 's1', []); CEventLog::Log('INFO', 'ACME', 'acme.demo', 1);
  (new CSite())->Add(['LID' => 's2', 'NAME' => 'Второй', 'DIR' => '/two/', 'LANGUAGE_ID' => 'ru']);`;

const uninstall = php`${INCLUDE_MODULES_CODE}
  CIBlockType::Delete('acme'); $blocks::delete($blocks::resolveHighloadblock('Color')['ID']); CEventType::Delete('ACME');
  CEventMessage::Delete(CEventMessage::GetList('id', 'asc', ['TYPE_ID' => 'ACME'])->Fetch()['ID']); CSite::Delete('s2');
  Bitrix\Main\Sms\TemplateTable::delete(Bitrix\Main\Sms\TemplateTable::getRow([])['ID']);`;

describe.runIf(canRunSuite('practice'))("the kernel's records in a footprint", () => {
  let session: PortalSession;
  beforeAll(async () => void (session = await openPortalSession({ portal: 'practice', env: {} })));
  afterAll(() => session?.close());

  const countRowsPerTable = async () => {
    const code = php`$db = Bitrix\Main\Application::getConnection();
      foreach ($db->query('SHOW TABLES') as $row) echo current($row), ' ', $db->queryScalar('SELECT COUNT(*) FROM ' . current($row)), "\n";`;
    return (await session.runPhp(code)).output;
  };

  it('are leftovers if the uninstall omits them, and a reset deletes every added row', async () => {
    const [before, baseline] = [await countRowsPerTable(), session.baseline];
    const result = await verifyModuleDirectory(session, createModuleDirectory({ install }), { id: 'acme.demo' });
    expect(result).toMatchObject({ verdict: 'defects', errors: [] });
    expect(formatChangeNames(result.leftovers).sort()).toEqual([
      ...['hlblock Color', 'iblock acme:news', 'iblock-property 1:KIND', 'iblock-type acme', 'mail-event ACME@ru'],
      ...['mail-template ACME: Тема', 'site s2', 'sms-template ACME', 'table acme_color', 'uf HLBLOCK_1:UF_NAME'],
    ]);
    await session.reset();
    expect(session.baseline, 'the portal was undone, not rebuilt').toBe(baseline);
    expect(await countRowsPerTable()).toBe(before);
  });

  it('leave no leftovers for a library that its .settings.php configures, and whose wizard uses iblock without including it', async () => {
    await session.reset();
    const css = php`Bitrix\Main\Config\Configuration::getInstance('acme.demo')->get('css')`;
    const library = createModuleDirectory({
      install: php`if (version_compare(SM_VERSION, '22.600.300') < 0 || IsModuleInstalled('intranet')) return false;
        Bitrix\Main\Loader::includeModule('acme.demo'); RewriteFile($root . ${css} . '/a.css', '');
        $APPLICATION->IncludeAdminFile('', __DIR__ . '/end.php');`,
      uninstall: php`Bitrix\Main\IO\Directory::deleteDirectory($root . ${css}); $GLOBALS['CACHE_MANAGER']->CleanAll();`,
      files: {
        '.settings.php': `<?php return ['css' => ['value' => '/bitrix/css/acme.demo']];`,
        'include.php': php`<?php Bitrix\Main\Loader::registerNamespace(namespace: 'Other', path: __DIR__);
          (new Bitrix\Main\Type\Dictionary())->set(name: 'a', value: 1); CJSCore::RegisterExt('acme', ['css' => '/a.css']);`,
        'install/end.php': '<?php CIBlock::GetList();',
      },
    });
    const result = await verifyModuleDirectory(session, library, { id: 'acme.demo' });
    expect(result).toMatchObject({ verdict: 'clean', errors: [], warnings: [] });
    expect(formatChangeNames(result.footprint)).toContain('file bitrix/css/acme.demo/a.css');
  });

  it('leave no leftovers if the uninstall removes them through the API', async () => {
    await session.reset();
    const result = await verifyModuleDirectory(session, createModuleDirectory({ install, uninstall }), {
      id: 'acme.demo',
    });
    expect(result).toMatchObject({ verdict: 'clean', errors: [], leftovers: [] });
    expect(formatChangeNames(result.footprint)).toEqual(expect.arrayContaining(['hlblock Color', 'iblock acme:news']));
  });
});
