import { expect, test } from 'vitest';
import { findDrifts, formatCodeBlock, findMentions } from '../../../support/symbols.js';

const r = String.raw;

test.each([
  ['<?php\nclass A\n{\n    public function run( { return 1; }\n}', 5, "unexpected '{'"],
  ['<?php\nnamespace App;\n$a = 1\n$b = 2;', 5, "unexpected '$b'"],
  ['<?php\nclass A\n{\n    public function run() {}', 5, 'it ends too early'],
])('reports a complete file that does not parse: %j', async (code, line, problem) => {
  expect((await findMentions(formatCodeBlock(code))).filter(({ status }) => status === 'drift')).toMatchObject([
    { kind: 'php-syntax', proven: false, line, message: expect.stringContaining(problem) },
  ]);
});

test.each([
  'class A { public function run( { }',
  "<?php\n'limit' => 5,",
  '<?php\nnamespace App;\npublic function run() {}',
  '<?php\nclass A {\n  ...\n  function run(...) { return ...; }\n',
  '<?php\nclass A { function run() { return f(fn () => /* yours */); } }',
  '<?php\nclass {Name}Job extends <Base> {}',
  '<?php\nclass A {}\n\n<?php\nclass B {}',
  '<?php\ninterface A { public ?string $name { get; } }',
  '<?php\nclass A { function f(): Enum\\Kind { return g(...$a, b: 1); } }',
  '<?php function f() { ?>\n<p><?= $a ?></p>\n<?php } ?>',
])('reports no drift in %j', async (code) => {
  expect(await findDrifts(formatCodeBlock(code))).toEqual([]);
});

test.each(['#[', '#[A(1e', '$a->"{$[//', `f(${'['.repeat(20_000)}`, `$a${'->b()'.repeat(20_000)};`])(
  'checks unparsable code as text (%#)',
  async (code) => {
    expect(await findDrifts(formatCodeBlock(r`new \Shop\Core\Gone; ${code}`))).toEqual([
      r`unknown-class Shop\Core\Gone`,
    ]);
  },
);
