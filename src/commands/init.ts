import { Flags } from '@oclif/core';
import { initProject } from '../app/scaffold/init.js';
import { LANGUAGES } from '../app/scaffold/template.js';
import { initTutorial } from '../app/scaffold/tutorial.js';
import { BaseCommand } from '../cli/base-command.js';
import type { ExitStatus } from '../core/errors.js';
import { getCurrentLocale, t } from '../core/messages.js';
import { formatRelativePath } from '../core/paths.js';

export default class Init extends BaseCommand {
  static override summary = 'Start a skills repository in this directory; nothing is overwritten';
  static override examples = ['bxshef init --prefix acme --lang en', 'bxshef init --target project --lang en'];
  static override flags = {
    prefix: Flags.string({
      summary: "What your skills' names start with (default for the samples: acme)",
      helpValue: 'WORD',
    }),
    lang: Flags.option({
      summary: "Language of bxshef's messages, and of the sample skills (Russian by default)",
      options: LANGUAGES,
    })(),
    target: Flags.option({
      summary: 'What the sample task is for (default: bitrix)',
      options: ['bitrix', 'project'] as const,
    })(),
    action: Flags.string({ summary: 'Where the workflows get bxshef on GitHub', helpValue: 'OWNER/REPO[@REF]' }),
    feedback: Flags.string({ summary: 'URL of your feedback receiver', helpValue: 'URL' }),
    tutorial: Flags.boolean({
      summary: "Write the tutorial's project, which has deliberate defects to find",
      exclusive: ['prefix', 'target', 'action', 'feedback'],
    }),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Init);
    const project = await this.loadProject();
    const { created, kept, nextSteps } = flags.tutorial
      ? initTutorial(project, flags.lang ?? getCurrentLocale())
      : initProject(project, flags);
    for (const file of created) this.print(t('created {file}', { file: formatRelativePath(project.cwd, file) }));
    for (const file of kept) this.print(t('kept    {file}', { file: formatRelativePath(project.cwd, file) }));
    this.printNotice(['', t('Next:'), ...nextSteps.map((step) => `- ${step}`)].join('\n'));
    return 0;
  }
}
