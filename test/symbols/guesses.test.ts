import { expect, test } from 'vitest';
import { findGuesses } from '../../src/symbols/guesses.js';
import { openLibrary } from '../../src/symbols/languages.js';
import { createTestDirectory } from '../support/files.js';
import { LIBRARY } from '../support/symbols.js';

test("reports the library names that a solution guesses, and ignores the solution's own declarations", async () => {
  const files = {
    'Nightly.php': String.raw`<?php
namespace Shop\Site;
use Shop\Core\{Cart, Item, Job};
// Shop\Core\InAComment
class Nightly extends Job {
  protected function execute() {
    $this->own(); Helper::make(); \Bitrix\Main\Loader::includeModule('shop.core');
    $this->postpone();
    Cart::open()->ad(new Item);
  }
  private function own() {}
}`,
    'Helper.php': `<? namespace Shop\\Site; // Помощник\nclass Helper { const AGENT = '\\Shop\\Core\\Cart::run();'; }`,
  };
  const paths = Object.keys(files);
  const sources = Object.entries(files).map(([path, text]) => ({ path, text }));

  expect(await findGuesses(sources, openLibrary([createTestDirectory(LIBRARY)]))).toMatchObject([
    {
      kind: 'unknown-class',
      file: paths[0],
      line: 3,
      symbol: 'Shop\\Core\\Item',
      suggestions: ['Shop\\Core\\Model\\Item'],
    },
    { kind: 'unknown-member', line: 8, column: 12, symbol: 'Shop\\Core\\Job::postpone' },
    { kind: 'call-signature', line: 9, signature: 'public static function open(int $user): static' },
    { kind: 'unknown-member', line: 9, signature: 'public function add(Item $item, int $count = 1): self' },
    { kind: 'unknown-member', file: paths[1], line: 2, symbol: 'Shop\\Core\\Cart::run' },
  ]);
});
