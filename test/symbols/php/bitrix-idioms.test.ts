import { describe, expect, test } from 'vitest';
import { findDrifts, formatCodeBlock, LIBRARY, findMentions } from '../../support/symbols.js';

const r = String.raw;
const MODULE = {
  'lib/orm/order.php': r`<? namespace Shop\Kit\Orm; class OrderTable extends \Bitrix\Main\Entity\DataManager {}`,
  'lib/main/context.php': r`<? namespace Shop\Kit\Main; class Context { static function make() {} }`,
  'lib/security/fixuser.php': r`<? namespace Shop\Kit\Security; trait FixUser { function run() {} }`,
  'lib/stub.php': r`<? namespace Shop\Kit; class Stub {}`,
  'lib/vendor/card.php': r`<? namespace Shop\Kit\Vendor; class Card {}`,
};

describe('a method named in a string', () => {
  test.each([
    r`$events->registerEventHandler('crm', 'OnAdd', 'shop.core', \Shop\Core\Cart::class, 'NAME');`,
    r`UnRegisterModuleDependences("crm", "OnAdd", "shop.core", "\\Shop\\Core\\Cart", "NAME");`,
    r`use Shop\Core\Cart; $events->addEventHandler('crm', 'OnAdd', [Cart::class, 'NAME'], false, 10);`,
    r`AddEventHandler('crm', 'OnAdd', Array('Shop\Core\Cart', 'NAME'));`,
    r`call_user_func([\Shop\Core\Cart::class, 'NAME'], 1);`,
  ])('is checked in %s', async (code) => {
    expect(await findDrifts(formatCodeBlock(code.replace('NAME', 'open')))).toEqual([]);
    expect(await findDrifts(formatCodeBlock(code.replace('NAME', 'gone')))).toEqual([
      r`unknown-member Shop\Core\Cart::gone`,
    ]);
  });

  test('is not checked in an array of plain data', async () => {
    const code = r`use Shop\Core\Cart; $map = [Cart::class, 'carts']; array_map($f, [Cart::class, 'carts']);`;
    expect(await findDrifts(formatCodeBlock(code))).toEqual([]);
  });
});

test('accepts an ORM entity name without the Table suffix only in strings', async () => {
  const entity = r`new Reference('O', '\Shop\Kit\Orm\Order'); $event = 'Shop\Kit\Orm\Order::OnAfterAdd';`;
  expect(await findDrifts(formatCodeBlock(entity) + r`Shop\Kit\Orm\Order:USER.ID`, MODULE)).toEqual([]);
  const invalidCode = r`\Shop\Kit\Orm\Order::add([]); $agent = 'Shop\Kit\Orm\Order::run();'; $a = 'Shop\Kit\Orm\Line';`;
  expect(await findDrifts(formatCodeBlock(invalidCode), MODULE)).toHaveLength(3);
});

test("does not check a short name that may be Bitrix's against the module's class of the same name", async () => {
  const code = r`Main\Context::getCurrent(); new Main\Contexts(); $user = new FixUser(); $user->other();`;
  expect(await findDrifts(r`Shop\Kit\Security\FixUser` + `\n${formatCodeBlock(code)}`, MODULE)).toEqual([]);
  const imported = formatCodeBlock(r`use Shop\Kit\Main; Main\Context::getCurrent();`);
  expect(await findDrifts(imported, MODULE)).toEqual([r`unknown-member Shop\Kit\Main\Context::getCurrent`]);
});

test('reports a partial name as an error if the text also has it in full, and a near match as a warning', async () => {
  const text = r`Shop\Kit\Security\RunAs, later Security\RunAs. Security\FixUsr and Security\Random.`;
  expect(await findDrifts(text, MODULE)).toEqual([
    r`unknown-class Shop\Kit\Security\RunAs`,
    r`unknown-class Shop\Kit\Security\RunAs`,
    r`unknown-class? Security\FixUsr`,
  ]);
});

test('finds the class in lib/stub.php, and leaves names in the excluded lib/vendor unchecked', async () => {
  expect(await findMentions(r`Shop\Kit\Stub, Shop\Kit\Vendor\Card`, MODULE)).toMatchObject([
    { status: 'found' },
    { status: 'unchecked', reason: 'directories named vendor are not read' },
  ]);
});

test('reports a Cyrillic letter in a Latin name, and ignores a Russian placeholder', async () => {
  const [cyrillicEs, cyrillicO] = ['\u0421', '\u043e'];
  const text = `Shop\\Core\\${cyrillicEs}art, Shop\\Core\\Cart::${cyrillicO}pen()\n${formatCodeBlock(`new \\Shop\\Core\\${cyrillicEs}art;`)}`;
  const homoglyphs = (await findMentions(text, LIBRARY)).flatMap((mention) =>
    mention.status === 'drift' ? /"(.)" is Cyrillic/.exec(mention.message)?.[1] : [],
  );
  expect(homoglyphs).toEqual([cyrillicEs, cyrillicO, cyrillicEs]);
  expect(await findDrifts(r`Shop\Core\Роса, Shop\Core\ТоварTable, Shop\MyModule\Job`)).toEqual([]);
});
