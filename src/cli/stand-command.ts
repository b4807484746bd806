import type { Interfaces } from '@oclif/core';
import type { ExitStatus } from '../core/errors.js';
import type { StandReport } from '../stand/report/report.js';
import { formatStandReport, formatAttemptProgress } from '../stand/report/text.js';
import { EXIT_STATUS_BY_VERDICT, createNoVerdictError } from '../stand/results/verdict.js';
import type { CheckOptions } from '../stand/run/options.js';
import { BaseCommand } from './base-command.js';
import { parseModelFlags } from './model-flags.js';
import { withMainVersion } from './portal-flags.js';
import type { checkFlags } from './stand-flags.js';

/** The base class of the commands that print a run's report. */
export abstract class StandCommand extends BaseCommand {
  protected async parseCheckFlags(flags: Partial<Interfaces.InferredFlags<typeof checkFlags>>): Promise<CheckOptions> {
    const { tasks, dir, code, only, portal, timeout, judge, out } = flags;
    return {
      ...{ tasks, dir, code, only, portal, timeout, judge, out },
      judgeModel: parseModelFlags(flags),
      project: withMainVersion(await this.loadProject(), flags),
      signal: this.createInterruptSignal(),
      onNotice: (text) => this.printNotice(text),
      onResult: (result) => this.printNotice(formatAttemptProgress(result)),
    };
  }

  protected printReport(report: StandReport, format: 'text' | 'json' | 'score'): ExitStatus {
    if (format === 'json') this.printJson(report);
    if (format === 'text') this.print(formatStandReport(report, process.cwd(), this.paint));
    if (format === 'score' ? report.score === null : report.verdict === 'inconclusive') {
      throw createNoVerdictError(report.attempts, report.missing);
    }
    if (format !== 'score') return EXIT_STATUS_BY_VERDICT[report.verdict];
    this.print(String(Number(report.score?.toFixed(6))));
    return 0;
  }
}
