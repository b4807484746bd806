import { existsSync } from 'node:fs';
import path from 'node:path';
import { runInEnglish, t } from '../../../core/messages.js';
import { readTextFileLossy } from '../../../core/text-file.js';
import type { PaidCallDetector } from '../../shell/paid-call-detector.js';
import { runShell, formatTranscript, type ShellResult } from '../../shell/run.js';
import { computeGain, roundFloat } from '../../state/score.js';
import { getClimbDirectory } from '../../state/store.js';
import type { MeasurementContext, ScoreResult } from '../../state/types.js';
import { formatPromptSections } from '../../state/page.js';
import type { ClimbToScore, Scorer } from '../scorer.js';
import { readScore } from './read-score.js';
import { createHoldoutFileMatcher } from './holdout-files.js';
import { hasSuccessLine } from './success-line.js';

/** Set while the holdout runs, so that a command shared with the check writes no notes about it. */
export const HOLDOUT_VARIABLE = 'BXSHEF_CLIMB_HOLDOUT';

const MAX_PROMPT_OUTPUT_LENGTH = 12_000;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** Creates a scorer that runs the user's shell commands. */
export function createScorer(
  context: MeasurementContext,
  { name, settings, best, target }: ClimbToScore,
  detector?: PaidCallDetector,
): Scorer {
  const { checks, scorePattern, noMatch, timeoutSeconds } = settings;
  const mustMatch = new Set(settings.mustMatch);
  const failedCommands = new Set<string>();
  const notifiedSubjects = new Set<string>();
  let isHoldoutFile: ((file: string) => boolean) | undefined;

  /**
   * Parses the score of `result`. A failure count may be missing when it is 0; any other check that stops printing its
   * number has failed.
   */
  function parseResult(role: 'check' | 'holdout', result: ShellResult): ScoreResult {
    const { command } = result;
    const subject = role === 'check' ? t('the check "{command}"', { command }) : t('the holdout');
    const scoreResult = readScore(result, scorePattern, { orBareNumber: role === 'holdout' });
    if (scoreResult?.score === null) return { score: null, failure: `${subject} ${scoreResult.failure}` };
    if (scoreResult) {
      if (scorePattern !== undefined && result.status === 0) mustMatch.add(command);
      return scoreResult;
    }
    const noMatchMessage = t("{who} printed no line that matches --score ''{scorePattern}''", {
      who: subject,
      scorePattern: scorePattern!,
    });
    if (`${result.stdout}${result.stderr}`.trim() === '')
      return { score: null, failure: t('{who} printed nothing', { who: subject }) };
    if (noMatch ? noMatch === 'no-score' : mustMatch.has(command)) {
      return {
        score: null,
        failure: t('{unmatched} (--no-match zero would score that as 0)', { unmatched: noMatchMessage }),
      };
    }
    // A bar of 0 sets `noMatch` too, and that is not the user's statement that any output means success.
    const isAnyOutputAccepted = noMatch === 'zero' && target !== 0;
    if (!isAnyOutputAccepted && !hasSuccessLine(result, role === 'check' ? getFailingOutput(command) : '')) {
      const failure = t(
        '{unmatched}, and no summary such as "3 passed" or "OK", so it may have exited early (make it print its count of 0)',
        { unmatched: noMatchMessage },
      );
      return { score: null, failure };
    }
    if (!notifiedSubjects.has(subject)) {
      context.onNotice?.(
        t(
          'NO MATCH, SCORED AS 0: {unmatched}. That is right for a count of failures with none left. Otherwise the pattern has a typo or the command has broken, and --no-match no-score would refuse it.',
          { unmatched: noMatchMessage },
        ),
      );
    }
    notifiedSubjects.add(subject);
    return { score: 0 };
  }

  /** Returns what `command` printed for the best commit, or '' if it reported no failures there. */
  function getFailingOutput(command: string): string {
    if (!best) return '';
    const output = readOutput(getClimbDirectory(context.cwd, name), 'best.txt');
    const heading = `$ ${command}\n`;
    const stdout = checks.length === 1 ? output : (output.split(heading)[1]?.split(/^\$ /m)[0] ?? '');
    return readScore({ command, stdout, stderr: '', status: 0 }, scorePattern)?.score ? stdout : '';
  }

  /**
   * Describes a check that improved `sum` but exited with an error, as a benchmark can crash after printing its time.
   * `grep -c` is exempt: it exits 1 on a count of 0.
   */
  function detectCrash(sum: number, results: ShellResult[]): string | undefined {
    if (noMatch === 'zero' || best === undefined || computeGain(settings.direction, best, sum) <= 0) return undefined;
    const isEmptyCount = (result: ShellResult): boolean => result.status === 1 && result.stdout.trim() === '0';
    const crashedResult = results.find(
      (result) => result.status !== 0 && settings.mustSucceed?.includes(result.command) && !isEmptyCount(result),
    );
    return (
      crashedResult &&
      t(
        'the check "{command}" exited with status {status}, though it succeeded at the start (--no-match zero would accept that)',
        { command: crashedResult.command, status: String(crashedResult.status) },
      )
    );
  }

  return {
    async score() {
      const options = { ...context, timeoutSeconds };
      const pendingResults = checks.map((command) => detector?.run(command, options) ?? runShell(command, options));
      // Wait for all commands even if one is interrupted, so that none is still writing when the caller resets the
      // tree.
      await Promise.allSettled(pendingResults);
      const results = await Promise.all(pendingResults);
      const output = results
        .map((result) => formatTranscript(result, { includesCommand: results.length > 1 }))
        .join('');
      let sum = 0;
      for (const result of results) {
        const { score, failure } = parseResult('check', result);
        if (score === null)
          return { score, failure, englishReason: runInEnglish(() => parseResult('check', result)).failure, output };
        sum += score;
      }
      if (!Number.isFinite(sum)) return { score: null, failure: t('the score is too large to be a number'), output };
      for (const { command, status } of results) if (status !== 0) failedCommands.add(command);
      const crash = detectCrash(roundFloat(sum), results);
      const englishReason = crash && runInEnglish(() => detectCrash(roundFloat(sum), results));
      return crash ? { score: null, failure: crash, englishReason, output } : { score: roundFloat(sum), output };
    },
    async scoreHoldout() {
      const env = { ...context.env, [HOLDOUT_VARIABLE]: '1' };
      return parseResult('holdout', await runShell(settings.holdout ?? '', { ...context, env, timeoutSeconds }));
    },
    getLearnedSettings: () => ({
      mustMatch: [...mustMatch],
      mustSucceed: checks.filter((command) => !failedCommands.has(command)),
    }),
    describeFindings: () => Promise.resolve(formatStoredOutputs(getClimbDirectory(context.cwd, name))),
    isVisibleToProposer: (file) => !(isHoldoutFile ??= createHoldoutFileMatcher(context.cwd, settings))(file),
  };
}

function readOutput(directory: string, name: string): string {
  const file = path.join(directory, name);
  return existsSync(file) ? readTextFileLossy(file, MAX_OUTPUT_BYTES).text : '';
}

/** Formats the tail of the check's output for the best commit, and for the last step if that differs. */
function formatStoredOutputs(stateDirectory: string): string {
  const [bestOutput = '', lastOutput = ''] = ['best.txt', 'last.txt'].map((name) =>
    readOutput(stateDirectory, name).slice(-MAX_PROMPT_OUTPUT_LENGTH),
  );
  return formatPromptSections([
    ["The check's output for the files as they are", bestOutput],
    ["The check's output for the last step", lastOutput === bestOutput ? '' : lastOutput],
  ]);
}
