import { expect, test } from 'vitest';
import { findCatalogProblems, readCatalog, updateCatalog } from '../../scripts/messages/catalog.js';
import { extractCodeMessages } from '../../scripts/messages/extract.js';
import { extractPhpMessages } from '../../scripts/messages/extract-php.js';
import { createTestDirectory } from '../support/files.js';

const extractFromSource = (code: string) =>
  extractCodeMessages(createTestDirectory({ 'lint/a.ts': `import { t } from '../core/messages.js';\n${code}` }));
const COUNT = '{n, plural, one {# skill} other {# skills}}; add --fix';

test.each([
  ['{n, plural, one {# навык} few {# навыка} other {# навыков}}; добавьте --fix', undefined],
  [undefined, 'has no translation'],
  ['{count} навыков; добавьте --fix', 'needs {n}'],
  ['{n, plural, one {# навык} other {# навыков}}; добавьте --fix', 'plural forms'],
  ['{n} навыков; добавьте --fixx', 'other flags'],
  ['{n навыков; добавьте --fix', 'does not parse'],
])('validates the translation %j against the English message', (translation, expectedError) => {
  const catalog = new Map(translation ? [[COUNT, translation]] : []);
  expect(findCatalogProblems('ru', catalog, extractFromSource(`t('${COUNT}', { n })`))).toEqual(
    expectedError ? [expect.stringContaining(expectedError)] : [],
  );
});

test.each(['t(`a ${b}`)', "t('{a} {b}', { a })", "t('{a}', values)", `t("'{a}'", { a })`])('rejects %s', (code) => {
  expect(() => extractFromSource(code)).toThrow('a.ts:2');
});

const extractFromPhp = (code: string) => extractPhpMessages(createTestDirectory({ 'a.php': `<?php\n${code};` }));

test("extracts messages from the portal's PHP, except a name that is built at run time", () => {
  const code = `new Refusal('No {a}.', a: new Phrase("it's")); Practice\\Gaps::stop('a b'); Gaps::stop("A::$b")`;
  expect(extractFromPhp(code).map(({ text }) => text)).toEqual(['No {a}.', "it's", 'a b']);
});

test.each(['new Phrase("no $a")', `Gaps::note('no ' . $a)`, `new Refusal('No {a}.', $a)`, `new Phrase('{a}', b: 1)`])(
  'rejects %s',
  (code) => {
    expect(() => extractFromPhp(code)).toThrow('a.php:2');
  },
);

test('keeps the translations in use, and drops the others', () => {
  const directory = createTestDirectory({ 'old.json': '{"Kept": "Оставлено", "Gone": "Нет"}' });
  updateCatalog(directory, extractFromSource("t('Kept'); t('New')"));
  expect([...readCatalog(directory)]).toEqual([['Kept', 'Оставлено']]);
});
