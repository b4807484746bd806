import { Args, Flags } from '@oclif/core';
import { ClimbCommand } from '../../cli/climb-command.js';
import { checkFlags, parseCheckFlags, formatFlag, numberFlag, stepFlags, repeatable } from '../../cli/climb-flags.js';
import { initClimb, planClimb } from '../../climb/engine/init.js';
import { formatClimbCard, formatPlanCard } from '../../climb/state/card.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';

export default class ClimbInit extends ClimbCommand {
  static override summary = "Start a climb: measure the baseline, lock the check's files and create the branch";
  static override description = "Commands run in, and paths start at, the repository's root.";
  static override examples = [
    'bxshef climb init size --goal "half the bundle" --check ./size.sh --direction min --target 2x --guard "npm test" --lock size.sh',
  ];
  static override args = { name: Args.string({ description: 'Name of the climb', required: true, ignoreStdin: true }) };
  static override flags = {
    goal: Flags.string({ summary: 'What the score measures', helpValue: 'TEXT', required: true }),
    direction: Flags.option({
      summary: 'Whether a lower or a higher score is better',
      options: ['min', 'max'] as const,
      required: true,
    })(),
    ...checkFlags,
    ...stepFlags,
    target: Flags.string({
      summary: 'The bar, which is the score to reach: a number, or a factor such as 2x',
      helpValue: 'BAR',
    }),
    holdout: Flags.string({ summary: 'Command that scores cases the climb never sees', helpValue: 'CMD' }),
    repo: Flags.string({
      summary: 'Another repository that steps change (repeatable)',
      helpValue: 'DIR',
      ...repeatable,
    }),
    'perfect-holdout': numberFlag({ summary: 'The best possible holdout score, if it is not 0, 1, 100 or the bar' }),
    'max-hours': numberFlag({ summary: 'Refuse steps after this many hours' }),
    'max-steps': numberFlag({ summary: 'Refuse steps after this many' }),
    here: Flags.boolean({ summary: 'Climb on the current branch instead of climb/NAME' }),
    'dry-run': Flags.boolean({ summary: "Print the climb's settings; run and change nothing" }),
    format: formatFlag,
  };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(ClimbInit);
    const { goal, direction, target, holdout, paired, repeat, here } = flags;
    const options = {
      ...parseCheckFlags(flags),
      name: args.name,
      goal,
      direction,
      target,
      holdout,
      perfectHoldout: flags['perfect-holdout'],
      paired,
      repeat,
      here,
      guards: flags.guard,
      locks: flags.lock,
      repos: flags.repo,
      minGain: flags['min-gain'],
      maxHours: flags['max-hours'],
      maxSteps: flags['max-steps'],
    };
    const context = this.createClimbContext(args.name);
    const result = await (flags['dry-run'] ? planClimb(context, options) : initClimb(context, options));
    const { warnings } = result;
    if ('climb' in result)
      this.printClimb(flags.format, result.climb, formatClimbCard(result.climb, 'text'), { warnings });
    else if (flags.format === 'json') this.printJson(result);
    else this.print(formatPlanCard(result, 'text'));
    for (const warning of warnings) this.printNotice(t('Warning: {warning}', { warning }));
    return 0;
  }
}
