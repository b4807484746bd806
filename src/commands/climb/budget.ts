import { Flags } from '@oclif/core';
import { ClimbCommand } from '../../cli/climb-command.js';
import { climbFlags, numberFlag } from '../../cli/climb-flags.js';
import { readClimbView } from '../../climb/engine/read.js';
import { setBudget } from '../../climb/engine/update.js';
import { formatClimbSummary } from '../../climb/formats/status.js';
import { describeBudget } from '../../climb/state/labels.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';

export default class ClimbBudget extends ClimbCommand {
  static override summary = 'Show the limits on hours and steps, or set new ones that count from now';
  static override flags = {
    hours: numberFlag({ summary: 'Allow this many more hours (also --max-hours)', aliases: ['max-hours'] }),
    steps: numberFlag({ summary: 'Allow this many more steps (also --max-steps)', aliases: ['max-steps'] }),
    clear: Flags.boolean({ summary: 'Remove the limits', exclusive: ['hours', 'steps'] }),
    ...climbFlags,
  };

  protected async execute(): Promise<ExitStatus> {
    const { hours, steps, clear, name, format } = (await this.parse(ClimbBudget)).flags;
    const context = this.createClimbContext(name);
    const hasChanges = clear || hours !== undefined || steps !== undefined;
    const climb = hasChanges ? await setBudget(context, { hours, steps }) : (await readClimbView(context)).climb;
    this.printClimb(
      format,
      climb,
      t('Limit: {budget}.\n{climb}', { budget: describeBudget(climb.budget), climb: formatClimbSummary(climb) }),
    );
    return 0;
  }
}
