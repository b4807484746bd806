import { Help, type Command, type Interfaces } from '@oclif/core';
import { t, translateDynamicText } from '../core/messages.js';

/** Translates oclif's help. The manifest is in English, so its texts are translated when help is printed. */
export default class TranslatedHelp extends Help {
  constructor(config: Interfaces.Config, options?: Partial<Interfaces.HelpOptions>) {
    super(config, options);
    const commands = config.commands.flatMap((command) => [
      command,
      ...Object.values(command.args),
      ...Object.values(command.flags),
    ]);
    for (const part of [config.pjson, ...config.topics, ...commands] as Record<string, unknown>[]) {
      for (const key of ['summary', 'description']) {
        if (typeof part[key] === 'string') part[key] = translateDynamicText(part[key]);
      }
    }
  }

  /** For `climb`, lists the subcommands first, since oclif would print them below the long list of flags. */
  override async showCommandHelp(command: Command.Loadable): Promise<void> {
    if (command.id !== 'climb') return super.showCommandHelp(command);
    const subcommands = this.sortedCommands.filter(({ id }) => id.startsWith(`${command.id}:`));
    for (const section of [this.summary(command), this.formatCommands(subcommands), this.formatCommand(command)])
      this.log(`${section}\n`);
  }

  protected override log(text: string = ''): void {
    const translations: Record<string, string> = {
      USAGE: t('USAGE'),
      VERSION: t('VERSION'),
      TOPICS: t('TOPICS'),
      COMMANDS: t('COMMANDS'),
      ARGUMENTS: t('ARGUMENTS'),
      DESCRIPTION: t('DESCRIPTION'),
      EXAMPLES: t('EXAMPLES'),
      'FLAG DESCRIPTIONS': t('FLAG DESCRIPTIONS'),
      'GLOBAL FLAGS': t('GLOBAL FLAGS'),
      'MODEL FLAGS': t('MODEL FLAGS'),
      'SOLVER FLAGS': t('SOLVER FLAGS'),
      'STAND FLAGS': t('STAND FLAGS'),
      FLAGS: t('FLAGS'),
      '[default:': t('[default:'),
      '<options:': t('<options:'),
      '(required)': t('(required)'),
    };
    // Matches a heading only at the end of a line, because in a usage line the same word is a placeholder.
    const translatablePattern = /(?<=^|\[1m)[A-Z][A-Z ]+(?=$|.\[22m)|\[default:|<options:|\(required\)/gm;
    super.log(text.replace(translatablePattern, (word) => translations[word] ?? word));
  }
}
