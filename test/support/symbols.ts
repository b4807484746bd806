import path from 'node:path';
import { LineIndex } from '../../src/core/lines.js';
import { parseMarkdownBlocks } from '../../src/skills/markdown.js';
import { checkDocuments } from '../../src/symbols/check-documents.js';
import { buildNameIndex, writeNameIndex } from '../../src/symbols/php/declarations/name-index.js';
import { createTestDirectory, type FileTree } from './files.js';

export const LIBRARY: FileTree = {
  'src/Cart.php': `<?php
    namespace Shop\\Core;
    use Shop\\Core\\Model\\{Item, Status};
    /** @method static self restore(int $id) */
    class Cart extends Base implements Priced, \\Countable {
      use Logs { note as remark; }
      public const LIMIT = 10, CURRENCY = 'RUB';
      public static int $opened = 0;
      public function __construct(public readonly Item $first, int $limit = 10) {}
      public static function open(int $user): static {}
      public function add(Item $item, int $count = 1): self {}
      public function last(): ?Item {}
      /** @return Status */
      public function status() {}
      public function tag(string ...$tags) {}
      public function total(): int {}
      public function count(): int {}
      private function recount() {}
      protected function audit() {}
    }`,
  'src/Base.php': '<?php namespace Shop\\Core; abstract class Base { public function save() {} }',
  'src/Job.php':
    '<?php namespace Shop\\Core; abstract class Job { abstract protected function execute(); function retry() {} }',
  'src/Priced.php': '<?php namespace Shop\\Core; interface Priced { const VAT = 20; function total(): int; }',
  'src/Logs.php': '<?php namespace Shop\\Core; trait Logs { public function note($text) {} }',
  'src/Model/Item.php': '<?php namespace Shop\\Core\\Model; final class Item { function price() {} }',
  'src/Model/Status.php':
    "<?php namespace Shop\\Core\\Model; enum Status: string { case Paid = 'p'; function label() {} }",
  'src/Magic.php': '<?php namespace Shop\\Core; class Magic { function __call($name, $args) {} }',
  'src/Table.php': '<?php namespace Shop\\Core; class Table extends \\Bitrix\\Main\\ORM\\Data\\DataManager {}',
  'src/helpers.php':
    "<?php namespace Shop\\Core; const VERSION = 1; function money() {} class_alias(Cart::class, 'Shop\\Core\\Basket');",
  'src/legacy.php': '<? class CShopOrder { function GetList() {} }',
};

export const formatCodeBlock = (code: string, language = 'php') => `\`\`\`${language}\n${code}\n\`\`\`\n`;

export const createDocument = (text: string) => ({
  file: { path: 'SKILL.md', text, encoding: 'utf-8' as const, bom: false },
  blocks: parseMarkdownBlocks(text, 0),
});

/** Writes the name index of a portal that consists of `files`, and returns its path. */
export async function writePortalIndex(files: Record<string, string>, components: string[] = []) {
  const sources = Object.entries(files).map(([path, text]) => ({ path, text }));
  const modules = Object.fromEntries(sources.map(({ path }) => [path.split('/')[2], '1.0.0']));
  const file = path.join(createTestDirectory({}), 'portal.json');
  writeNameIndex(file, await buildNameIndex(sources, { modules, components }));
  return file;
}

/** Like `findDrifts`, but removes the namespace from each symbol. */
export async function findShortDrifts(...args: Parameters<typeof findMentions>) {
  return (await findDrifts(...args)).map((drift) => drift.replace(/\S+\\/, ''));
}

/**
 * Checks `text`, as the only file of a skill, against the library `code`. Returns the mentions with their lines and
 * columns.
 */
export async function findMentions(
  text: string,
  code: FileTree = LIBRARY,
  { codePaths = ['.'], ignore }: { codePaths?: string[]; ignore?: string[] } = {},
) {
  const root = createTestDirectory({ ...code, '.git/HEAD': '' });
  const document = createDocument(text);
  const mentions = await checkDocuments([[document]], {
    codeDirs: codePaths.map((codePath) => path.resolve(root, codePath)),
    ignore,
  });
  const lines = new LineIndex(text);
  return mentions.get(document)!.map((mention) => ({ ...mention, ...lines.getPosition(mention.offset) }));
}

/** Returns each drift as `kind symbol`, with `?` after the kind if it is unproven. */
export async function findDrifts(...args: Parameters<typeof findMentions>) {
  return (await findMentions(...args)).flatMap((mention) =>
    mention.status === 'drift' ? `${mention.kind}${mention.proven ? '' : '?'} ${mention.symbol}` : [],
  );
}
