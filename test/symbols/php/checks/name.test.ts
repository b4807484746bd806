import { describe, expect, test } from 'vitest';
import { findDrifts, formatCodeBlock, LIBRARY, findMentions } from '../../../support/symbols.js';

const r = String.raw;
const GONE = r`Shop\Core\Gone`;
const MISSING = [`unknown-class ${GONE}`];

describe('a missing class is reported', () => {
  test.each([
    ['in prose', `Call ${GONE}, then wait.`],
    ['in a code span with a leading backslash', `Take \`\\${GONE}\`.`],
    ['in bold and in italics', `*${GONE}*`],
    ['between underscores', `_${GONE}_`],
    ['in a table', `| a | b |\n|---|---|\n| x | \`${GONE}\` |`],
    ['in a group import in prose', r`Write ${'`'}use Shop\Core\{Cart, Gone};${'`'}`],
    ['in an import', formatCodeBlock(`use ${GONE};\nnew Gone();`)],
    ['in a group with aliases', formatCodeBlock(r`use Shop\Core\{Cart as C, Model\Item, Gone as G, function money};`)],
    ['in an import with no semicolon', formatCodeBlock(`use Shop\\Core\\Cart\nuse ${GONE}`)],
    ['relative to an import', formatCodeBlock(r`use Shop\Core as C; new C\Gone();`)],
    [
      'relative to an import in another snippet',
      formatCodeBlock(r`use Shop\Core;`) + formatCodeBlock(r`new Core\Gone();`),
    ],
    ['relative to the namespace', formatCodeBlock(r`namespace Shop; new Core\Gone();`)],
    ['in a string with doubled backslashes', formatCodeBlock(r`$class = '\\Shop\\Core\\Gone';`)],
    ['in an attribute', formatCodeBlock(`#[\\${GONE}(a: $b ? 1 : 2)]\nfunction f() {}`)],
    ['in a doc comment', formatCodeBlock(`/** @return \\${GONE} */`)],
    ['in a template', formatCodeBlock(`<p>It's <?= \\${GONE}::name() ?></p>`)],
    ['in JSON', formatCodeBlock(r`{ "class": "Shop\\Core\\Gone" }`, 'json')],
    ['in a quoted snippet', `> \`\`\`php\n> use ${GONE};\n> \`\`\``],
    ['after what the lexer cannot read', formatCodeBlock(`$a = "{$"; \u0001 \n new \\${GONE};`)],
    [
      'under a comment about something else that is missing',
      formatCodeBlock(`// Throws if the file does not exist\nnew \\${GONE};`),
    ],
    ['under a correct example that follows a wrong one', formatCodeBlock(`// Wrong\nf();\n// Correct\nuse ${GONE};`)],
    ['as the replacement of a removed class', r`Shop\Core\Old was renamed to ${GONE}.`],
    ['as the right one of two', r`Use ${GONE}, not Shop\Core\Old.`],
    ['in the sentence after a disclaimer', r`Shop\Core\Old does not exist. ${GONE} has it all.`],
    ['in a warning about real code', `Never start two jobs with ${GONE}.`],
    ['where something else is absent', `${GONE} has no side effects, and old rows are deleted.`],
    ['where something else is absent, in Russian', `У класса ${GONE} нет аргументов, а файл будет удалён.`],
    ['where a key is absent', `${GONE} returns null for a key that does not exist.`],
    [
      'under a comment that only starts like a label',
      formatCodeBlock(`// Wrong password\n// Don't cache it\nnew \\${GONE};`),
    ],
    ['in the column of new names', `| Old | New |\n|---|---|\n| Shop\\Old | ${GONE} |`],
    ['after a negation of something else', `Do not forget to register ${GONE}.`],
  ])('%s', async (_, text) => {
    expect(await findDrifts(text)).toEqual(MISSING);
  });

  test('at its line and column, with CRLF', async () => {
    const mentions = await findMentions(
      `# T\r\n\r\n- item\r\n\r\n  \`\`\`php\r\n  <?php\r\n  use ${GONE};\r\n  \`\`\`\r\n`,
    );
    expect(mentions).toMatchObject([{ line: 7, column: 7 }]);
  });
});

describe('no false positive', () => {
  test.each([
    ['a namespace, a wildcard and a tail', r`Shop\Core\Model, Shop\Core\*, Model\Item and Core\Model.`],
    [
      'placeholders',
      r`Shop\Core\{Name}, Shop\Core\<Name>, Shop\Core\On*, Shop\Core\Имя, Shop\Core\YourJob, Shop\Core\Get...`,
    ],
    ['Windows paths', r`C:\Shop\Core\Gone, ..\Shop\Gone, %APPDATA%\Shop\Gone and Shop\Core\gone.php`],
    ['an underscore that Markdown escapes', r`Shop\Core\Cart::MAX\_ITEMS`],
    ['escapes', formatCodeBlock(r`echo "Shop\n", "Shop\tCore";`)],
    ['a name that is put together', formatCodeBlock(r`$a = 'Shop\Core\On' . $event; $b = "Shop\\Core\\On{$event}";`)],
    [
      'functions, constants and aliases',
      formatCodeBlock(r`use function Shop\Core\money; use const Shop\Core\VERSION; new \Shop\Core\Basket($item);`),
    ],
    ['a class that the skill declares', `See ${GONE}.\n${formatCodeBlock(r`namespace Shop\Core; class Gone {}`)}`],
    ["the example's own namespace", formatCodeBlock(r`namespace Shop\Site\Jobs; use Shop\Site\Other;`)],
    ['another root', r`Bitrix\Main\Loader and App\Gone`],
    ['a class that the ORM generates', r`Shop\Core\EO_Table_Collection`],
    ['the exempt line', `${GONE} — такого класса нет.`],
    ['a comment above', formatCodeBlock(`// Wrong — these do not exist\nuse Shop\\Core\\Old;\nuse ${GONE};`)],
    ['a wrong version in several paragraphs', formatCodeBlock(`// ❌ Bad\nf();\n\nnew \\${GONE};\n\n// ✅ Good\nf();`)],
    ['a remark after the name', `- \`${GONE}\` (wrong)\n- Класса \`Shop\\Old\` в библиотеке нет.`],
    ['a heading', `### Don't do this\n\n${formatCodeBlock(`use ${GONE};`)}`],
    ['a Russian comment beside', formatCodeBlock(`use ${GONE}; // неправильно`)],
    ['a label before the snippet', `**Так нельзя:**\n\n${formatCodeBlock(`use ${GONE};`)}`],
    ['a sentence', `There is no \`${GONE}\`.\n\nКласс \`${GONE}\` удалён в версии 2.`],
    [
      'a negation',
      `It is \`Shop\\Core\\Cart\`, not \`Shop\\Cart\` or \`${GONE}\`.\n\nПишите Shop\\Core\\Cart, а не ${GONE}.`,
    ],
    ['a list of wrong names', `These do not exist:\n\n- \`Shop\\Old\`\n- \`${GONE}\``],
    ['a column of old names', `| Old name | New name |\n|---|---|\n| ${GONE} | Shop\\Core\\Cart |`],
    ['a removed line of a diff', formatCodeBlock(`-use ${GONE};\n+use Shop\\Core\\Cart;`, 'diff')],
  ])('%s', async (_, text) => {
    expect(await findDrifts(text)).toEqual([]);
  });
});

test('reports wrong case, a namespace used as a class and a missing function with their respective kinds', async () => {
  const code = r`use Shop\core\CART; use Shop\Core\Model; use function Shop\Core\mony; use Shop\Core\Money; new Model();`;
  expect(await findDrifts(formatCodeBlock(code))).toEqual([
    r`wrong-case? Shop\core\CART`,
    r`namespace-as-class Shop\Core\Model`,
    r`unknown-class Shop\Core\mony`,
    r`unknown-class Shop\Core\Money`,
  ]);
});

test('suggests the same short name elsewhere before near spellings', async () => {
  const code = { ...LIBRARY, 'src/Items.php': r`<?php namespace Shop\Core; class Items {}` };
  expect(await findMentions(r`Shop\Core\Item`, code)).toMatchObject([
    { suggestions: [r`Shop\Core\Model\Item`, r`Shop\Core\Items`] },
  ]);
});

describe('ownership', () => {
  const buildManifest = (json: object) => JSON.stringify({ name: 'shop/core', ...json });

  test('skips a dependency in composer.json, also when --code is a subdirectory', async () => {
    const code = {
      ...LIBRARY,
      'composer.json': buildManifest({ require: { 'shop/http-client': '*', 'other/mail': '*' } }),
    };
    expect(
      await findMentions(r`Shop\HttpClient\Pool, Shop\Mail\Letter, ${GONE}`, code, { codePaths: ['src'] }),
    ).toMatchObject([
      { status: 'unchecked', reason: expect.stringContaining('shop/http-client') },
      { status: 'drift' },
      { status: 'drift' },
    ]);
  });

  test('a missing name in a vendor namespace outside the autoload rules is unproven, unless the library has its short name', async () => {
    const code = { ...LIBRARY, 'composer.json': buildManifest({ autoload: { 'psr-4': { 'Shop\\Core\\': 'src' } } }) };
    expect(await findDrifts(r`Shop\Mail\Letter, Shop\Cor\Cart`, code)).toEqual([
      r`unknown-class? Shop\Mail\Letter`,
      r`unknown-class Shop\Cor\Cart`,
    ]);
  });

  test("the lock file gives a dependency's real namespace", async () => {
    const packages = [{ name: 'x/y', autoload: { 'psr-4': { 'Shop\\Core\\Pay\\': 'src', 'Shop\\': 'lib' } } }];
    const code = { ...LIBRARY, 'composer.json': buildManifest({}), 'composer.lock': JSON.stringify({ packages }) };
    expect(await findDrifts(r`Shop\Core\Pay\Card, Shop\Mail\Letter, ${GONE}`, code)).toEqual(MISSING);
  });

  test('a dependency that is under --code is checked', async () => {
    const code = {
      ...LIBRARY,
      'composer.json': buildManifest({ require: { 'shop/mail': '*' } }),
      'mail/composer.json': '{"name": "shop/mail"}',
      'mail/Box.php': r`<?php namespace Shop\Mail; class Box {}`,
    };
    expect(await findDrifts(r`Shop\Mail\Box, Shop\Mail\Letter`, code)).toEqual([r`unknown-class Shop\Mail\Letter`]);
  });

  test.each(['tests/stubs/a.php', 'stubs/a.php', 'src/Fixtures/a.php', 'a.stub.php', 'dev/a.php'])(
    '%s neither adds a root namespace to the library nor replaces a missing class',
    async (file) => {
      const code = {
        ...LIBRARY,
        'composer.json': buildManifest({ 'autoload-dev': { classmap: ['dev/'] } }),
        [file]: r`<?php namespace Bitrix\Main { class Loader {} } namespace Shop\Core { class Gone {} }`,
      };
      expect(await findDrifts(r`Bitrix\Main\Loader::includeModule(), Bitrix\Main\Application, ${GONE}`, code)).toEqual(
        MISSING,
      );
    },
  );

  test('finds a helper in a test namespace, but not a stub in the same file', async () => {
    const code = {
      ...LIBRARY,
      'src/Test/FakeCart.php': r`<?php namespace Shop\Core\Test; class FakeCart {}`,
      'tests/boot.php': r`<?php namespace Shop\Core\Tests { class Kit {} } namespace Shop\Core { class Gone {} }`,
    };
    expect(await findDrifts(r`Shop\Core\Test\FakeCart, Shop\Core\Tests\Kit, ${GONE}`, code)).toEqual(MISSING);
  });

  test('neither a sample application nor a module under Bitrix owns a whole root namespace', async () => {
    const code = {
      ...LIBRARY,
      'examples/a.php': r`<?php namespace App; class Demo {}`,
      'lib/b.php': r`<?php namespace Bitrix\Shop; class Order {}`,
    };
    expect(await findDrifts(r`App\Other, Bitrix\Main\Loader, Bitrix\Shop\Gone`, code)).toEqual([
      r`unknown-class Bitrix\Shop\Gone`,
    ]);
  });

  test('treats directories that only resemble tests or examples as library code, and ignores a template manifest', async () => {
    const code = {
      'lib/identity/user.php': r`<?php namespace Acme\Identity; class User {}`,
      'lib/demo/data.php': r`<?php namespace Acme\Demo; class Data {}`,
      'templates/composer.json': '{{ name }}',
    };
    expect(await findDrifts(r`Acme\Identity\User, Acme\Demo\Gone`, code)).toEqual([r`unknown-class Acme\Demo\Gone`]);
  });

  test('finds a class after a long data array', async () => {
    const code = { 'a.php': `<?php\nreturn [\n${"'key' => 1,\n".repeat(500)}];\nclass Shop_Last {}\n` };
    expect(await findDrifts('Shop_Last::gone()', code)).toEqual(['unknown-member Shop_Last::gone']);
  });

  test('reads a 1 MB file to its end', async () => {
    const code = { 'a.php': `<?php namespace Shop; /*${' '.repeat(1_000_000)}*/ class Last {}` };
    expect(await findDrifts(r`Shop\Last, Shop\Gone`, code)).toEqual([r`unknown-class Shop\Gone`]);
  });

  test('drops a default mask that matches the library, and replaces the defaults with custom masks', async () => {
    const acme = { 'a.php': r`<?php namespace Acme\Lib; class Real {}` };
    const text = r`Acme\Lib\Gone, Acme\Demo\Mine`;
    expect(await findDrifts(text, acme)).toEqual([r`unknown-class Acme\Lib\Gone`]);
    expect(await findDrifts(text, acme, { ignore: [r`X\*, Acme\Lib\*`] })).toEqual([r`unknown-class Acme\Demo\Mine`]);
  });
});
