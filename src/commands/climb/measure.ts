import { Args } from '@oclif/core';
import { ClimbCommand } from '../../cli/climb-command.js';
import { measurePart, MEASUREMENT_PARTS } from '../../climb/run/measure-part.js';
import type { ExitStatus } from '../../core/errors.js';
import { escapeControlCharacters } from '../../output/terminal.js';

export default class ClimbMeasure extends ClimbCommand {
  static override hidden = true;
  static override summary =
    "Run the check, the guard or the holdout of a climb on skills; the climb's check/run.sh calls this";
  static override args = {
    name: Args.string({ description: 'Name of the climb', required: true, ignoreStdin: true }),
    part: Args.string({
      description: 'What to run',
      options: [...MEASUREMENT_PARTS],
      required: true,
      ignoreStdin: true,
    }),
  };

  protected async execute(): Promise<ExitStatus> {
    const { args } = await this.parse(ClimbMeasure);
    const { passed, output } = await measurePart(
      this.createClimbContext(args.name),
      args.name,
      args.part as (typeof MEASUREMENT_PARTS)[number],
    );
    this.print(escapeControlCharacters(output));
    return passed ? 0 : 1;
  }
}
