import { expect, test } from 'vitest';
import { formatCodeBlock, findShortDrifts } from '../../../support/symbols.js';

const r = String.raw;
const CODE = {
  'a.php': r`<?php namespace Kit;
    trait AsUser { abstract protected static function userId(): int; public static function enter() {} }
    interface Named { function name(); function title(); }
    abstract class Sweeper { abstract function prune(); function start() {} final function stop() {} protected function hook() {} private function own() {} }
    final class Sealed { const LIMIT = 1; function __construct(string $key = '') {} function open($a) {} }`,
};
const findSnippetDrifts = (...snippets: string[]) =>
  findShortDrifts(snippets.map((code) => formatCodeBlock(r`use Kit\{AsUser, Named, Sweeper}; ${code}`)).join(''), CODE);
const buildSweeperSubclass = (body: string, name = 'A') =>
  `class ${name} extends Sweeper { function prune() {} ${body} }`;

test.each([
  ['class A { use AsUser; protected function userId(): int {} }', 'invalid-override AsUser::userId'],
  [buildSweeperSubclass('static function start() {}'), 'invalid-override Sweeper::start'],
  [buildSweeperSubclass('protected function start() {}'), 'invalid-override Sweeper::start'],
  [buildSweeperSubclass('function stop() {}'), 'invalid-override Sweeper::stop'],
  [r`class A extends \Kit\Sealed {}`, 'invalid-override Sealed'],
  ['class A extends Sweeper { function removeOld() {} }', 'invalid-override? Sweeper::prune'],
  ['$a = new class implements Named { function name() {} };', 'invalid-override? Named::title'],
  ['class A extends Sweeper { function prun() {} }', 'unknown-member? Sweeper::prun'],
])('reports the fatal error in %s', async (code, drift) => {
  expect(await findSnippetDrifts(code)).toEqual([drift]);
});

test.each([
  'class A { use AsUser; private static function userId(): int {} private function enter() {} }',
  buildSweeperSubclass('public function hook() {} static function own() {}'),
  'abstract class A extends Sweeper { function other() {} }',
  'class A extends Sweeper {}',
  'class A implements Named { function name() {} ... }',
  'class A implements Named {\n function name() {}\n // the rest\n}',
  'class A implements Named {\n // other methods\n\n function name() {}\n}',
  r`class A extends \Other\Base implements Named { function name() {} }`,
])('reports no drift in %j', async (code) => {
  expect(await findSnippetDrifts(code)).toEqual([]);
});

test('an example may omit a method that another example implements', async () => {
  expect(await findSnippetDrifts(buildSweeperSubclass(''), 'class B extends Sweeper { function start() {} }')).toEqual(
    [],
  );
});

test('warns about a protected method that two examples define and the library lacks', async () => {
  const [a, b] = ['A', 'B'].map((name) => buildSweeperSubclass('protected function before() {}', name));
  expect(await findSnippetDrifts(a!)).toEqual([]);
  expect(await findSnippetDrifts(a!, b!)).toEqual(Array(2).fill('unknown-member? Sweeper::before'));
});

test('checks the members of a restated library class, if the document gives its full name', async () => {
  const restatedClass = formatCodeBlock(
    'class Sealed { const MOST = 1; function __construct($name) {} function close() {} function open(Lock $a) {} }',
  );
  expect(await findShortDrifts(`Source: Kit\\Sealed\n${restatedClass}`, CODE)).toEqual([
    'unknown-member? Sealed::MOST',
    'call-signature? Sealed::__construct',
    'unknown-member? Sealed::close',
    'unknown-class? Lock',
  ]);
  expect(await findShortDrifts(restatedClass, CODE)).toEqual([]);
});

test.each([
  ['extends OldBase implements OldRule', ['unknown-class? OldBase', 'unknown-class? OldRule']],
  ['extends Base implements Countable, Foreign', []],
])('checks the supertypes of a library class restated with `%s`', async (supertypes, drifts) => {
  const code = {
    'a.php': '<?php namespace Kit; class Base {} class Route extends Base implements \\Other\\Foreign {}',
  };
  const restatedClass = formatCodeBlock(`class Route ${supertypes} {}`);
  expect(await findShortDrifts(`Source: Kit\\Route\n${restatedClass}`, code)).toEqual(drifts);
  expect(await findShortDrifts(restatedClass, code)).toEqual([]);
});
