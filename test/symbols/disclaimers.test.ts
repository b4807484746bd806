import { expect, test } from 'vitest';
import { findDrifts, formatCodeBlock } from '../support/symbols.js';

const CLASS = String.raw`Shop\Core\Gone`;
const METHOD = String.raw`Shop\Core\Cart::gone`;
const findClassAndMethodDrifts = (template: string) =>
  Promise.all([CLASS, `${METHOD}()`].map((name) => findDrifts(template.replace('@', name))));

test.each([
  'Пишите иначе, а не `@`.',
  'Use the other one, not `@`.',
  '`@` в модуле отсутствует.',
  '`@` убрали в 2.0.',
  '`@` устарел и полностью удалён.',
  '`@` — так писать нельзя.',
  'До версии 2.0 он назывался `@`.',
  'Не придумывайте `@`.',
  'Не надо писать `@`.',
  'Нельзя вызывать `@`.',
  '~~`@`~~',
  'Писать `@` неправильно.',
  '## Wrong\n\nCalling `@` here.',
  'Часто пишут `@`, это неверно.',
  'Часто пишут `@`. Это ошибка.',
  'Agents often write `@`. That name does not exist.',
  'Agents write\n`@`.\nThis is wrong.',
  '`@` is a wrong name.',
  "The library doesn't have a `@`.",
  formatCodeBlock('// NOT this one\n@;'),
  formatCodeBlock('@;\n// ^ this does not exist'),
  `The following name does not exist.\n\n${formatCodeBlock('@;')}`,
  `The next example is wrong on purpose:\n\n${formatCodeBlock('@;')}`,
  formatCodeBlock('// intentionally wrong\n@;'),
  formatCodeBlock('// намеренно неверное имя\n@;'),
  formatCodeBlock('// WRONG names that agents guess\n@;'),
  formatCodeBlock('// Incorrect imports\n@;'),
  formatCodeBlock('// Неправильное пространство имён\n@;'),
  formatCodeBlock('// Так делать не нужно\n@;'),
  formatCodeBlock('// ошибка — вызываем старое имя\n@;'),
  'The old `@` helper (see above) was removed.',
  '`@` looks plausible but simply does not exist.',
  formatCodeBlock('@; // Fatal error: not declared'),
  formatCodeBlock('// так не получится\n@;'),
  formatCodeBlock('// класс удалён\n@;'),
])('exempts a name that is marked as wrong: %s', async (template) => {
  expect(await findClassAndMethodDrifts(template)).toEqual([[], []]);
});

test.each([
  'Метод `@` неправильно считает остатки.',
  '## Errors\n\nCall `@` to log one.',
  '`@` проверяет, что файл удалён.',
  '`@` — у агента пользователя нет, поэтому нужен трейт.',
  'Сделка удалена — сработает `@`.',
  'Частая ошибка — забыть `@`.',
  'Не вызывайте `@` в цикле.',
  'Старое имя переименовали в `@`.',
  'The method was renamed to `@`.',
  'После вызова `@` файл удалён.',
  'Use `@` instead of `Old\\Name`, which was removed.',
  'Use `@`, not `Old\\Name`. That class does not exist.',
  '`@` reads the cache. It does not exist until the first run.',
  '`@` throws on a wrong name.',
  formatCodeBlock('// ошибка — пишем в лог\n@;'),
  formatCodeBlock('// записи нет — создаём\n@;'),
  formatCodeBlock('// the row was deleted, so clear the cache\n@;'),
])('checks a name that is not marked as wrong: %s', async (template) => {
  expect(await findClassAndMethodDrifts(template)).toEqual([[`unknown-class ${CLASS}`], [`unknown-member ${METHOD}`]]);
});

test('under the title "Error", checks an exception class and exempts any other class', async () => {
  const table = `| Ошибка | Почему |\n|---|---|\n| \`${CLASS}\` | a |\n| \`${CLASS}Exception\` | b |`;
  expect(await findDrifts(`${table}\n\nError: \`${CLASS}Error\`.`)).toEqual([
    `unknown-class ${CLASS}Exception`,
    `unknown-class ${CLASS}Error`,
  ]);
});

test.each([
  '`@` бросает исключение, если такой записи не существует.',
  'Если раздела не существует, вызовите `@`.',
  '`@` проверяет, что заказа не существует.',
  '`@` вернёт null, если, например, его не существует.',
  '`@` падает в случае, когда `config.php` не существует.',
  '`@` вернёт null для заказа, которого не существует.',
  '`@` вернёт false: такого заказа нет.',
  '`@` вернёт false: нет такого заказа.',
  '`@` создаёт заглушку, если такого класса нет.',
  'Заказа ещё не существует. Создайте его через `@`.',
  '`@` throws if `app.config` does not exist.',
  '`@` returns null in case it does not exist.',
  '`@` fails with "no such file".',
])('a statement about data is not a disclaimer: %s', async (template) => {
  expect((await findClassAndMethodDrifts(template)).map((drifts) => drifts.length)).toEqual([1, 1]);
});

test.each([
  '`@` не существует.',
  'Агенты пишут `@`, которого не существует.',
  'Если нужна корзина, помните: `@` не существует.',
  '`@` — такого класса нет.',
  '`@` — нет такого метода.',
  '`@` — такого в модуле нет.',
])('a statement about the name is a disclaimer: %s', async (template) => {
  expect(await findClassAndMethodDrifts(template)).toEqual([[], []]);
});
