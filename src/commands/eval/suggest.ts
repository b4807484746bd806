import { Args, Flags } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { textOrJsonFlag } from '../../cli/eval-flags.js';
import { skillsDirectoryFlag } from '../../cli/flags.js';
import { parseModelFlags, modelFlags } from '../../cli/model-flags.js';
import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { suggestPhrases } from '../../eval/suggest/suggest.js';
import { escapeControlCharacters } from '../../output/terminal.js';

export default class EvalSuggest extends BaseCommand {
  static override summary = 'Have the model draft phrases for a skill, its neighbours and <none>';
  static override examples = [
    '<%= config.bin %> eval suggest acme-new-agent --write',
    '<%= config.bin %> eval suggest --all',
  ];
  static override args = { skill: Args.string({ ignoreStdin: true, description: "The skill's name" }) };
  static override flags = {
    dir: skillsDirectoryFlag,
    ...modelFlags,
    all: Flags.boolean({ summary: 'Draft for every skill, with one call each', default: false }),
    count: Flags.integer({
      summary: 'Phrases for the skill itself; half as many each for neighbours and <none>',
      default: 6,
      min: 1,
      max: 50,
      helpValue: 'N',
    }),
    write: Flags.boolean({ summary: "Add the phrases to the skill's evals/selection.json", default: false }),
    format: textOrJsonFlag,
  };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(EvalSuggest);
    const { dir, count, write } = flags;
    if (flags.all === (args.skill !== undefined)) {
      throw new CannotCheckError(t('Name one skill, or give --all.'), t('Add --help to see the usage.'));
    }
    const options = { ...parseModelFlags(flags), dir, count, write, skill: args.skill };
    const result = await suggestPhrases(await this.loadProject(), options, this.createInterruptSignal());
    if (flags.format === 'json') this.printJson(result);
    else this.print(escapeControlCharacters(JSON.stringify(result.phrases, null, 2)));
    for (const { input, reason } of result.dropped)
      this.printNotice(t('Left out "{input}": {reason}.', { input, reason }));
    const file = result.file ?? t("the skills' evals/selection.json");
    const drafted = result.phrases.length;
    this.printNotice(
      write
        ? t(
            'Added {drafted, plural, one {# model-written phrase} other {# model-written phrases}} to {file}. Read them: a wrong label makes a wrong score.',
            { drafted, file },
          )
        : t(
            'Drafted {drafted, plural, one {# model-written phrase} other {# model-written phrases}}; nothing was written. Copy the good ones to {file}, or draft with --write.',
            { drafted, file },
          ),
    );
    if (result.failed.length === 0) return 0;
    const reasons = result.failed.map(({ skill, reason }) => `\n  ${skill}: ${reason}`).join('');
    throw new CannotCheckError(
      t('Some skills got no phrases:') + reasons,
      t('Run bxshef eval suggest for each of them.'),
    );
  }
}
