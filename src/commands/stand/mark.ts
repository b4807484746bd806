import { Args, Flags } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { outFlag, SOLVERS } from '../../cli/stand-flags.js';
import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { markAttempt } from '../../stand/run/mark.js';
import { formatAttemptProgress } from '../../stand/report/text.js';

export default class Mark extends BaseCommand {
  static override summary = "Record a person's answer to an item, or their count of edits, and recompute the verdict";
  static override examples = [
    '<%= config.bin %> <%= command.id %> latest 3 --item 2 --answer yes --evidence "opened the page"',
    '<%= config.bin %> <%= command.id %> latest 3 --mode a --edits 4',
  ];
  static override args = {
    run: Args.string({ description: "A run's id or directory, or latest", required: true, ignoreStdin: true }),
    task: Args.string({ description: "The task's id", required: true, ignoreStdin: true }),
  };
  static override flags = {
    item: Flags.string({ summary: "The item's number or label", helpValue: 'ID', dependsOn: ['answer'] }),
    answer: Flags.option({
      summary: 'Whether the item holds',
      options: ['yes', 'no', 'unverified'] as const,
      dependsOn: ['item'],
    })(),
    evidence: Flags.string({ summary: 'What you saw, in one line', helpValue: 'TEXT', dependsOn: ['item'] }),
    edits: Flags.integer({ summary: 'Corrections needed before you accepted the work', min: 0, helpValue: 'N' }),
    mode: Flags.option({ summary: 'Which attempt, if the run has both modes', options: ['a', 'b'] as const })(),
    repeat: Flags.integer({ summary: 'Which attempt, if the run has repeats', min: 1, helpValue: 'N' }),
    solver: Flags.option({ summary: 'Which attempt, if the run has several solvers', options: SOLVERS })(),
    out: outFlag,
    format: Flags.option({ summary: 'Output format', options: ['text', 'json'] as const, default: 'text' })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(Mark);
    const { answer, evidence } = flags;
    const item = flags.item !== undefined && answer ? { id: flags.item, answer, evidence } : undefined;
    if (!item && flags.edits === undefined) {
      throw new CannotCheckError(t('There is nothing to record.'), t('Give --item ID with --answer, or --edits N.'));
    }
    const onNotice = (text: string): void => this.printNotice(text);
    const { attempt, report } = await markAttempt({
      ...flags,
      ...args,
      item,
      project: await this.loadProject(),
      onNotice,
    });
    if (flags.format === 'json') this.printJson(report);
    else this.print(`${formatAttemptProgress(attempt)}\n${t('run {id}', { id: report.run })}: ${report.verdict}`);
    return 0;
  }
}
