import { ClimbCommand } from '../../cli/climb-command.js';
import { formatFlag } from '../../cli/climb-flags.js';
import { listClimbs } from '../../climb/engine/read.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatTextTable } from '../../output/table.js';

export default class ClimbList extends ClimbCommand {
  static override summary = 'List the climbs in this checkout';
  static override flags = { format: formatFlag };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(ClimbList);
    const climbs = (await listClimbs(this.createClimbContext(undefined))).map(({ summary: standing }) => standing);
    const rows = climbs.map(({ name, state, baseline, best, kept, steps, branch, goal }) => {
      return [name, state, `${baseline} → ${best}`, t('{kept} of {steps}', { kept, steps }), branch, goal];
    });
    if (flags.format === 'json') this.printJson({ climbs });
    else if (rows.length === 0) this.print(t('There are no climbs here.'));
    else this.print(formatTextTable([[t('Name'), t('State'), t('Score'), t('Kept'), t('Branch'), t('Goal')], ...rows]));
    return 0;
  }
}
