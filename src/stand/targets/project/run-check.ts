import { runInEnglish, t } from '../../../core/messages.js';
import { checkExpectations } from '../../checks/expectations.js';
import { combineFindings, createNoFinding, createUnverifiedFinding, createYesFinding } from '../../checks/findings.js';
import type { CheckFinding } from '../../results/types.js';
import type { Task } from '../../tasks/types.js';
import { extractFailureOutput, combineOutput } from './output.js';
import { findFailureTotals } from './runner-totals.js';
import { MAX_OUTPUT_BYTES, type CommandResult } from './runner.js';
import type { RunCheck } from './task-syntax.js';
import { TEST_COMMAND } from './test-completion.js';

/** The messages with which shells and common launchers report a missing executable. */
const MISSING_EXECUTABLE_PATTERNS = [
  /^(?:\S*\/)?(?:ba|da)?sh: (?:(?:line )?\d+: )?(?:exec: )?(\S+): (?:(?:command )?not found|No such file or directory)$/gm,
  /^(?:\S*\/)?env: ['‘]?([^\s'’]+)['’]?: No such file or directory$/gm,
  /^Could not open input file: (\S+)$/gm,
  /Failed opening required '(?:[^']*\/)?(vendor\/autoload\.php)'/g,
  /^\S*python[\d.]*: No module named (\S+)$/gm,
  /^npm (?:error|ERR!) request to \S+\/(\S+) failed: cache mode/gm,
];
/** Matches a project path that the solver could have written, excluding installed packages. */
const PROJECT_PATH = /^(?!\/|(.*\/)?(node_modules|vendor|\.venv)\/)(.*\/|.*\.[a-z]+$)/;

const MISSING_NODE_PACKAGE = /Cannot find (?:module|package) '((?:@[^/']+\/)?[^/']+)/g;
const MISSING_PYTHON_MODULE = /ModuleNotFoundError: No module named '(\w+)'/g;

/** The facts about a command's environment that distinguish its failures from the solution's. */
export interface TrialContext {
  task: Task;
  seconds: number;
  /** The dependencies that the start's package.json declares, but that are not installed. */
  uninstalledPackages: ReadonlySet<string>;
  /** The modules that the start's requirements or pyproject.toml declare, in lower case. */
  pythonRequirements: ReadonlySet<string>;
  /** The start's symlinks that lead out of the project, and so were omitted. */
  externalLinks: readonly string[];
  /** Whether whole directories were read-only, because there are too many hidden tests to mount individually. */
  protectsDirectories: boolean;
}

export function evaluateRunCheck(check: RunCheck, result: CommandResult, context: TrialContext): CheckFinding {
  const { task } = context;
  const finding = evaluateResult(check, result, context);
  // The solution runs beside the hidden tests, and could print them for the solver to read in the next round.
  const shouldHideSymptom = finding.answer === 'no' && task.tests;
  return shouldHideSymptom
    ? { ...finding, symptom: 'The solution fails tests that you cannot see. Read the task again.' }
    : finding;
}

function evaluateResult(check: RunCheck, result: CommandResult, context: TrialContext): CheckFinding {
  const { command, expectations } = check;
  const { seconds } = context;
  const commandLabel = `\`${command.length > 80 ? `${command.slice(0, 79)}…` : command}\``;
  if ('exceededLimit' in result) return createUnverifiedFinding(`${commandLabel}: ${result.exceededLimit.message}`);
  if ('abortReason' in result) {
    return createUnverifiedFinding(
      result.abortReason === 'time'
        ? t('{seen} did not end within --timeout {seconds}', { seen: commandLabel, seconds })
        : t('{seen} printed more than {megabytes} MB', {
            seen: commandLabel,
            megabytes: MAX_OUTPUT_BYTES / 1024 / 1024,
          }),
    );
  }
  // A pipe or a "!" can hide the exit status of an executable that the command names. Any other may be optional if the
  // tests passed.
  const missing =
    findMissingDependency(result, context) ??
    findMissingExecutables(result).find((name) => result.status !== 0 || command.split(/[\s;|&()!]+/).includes(name));
  if (missing)
    return createUnverifiedFinding(
      t('{seen} needs {missing}, which is not there: see "stand.project" in docs/projects.md', {
        seen: commandLabel,
        missing,
      }),
    );
  const symptomLabel = 'A command that uses the solution';
  if (result.status !== 0) {
    const writeError = findReadOnlyError(result, context);
    if (writeError)
      return createUnverifiedFinding(
        t('{seen} could not write a file: {error}', { seen: commandLabel, error: writeError }),
      );
    const describeFailure = (): string => extractFailureOutput(result);
    return createNoFinding(
      t('{seen} ended with status {status}: {failure}', {
        seen: commandLabel,
        status: result.status,
        failure: describeFailure(),
      }),
      `${symptomLabel} fails: ${runInEnglish(describeFailure)}`,
    );
  }
  const totals = findMaskedFailure(check, result);
  if (totals)
    return createNoFinding(
      t('{seen} ended with status 0, but reports failed tests: {totals}', { seen: commandLabel, totals }),
      `${symptomLabel} fails: ${runInEnglish(() => extractFailureOutput(result))}`,
    );
  if (expectations.length === 0) return createYesFinding(t('{seen} ended with status 0', { seen: commandLabel }));
  // `equals` ignores stderr, so that a warning does not fail it.
  const getOutput = (verb: string): string => combineOutput(verb === 'equals' ? { ...result, stderr: '' } : result);
  return combineFindings(
    expectations.map((expectation) =>
      checkExpectations(getOutput(expectation.verb), [expectation], { evidenceLabel: commandLabel, symptomLabel }),
    ),
  );
}

/** In `runner | tail` or `runner; echo` the status is the last program's, so only the totals show a failed test. */
function findMaskedFailure({ command, expectations }: RunCheck, result: CommandResult): string | undefined {
  const masksStatus = /[|;]|\b(npm|pnpm|yarn|composer|make|(ba)?sh)\b/.test(command);
  const expectsFailure =
    /(^|[\s;&(])!\s|\$\?|\bgrep\b.*(fail|error|not ok)/i.test(command) ||
    expectations.some(
      (expectation) =>
        expectation.verb !== 'omits' &&
        /fail|error|not ok/i.test(expectation.verb === 'equals' ? expectation.text : expectation.pattern.source),
    );
  return masksStatus && !expectsFailure && TEST_COMMAND.test(command)
    ? findFailureTotals(combineOutput(result))
    : undefined;
}

function findMissingExecutables(result: CommandResult): string[] {
  const text = combineOutput(result);
  const names = MISSING_EXECUTABLE_PATTERNS.flatMap((pattern) => [...text.matchAll(pattern)].map(([, name]) => name!));
  return names.filter((name) => !PROJECT_PATH.test(name));
}

function findMissingDependency(
  result: CommandResult,
  { uninstalledPackages, pythonRequirements, externalLinks }: TrialContext,
): string | undefined {
  if (!('status' in result) || result.status === 0) return undefined;
  const text = combineOutput(result);
  const packages = [...text.matchAll(MISSING_NODE_PACKAGE)].map(([, name]) => name!);
  const modules = [...text.matchAll(MISSING_PYTHON_MODULE)].map(([, name]) => name!);
  return (
    packages.find((name) => uninstalledPackages.has(name)) ??
    modules.find((name) => pythonRequirements.has(name.toLowerCase())) ??
    externalLinks.find((name) => text.includes(name))
  );
}

/** Returns the output line that reports a write to a directory that only the stand made read-only. */
function findReadOnlyError(result: CommandResult, { protectsDirectories }: TrialContext): string | undefined {
  return combineOutput(result)
    .split('\n')
    .find((line) => /read-only file system/i.test(line) && (protectsDirectories || line.includes('node_modules/.')));
}
