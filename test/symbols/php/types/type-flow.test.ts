import { describe, expect, test } from 'vitest';
import { formatCodeBlock, LIBRARY, findMentions, findShortDrifts } from '../../../support/symbols.js';

const r = String.raw;
const CODE = {
  ...LIBRARY,
  'src/Till.php': r`<?php namespace Shop\Core;
    use Illuminate\Support\Traits\{Conditionable, Macroable};
    use Shop\Core\Model\Item;
    class Till {
      public function __construct(public string $name = '', int $float = 0) { $this->opened = true; }
      public static function create() { return new self(); }
      public static function make(...$arguments): static { return new static(...$arguments); }
      public function reset() { $this->name = ''; return $this; }
      public function either($a) { if ($a) { return new Item(); } return $a; }
      /** @return list<Item> */
      public function items(): array {}
      /**
       * @template T
       * @param class-string<T> $class
       * @return T
       */
      public function find(int $id, string $class) {}
    }
    /** @mixin Till */
    class Desk { function __call($name, $args) {} }
    /** @mixin \Other\Thing */
    class Booth {}
    class Tills extends \Illuminate\Support\Facades\Facade { protected static function getFacadeAccessor() { return Till::class; } }
    /** @see Magic */
    class Magics extends \Illuminate\Support\Facades\Facade { protected static function getFacadeAccessor(): string { return 'magic'; } }
    class Receipt implements \Illuminate\Contracts\Support\Responsable { use Conditionable, Macroable; function send() {} }
    class Declined extends \RuntimeException { function reason() {} }
    /** @method Item first() */
    class Shelf {}
    function till(string $name = ''): Till {}
    Receipt::macro('stamp', fn () => 1);`,
};
const IMPORTS = r`use Shop\Core\{Base, Booth, Cart, Declined, Desk, Magics, Receipt, Shelf, Till, Tills, Model\Item};
use function Shop\Core\till;`;
const findSnippetDrifts = (...snippets: string[]) =>
  findShortDrifts([IMPORTS, ...snippets].map((code) => formatCodeBlock(code)).join('\n'), CODE);

describe('a type is propagated', () => {
  test.each([
    ['a factory with no return type', 'Till::create()->reset()->gone();', 'unknown-member Till::gone'],
    ["a function's result", 'till()->gone();', 'unknown-member Till::gone'],
    ["the example's own function", 'function mine(): Item {} mine()->gone();', 'unknown-member Item::gone'],
    ['a list', 'foreach (till()->items() as $item) { $item->gone(); }', 'unknown-member Item::gone'],
    ['an item of a list', 'till()->items()[0]->gone();', 'unknown-member Item::gone'],
    ['a template', 'till()->find(1, Item::class)->gone();', 'unknown-member Item::gone'],
    ['@method', '(new Shelf)->first()->gone();', 'unknown-member Item::gone'],
    ['@mixin', '(new Desk)->reset(); (new Desk)->gone();', 'unknown-member? Desk::gone'],
    ['a facade', 'Tills::shouldReceive(); Tills::items(); Tills::gone();', 'unknown-member? Tills::gone'],
    ["a facade's result", 'Tills::reset()->gone();', 'unknown-member Till::gone'],
    ['app()', 'app(Till::class)->gone();', 'unknown-member Till::gone'],
    ['app()[]', 'app()[Till::class]->gone();', 'unknown-member Till::gone'],
    ['a container', '$this->container->get(Till::class)->gone();', 'unknown-member Till::gone'],
    ["Laravel's traits", '(new Receipt)->when($a, $b)->gone();', 'unknown-member? Receipt::gone'],
    ['an exception', 'try {} catch (Declined $e) { $e->getMessage(); $e->gone(); }', 'unknown-member Declined::gone'],
    ['both branches', 'if ($a) { $x = new Item; } else { $x = new Till; } $x->gone();', 'unknown-member Item::gone'],
    ['one branch', '$x = new Item; if ($a): $x = new Till; else: $x->reset(); endif;', 'unknown-member Item::reset'],
    ['null and a loop', '$x = null; while ($a) { $x = new Item; } $x?->gone();', 'unknown-member Item::gone'],
    ['try', 'try { $x = new Item; } finally {} $x->gone();', 'unknown-member Item::gone'],
    ['instanceof', 'if ($x instanceof Item && $x->gone()) {}', 'unknown-member? Item::gone'],
    ['a method without its class', 'public static function list(Item $i) { $i->gone(); }', 'unknown-member Item::gone'],
    ['a property', 'echo till()->name, till()->opened, till()->gone;', 'unknown-member? Till::$gone'],
    ["the example's parent", 'class Mine extends Base {} (new Mine)->gone();', 'unknown-member? Base::gone'],
  ])('through %s', async (_, code, drift) => {
    expect(await findSnippetDrifts(code)).toEqual([drift]);
  });

  test('into a later snippet and a sentence, as unproven', async () => {
    const text = `${formatCodeBlock(r`$till = new \Shop\Core\Till;`)}\nCall \`$till->lost()\`.\n${formatCodeBlock('$till->gone();')}`;
    expect(await findShortDrifts(text, CODE)).toEqual(['unknown-member? Till::lost', 'unknown-member? Till::gone']);
  });

  test('from the name of a variable, once an existing member confirms it', async () => {
    const code = { 'a.php': r`<?php namespace Kit; class CommandBus { function send() {} }` };
    expect(await findShortDrifts(formatCodeBlock('$commandBus->gone();'), code)).toEqual([]);
    expect(await findShortDrifts(formatCodeBlock('$commandBus->send(); $commandBus->gone();'), code)).toEqual([
      'unknown-member? CommandBus::gone',
    ]);
  });

  test('into a chain fragment whose start is in an earlier snippet', async () => {
    const code = { 'a.php': r`<?php namespace Kit; class Map { function withRoute($to) {} }` };
    const text = formatCodeBlock(r`(new \Kit\Map)->withRoute(1);`) + formatCodeBlock('->withRoute(target: 1)');
    expect(await findShortDrifts(text, code)).toEqual(['call-signature? Map::withRoute']);
  });

  test('to a class that has moved, once an existing member confirms it', async () => {
    const text = formatCodeBlock(r`use Shop\Old\Till; Till::create(); Till::gone();`);
    expect(await findShortDrifts(text, CODE)).toEqual(['unknown-class Till', 'unknown-member? Till::gone']);
  });

  test('along a chain in a sentence', async () => {
    expect(await findShortDrifts('`Shop\\Core\\Till::create()->gone()`', CODE)).toEqual(['unknown-member Till::gone']);
  });

  test('from $this, once two examples call the same missing method of their parent', async () => {
    const buildExample = (name: string) => `class ${name} extends Base { function run() { $this->gone(); } }`;
    expect(await findSnippetDrifts(buildExample('A'))).toEqual([]);
    expect(await findSnippetDrifts(buildExample('A'), buildExample('B'))).toEqual(
      Array(2).fill('unknown-member? Base::gone'),
    );
  });
});

test.each([
  [['$x = new Item; if ($a): $x = new Till; else: $x->price(); endif;']],
  [['$x = $a ? new Item : new Till; $x->reset(); $x->price();']],
  [['$x = new Item; while ($a) { $x->reset(); $x = new Till; }']],
  [['$x = new Item; for (;;) { $x = new Till; if ($a) break; $x = new Shelf; } $x->reset();']],
  [['$x = new Item; switch ($a) { case 1: $x = new Till; break; default: $x->price(); } $x->reset();']],
  [['try { $x = new Item; f(); $x = new Till; } catch (Exception $e) { $x->price(); }']],
  [['$x = new Item; $f = function () use (&$x) { $x = other(); }; $x->other();']],
  [['function f(Base $b) { $this->assertInstanceOf(Other::class, $b); $b->other(); }']],
  [['till()->either($a)->other(); till()->find(1, $class)->other();']],
  [['(new Booth)->other(); Magics::other(); (new Receipt)->stamp();']],
  [["Receipt::macro('mine', $f);", '(new Receipt)->mine();']],
  [['class A { private Base $b; function f() { $this->b = mock(); $this->b->expects(); } }']],
  [['$cache->get(Item::class)->other();']],
  [['$t = till(); $t->extra = 1; echo isset($t->other), $t->other ?? 0;']],
  [['$x = new Item;', '$x = other();', '$x->other();']],
  [['$x = new Till;', '$x = new Item;', '$x->reset();']],
  [['$x = new Item;', 'each(fn ($x) => $x->other());']],
  [['class Mine extends Base { function total() {} } (new Mine)->other();']],
])('reports no drift in %j', async (snippets) => {
  expect(await findSnippetDrifts(...snippets)).toEqual([]);
});

describe('arguments', () => {
  const findReportedParameters = async (code: string) =>
    (await findMentions(formatCodeBlock(`${IMPORTS}\n${code}`), CODE)).flatMap((mention) =>
      mention.status === 'drift' ? /\$\w+/.exec(mention.message)?.[0] : [],
    );

  test.each([
    'new Till(title: 1, cash: 2);',
    'Till::make(title: 1, cash: 2);',
    'Tills::find(title: 1, cash: 2);',
    'till(title: 1, cash: 2);',
    '#[Till(title: 1, cash: 2)]\nclass A {}',
    '#[Till(title: 1)]\npublic function a(#[Till(cash: 2)] $b)',
    '#[Till(title: 1)]\n// or\n#[Till(cash: 2)]',
    'new Till(\n  title: 1,\n  ...\n  cash: 2,\n)',
  ])('reports each unknown argument name in %j', async (code) => {
    expect(await findReportedParameters(code)).toEqual(['$title', '$cash']);
  });

  test.each(['Cart::open(\n  ...\n);', 'Cart::open(…);', 'new Cart(/* the first item */);', '#[Cart]\nclass A {}'])(
    'reports no missing argument in %j',
    async (code) => {
      expect(await findReportedParameters(code)).toEqual([]);
    },
  );
});
