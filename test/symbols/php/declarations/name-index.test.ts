import { readFileSync, writeFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { formatCodeBlock, writePortalIndex, LIBRARY, findMentions, findShortDrifts } from '../../../support/symbols.js';

const r = String.raw;
/** A fictional portal that uses names from the public documentation. */
const PORTAL = {
  'bitrix/modules/main/lib/loader.php': r`<?php namespace Bitrix\Main;
    class Loader { /** A remark. */ static function includeModule($name, $key = 'a secret') { return 'a body'; } }`,
  'bitrix/modules/main/lib/data.php': r`<?php namespace Bitrix\Main\ORM\Data;
    class DataManager { static function getList(array $parameters = []) {} }
    class_alias(DataManager::class, 'Bitrix\Main\OldManager');`,
  'bitrix/modules/main/classes/main.php': `<? class CMain { function SetTitle($title) {} function IncludeComponent() {} }
function LocalRedirect($url) { GetModuleEvents('main', 'OnBeforeLocalRedirect'); }`,
  'bitrix/modules/main/vendor/log.php': r`<?php namespace Psr\Log; class NullLogger {}`,
  'bitrix/modules/main/lang/en/x.php': '<?php class InATranslation {}',
  'bitrix/modules/highloadblock/lib/a.php': r`<?php namespace Bitrix\Highloadblock; class HighloadBlockTable {}`,
  'bitrix/modules/iblock/lib/a.php': r`<?php namespace Bitrix\Iblock; class ElementTable {}`,
  'local/modules/shop.core/lib/old.php': r`<?php namespace Shop\Core; class Removed {}`,
  'local/modules/firm.mail/lib/box.php': r`<?php namespace Firm\Mail; class Box {}`,
};
const createIndexOptions = async () => ({ codePaths: ['.', await writePortalIndex(PORTAL, ['bitrix:news.list'])] });

const TYPOS = [
  [r`use Bitrix\Main\Loadr;`, 'unknown-class Loadr'],
  [r`\Bitrix\Main\Loader::includeModul('main');`, 'unknown-member Loader::includeModul'],
  [r`\Shop\Core\Table::getLst();`, 'unknown-member Table::getLst'],
  [r`\Bitrix\Main\OldManager::getRows();`, 'unknown-member DataManager::getRows'],
  ['$APPLICATION->SetTitel(1);', 'unknown-member CMain::SetTitel'],
  ["LocalRedirct('/');", 'unknown-class? LocalRedirct'],
  [r`\Bitrix\Main\Loader::includeModule('highloadblok');`, 'unknown-bitrix-name? highloadblok'],
  ["$APPLICATION->IncludeComponent('bitrix:news.lst');", 'unknown-bitrix-name? bitrix:news.lst'],
  ["$events->addEventHandler('main', 'OnBeforeLocalRedirct', $f);", 'unknown-bitrix-name? main:OnBeforeLocalRedirct'],
] as const;

describe.each(TYPOS)('%s', (code, drift) => {
  test('is reported with an index', async () => {
    expect(await findShortDrifts(formatCodeBlock(code), LIBRARY, await createIndexOptions())).toEqual([drift]);
  });

  test('is unchecked without an index', async () => {
    const name = /\w+$/.exec(drift)![0];
    const mention = (await findMentions(formatCodeBlock(code))).find(({ symbol }) => symbol.endsWith(name));
    expect(mention).toMatchObject({ status: 'unchecked', cause: 'bitrix' });
  });
});

test.each([
  r`Bitrix\Iblock\Elements\ElementNewsTable`,
  r`Bitrix\Iblock\EO_Element`,
  r`Bitrix\Main\Entity\ReferenceField`,
  r`Bitrix\Crm\DealTable`,
  r`Firm\Post\Box`,
  r`Psr\Log\LoggerInterface`,
  'CCrmDeal::Add()',
  formatCodeBlock(r`$loader->includeModule('crm'); $page->IncludeComponent('bitrix:sale.basket');`),
])('%j is not checked', async (text) => {
  const statuses = (await findMentions(text, LIBRARY, await createIndexOptions())).map(({ status }) => status);
  expect(new Set(statuses)).toEqual(new Set(['unchecked']));
});

test("prefers a module's source to its indexed copy, and checks other modules against the index", async () => {
  const text = r`Shop\Core\Removed, Firm\Mail\Box, Firm\Mail\Letter, Bitrix\HighloadBlock\HighloadBlockTable`;
  expect(await findShortDrifts(text, LIBRARY, await createIndexOptions())).toEqual([
    'unknown-class Removed',
    'unknown-class Letter',
  ]);
});

test('the index contains no source code', async () => {
  const text = readFileSync(await writePortalIndex(PORTAL), 'utf8');
  expect(JSON.parse(text)).toMatchObject({ version: 1, events: { main: ['OnBeforeLocalRedirect'] } });
  expect(text).toContain('includeModule');
  expect(text).not.toMatch(/secret|body|remark|InATranslation/);
});

test.each([
  [(text: string) => text.slice(0, 200), 'is not a name index'],
  [(text: string) => text.replace('"traits":[]', '"traits":1'), 'is not a name index'],
  [() => '{"name": "shop/core"}', 'is not a name index'],
  [(text: string) => text.replace('"version":1', '"version":2'), 'newer bxshef'],
])('rejects an invalid index file (%#)', async (corrupt, cause) => {
  const file = await writePortalIndex(PORTAL);
  writeFileSync(file, corrupt(readFileSync(file, 'utf8')));
  await expect(findMentions('', LIBRARY, { codePaths: [file] })).rejects.toThrow(cause);
});
