import { expect, test } from 'vitest';
import { applyNoStyle } from '../../../src/output/terminal.js';
import { compareRun } from '../../../src/stand/report/comparison/compare.js';
import { formatDifferenceRow } from '../../../src/stand/report/comparison/labels.js';
import { computeSkillEffects } from '../../../src/stand/report/comparison/skill-effects.js';
import { formatComparison } from '../../../src/stand/report/comparison/text.js';

const ANSWERS = { y: 'yes', n: 'no', '?': 'unverified' };

/** Each attempt is a string with one letter for each item. A trailing `!` marks a solver that reached a limit. */
function createRun(a: string[], b: string[]) {
  const results = Object.entries({ a, b }).flatMap(([mode, attempts]) =>
    attempts.map((answers) => ({
      task: '1',
      mode,
      skillsExpected: ['one'],
      items: [...answers.replace('!', '')].map((letter, index) => ({
        id: index,
        key: `${index}`,
        by: 'check',
        answer: ANSWERS[letter],
      })),
      work: {
        solver: 'claude',
        seconds: 1,
        skills: mode === 'b' ? [{ name: 'one' }] : [],
        stopped: answers.endsWith('!') ? { by: 'limit', reason: 'timeout' } : undefined,
      },
    })),
  );
  return { inputs: {}, settings: { solver: 'claude', mode: 'ab' }, skills: ['one'], results };
}
const repeatAttempt = (answers: string, count = 4) => Array(count).fill(answers);
const formatRun = (run) => formatComparison(compareRun([run])[0], applyNoStyle);

test.each([
  ['solutions that hang', repeatAttempt('yn'), repeatAttempt('?y'), 'unverified'],
  ['solvers that time out', repeatAttempt('yn', 8), [...repeatAttempt('yy'), ...repeatAttempt('??!')], 'unverified'],
  ['a check that neither side could answer', repeatAttempt('?n'), repeatAttempt('?y'), 'helps'],
  ['a gain that outweighs one timeout', repeatAttempt('nnn', 6), [...repeatAttempt('yyy', 5), '?yy'], 'helps'],
])('the verdict on a skill, with %s', (_name, a, b, expected) => {
  const [{ verdict, reason }] = computeSkillEffects([createRun(a, b)]);
  expect(reason ?? verdict).toBe(expected);
});

test('unverified items count toward the worst-case difference', () => {
  const [{ differences }] = compareRun([createRun(repeatAttempt('yn'), repeatAttempt('?y'))]);
  expect(differences[0]).toMatchObject({ measure: 'items', before: 1, after: 1, noise: 'within' });
});

test('items that always failed are labelled, however many there are', () => {
  expect(formatRun(createRun(repeatAttempt('yyyyyy'), repeatAttempt('nnnnny'))).match(/WORSE/g)).toHaveLength(5);
  expect(formatRun(createRun(['y'], ['n']))).not.toContain('WORSE');
});

test('among 40 items that pass at random, a drop is rarely labelled a regression', () => {
  let state = 11;
  const getRandom = () => (state = (state * 48_271) % 2_147_483_647) / 2_147_483_647;
  const createAttempt = () => Array.from({ length: 40 }, () => (getRandom() < 0.5 ? 'y' : 'n')).join('');
  const createSide = () => Array.from({ length: 6 }, createAttempt);
  const reports = Array.from({ length: 200 }, () => formatRun(createRun(createSide(), createSide())));
  expect(reports.filter((text) => text.includes('WORSE')).length).toBeLessThanOrEqual(10);
});

test.each([
  ['cost', 0.0012, 0.0031, ['$0.001', '$0.003']],
  ['cost', 0.5, 1.254, ['$0.50', '$1.25']],
  ['cost', 0.1 + 0.2, 0.3, ['$0.30', '$0.30']],
  ['tokens', 100.25, 100, ['100.3', '100']],
  ['seconds', 2.0001, 2.0004, ['2.0001', '2.0004']],
])('a change in %s from %f to %f has enough decimals to be visible', (measure, before, after, expected) => {
  expect(formatDifferenceRow({ measure, before, after, noise: 'beyond', p: 0.01 }).slice(1, 3)).toEqual(expected);
});
