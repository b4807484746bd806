import path from 'node:path';
import { t } from '../../../core/messages.js';
import { createUnverifiedFinding } from '../../checks/findings.js';
import type { CheckFinding } from '../../results/types.js';
import type { Files } from '../../files/files.js';
import { listParentPaths } from '../../files/paths.js';
import { EARLY_EXIT_MARKER, hasInterruptedTestFile } from './node-test-report.js';
import { combineOutput } from './output.js';
import { countTestRuns } from './runner-totals.js';
import type { CommandResult } from './runner.js';
import type { RunCheck } from './task-syntax.js';

/** A hidden test that has no runner prints this line last. */
const COMPLETION_MARKER = 'BXSHEF_TESTS_COMPLETE';

export const TEST_COMMAND = /test|spec|phpunit|\b(jest|mocha|pest|ava|bats|tox|check)\b/i;
const RUNNER_INVOCATION =
  /^(npx |php |python[\d.]* -m )?(\S*\/)?(phpunit|pest|vitest|jest|mocha|pytest|unittest)( |$)|^node .*--test( |$)|^(npm|go|cargo) test( |$)/;
const SCRIPT_INVOCATION = /^(?:node|php|python[\d.]*|(?:ba)?sh) (\S+)/;
/** `node --test` reports a file that ran no test as one passing test with the file's name. */
const FILE_LEVEL_PASS = /^(?:✔|ok \d+ -) (?:\/workspace\/)?(.+?\.[cm]?[jt]s)(?: \([\d.]+ms\))?$/gm;

/**
 * Returns `findings` with each pass made unverified unless the output proves that the hidden tests completed. Status 0
 * is not enough, since the solution shares their process and may exit it. `results` are keyed by command.
 */
export function requireTestCompletion(
  findings: ReadonlyMap<RunCheck, CheckFinding>,
  results: ReadonlyMap<string, CommandResult>,
  tests: Files,
): Map<RunCheck, CheckFinding> {
  if (tests.size === 0) return new Map(findings);
  const testCommands = selectTestCommands([...results.keys()], tests);
  const isProven = (command: string): boolean => {
    const output = combineOutput(results.get(command)!);
    const filesWithoutTests = [...output.matchAll(FILE_LEVEL_PASS)].flatMap(([, name]) => tests.get(name!) ?? []);
    if (filesWithoutTests.some(declaresNodeTests)) return false;
    if (output.includes(EARLY_EXIT_MARKER) || hasInterruptedTestFile(command, output, [...tests.values()]))
      return false;
    const hasExpectedOutput = [...findings].some(
      ([check, { answer }]) => check.command === command && answer === 'yes' && expectsOutput(check),
    );
    if (hasExpectedOutput || output.includes(COMPLETION_MARKER)) return true;
    const passCount = Number(/^(?:#|ℹ) pass (\d+)/m.exec(output)?.[1] ?? Infinity);
    return passCount > filesWithoutTests.length && countTestRuns(output) >= countExpectedTestRuns(command, tests);
  };
  const unproven = new Set(testCommands.filter((command) => !isProven(command)));
  return new Map(
    [...findings].map(([check, finding]) => [
      check,
      finding.answer === 'yes' && unproven.has(check.command) ? createUnprovenFinding() : finding,
    ]),
  );
}

/**
 * Returns the commands that name a hidden test or a test runner, which excludes linters. If none does, returns all of
 * them.
 */
function selectTestCommands(commands: readonly string[], tests: Files): readonly string[] {
  const testPaths = new Set(
    [...tests.keys()].flatMap((name) => [name, name.replace(/\.\w+$/, ''), ...listParentPaths(name)]),
  );
  const selected = commands.filter(
    (command) =>
      TEST_COMMAND.test(command) ||
      command.split(/[\s;|&()<>"'=]+/).some((word) => word.includes('*') || testPaths.has(path.posix.normalize(word))),
  );
  return selected.length > 0 ? selected : commands;
}

/** In `runner a && runner b` the totals of the first run prove nothing about the second, nor about a final script. */
function countExpectedTestRuns(command: string, tests: Files): number {
  const steps = command.split(/&&|;/).map((step) => step.trim());
  const isHiddenScript = (step: string): boolean =>
    tests.has(path.posix.normalize(SCRIPT_INVOCATION.exec(step)?.[1] ?? ''));
  const testSteps = steps
    .filter((step, index) => RUNNER_INVOCATION.test(step) || (index === steps.length - 1 && isHiddenScript(step)))
    .filter((step) => !/>(?!&)|--version/.test(step));
  return Math.max(1, testSteps.length);
}

function expectsOutput({ expectations }: RunCheck): boolean {
  return expectations.some((expectation) =>
    expectation.verb === 'equals' ? expectation.text.trim() !== '' : expectation.verb === 'prints',
  );
}

function declaresNodeTests(content: Buffer): boolean {
  return content.includes('node:test') && /\b(test|it|describe|suite)\s*\(/.test(content.toString());
}

function createUnprovenFinding(): CheckFinding {
  return createUnverifiedFinding(
    t(
      'status 0, but nothing shows that the hidden tests ran to their end: the solution may have exited early. If they print no totals, add prints "…" to the check, or print {marker} last',
      { marker: COMPLETION_MARKER },
    ),
  );
}
