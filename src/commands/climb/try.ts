import { Args, Flags } from '@oclif/core';
import { ClimbCommand } from '../../cli/climb-command.js';
import { climbFlags } from '../../cli/climb-flags.js';
import { tryStep } from '../../climb/engine/step.js';
import { formatStepResult } from '../../climb/formats/status.js';
import { getOutputTail } from '../../climb/state/labels.js';
import type { ExitStatus } from '../../core/errors.js';

export default class ClimbTry extends ClimbCommand {
  static override summary = 'Score the edit in the tree, then commit it or revert it';
  static override description = 'Exit status: 0 kept, 1 reverted, 2 refused (the edit is still in the tree).';
  static override examples = ['bxshef climb try "cache the parser (expect -10%)"'];
  static override args = {
    idea: Args.string({ description: 'What the edit does', required: true, ignoreStdin: true }),
  };
  static override flags = {
    fix: Flags.boolean({ summary: 'The edit is a repair: keep it unless the score gets worse' }),
    ...climbFlags,
  };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(ClimbTry);
    const result = await tryStep(this.createClimbContext(flags.name), { idea: args.idea, fix: flags.fix });
    const { step, outcome, score, against, withinNoise, reason } = result.entry;
    const output = score === null ? getOutputTail(result.output).join('\n') : undefined;
    const fields = { step, outcome, score, against, withinNoise, reason, removed: result.removed, output };
    this.printClimb(flags.format, result.climb, formatStepResult(result), fields);
    return outcome === 'kept' ? 0 : 1;
  }
}
