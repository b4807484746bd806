import { Args, Flags } from '@oclif/core';
import { t } from '../core/messages.js';
import { parseNumber } from '../climb/state/score.js';
import type { SettingsChange } from '../climb/state/settings.js';

const CLIMB_NAME_HELP = 'Which climb (default: the one whose branch is checked out)';

export const climbNameArg = Args.string({ description: CLIMB_NAME_HELP, ignoreStdin: true });
export const whyFlag = Flags.string({
  summary: "The reason, which is recorded in the climb's journal",
  helpValue: 'TEXT',
  required: true,
});
export const formatFlag = Flags.option({
  summary: 'Output format',
  options: ['text', 'json'] as const,
  default: 'text',
})();

/** For a command whose argument is something other than the climb's name. */
export const climbFlags = { name: Flags.string({ summary: CLIMB_NAME_HELP, helpValue: 'NAME' }), format: formatFlag };

export const repeatable = { multiple: true, multipleNonGreedy: true } as const;

export const numberFlag = Flags.custom<number>({
  helpValue: 'N',
  parse(text) {
    const number = parseNumber(text);
    return number === undefined
      ? Promise.reject(new Error(t('"{text}" is not a number.', { text })))
      : Promise.resolve(number);
  },
});

export const checkFlags = {
  check: Flags.string({
    summary: 'Command that prints the score (repeatable; scores add up)',
    helpValue: 'CMD',
    ...repeatable,
  }),
  score: Flags.string({
    summary: 'Regular expression; the score is the sum of its captures on the last output line that matches',
    helpValue: 'REGEX',
  }),
  'no-match': Flags.option({
    summary:
      'The score of a successful run in which --score matches nothing (default: no-score if the baseline matched and exited 0, unless the bar is 0)',
    options: ['zero', 'no-score'] as const,
  })(),
  prepare: Flags.string({
    summary: 'Untimed command, such as a build, to run before a tree is measured',
    helpValue: 'CMD',
  }),
  runs: numberFlag({ summary: 'Take the median of this many runs' }),
  timeout: numberFlag({
    summary: 'Timeout of each command (default 1800; relock keeps the current value)',
    helpValue: 'SECONDS',
  }),
};

/** What `init` sets and `relock` changes, besides the check. */
export const stepFlags = {
  paired: Flags.boolean({ summary: 'At every step, measure the best commit and the edit alternately', allowNo: true }),
  repeat: numberFlag({
    summary: 'Number of measurements that estimate the noise; 1 skips that (default: up to 10, within 20 s)',
  }),
  guard: Flags.string({
    summary: 'Command that must exit 0 for a step to be kept (repeatable)',
    helpValue: 'CMD',
    ...repeatable,
  }),
  lock: Flags.string({
    summary: 'File or directory that no step may change; !PATH is an exception (repeatable)',
    helpValue: 'PATH',
    ...repeatable,
  }),
  'min-gain': Flags.string({
    summary: 'Smallest gain that counts: a number, or a percentage such as 3%',
    helpValue: 'GAIN',
  }),
};

export function parseCheckFlags(flags: {
  check?: string[];
  score?: string;
  'no-match'?: 'zero' | 'no-score';
  prepare?: string;
  runs?: number;
  timeout?: number;
}): SettingsChange {
  const { check, score, prepare, runs, timeout } = flags;
  return { checks: check, scorePattern: score, noMatch: flags['no-match'], prepare, runs, timeoutSeconds: timeout };
}
