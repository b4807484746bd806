import { expect, test } from 'vitest';
import { findLeakedNgram } from '../../../../src/climb/scorers/skills/leakage.js';

test('detects a leaked 5-gram, unless the description already had it', () => {
  const phrases = ['Каждую ночь пересчитывай остатки на складах'];
  expect(findLeakedNgram('', 'Брать на «каждую НОЧЬ: пересчитывай остатки на».', phrases)).toBe(
    'каждую ночь пересчитывай остатки на',
  );
  expect(findLeakedNgram('', 'Каждую ночь пересчитывай остатки товаров на складах', phrases)).toBeUndefined();
  expect(findLeakedNgram(phrases[0]!, `Агент. ${phrases[0]}`, phrases)).toBeUndefined();
});
