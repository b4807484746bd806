import { Flags } from '@oclif/core';
import { modelFlags } from '../../cli/model-flags.js';
import { StandCommand } from '../../cli/stand-command.js';
import { taskFlags, targetFlag } from '../../cli/stand-flags.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';

export default class Plan extends StandCommand {
  static override summary = 'Show the prompt of each task, and the checklist items that have no automatic check';
  static override examples = [
    '<%= config.bin %> <%= command.id %>',
    '<%= config.bin %> <%= command.id %> --draft > checks.diff',
  ];
  static override flags = {
    target: targetFlag,
    ...taskFlags,
    draft: Flags.boolean({ summary: 'Have a model propose check comments, and print them as a diff' }),
    ...modelFlags,
    format: Flags.option({ summary: 'Output format', options: ['text', 'json'] as const, default: 'text' })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Plan);
    const { planStand, formatStandPlan } = await import('../../stand/run/plan.js');
    const plan = await planStand({ ...(await this.parseCheckFlags(flags)), target: flags.target, draft: flags.draft });
    for (const { line, check, reason } of plan.draft?.rejected ?? []) {
      this.printNotice(t('{file}:{line}: left out "{check}". {reason}', { file: plan.file, line, check, reason }));
    }
    if (flags.format === 'json') this.printJson(plan);
    else if (!plan.draft) this.print(formatStandPlan(plan, this.paint));
    else if (plan.draft.diff) this.printVerbatim(plan.draft.diff.replace(/\n$/, ''));
    else this.printNotice(t('No check was proposed.'));
    return 0;
  }
}
