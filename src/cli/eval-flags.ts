import { Flags, type Interfaces } from '@oclif/core';
import { AGENT_NAMES } from '../agent/agents.js';
import { t } from '../core/messages.js';
import type { EvalOptions } from '../eval/settings.js';
import { decimalFlag, parseModelFlags, modelFlags } from './model-flags.js';

const ratioOptions = {
  accepts: (value: number) => value <= 1,
  expected: () => t('a number from 0 to 1'),
  helpValue: 'X',
};

export const textOrJsonFlag = Flags.option({
  options: ['text', 'json'] as const,
  default: 'text',
  summary: 'How to print the result',
})();

/** The flags that set the selector, the competing skills and the number of trials. */
export const selectorFlags = {
  ...modelFlags,
  agent: Flags.option({ options: AGENT_NAMES, summary: 'Ask this real agent', helpGroup: 'MODEL' })(),
  'max-turns': Flags.integer({
    aliases: ['turns'],
    summary: 'Turns that the agent has to pick a skill (default 6)',
    min: 1,
    helpValue: 'N',
    helpGroup: 'MODEL',
  }),
  with: Flags.string({
    summary: "Directory of other authors' skills that compete with yours (repeatable)",
    helpValue: 'DIR',
    multiple: true,
    multipleNonGreedy: true,
  }),
  repeat: Flags.integer({ summary: 'Trials of each phrase (default 1)', min: 1, max: 1000, helpValue: 'N' }),
  concurrency: Flags.integer({ summary: 'Number of concurrent calls (default 8)', min: 1, helpValue: 'N' }),
  'require-model': Flags.boolean({ summary: 'Exit with 2 instead of falling back to word matching' }),
};

/** All of eval's flags but `--dir` and `--format`, which a command may share with another tier. */
export const evalFlags = {
  ...selectorFlags,
  only: Flags.string({ summary: 'Only the phrases with this text in their input or notes', helpValue: 'TEXT' }),
  min: decimalFlag({ summary: 'The lowest score that passes (default 0.9)', ...ratioOptions }),
  'min-skill': decimalFlag({ summary: 'The lowest recall that passes, for every skill with phrases', ...ratioOptions }),
  'max-errors': Flags.integer({
    summary: 'Number of unanswered trials to tolerate (default 0)',
    min: 0,
    helpValue: 'N',
  }),
  'cache-dir': Flags.string({
    summary: 'Record answers in this directory and reuse them; with no key, they give the verdict',
    helpValue: 'DIR',
  }),
  fresh: Flags.boolean({ summary: 'Start again instead of resuming an interrupted run' }),
};

type EvalFlags = Partial<Interfaces.InferredFlags<typeof evalFlags>> & { dir?: string };

export function parseEvalFlags(flags: EvalFlags): EvalOptions {
  return {
    ...parseModelFlags(flags),
    dir: flags.dir,
    agent: flags.agent,
    turns: flags['max-turns'],
    with: flags.with?.filter(Boolean),
    repeat: flags.repeat,
    concurrency: flags.concurrency,
    requireModel: flags['require-model'],
    only: flags.only,
    min: flags.min,
    minSkill: flags['min-skill'],
    maxErrors: flags['max-errors'],
    cacheDir: flags['cache-dir'],
    fresh: flags.fresh,
  };
}
