import { expect, test } from 'vitest';
import { mergeDuplicates } from '../../../../src/climb/scorers/skills/phrases.js';

test('merges duplicate phrases, with the answers that all copies allow', () => {
  const cases = [
    { input: 'Ещё один  отчёт!', expected: ['a', 'b', 'c'] },
    { input: 'еще один отчет', expected: ['a', 'b'], notes: 'Реальная, из чата' },
    { input: 'ЕЩЁ ОДИН ОТЧЁТ', expected: [], rejected: 'b' },
    { input: 'one way', expected: ['a'] },
    { input: 'One way.', expected: ['b'] },
    { input: 'made up', expected: ['a'], notes: 'нереальная, not real' },
  ].map((testCase, line) => ({ ...testCase, file: 'f', line }));
  const { phrases, contradictory } = mergeDuplicates(cases);
  expect(phrases).toMatchObject([
    { expected: ['a'], real: true },
    { input: 'made up', real: false },
  ]);
  expect(contradictory).toMatchObject([{ line: 3 }]);
});
