import { Args } from '@oclif/core';
import { ClimbCommand } from '../../cli/climb-command.js';
import { climbFlags } from '../../cli/climb-flags.js';
import { restoreStep } from '../../climb/engine/restore.js';
import type { ExitStatus } from '../../core/errors.js';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { toPrintableLine } from '../../output/terminal.js';

export default class ClimbRestore extends ClimbCommand {
  static override summary = 'Restore the edit of a reverted step as uncommitted changes';
  static override args = {
    step: Args.integer({ description: "The step's number", required: true, ignoreStdin: true }),
  };
  static override flags = climbFlags;

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(ClimbRestore);
    const restored = await restoreStep(this.createClimbContext(flags.name), args.step);
    const { idea, files, overwritten } = restored;
    if (flags.format === 'json') this.printJson({ step: args.step, ...restored });
    else
      this.print(
        toPrintableLine(
          t('Restored step {step} ({idea}): {list}.', { step: args.step, idea, list: formatTruncatedList(files) }),
        ),
      );
    if (overwritten.length > 0) {
      this.printNotice(
        t('Later steps changed the same lines of {list}; git diff shows what this undoes.', {
          list: formatTruncatedList(overwritten),
        }),
      );
    }
    return 0;
  }
}
