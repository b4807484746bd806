import { BaseCommand } from '../../cli/base-command.js';
import { portalFlag, portalTimeoutFlag } from '../../cli/portal-flags.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { toPrintableLine } from '../../output/terminal.js';

export default class Adopt extends BaseCommand {
  static override summary = 'Mark a real portal as disposable, so that the stand may change it';
  static override description =
    'On a portal that a run could not reset, it accepts the current state as the clean one.';
  static override examples = ['<%= config.bin %> <%= command.id %> --portal docker:dev_php'];
  static override flags = { portal: portalFlag, timeout: portalTimeoutFlag };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Adopt);
    const { adoptPortal } = await import('../../stand/targets/bitrix/portal/operations.js');
    const options = { ...flags, project: await this.loadProject(), signal: this.createInterruptSignal() };
    const { portal, forgotEarlierRun } = await adoptPortal(options);
    if (forgotEarlierRun) this.printNotice(t('The changes that an earlier run left now count as part of the portal.'));
    this.print(
      t('{portal} is marked as disposable. To undo that, delete tools/bx-state there.', {
        portal: toPrintableLine(portal),
      }),
    );
    return 0;
  }
}
