import { Args } from '@oclif/core';
import { ClimbCommand } from '../../cli/climb-command.js';
import { climbFlags, whyFlag } from '../../cli/climb-flags.js';
import { raiseBar } from '../../climb/engine/update.js';
import { formatClimbSummary } from '../../climb/formats/status.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';

export default class ClimbRaise extends ClimbCommand {
  static override summary = 'Set a harder bar (the score to reach) for the same goal';
  static override args = {
    bar: Args.string({
      description: 'A number, or a factor of the best such as 2x',
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = { why: whyFlag, ...climbFlags };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(ClimbRaise);
    const climb = await raiseBar(this.createClimbContext(flags.name), { bar: args.bar, why: flags.why });
    this.printClimb(
      flags.format,
      climb,
      t('The bar is now {target}.\n{climb}', { target: climb.target!, climb: formatClimbSummary(climb) }),
    );
    return 0;
  }
}
