import path from 'node:path';
import { execa } from 'execa';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLibraryFile } from '../../../../src/symbols/php/declarations/declarations.js';
import { scanDeclarations } from '../../../../src/symbols/php/declarations/scan.js';
import { encodeWindows1251, createTestDirectory } from '../../../support/files.js';

const pickOne = (...texts: string[]) => fc.constantFrom(...texts);
const concatArbitraries = (...parts: fc.Arbitrary<string>[]) => fc.tuple(...parts).map((texts) => texts.join(''));

const name = concatArbitraries(
  pickOne('A', 'Cart', '_x', 'Classy', 'Enum', 'Заказ', 'ExtendsIt'),
  fc.nat(99).map(String),
);
const trivia = pickOne(' ', '\n', '\r\n', '\t', ' /* class No {} */ ', " // it's\n", ' # "\n', '/**/');
const pickLetterCase = (word: string) => pickOne(word, word.toUpperCase(), word[0]!.toUpperCase() + word.slice(1));
const declaration = fc.oneof(
  concatArbitraries(
    pickOne('', 'final ', 'abstract ', 'readonly ', "#[Marks('class No {')] "),
    pickLetterCase('class'),
    trivia,
    name,
    pickOne('', ' extends Base', '\nimplements \\A\\B, C'),
    trivia,
    pickOne('{}', '{ const A = B::class; function class() {} }'),
  ),
  concatArbitraries(fc.oneof(pickLetterCase('interface'), pickLetterCase('trait')), trivia, name, pickOne('{}', ' {}')),
  // PHP itself does not read `enum Extends…` as a declaration.
  concatArbitraries(
    pickLetterCase('enum'),
    pickOne(' ', '\n'),
    name.filter((text) => !text.startsWith('Extends')),
    pickOne(' {}', ': int {}', ' : string implements A {}'),
  ),
);
const namespace = concatArbitraries(
  pickLetterCase('namespace'),
  trivia,
  pickOne('A', 'Acme\\Lib', 'Acme\\Class\\Enum'),
  pickOne(';', ' ;'),
);
const decoy = pickOne(
  "$a = 'class No1 {} \\' class No2 {}';",
  "$a = '\\\\';",
  '$a = "class No3 {} \\" namespace No;";',
  '$a = "{$b["class No4 {"]} \' ${c} class No5 {}";',
  '$a = "{$b->c("}", \'"\')} class No6 {}";',
  "$a = `class No7 {} '`;",
  '$a = <<<TEXT\nclass No8 {} \' {$b["x"]}\n  TEXTS\nTEXT;\n',
  "$a = <<<'TEXT'\n  class No9 {} {$ \\\n  TEXT;\n",
  '$a = <<<"T"\r\nT;\r\n',
  '$a = <<<T\n ends in \\\n T;\n',
  "/* class No10 {} ' */",
  '/** @template T of class-string\n * interface No11 {} ?> */',
  '// class No12 {} "\n',
  "# trait No13 {} '\n",
  "// ends here ?> class No14 {} ' <?php ",
  "?> <p>class No15 {} isn't code</p> <? ",
  '?><?= $class ?><?php ',
  '$a = new class extends Base {};',
  '$a = new class implements Face {};',
  '$a = new class(1) {};',
  '$a = $class instanceof B ? C::class : $b->class;',
  '$a = $b->namespace ?? namespace\\f(class: 1);',
  'if ($enum and $b) { enum(1); }',
  '$a = 1 << 2; $b = $a / 2;',
);
const source = concatArbitraries(
  pickOne('<?php ', '<?php\n', '<? ', '<?PHP ', '\ufeff<?php ', "class No0 {} '<?php "),
  fc.array(fc.oneof(declaration, decoy, decoy, namespace), { maxLength: 14 }).map((parts) => parts.join(' ')),
);

test("the scanner and the parser agree with PHP's tokenizer on generated sources", async () => {
  const sources = await fc.sample(source, { seed: 3, numRuns: 1500 });
  const directory = createTestDirectory(Object.fromEntries(sources.map((text, index) => [`${index}.php`, text])));
  const files = sources.map((_, index) => path.join(directory, `${index}.php`));
  const oracle = path.join(import.meta.dirname, 'declarations.php');
  const { stdout } = await execa('php', ['-d', 'short_open_tag=1', oracle], { input: files.join('\n') });
  const expected = JSON.parse(stdout);

  expect(Object.values(expected).flat().length).toBeGreaterThan(1000);
  for (const [index, text] of sources.entries()) {
    const scanned = scanDeclarations(Buffer.from(text)).classes.map((scannedClass) => scannedClass.name);
    expect(scanned, text).toEqual(expected[files[index]!]);
    const parsed = readLibraryFile(text).classes.map(({ name }) => name);
    // php-parser requires an enum's name on the line of its keyword. The members of a class that it misses are not
    // checked.
    if (/enum\n/i.test(text)) expect(scanned, text).toEqual(expect.arrayContaining(parsed));
    else expect(parsed, text).toEqual(scanned);
  }
});

test('reads a windows-1251 file with a short tag', () => {
  const { classes } = scanDeclarations(
    encodeWindows1251("<?\n// Заказ я'\nnamespace Shop;\nClass Order { const A = 'я'; }"),
  );
  expect(classes.map((scannedClass) => scannedClass.name)).toEqual(['Shop\\Order']);
});

test('records a parent by its imported name, not by its alias', () => {
  const text = '<?php use Shop\\Cart as BaseCart; class Cart extends BaseCart implements \\Shop\\Priced {}';
  expect(scanDeclarations(Buffer.from(text)).classes[0]?.supertypeHints).toEqual(['cart', 'priced']);
});
