import { AGENTS, DEFAULT_AGENT } from '../../agent/agents.js';
import { climbNameArg } from '../../cli/climb-flags.js';
import { ClimbRunCommand, runFlags } from '../../cli/climb-run-command.js';
import { runClimb } from '../../climb/run/run.js';
import type { ExitStatus } from '../../core/errors.js';

export default class ClimbRun extends ClimbRunCommand {
  static override summary =
    'Climb unattended until the bar is reached, the budget is spent or no edit helps, then report';
  static override description =
    `${AGENTS[DEFAULT_AGENT].title} proposes the edits, in a sandbox, unless --proposer is given. After a kill, run it again. ` +
    'Exit status: 0 the bar was reached, or with no bar something was gained; 1 otherwise; 2 it could not continue.';
  static override examples = ['bxshef climb run --max-steps 30', "bxshef climb run speed --proposer './next-idea.sh'"];
  static override args = { name: climbNameArg };
  static override flags = runFlags;

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(ClimbRun);
    return this.printReport(
      await runClimb(this.createClimbContext(args.name), this.parseRunFlags(flags)),
      flags.format,
    );
  }
}
