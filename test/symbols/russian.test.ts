import { beforeEach, expect, test } from 'vitest';
import { updateProcessContext } from '../../src/core/call-context.js';
import { formatCodeBlock, findMentions } from '../support/symbols.js';

beforeEach(() => {
  updateProcessContext({ locale: 'ru' });
  return () => updateProcessContext({ locale: 'en' });
});

test.each([
  ['$cart->runEvery();', 'У Shop\\Core\\Cart нет метода runEvery. Исправьте или уберите это имя.'],
  ['Cart::NOTHING;', 'У Shop\\Core\\Cart нет константы NOTHING. Исправьте или уберите это имя.'],
  [
    '$cart->add();',
    'Shop\\Core\\Cart::add() требует 1 аргумент, а в вызове не хватает $item. В коде объявлено: public function add(Item $item, int $count = 1): self.',
  ],
  ['$thing->add();', 'из текста не видно, какого класса это значение'],
])('the message for %s is in Russian', async (code, expectedMessage) => {
  const mentions = await findMentions(formatCodeBlock(`use Shop\\Core\\Cart;\n$cart = Cart::open(1);\n${code}`));
  expect(
    mentions.map((mention) => ('message' in mention ? mention.message : 'reason' in mention && mention.reason)),
  ).toContain(expectedMessage);
});
