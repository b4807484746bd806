import { Args } from '@oclif/core';
import { ClimbCommand } from '../../cli/climb-command.js';
import { climbFlags } from '../../cli/climb-flags.js';
import { recordReview } from '../../climb/engine/update.js';
import { formatClimbSummary } from '../../climb/formats/status.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';

export default class ClimbReview extends ClimbCommand {
  static override summary = 'Record why the climb has stopped improving, which allows five more steps';
  static override args = { finding: Args.string({ description: 'What you found', required: true, ignoreStdin: true }) };
  static override flags = climbFlags;

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(ClimbReview);
    const climb = await recordReview(this.createClimbContext(flags.name), args.finding);
    this.printClimb(flags.format, climb, t('Review recorded.\n{climb}', { climb: formatClimbSummary(climb) }));
    return 0;
  }
}
