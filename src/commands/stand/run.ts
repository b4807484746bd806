import { Flags } from '@oclif/core';
import { StandCommand } from '../../cli/stand-command.js';
import { checkFlags, solverFlags, parseSolverFlags, targetFlag } from '../../cli/stand-flags.js';
import type { ExitStatus } from '../../core/errors.js';

export default class Run extends StandCommand {
  static override summary =
    "Have a sandboxed agent solve the tasks, and try each solution on a portal or with the project's tests";
  static override examples = [
    '<%= config.bin %> <%= command.id %> --solver reference',
    '<%= config.bin %> <%= command.id %> --mode ab --repeat 3 --rounds 2 --jobs 4 --portal docker:dev_php',
  ];
  static override flags = {
    target: targetFlag,
    ...checkFlags,
    ...solverFlags,
    resume: Flags.boolean({
      summary: 'Continue the latest run: its unfinished attempts, and those that an outage interrupted',
    }),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Run);
    const { runStand } = await import('../../stand/run/run.js');
    const report = await runStand({
      ...parseSolverFlags(flags),
      ...(await this.parseCheckFlags(flags)),
      target: flags.target,
      resume: flags.resume,
    });
    return this.printReport(report, flags.format);
  }
}
