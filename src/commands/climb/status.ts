import { ClimbCommand } from '../../cli/climb-command.js';
import { climbNameArg, formatFlag } from '../../cli/climb-flags.js';
import { readClimbView } from '../../climb/engine/read.js';
import { formatClimbStatus } from '../../climb/formats/status.js';
import type { ExitStatus } from '../../core/errors.js';

export default class ClimbStatus extends ClimbCommand {
  static override summary = "Show the climb's settings, its state, its last steps and its notes";
  static override args = { name: climbNameArg };
  static override flags = { format: formatFlag };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(ClimbStatus);
    const view = await readClimbView(this.createClimbContext(args.name));
    const { climb, state, notes, warnings } = view;
    this.printClimb(flags.format, climb, formatClimbStatus(view), { state, notes, warnings, log: climb.log });
    return 0;
  }
}
