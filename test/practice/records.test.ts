import { describe } from 'vitest';
import { canRunSuite } from '../support/system.js';
import { php, createPracticeSuite } from './cases.js';

const PREAMBLE = php`
  use Bitrix\Highloadblock\HighloadBlockTable as Blocks;
  CModule::IncludeModule('iblock'); CModule::IncludeModule('highloadblock');
  function all($result, $name) { for ($all = []; $row = $result->Fetch();) $all[] = $row[$name]; return $all; }
  function field($entity, $name, $more = []) {
    return (new CUserTypeEntity())->Add($more + ['ENTITY_ID' => $entity, 'FIELD_NAME' => $name, 'USER_TYPE_ID' => 'string']);
  }
  function block($name) { return Blocks::add(['NAME' => $name, 'TABLE_NAME' => strtolower($name)])->getId(); }
  function iblock($code, $more = []) {
    (new CIBlockType())->Add(['ID' => $code, 'LANG' => ['ru' => ['NAME' => 'Тип']]]);
    return (new CIBlock())->Add($more + ['IBLOCK_TYPE_ID' => $code, 'CODE' => $code, 'NAME' => 'Новости', 'LID' => ['s1']]);
  }
  function property($iblock, $code, $more = []) {
    return (new CIBlockProperty())->Add($more + ['IBLOCK_ID' => $iblock, 'CODE' => $code, 'NAME' => $code]);
  }
  function everything() { return [rows('CHECKSUM TABLE ' . implode(', ', column('SHOW TABLES'))), glob('upload/*')]; }`;

describe.runIf(canRunSuite('practice'))('the records of the practice kernel', () => {
  const { testResult, testGap } = createPracticeSuite(PREAMBLE);

  describe('sites, users and groups', () => {
    testResult(
      'has one site and two languages, under both APIs',
      php`return [all(CSite::GetList($by = 'sort', $order = 'asc', ['ACTIVE' => 'Y']), 'ID'), CSite::GetByID('s2')->Fetch(), CSite::GetDefSite(),
        all(CLanguage::GetList('lid', 'asc'), 'LID'), Bitrix\Main\SiteTable::getRow(['select' => ['LID', 'DIR'], 'filter' => ['=DEF' => true]])];`,
      [['s1'], false, 's1', ['en', 'ru'], { LID: 's1', DIR: '/' }],
    );
    testResult(
      'escapes a row for HTML, and extracts it to globals',
      php`$result = new CDBResult(); $result->InitFromArray([['A' => '<'], ['A' => '>']]);
        $next = $result->GetNext(); $result->ExtractFields('f_'); return [$next, $GLOBALS['f_A']];`,
      [{ A: '&lt;', '~A': '<' }, '&gt;'],
    );
    testResult(
      'distinguishes the administrator from a guest',
      php`$guest = [$USER->GetUserGroupArray(), $USER->CanDoOperation('edit_php')]; $USER->Authorize(1);
        return [$guest, $USER->GetLogin(), $USER->CanDoOperation('edit_php'), all(CUser::GetList('id', 'asc', ['GROUPS_ID' => [1]]), 'LOGIN')];`,
      [[['2'], false], 'admin', true, ['admin']],
    );
    testResult(
      'adds a group with a right, and deletes any but the first two',
      php`$id = (new CGroup())->Add(['NAME' => 'Editors', 'STRING_ID' => 'EDIT', 'USER_ID' => [1]]);
        CMain::SetGroupRight('acme.demo', $id, 'R');
        $rights = [CMain::GetGroupRight('acme.demo', [$id]), CMain::GetGroupRight('acme.demo', [2]), in_array($id, CUser::GetUserGroup(1))];
        return [...$rights, CGroup::Delete($id), CGroup::Delete(2), all(CGroup::GetList(), 'ID'), rows('SELECT * FROM b_module_group')];`,
      ['R', 'D', true, true, false, ['1', '2'], []],
    );
    testResult(
      "installs and removes an installer's levels of access",
      php`$installer = new class extends CModule { public $MODULE_ID = 'acme.demo';
          function GetModuleTasks() { return ['acme_read' => ['LETTER' => 'R', 'OPERATIONS' => ['acme_view']]]; } };
        $before = everything(); $installer->InstallTasks(); $installer->InstallTasks();
        $names = column('SELECT NAME FROM b_task UNION ALL SELECT NAME FROM b_operation'); $installer->UnInstallTasks();
        return [$names, everything() === $before];`,
      [['acme_read', 'acme_view'], true],
    );
    testResult(
      "keeps notices, the event log and users' options",
      php`CAdminNotify::Add(['MESSAGE' => 'a', 'TAG' => 't']); CAdminNotify::Add(['MESSAGE' => 'b', 'TAG' => 't']);
        CEventLog::Log('INFO', 'ACME', 'acme.demo', 1, 'Готово'); CUserOptions::SetOption('acme', 'view', ['a'], true);
        return [all(CAdminNotify::GetList(), 'MESSAGE'), all(CEventLog::GetList(), 'DESCRIPTION'), CUserOptions::GetOption('acme', 'view')];`,
      [['b'], ['Готово'], ['a']],
    );
    testGap('CUser::Add', `(new CUser())->Add(['LOGIN' => 'a']);`);
    testGap('the field DOMAIN of b_lang', `CSite::GetList('sort', 'asc', ['DOMAIN' => 'a']);`);
  });

  describe('mail', () => {
    testResult(
      'has one type for a name and a language, and deletes them by name',
      php`$add = fn ($language) => (bool) (new CEventType())->Add(['EVENT_NAME' => 'ACME_A', 'LID' => $language, 'NAME' => 'A']);
        $added = [$add('ru'), $add('en'), $add('ru'), all(CEventType::GetList(['TYPE_ID' => 'ACME_A']), 'LID')];
        CEventType::Delete('ACME_A'); return [...$added, CEventType::GetByID('ACME_A', 'ru')->Fetch()];`,
      [true, true, false, ['ru', 'en'], false],
    );
    testResult(
      'binds a template to sites that exist',
      php`$before = everything(); $messages = new CEventMessage();
        $fields = ['EVENT_NAME' => 'ACME_B', 'EMAIL_FROM' => '#A#', 'EMAIL_TO' => '#B#', 'SUBJECT' => 'Тема'];
        $refused = [$messages->Add($fields + ['LID' => 's9']), $messages->LAST_ERROR];
        $id = $messages->Add($fields + ['LID' => ['s1']]); $messages->Update($id, ['SUBJECT' => 'Иная']);
        $found = all(CEventMessage::GetList('a slip', 'desc', ['TYPE_ID' => 'ACME_B', 'SITE_ID' => 's1']), 'SUBJECT');
        CEventMessage::Delete($id); return [...$refused, $found, everything() === $before];`,
      [false, 'The template needs sites that exist.', ['Иная'], true],
    );
    testResult(
      'queues an event',
      php`CEvent::Send('ACME_C', 's1', ['A' => 1]); Bitrix\Main\Mail\Event::send(['EVENT_NAME' => 'ACME_D', 'LID' => 's1', 'C_FIELDS' => []]);
        return column('SELECT EVENT_NAME FROM b_event');`,
      ['ACME_C', 'ACME_D'],
    );
    testResult(
      'binds an SMS template to sites as objects',
      php`$templates = Bitrix\Main\Sms\TemplateTable::class; $template = $templates::getEntity()->createObject()->setEventName('ACME_E');
        $template->addToSites(Bitrix\Main\SiteTable::getEntity()->wakeUpObject('s1')); $template->save();
        $bound = rows('SELECT * FROM b_sms_template_site'); $templates::delete($template->getId());
        return [$bound, rows('SELECT * FROM b_sms_template_site')];`,
      [[{ TEMPLATE_ID: '1', SITE_ID: 's1' }], []],
    );
    testGap('CEvent::SendImmediate', `CEvent::SendImmediate('A', 's1', []);`);
  });

  describe('user fields', () => {
    testResult(
      'keeps labels, choices and values, and removes them with the field',
      php`$before = everything();
        $id = field('ACME', 'UF_KIND', ['USER_TYPE_ID' => 'enumeration', 'MULTIPLE' => 'Y', 'EDIT_FORM_LABEL' => ['ru' => 'Вид']]);
        (new CUserFieldEnum())->SetEnumValues($id, ['n0' => ['VALUE' => 'b', 'SORT' => 2], 'n1' => ['VALUE' => 'a', 'SORT' => 1]]);
        $USER_FIELD_MANAGER->Update('ACME', 7, ['UF_KIND' => [1, 2]]);
        $field = $USER_FIELD_MANAGER->GetUserFields('ACME', 7, 'ru')['UF_KIND'];
        $choices = all(CUserFieldEnum::GetList([], ['USER_FIELD_NAME' => 'UF_KIND']), 'VALUE');
        (new CUserTypeEntity())->Delete($id);
        return [$field['EDIT_FORM_LABEL'], $field['VALUE'], $choices, everything() === $before];`,
      ['Вид', [1, 2], ['a', 'b'], true],
    );
    testResult(
      'exposes user fields to the ORM',
      php`field('USER', 'UF_RANK', ['USER_TYPE_ID' => 'integer']); Bitrix\Main\UserTable::update(1, ['UF_RANK' => 5]);
        return Bitrix\Main\UserTable::getRow(['select' => ['LOGIN', 'UF_*'], 'filter' => ['>UF_RANK' => 4]]);`,
      { LOGIN: 'admin', UF_RANK: '5' },
    );
    testResult(
      'takes a type that a module declares',
      php`class Stars extends Bitrix\Main\UserField\Types\BaseType { const USER_TYPE_ID = 'acme_stars';
          protected static function getDescription(): array { return ['BASE_TYPE' => CUserTypeManager::BASE_TYPE_INT]; } }
        AddEventHandler('main', 'OnUserTypeBuildList', [Stars::class, 'getUserTypeDescription']);
        field('STARS', 'UF_A', ['USER_TYPE_ID' => 'acme_stars']); return rows('SHOW COLUMNS FROM b_uts_stars')[1]['Type'];`,
      'int(11)',
    );
    testGap('the user field type acme_unknown', `field('ACME', 'UF_A', ['USER_TYPE_ID' => 'acme_unknown']);`);
  });

  describe('highload blocks', () => {
    testResult(
      'checks the two names',
      php`block('Taken');
        $names = [['lower', 'a'], ['ColorTable', 'a'], ['COLLECTION', 'a'], ['Taken', 'a'], ['Free', 'Upper'], ['Free', 'b_agent'], ['Free', 'free']];
        return array_map(fn ($pair) => Blocks::add(array_combine(['NAME', 'TABLE_NAME'], $pair))->isSuccess(), $names);`,
      [false, false, false, false, false, false, true],
    );
    testResult(
      'keeps records in its own table, with a column for each field',
      php`$id = block('Color'); field("HLBLOCK_$id", 'UF_NAME', ['MANDATORY' => 'Y']); field("HLBLOCK_$id", 'UF_TAGS', ['MULTIPLE' => 'Y']);
        $class = Blocks::compileEntity('Color')->getDataClass();
        $refused = $class::add([])->isSuccess(); $class::add(['UF_NAME' => 'Алый', 'UF_TAGS' => ['a', 'b']]);
        return [$class, $refused, $class::getList()->fetchAll(), column('SELECT VALUE FROM color_uf_tags'), field("HLBLOCK_$id", 'UF_A_REF')];`,
      ['\\ColorTable', false, [{ ID: '1', UF_NAME: 'Алый', UF_TAGS: ['a', 'b'] }], ['a', 'b'], false],
    );
    testResult(
      'sees a new field only when forced',
      php`$id = block('Late'); Blocks::compileEntity($id); field("HLBLOCK_$id", 'UF_A');
        return [Blocks::compileEntity($id)->hasField('UF_A'), Blocks::compileEntity($id, true)->hasField('UF_A')];`,
      [false, true],
    );
    testResult(
      'renames its tables, and deletes them, its fields and its names with the block',
      php`$before = everything(); $id = block('Size'); field("HLBLOCK_$id", 'UF_A', ['MULTIPLE' => 'Y']);
        Bitrix\Highloadblock\HighloadBlockLangTable::add(['ID' => $id, 'LID' => 'ru', 'NAME' => 'Размер']);
        Blocks::update($id, ['TABLE_NAME' => 'resized']);
        $seen = [column("SHOW TABLES LIKE '%size%'"), Blocks::getByPrimary($id, ['select' => ['FIELDS_COUNT', 'TITLE' => 'LANG.NAME']])->fetch()];
        Blocks::delete($id); return [...$seen, everything() === $before];`,
      [['resized', 'resized_uf_a'], { FIELDS_COUNT: '1', TITLE: 'Размер' }, true],
    );
    testGap(
      'the multiple field UF_A',
      php`$id = block('Many'); field("HLBLOCK_$id", 'UF_A', ['MULTIPLE' => 'Y']);
      Blocks::compileEntity($id)->getDataClass()::getList(['filter' => ['=UF_A' => 'a']]);`,
    );
  });

  describe('iblocks', () => {
    testResult(
      'finds an iblock by type, code and site, under both APIs',
      php`$id = iblock('news', ['GROUP_ID' => [2 => 'R']]); (new CIBlock())->Update($id, ['NAME' => 'Вести']);
        return [all(CIBlock::GetList([], ['TYPE' => 'news', 'SITE_ID' => 's1', 'CHECK_PERMISSIONS' => 'N']), 'NAME'),
          CIBlock::GetList([], ['SITE_ID' => 's2'])->Fetch(), CIBlock::GetGroupPermissions($id), CIBlockType::GetByIDLang('news', 'en')['NAME'],
          Bitrix\Iblock\IblockTable::getRow(['select' => ['NAME'], 'filter' => ['=CODE' => 'news']])];`,
      [['Вести'], false, { 2: 'R' }, 'Тип', { NAME: 'Вести' }],
    );
    testResult(
      'refuses what the documentation forbids',
      php`$id = iblock('strict'); property($id, 'TAKEN'); $type = new CIBlockType();
        return array_filter([$type->Add(['ID' => 'strict', 'LANG' => ['ru' => ['NAME' => 'a']]]), $type->Add(['ID' => 'тип']),
          iblock('strict', ['NAME' => '']), iblock('strict', ['LID' => []]), iblock('strict', ['IBLOCK_TYPE_ID' => 'none']),
          property($id, '1ST'), property($id, 'TAKEN'), property($id, 'A', ['NAME' => '']), property(999, 'A'),
          property($id, 'A', ['DEFAULT_VALUE' => ['a']]), (new CIBlockElement())->Add(['IBLOCK_ID' => $id])]);`,
      [],
    );
    testResult(
      'keeps elements with their properties',
      php`$id = iblock('items'); property($id, 'URL', ['IS_REQUIRED' => 'Y']); $elements = new CIBlockElement();
        $list = property($id, 'SOURCE', ['PROPERTY_TYPE' => 'L', 'VALUES' => [['VALUE' => 'ТАСС', 'XML_ID' => 'tass']]]);
        $choice = CIBlockPropertyEnum::GetList([], ['PROPERTY_ID' => $list, 'XML_ID' => 'tass'])->Fetch()['ID'];
        $add = fn ($values) => $elements->Add(['IBLOCK_ID' => $id, 'NAME' => 'a', 'ACTIVE_FROM' => '01.02.2024', 'PROPERTY_VALUES' => $values]);
        $refused = $add([]); $add(['URL' => '/a']); CIBlockElement::SetPropertyValuesEx($add(['URL' => '/b']), $id, ['SOURCE' => $choice]);
        $row = CIBlockElement::GetList([], ['IBLOCK_CODE' => 'items', 'PROPERTY_URL' => '/b'], false, false, ['ACTIVE_FROM', 'PROPERTY_SOURCE'])->Fetch();
        return [$refused, $row['PROPERTY_SOURCE_VALUE'], $row['ACTIVE_FROM'], CIBlockElement::GetList([], ['IBLOCK_ID' => $id], []),
          all(CIBlockElement::GetProperty($id, $row['ID'], 'id', 'desc'), 'VALUE_XML_ID')];`,
      [false, 'ТАСС', '01.02.2024 00:00:00', 2, ['tass', null]],
    );
    testResult(
      "replaces all of an element's values on an update that gives any",
      php`$id = iblock('updated'); property($id, 'A'); property($id, 'B', ['MULTIPLE' => 'Y']); $elements = new CIBlockElement();
        $element = $elements->Add(['IBLOCK_ID' => $id, 'NAME' => 'a', 'PROPERTY_VALUES' => ['A' => 'a']]);
        $values = fn () => all(CIBlockElement::GetProperty($id, $element), 'VALUE');
        $elements->Update($element, ['NAME' => 'b']); $kept = $values();
        $elements->Update($element, ['PROPERTY_VALUES' => ['B' => [1, ['VALUE' => 2]]]]);
        return [$kept, $values(), CIBlock::GetList([], ['ID' => $id], true)->Fetch()['ELEMENT_CNT']];`,
      [['a', null], [null, '1', '2'], '1'],
    );
    testResult(
      'gives an element with its properties by code',
      php`$id = iblock('listed'); property($id, 'A'); property($id, 'B', ['MULTIPLE' => 'Y']); property($id, 'C', ['MULTIPLE' => 'Y']);
        $element = (new CIBlockElement())->Add(['IBLOCK_ID' => $id, 'NAME' => 'a', 'PROPERTY_VALUES' => ['A' => '<', 'B' => [1, 2]]]);
        $listed = CIBlockElement::GetByID($element)->GetNextElement();
        return [$listed->GetFields()['NAME'], array_map(fn ($one) => $one['VALUE'], $listed->GetProperties())];`,
      ['a', { A: '&lt;', B: ['1', '2'], C: false }],
    );
    testResult(
      'nests sections, and deletes one with what is in it',
      php`$id = iblock('tree'); $add = fn ($name, $parent) => (new CIBlockSection())->Add(['IBLOCK_ID' => $id, 'NAME' => $name, 'IBLOCK_SECTION_ID' => $parent]);
        $top = $add('top', 0); $inner = $add('inner', $top); (new CIBlockElement())->Add(['IBLOCK_ID' => $id, 'NAME' => 'a', 'IBLOCK_SECTION_ID' => $inner]);
        $seen = [all(CIBlockSection::GetList([], ['IBLOCK_ID' => $id, 'SECTION_ID' => 0]), 'NAME'), CIBlockSection::GetByID($inner)->Fetch()['DEPTH_LEVEL']];
        CIBlockSection::Delete($top); return [...$seen, CIBlockElement::GetList([], ['IBLOCK_ID' => $id], [])];`,
      [['top'], '2', 0],
    );
    testResult(
      'keeps a site that an iblock is bound to',
      php`(new CSite())->Add(['LID' => 's3', 'NAME' => 'a', 'DIR' => '/a/', 'LANGUAGE_ID' => 'en']); $id = iblock('bound', ['LID' => 's3']);
        return [CSite::Delete('s3'), CIBlock::Delete($id), CSite::Delete('s3')];`,
      [false, true, true],
    );
    testResult(
      'lets a handler change an element or refuse it',
      php`$id = iblock('guarded'); $elements = new CIBlockElement();
        AddEventHandler('iblock', 'OnBeforeIBlockElementAdd', function (&$fields) use ($APPLICATION) {
          $fields['CODE'] = 'set'; if ($fields['NAME'] === 'bad') { $APPLICATION->ThrowException('Нельзя'); return false; } });
        return [CIBlockElement::GetByID($elements->Add(['IBLOCK_ID' => $id, 'NAME' => 'good']))->Fetch()['CODE'],
          $elements->Add(['IBLOCK_ID' => $id, 'NAME' => 'bad']), $elements->LAST_ERROR];`,
      ['set', false, 'Нельзя'],
    );
    testResult(
      'deletes a type with everything under it, files too',
      php`$before = everything(); $id = iblock('whole', ['VERSION' => 2]); $file = CFile::MakeFileArray('/index.php');
        property($id, 'DOC', ['PROPERTY_TYPE' => 'F', 'SMART_FILTER' => 'Y', 'FEATURES' => [['MODULE_ID' => 'iblock', 'FEATURE_ID' => 'LIST_PAGE_SHOW']]]);
        property($id, 'KIND', ['PROPERTY_TYPE' => 'L', 'VALUES' => ['a']]);
        field("IBLOCK_{$id}_SECTION", 'UF_A');
        $section = (new CIBlockSection())->Add(['IBLOCK_ID' => $id, 'NAME' => 'a', 'UF_A' => 'a']);
        (new CIBlockElement())->Add(['IBLOCK_ID' => $id, 'IBLOCK_SECTION_ID' => $section, 'NAME' => 'a', 'PREVIEW_PICTURE' => $file, 'PROPERTY_VALUES' => ['DOC' => $file]]);
        $seen = [count(glob('upload/iblock/*/index.php')), count(column("SHOW TABLES LIKE 'b_iblock_element_prop\__$id'"))];
        CIBlockType::Delete('whole'); return [...$seen, everything() === $before];`,
      [2, 2, true],
    );
    testGap('the field INCLUDE_SUBSECTIONS', `CIBlockElement::GetList([], ['INCLUDE_SUBSECTIONS' => 'Y']);`);
    testGap('the field LEFT_MARGIN', `CIBlockSection::GetList(['LEFT_MARGIN' => 'ASC']);`);
    testGap('pages in CIBlockElement::GetList', `CIBlockElement::GetList([], [], false, ['nPageSize' => 5]);`);
    testGap('module sale', `CModule::IncludeModule('sale');`);
  });
});
