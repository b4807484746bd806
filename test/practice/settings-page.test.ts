import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import type { PortalSession } from '../../src/stand/targets/bitrix/portal/session.js';
import { openPortalSession } from '../support/portal-conformance.js';
import { canRunSuite } from '../support/system.js';
import { php } from './cases.js';

const SETTINGS_URL_PREFIX = '/bitrix/admin/settings.php?lang=ru&mid=';

const TABS_PAGE_SOURCE = php`<?php $module_id = $mid;
  $rows = ['Общие', ['title', 'Заголовок', 'Магазин', ['text', 20]], ['on', 'Включён', 'Y', ['checkbox']], ['note' => 'Заметка'],
    ['days', 'Дни', '', ['multiselectbox', [1 => 'пн', 2 => 'вт', 3 => 'ср']]], ['fixed', 'Ключ', 'k', ['text'], 'Y']];
  $tabs = new CAdminTabControl('tabs', [['DIV' => 'main', 'TAB' => GetMessage('MAIN_TAB_SET')], ['DIV' => 'rights', 'TAB' => 'Доступ']]);
  if ($REQUEST_METHOD === 'POST' && $Update && check_bitrix_sessid()) __AdmSettingsSaveOptions($mid, $rows);
  $tabs->Begin(); echo '<form method="post">', bitrix_sessid_post();
  $tabs->BeginNextTab(); __AdmSettingsDrawList($mid, $rows);
  $tabs->BeginNextTab(); require $_SERVER['DOCUMENT_ROOT'] . '/bitrix/modules/main/admin/group_rights.php';
  $tabs->Buttons([]); $tabs->End(); echo '</form>';`;

const FORM_PAGE_SOURCE = php`<?php
  $form = new CAdminForm('form', [['DIV' => 'one', 'TAB' => 'Один']]);
  $form->BeginEpilogContent(); echo bitrix_sessid_post(); $form->EndEpilogContent();
  $form->Begin(['FORM_ACTION' => '/save.php?a=1&b=2']); $form->BeginNextFormTab();
  $form->AddEditField('path', 'Путь', true, [], '/a'); $form->AddCheckBoxField('on', 'Да', false, ['Y', 'N'], true);
  $form->AddDropDownField('kind', 'Вид', false, ['a' => 'А', 'b' => 'Б'], 'b');
  $form->BeginCustomField('own', 'Своё'); echo SelectBoxFromArray('own', ['REFERENCE' => ['<'], 'REFERENCE_ID' => [7]], 7); $form->EndCustomField('own');
  $form->Buttons(['btnApply' => false]); $form->Show();
  CAdminMessage::ShowMessage('<b>'); CAdminMessage::ShowMessage(['MESSAGE' => '<i>', 'HTML' => true, 'TYPE' => 'OK']);`;

const extractFieldNames = (html: string) =>
  [...html.matchAll(/<(?:input|select) name="([^"]+)"/g)].map(([, name]) => name);

describe.runIf(canRunSuite('practice'))("a module's settings page", () => {
  let session: PortalSession;
  beforeAll(async () => {
    session = await openPortalSession({ portal: 'practice', env: {} });
    for (const [id, page] of Object.entries({ 'acme.tabs': TABS_PAGE_SOURCE, 'acme.form': FORM_PAGE_SOURCE })) {
      await session.deployFixtures({ [`local/modules/${id}/options.php`]: page });
      await session.runPhp(`RegisterModule('${id}');`);
    }
  });
  afterAll(() => session?.close());

  it("renders the defaults, saves an administrator's input, and renders that escaped", async () => {
    const initialPage = await session.render(`${SETTINGS_URL_PREFIX}acme.tabs`);
    expect(initialPage).toMatchObject({ outcome: 'ok', inconclusive: undefined });
    expect(initialPage.output).toMatch(/Настройки[^]*value="Магазин"[^]*value="Y" checked[^]*Заметка/);
    expect(extractFieldNames(initialPage.output)).toEqual([
      ...['title', 'on', 'days[]', 'fixed', 'GROUP_DEFAULT_RIGHT', 'GROUPS[]', 'RIGHTS[]'],
      ...['save', 'apply', 'tabs_active_tab'],
    ]);

    const post = 'Update=Y&title="><b>&days[]=1&days[]=3&fixed=changed&GROUPS[]=2&RIGHTS[]=R';
    await session.render(`${SETTINGS_URL_PREFIX}acme.tabs`, { post });
    const savedOptions =
      await session.runPhp(php`echo json_encode([Bitrix\Main\Config\Option::getForModule('acme.tabs'),
      CMain::GetGroupRight('acme.tabs', [2])]);`);
    expect(JSON.parse(savedOptions.output)).toEqual([{ title: '"><b>', on: 'N', days: '1,3' }, 'R']);
    expect((await session.render(`${SETTINGS_URL_PREFIX}acme.tabs`)).output).toMatch(
      /value="&quot;&gt;&lt;b&gt;"[^]*"3" selected/,
    );
  });

  it('renders no settings for a guest, and saves none', async () => {
    const { output } = await session.render(`${SETTINGS_URL_PREFIX}acme.tabs`, {
      admin: false,
      post: 'Update=Y&title=guest',
    });
    expect(output).toContain('form_auth');
    expect(extractFieldNames(output)).toEqual([]);
    expect((await session.callBx(['options', 'acme.tabs'])).output).not.toContain('guest');
  });

  it('renders a CAdminForm as one form, and escapes messages unless they are HTML', async () => {
    const { output } = await session.render(`${SETTINGS_URL_PREFIX}acme.form`);
    expect(extractFieldNames(output)).toEqual(['path', 'on', 'on', 'kind', 'own', 'save', 'form_active_tab']);
    expect(output).toMatch(
      /action="\/save\.php\?a=1&amp;b=2"[^]*"b" selected[^]*"7" selected>&lt;<[^]*"sessid"[^]*<\/form>/,
    );
    expect(output).toMatch(/-red">&lt;b&gt;<[^]*-green"><i></);
  });

  it("reports a module with no settings, and a kernel module's settings page as a gap", async () => {
    expect((await session.render(`${SETTINGS_URL_PREFIX}../acme.none`)).output).toContain('No installed module');
    expect((await session.render(`${SETTINGS_URL_PREFIX}iblock`)).inconclusive).toContain(
      'the settings page of iblock',
    );
  });
});
