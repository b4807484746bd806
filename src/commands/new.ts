import { Args, Flags } from '@oclif/core';
import { createSkill } from '../app/scaffold/new-skill.js';
import { LANGUAGES } from '../app/scaffold/template.js';
import { BaseCommand } from '../cli/base-command.js';
import { skillsDirectoryFlag } from '../cli/flags.js';
import type { ExitStatus } from '../core/errors.js';
import { t } from '../core/messages.js';
import { formatRelativePath } from '../core/paths.js';

export default class New extends BaseCommand {
  static override summary = 'Add a skill template, with sample phrases';
  static override examples = ['bxshef new new-option'];
  static override args = {
    name: Args.string({
      description: "The skill's name; the set's prefix is added if it is missing",
      required: true,
      ignoreStdin: true,
    }),
  };
  static override flags = {
    dir: skillsDirectoryFlag,
    lang: Flags.option({ summary: "Language of the skill (default: the set's)", options: LANGUAGES })(),
    kind: Flags.option({
      summary: 'Whether the skill performs a task or explains a topic',
      options: ['operational', 'reference'] as const,
      default: 'operational' as const,
    })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(New);
    const project = await this.loadProject();
    for (const file of createSkill(project, args.name, flags))
      this.print(t('created {file}', { file: formatRelativePath(project.cwd, file) }));
    this.printNotice(t('Replace the sample text and phrases, then run bxshef check.'));
    return 0;
  }
}
