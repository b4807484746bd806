import { createInterface } from 'node:readline';
import { Flags } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { textOrJsonFlag } from '../../cli/eval-flags.js';
import { skillsDirectoryFlag } from '../../cli/flags.js';
import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { formatAlternatives } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { formatDidYouMean } from '../../core/spelling.js';
import { confirmPhrases, type PhraseDecision, type ConfirmationPrompt } from '../../eval/phrases/confirm.js';
import { NONE } from '../../skills/types.js';

const DECISION_BY_ANSWER = new Map<string, PhraseDecision | undefined>([
  ['y', 'confirm'],
  ['yes', 'confirm'],
  ['да', 'confirm'],
  ['d', 'delete'],
  ['none', { label: NONE }],
  ['', 'skip'],
  ['q', undefined],
]);

export default class EvalConfirm extends BaseCommand {
  static override summary = 'Confirm, correct or delete the labels of harvested phrases, so that they count';
  static override examples = ['<%= config.bin %> eval confirm', '<%= config.bin %> eval confirm --only ticket --all'];
  static override flags = {
    dir: skillsDirectoryFlag,
    only: Flags.string({
      summary: 'Only the phrases with this text in their input, source or label',
      helpValue: 'TEXT',
    }),
    all: Flags.boolean({ summary: 'Confirm them as they are, without asking' }),
    format: textOrJsonFlag,
  };

  private lines: AsyncIterator<string> | undefined;
  private hasReceivedAnswer = false;

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(EvalConfirm);
    const getDecision = (question: ConfirmationPrompt): Promise<PhraseDecision | undefined> =>
      flags.all ? this.confirmWithoutPrompt(question) : this.promptForDecision(question);
    const result = await confirmPhrases(await this.loadProject(), flags, getDecision, (text) =>
      this.printNotice(text),
    ).finally(() => process.stdin.destroy());
    if (flags.format === 'json') this.printJson(result);
    else
      this.print(
        t('Confirmed: {confirmed}. Deleted: {deleted}. Still unconfirmed: {left}.', {
          confirmed: result.confirmed,
          deleted: result.deleted,
          left: result.left,
        }),
      );
    return 0;
  }

  /**
   * Prints the phrase and confirms it, for `--all`. It is printed so that the user sees all text that is written to a
   * committed file.
   */
  private confirmWithoutPrompt({ input, expected }: ConfirmationPrompt): Promise<PhraseDecision> {
    this.printNotice(`${formatAlternatives(expected)}: "${input}"`);
    return Promise.resolve('confirm');
  }

  /**
   * Prompts on stdin until the answer is valid. Returns undefined if the user quits or stdin ends, and throws if it
   * ends before any answer.
   */
  private async promptForDecision({
    input,
    expected,
    source,
    answers,
  }: ConfirmationPrompt): Promise<PhraseDecision | undefined> {
    const instructions = t("y confirms; the right skill's name, or none, corrects; d deletes; Enter skips; q quits.");
    if (!this.lines) this.printNotice(instructions);
    this.lines ??= createInterface({ input: process.stdin, crlfDelay: Infinity })[Symbol.asyncIterator]();
    this.printNotice(
      `\n"${input}"${source ? `\n${source}` : ''}\n${t('Is {label} right?', { label: formatAlternatives(expected) })}`,
    );
    for (let line = await this.lines.next(); !line.done; line = await this.lines.next()) {
      this.hasReceivedAnswer = true;
      const answer = line.value.trim();
      if (DECISION_BY_ANSWER.has(answer.toLowerCase())) return DECISION_BY_ANSWER.get(answer.toLowerCase());
      if (answers.includes(answer)) return { label: answer };
      this.printNotice(`${instructions}${formatDidYouMean(answer, answers)}`);
    }
    if (this.hasReceivedAnswer) return undefined;
    throw new CannotCheckError(
      t('No answer was read from stdin.'),
      t('Run it in a terminal, or read the phrases and add --all.'),
    );
  }
}
