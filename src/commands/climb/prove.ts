import { ClimbCommand } from '../../cli/climb-command.js';
import { checkFlags, parseCheckFlags, climbNameArg, formatFlag, numberFlag } from '../../cli/climb-flags.js';
import { measureNoise } from '../../climb/engine/prove.js';
import { formatNoiseReport } from '../../climb/formats/status.js';
import type { ExitStatus } from '../../core/errors.js';

export default class ClimbProve extends ClimbCommand {
  static override summary =
    'Run the check several times; report its noise, its duration and the --min-gain that it needs';
  static override description = 'With --check it needs no climb, so you can test a check before init.';
  static override args = { name: climbNameArg };
  static override flags = {
    repeat: numberFlag({ summary: 'How many times to measure', default: 5 }),
    ...checkFlags,
    format: formatFlag,
  };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(ClimbProve);
    const noiseReport = await measureNoise(this.createClimbContext(args.name), {
      ...parseCheckFlags(flags),
      repeat: flags.repeat,
    });
    if (flags.format === 'json') this.printJson(noiseReport);
    else this.print(formatNoiseReport(noiseReport));
    return 0;
  }
}
