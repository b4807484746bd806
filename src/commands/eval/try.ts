import { Args } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { parseEvalFlags, selectorFlags, textOrJsonFlag } from '../../cli/eval-flags.js';
import { skillsDirectoryFlag } from '../../cli/flags.js';
import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatTryResult } from '../../eval/formats/text.js';
import { tryPhrase } from '../../eval/try.js';

export default class EvalTry extends BaseCommand {
  static override summary = 'Show which skill one phrase picks';
  static override examples = ['<%= config.bin %> eval try "пересчитывай остатки каждую ночь" --repeat 5'];
  static override args = { phrase: Args.string({ required: true, description: 'A task, as a user would say it' }) };
  static override flags = { dir: skillsDirectoryFlag, ...selectorFlags, format: textOrJsonFlag };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(EvalTry);
    const control = { signal: this.createInterruptSignal() };
    const result = await tryPhrase(await this.loadProject(), args.phrase, parseEvalFlags(flags), control);
    for (const note of result.notes) this.printNotice(note);
    if (flags.format === 'json') this.printJson(result);
    else if (result.answers.length > 0) this.print(formatTryResult(result, this.paint));
    if (result.errors.length === 0) return 0;
    const cause = t('No answer in {failed} of {trials} trials. {cause}', {
      failed: result.errors.length,
      trials: result.picks.length,
      cause: result.errors[0]!,
    });
    throw new CannotCheckError(cause, result.nextStep ?? t('Try again.'));
  }
}
