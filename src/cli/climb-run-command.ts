import { Flags, type Interfaces } from '@oclif/core';
import { AGENT_NAMES } from '../agent/agents.js';
import type { FullReport } from '../climb/run/report.js';
import type { ClimbRunOptions } from '../climb/run/run.js';
import { isUnconfirmed } from '../climb/state/summary.js';
import { renderPage } from '../climb/state/page.js';
import { CannotCheckError, type ExitStatus } from '../core/errors.js';
import { t } from '../core/messages.js';
import { ClimbCommand } from './climb-command.js';
import { selectorFlags } from './eval-flags.js';
import { decimalFlag } from './model-flags.js';

const positiveNumber = {
  accepts: (value: number) => value > 0 && value <= 1_000_000,
  expected: () => t('a number above 0'),
};

export const runFlags = {
  proposer: Flags.string({
    summary: `A command that edits the tree and prints a summary as its last line; or ${AGENT_NAMES.join(', ')}, or model`,
    helpValue: 'CMD',
  }),
  'proposer-model': Flags.string({
    summary: 'The model that proposes edits, if not the default one',
    helpValue: 'NAME',
  }),
  'proposer-timeout': decimalFlag({
    summary: 'Timeout for one proposal by a command or an agent',
    helpValue: 'SECONDS',
    default: 1800,
    ...positiveNumber,
  }),
  'no-sandbox': Flags.boolean({ summary: 'Run the agent without bubblewrap; the report says so' }),
  'max-steps': Flags.integer({ summary: 'Stop after this many more steps', min: 1, helpValue: 'N' }),
  'max-hours': decimalFlag({ summary: 'Stop after this many hours', helpValue: 'N', ...positiveNumber }),
  'max-calls': Flags.integer({ summary: 'Maximum number of model calls for the whole climb', min: 0, helpValue: 'N' }),
  concurrency: selectorFlags.concurrency,
  retries: selectorFlags.retries,
  'request-timeout': selectorFlags['request-timeout'],
  format: Flags.option({
    summary: 'Format of the report',
    options: ['text', 'markdown', 'json'] as const,
    default: 'text',
  })(),
};

type RunFlags = Interfaces.InferredFlags<typeof runFlags>;

/** The base class of the commands that climb unattended. */
export abstract class ClimbRunCommand extends ClimbCommand {
  protected parseRunFlags(flags: RunFlags): ClimbRunOptions {
    return {
      proposer: flags.proposer,
      proposerModel: flags['proposer-model'],
      proposerTimeout: flags['proposer-timeout'],
      sandbox: !flags['no-sandbox'],
      limits: { steps: flags['max-steps'], hours: flags['max-hours'] },
      maxCalls: flags['max-calls'],
      pace: { concurrency: flags.concurrency, retries: flags.retries, timeoutSeconds: flags['request-timeout'] },
    };
  }

  protected printReport({ climb, page, fields, succeeded }: FullReport, format: RunFlags['format']): ExitStatus {
    this.printClimb(format, climb, renderPage(page, format === 'markdown' ? 'markdown' : 'text'), fields);
    if (isUnconfirmed(climb)) {
      throw new CannotCheckError(
        t('The holdout gave no score, so the gain is unconfirmed.'),
        t('Find why, then run bxshef climb run again.'),
      );
    }
    return succeeded ? 0 : 1;
  }
}
