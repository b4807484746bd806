import { Flags } from '@oclif/core';
import { ClimbCommand } from '../../cli/climb-command.js';
import { checkFlags, parseCheckFlags, climbFlags, stepFlags, repeatable, whyFlag } from '../../cli/climb-flags.js';
import { relockClimb } from '../../climb/engine/relock.js';
import { describeRelock } from '../../climb/state/journal.js';
import { formatClimbSummary } from '../../climb/formats/status.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { toPrintableLine } from '../../output/terminal.js';

export default class ClimbRelock extends ClimbCommand {
  static override summary = 'Accept a changed check or manual commits, and measure the score again';
  static override description = '--guard and --lock add to what the climb has; the other flags replace it.';
  static override flags = {
    why: whyFlag,
    ...checkFlags,
    ...stepFlags,
    'drop-guard': Flags.string({ summary: 'Guard to remove (repeatable)', helpValue: 'CMD', ...repeatable }),
    'drop-lock': Flags.string({ summary: 'Lock to remove (repeatable)', helpValue: 'PATH', ...repeatable }),
    ...climbFlags,
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(ClimbRelock);
    const { climb, entry, warnings } = await relockClimb(this.createClimbContext(flags.name), {
      ...parseCheckFlags(flags),
      why: flags.why,
      paired: flags.paired,
      repeat: flags.repeat,
      minGain: flags['min-gain'],
      guards: flags.guard,
      locks: flags.lock,
      dropGuards: flags['drop-guard'],
      dropLocks: flags['drop-lock'],
    });
    const { before, score, changes, adopted } = entry;
    const details = describeRelock(entry).map((line) => `- ${toPrintableLine(line)}`);
    const text = [t('Relocked: {before} → {score}.', { before, score }), ...details, formatClimbSummary(climb)].join(
      '\n',
    );
    this.printClimb(flags.format, climb, text, { changes, adopted, warnings });
    for (const warning of warnings) this.printNotice(t('Warning: {warning}', { warning }));
    return 0;
  }
}
