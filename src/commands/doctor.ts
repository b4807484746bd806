import { Flags } from '@oclif/core';
import { formatDiagnosis } from '../app/doctor-text.js';
import { checkRequirements, requireTiers, TIERS } from '../app/doctor.js';
import { BaseCommand } from '../cli/base-command.js';
import type { ExitStatus } from '../core/errors.js';

export default class Doctor extends BaseCommand {
  static override summary =
    'Check the requirements of lint, eval, the stand and climb, and say how to install the missing ones';
  static override flags = {
    require: Flags.option({
      summary: "Exit with 2 unless this command's requirements are met (repeatable)",
      options: TIERS,
      multiple: true,
      multipleNonGreedy: true,
    })(),
    format: Flags.option({ summary: 'Output format', options: ['text', 'json'] as const, default: 'text' as const })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Doctor);
    const diagnosis = await checkRequirements(await this.loadProject());
    if (flags.format === 'json') this.printJson(diagnosis);
    else this.print(formatDiagnosis(diagnosis, this.paint));
    requireTiers(diagnosis, flags.require);
    return 0;
  }
}
