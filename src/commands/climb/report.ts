import { Flags } from '@oclif/core';
import { ClimbCommand } from '../../cli/climb-command.js';
import { climbNameArg } from '../../cli/climb-flags.js';
import { buildFullReport } from '../../climb/run/report.js';
import { renderPage } from '../../climb/state/page.js';
import type { ExitStatus } from '../../core/errors.js';

export default class ClimbReport extends ClimbCommand {
  static override summary = "Print a report of a climb's measured results";
  static override args = { name: climbNameArg };
  static override flags = {
    needs: Flags.string({
      summary: 'Input or decisions that are needed from the user, to include in the report',
      helpValue: 'TEXT',
    }),
    format: Flags.option({
      summary: 'Output format',
      options: ['text', 'markdown', 'json'] as const,
      default: 'text',
    })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(ClimbReport);
    const { climb, page, fields } = await buildFullReport(this.createClimbContext(args.name), flags.needs);
    const text = renderPage(page, flags.format === 'markdown' ? 'markdown' : 'text');
    this.printClimb(flags.format, climb, text, fields);
    return 0;
  }
}
