import * as fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { findDrifts, formatCodeBlock, LIBRARY, findMentions } from '../../../support/symbols.js';

const r = String.raw;
const IMPORTS = r`use Shop\Core\{Base, Cart, Job, Magic, Priced, Table, Model\Item, Model\Status};`;
const findSnippetDrifts = async (code: string) =>
  (await findDrifts(formatCodeBlock(`${IMPORTS}\n${code}`))).map((drift) => drift.replace(/\S+\\/, ''));

describe('unknown members', () => {
  test.each([
    ['Cart::gone();', 'Cart::gone'],
    ['echo Cart::limit;', 'Cart::limit'],
    ['echo Cart::$closed;', 'Cart::$closed'],
    ['f(Status::Lost);', 'Status::Lost'],
    ['Status::Paid->gone();', 'Status::gone'],
    ['echo Magic::GONE;', 'Magic::GONE'],
    ['$c = new Cart($i); $c->gone();', 'Cart::gone'],
    ['(new Cart($i))->gone();', 'Cart::gone'],
    ['$c = Cart::open(1); echo "{$c->gone()}";', 'Cart::gone'],
    ['Cart::open(1)->add($i)->last()?->gone();', 'Item::gone'],
    ['Cart::open(1)->status()->gone();', 'Status::gone'],
    ['Cart::open(1)->first->gone();', 'Item::gone'],
    ['function f(?Priced $p) { $p->gone(); }', 'Priced::gone'],
    ['$i = new Item; $f = fn () => $i->gone();', 'Item::gone'],
    ['$i = new Item; $f = function () use ($i) { $i->gone(); };', 'Item::gone'],
    ['/** @var Item $i */\n$i = find(); $i->gone();', 'Item::gone'],
    ['try {} catch (Item $e) { $e->gone(); }', 'Item::gone'],
    ['class A { function __construct(private Item $i) {} function f() { $this->i->gone(); } }', 'Item::gone'],
    ['class A extends Cart { function f() { parent::gone(); } }', 'Cart::gone'],
    ['final class A extends Job { protected function perform() {} }', 'Job::perform'],
    ['class A extends Base { #[\\Override] public function store() {} }', 'Base::store'],
    ["$agent = '\\Shop\\Core\\Cart::gone();';", 'Cart::gone'],
    ['CShopOrder::Gone();', 'CShopOrder::Gone'],
    ['...\n$i = new Item(...);\n...\n$i->gone(', 'Item::gone'],
  ])('%s', async (code, symbol) => {
    expect(await findSnippetDrifts(code)).toEqual([`unknown-member ${symbol}`]);
  });

  test('in prose, called on a new object', async () => {
    expect(await findDrifts(r`Call (new Shop\Core\Cart($i))->gone().`)).toEqual([
      r`unknown-member Shop\Core\Cart::gone`,
    ]);
  });

  test('in prose, by the full class name or a short name that the skill has qualified', async () => {
    expect(await findDrifts('`Shop\\Core\\Cart::gone()`, `Cart::GONE`, `Cart::add`, `Cart::get*()`')).toEqual([
      r`unknown-member Shop\Core\Cart::gone`,
      r`unknown-member Shop\Core\Cart::GONE`,
    ]);
  });

  test('on an unqualified class, reports a warning only after an existing member confirms the class', async () => {
    expect(await findDrifts('`Cart::gone()`')).toEqual([]);
    expect(await findDrifts('`Cart::open()`, `Cart::gone()`')).toEqual([r`unknown-member? Shop\Core\Cart::gone`]);
  });

  test("reports a typo in an example's subclass as unproven", async () => {
    expect(await findSnippetDrifts('class A extends Job { function execute() { $this->retri(); } }')).toEqual([
      'unknown-member? Job::retri',
    ]);
  });

  test('includes suggestions and the declared signature', async () => {
    expect((await findMentions(r`Shop\Core\Cart::opne()`)).at(-1)).toMatchObject({
      suggestions: [r`Shop\Core\Cart::open`],
      signature: 'public static function open(int $user): static',
    });
  });
});

describe('signatures', () => {
  test.each([
    ['Cart::total();', 'total', 'is not static'],
    ['Cart::open(1)->recount();', 'recount', 'is private'],
    ['Cart::open(1)->audit();', 'audit', 'is protected'],
    ['class A extends Cart { function f() { $this->recount(); } }', 'recount', 'is private'],
    ['Cart::open();', 'open', 'leaves out $user'],
    ['$c = new Cart(limit: 1);', '__construct', 'leaves out $first'],
    ['Cart::open(1)->add($i, cuont: 2);', 'add', 'no parameter named $cuont'],
  ])('%s', async (code, method, problem) => {
    const drifts = (await findMentions(formatCodeBlock(`${IMPORTS}\n${code}`))).filter(
      ({ status }) => status === 'drift',
    );
    expect(drifts).toMatchObject([
      { kind: 'call-signature', symbol: `Shop\\Core\\Cart::${method}`, message: expect.stringContaining(problem) },
    ]);
  });
});

describe('no false positive', () => {
  test.each([
    '$c = Cart::OPEN(1); $c->save(); $c->note(1); $c->remark(); echo Cart::VAT, Cart::CURRENCY, Cart::$opened, Cart::class;',
    "Cart::restore(1); Status::from('p'); Status::cases();",
    '(new Magic)->anything(); Table::getList(); echo Table::ANY;',
    'function f(Base $b) { $b->add($i); }',
    'function f(Priced $p) { if ($p instanceof Other) { $p->other(); } }',
    "$i = new Item; if (method_exists($i, 'other')) { $i->other(); }",
    '$i = new Item; $i = find(); $i->other();',
    '$i = new Item; $i = $i->price(); $i->other();',
    '$i = new Item; foreach ($all as $key => $i) { $i->other(); }',
    '$i = new Item; [$a, $i] = pair(); $i->other();',
    '$i = find(); if ($a) { $i = new Item; } $i->other();',
    '$i = new Item; function f($i) { $i->other(); } $f = fn ($i) => $i->other();',
    '$i = $a ? new Item : other(); $i->other(); $j = new Item() ?? 1; $j->other();',
    'wrap(new Item)->other(); $c = Cart::open(1); $a = new $c->first();',
    'class A extends Job { protected function execute() { $this->ownHelper(); } protected function spare() {} }',
    'class A extends Cart { function f() { parent::total(); Cart::total(); $this->audit(); } }',
    'Cart::open(...); Cart::open(...$all); Cart::open(/* user */); Cart::open(1)->tag(any: 1);',
    'Cart::add(Item $item, int $count = 1): self;',
    'Cart::total()\nCart::add\nCart::last(): Item',
    '// Wrong: it is not static\nCart::total();',
  ])('%s', async (code) => {
    expect(await findSnippetDrifts(code)).toEqual([]);
  });

  test('on a class with unknown members, whose member is unchecked with a reason', async () => {
    const mentions = await findMentions(r`Shop\Core\Table::getList(), Shop\Core\Magic::any()`);
    expect(mentions.filter(({ symbol }) => symbol.includes('::'))).toMatchObject([
      { status: 'unchecked', reason: expect.stringContaining('DataManager') },
      { status: 'unchecked', reason: expect.stringContaining('__call') },
    ]);
  });

  test('on a short name that may mean another class', async () => {
    const code = {
      ...LIBRARY,
      'src/a.php': r`<?php namespace Shop\Facade; class Cart { static function __callStatic($a, $b) {} } class Redis {}`,
    };
    expect(
      await findDrifts('Shop\\Core\\Cart, Shop\\Facade\\Redis: `Cart::other()`, `Redis::OPT_PREFIX`', code),
    ).toEqual([]);
  });

  test('on a class declared in a function body, or a method called dynamically', async () => {
    const code = {
      'a.php': r`<?php namespace Shop;
        class A { function f() { echo '}', "{$a}"; /* } */ } function g() { $this->{'on' . $b}(); } function last() {} }
        function boot() { class B { const C = 1; } }`,
    };
    const example = formatCodeBlock(r`final class Mine extends \Shop\A { protected function onSave() {} }`);
    expect(await findDrifts(r`${example} Shop\A::last(), Shop\B::C, Shop\B::GONE`, code)).toEqual([
      r`unknown-member Shop\B::GONE`,
    ]);
  });

  test('on members after unsupported syntax, or with cyclic inheritance', async () => {
    const body = r`public string $a { get => 1; } public private(set) int $b; const string C = '';
      function f(): Enum\Service\Enum { g(...$a, b: 1); static::$f::new(); } function list() {}`;
    const code = { 'a.php': `<?php namespace Shop; class A extends B { ${body} } class B extends A {}` };
    expect(await findDrifts(r`Shop\A::list(), Shop\A::C, Shop\A::$b, Shop\A::gone()`, code)).toEqual([
      r`unknown-member Shop\A::gone`,
    ]);
  });
});

test('checks a document of random PHP token sequences to its end', async () => {
  const tokens = `class enum function fn use namespace new extends const case as catch static Cart Shop\\Core\\ $a $this -> :: ( ) [ ] { } , ; = : ... ' " \` \${ {$ /* */ // # #[ <<<A <<<'A' A <?php ?> \\ ? & \n \u0000`;
  const tokenSequence = fc.array(fc.constantFrom(...tokens.split(' '), ' ', ' '), { maxLength: 40, size: 'max' });
  const snippets = (await fc.sample(tokenSequence, { seed: 5, numRuns: 3000 })).map((parts) =>
    formatCodeBlock(parts.join('').replaceAll('```', '')),
  );
  const drifts = await findDrifts(snippets.join('\n') + formatCodeBlock(r`new \Shop\Core\Model\Gone;`));
  expect(drifts.at(-1)).toBe(r`unknown-class Shop\Core\Model\Gone`);
});
