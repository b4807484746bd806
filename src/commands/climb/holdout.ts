import { ClimbCommand } from '../../cli/climb-command.js';
import { climbFlags, whyFlag } from '../../cli/climb-flags.js';
import { runHoldout } from '../../climb/engine/holdout.js';
import { summarizeClimb } from '../../climb/state/summary.js';
import { formatClimbSummary } from '../../climb/formats/status.js';
import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';

export default class ClimbHoldout extends ClimbCommand {
  static override summary =
    'Score the best commit on the holdout, the cases that steps never see; its output is not shown';
  static override description =
    'Exit status: 1 if the score improved and the holdout score did not, 2 if it gave no score.';
  static override flags = { why: whyFlag, ...climbFlags };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(ClimbHoldout);
    const climb = await runHoldout(this.createClimbContext(flags.name), flags.why);
    const { holdout, state } = summarizeClimb(climb);
    this.printClimb(flags.format, climb, formatClimbSummary(climb));
    if (holdout?.failure)
      throw new CannotCheckError(
        t('No score: {failure}.', { failure: holdout.failure }),
        t('Remove the cause and run it again.'),
      );
    return state === 'holdout-disagrees' ? 1 : 0;
  }
}
