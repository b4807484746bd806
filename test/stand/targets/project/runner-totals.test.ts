import { describe, expect, test } from 'vitest';
import { countTestRuns, findFailureTotals } from '../../../../src/stand/targets/project/runner-totals.js';
import { canRunSuite } from '../../../support/system.js';
import { getAnswersById, createBareProject } from '../../../support/stand.js';

test.each([
  ['Ran 2 tests in 0.001s\n\nOK', true],
  ['Ran 2 tests in 0.001s\n\nOK (skipped=1)', true],
  ['Ran 2 tests in 0.001s\n\nOK (skipped=2)', false],
  ['Tests: 12, Assertions: 3, Skipped: 2.', true],
  ['Tests: 12, Assertions: 0, Skipped: 12.', false],
  ['[INFO] Tests run: 3, Failures: 0, Errors: 0, Skipped: 0', true],
  ['[WARNING] Tests run: 3, Failures: 0, Errors: 0, Skipped: 3', false],
  ['12 examples, 0 failures, 2 pending', true],
  ['12 examples, 0 failures, 12 pending', false],
  ['ok  \texample.com/a\t0.002s', true],
  ['ℹ pass 0', false],
])('%j shows an executed test: %s', (output, expected) => {
  expect(countTestRuns(output)).toBe(Number(expected));
});

test.each([
  ['      Tests  1 failed | 2 passed (3)', '      Tests  3 passed (3)'],
  ['1 failed, 2 passed in 0.03s', '2 passed, 1 xfailed in 0.03s'],
  ['Tests: 3, Assertions: 3, Failures: 1.', 'Tests: 3, Assertions: 3, Warnings: 1.'],
  ['FAILED (errors=1)', 'OK (expected failures=1)'],
  ['  1 failing', '  3 passing (4ms)'],
])('%j reports a failure, and %j does not', (failed, passed) => {
  expect([findFailureTotals(failed), findFailureTotals(passed)]).toEqual([failed.trim(), undefined]);
});

describe.runIf(canRunSuite('sandbox'))('hidden tests', () => {
  const getAnswers = async (checks, testCode, solutionCode) => {
    const items = checks.map((check) => `- [ ] item <!-- check: run ${check} -->\n`).join('');
    const { run } = createBareProject(`## 1. A task\nStart: app\nTests: hidden\nPhrase: Do it.\n${items}`, {
      'app/visible.mjs': "import test from 'node:test'; test('visible', () => {});",
      'hidden/a.test.mjs': `import { describe, test } from 'node:test';\nimport { run } from './m.mjs';\n${testCode}`,
      'solutions/1/m.mjs': `export function run() { ${solutionCode} }`,
    });
    return Object.values(getAnswersById((await run()).attempts[0]));
  };

  test.each([
    ['', ['yes', 'yes', 'no', 'no']],
    ['throw new Error();', ['no', 'no', 'yes', 'yes']],
  ])('fail by their totals when the shell masks the status: %j', async (code, expected) => {
    const checks = [
      '`node --test 2>&1 | cat`',
      '`node --test; echo done` prints "done"',
      '`node --test | cat` prints "fail 1"',
      '`cd .; ! node --test`',
    ];
    expect(await getAnswers(checks, "test('first', () => {});\ntest('second', () => run());", code)).toEqual(expected);
  });

  test.each([
    ['', 'yes'],
    ['process.exit(0);', 'unverified'],
  ])('are not proven by the totals of an earlier command: %j', async (code, expected) => {
    const checks = ['`node --test visible.mjs && node a.test.mjs`'];
    expect(await getAnswers(checks, "run(); test('only test', () => {});", code)).toEqual([expected]);
  });

  const FIRST_TESTS =
    "test('a # b', () => {});\ntest('waits', () => new Promise((resolve) => setTimeout(resolve, 200)));\n";

  test.each([
    ['', 'yes', `${FIRST_TESTS}test('last # one', () => run());\n/*\ntest('disabled', () => {});\n*/`],
    ['process.exit(0);', 'unverified', `${FIRST_TESTS}test('last', () => run());`],
    [
      'process.exit(0);',
      'unverified',
      `describe('suite', () => {\n${FIRST_TESTS.replace(/^test/gm, '  test')}  test('last', () => run());\n});`,
    ],
  ])('that end midway do not pass: %j is %s', async (code, expected, testCode) => {
    const checks = ['`node --test`', '`node --test --test-reporter=tap`', '`node --test --test-skip-pattern=last`'];
    expect(await getAnswers(checks, testCode, code)).toEqual([expected, expected, 'yes']);
  });
});
