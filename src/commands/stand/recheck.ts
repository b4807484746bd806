import { Args, Flags } from '@oclif/core';
import { StandCommand } from '../../cli/stand-command.js';
import { checkFlags } from '../../cli/stand-flags.js';
import type { ExitStatus } from '../../core/errors.js';

export default class Recheck extends StandCommand {
  static override summary = "Check a run's saved solutions against the current checklist, without running a solver";
  static override examples = [
    '<%= config.bin %> <%= command.id %> latest',
    '<%= config.bin %> <%= command.id %> latest --only 3 --keep --portal docker:dev_php',
  ];
  static override args = {
    run: Args.string({ description: "A run's id or directory, or latest", required: true, ignoreStdin: true }),
  };
  static override flags = {
    ...checkFlags,
    keep: Flags.boolean({ summary: 'Leave the last solution installed on the portal, until the next run' }),
  };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(Recheck);
    const { recheckRun } = await import('../../stand/run/recheck.js');
    return this.printReport(
      await recheckRun({ ...(await this.parseCheckFlags(flags)), run: args.run, keep: flags.keep }),
      flags.format,
    );
  }
}
