import { Flags } from '@oclif/core';
import { BaseCommand } from '../../../cli/base-command.js';
import type { ExitStatus } from '../../../core/errors.js';
import { t } from '../../../core/messages.js';
import { formatRelativePath } from '../../../core/paths.js';
import { toPrintableLine } from '../../../output/terminal.js';
import { resolvePortal } from '../../../stand/targets/bitrix/portal/specifier.js';

// oclif would take stand/index.ts for the command `stand` itself.
export default class Index extends BaseCommand {
  static override summary = "Write the names of a portal's classes, functions, modules and components to a file";
  static override description =
    'The file holds no source. Give it to --code, and skills are checked against Bitrix without a portal. ' +
    'The portal is only read, so stand adopt is not required.';
  static override examples = ['<%= config.bin %> <%= command.id %> --portal docker:dev_php'];
  static override flags = {
    portal: Flags.string({
      summary: 'docker:CONTAINER or local:DOCROOT; by default "stand.portal" in .bxshef.json',
      helpValue: 'PORTAL',
    }),
    out: Flags.string({ summary: 'The file to write', helpValue: 'FILE', default: 'bitrix-names.json' }),
    format: Flags.option({ summary: 'Output format', options: ['text', 'json'] as const, default: 'text' })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Index);
    const { indexPortal } = await import('../../../stand/targets/bitrix/portal/name-index.js');
    const project = await this.loadProject();
    const summary = await indexPortal({
      project,
      portal: flags.portal,
      out: flags.out,
      signal: this.createInterruptSignal(),
    });

    if (resolvePortal(project, flags.portal).isEphemeral) {
      this.printNotice(
        t(
          'These names come from the practice portal, which lacks most of Bitrix. Lint will report many real names as unknown.',
        ),
      );
    }
    const file = toPrintableLine(formatRelativePath(project.cwd, summary.file));
    const { classes, functions, components, events } = summary;
    const counts = t(
      '{modules, plural, one {# module} other {# modules}}, {classes, plural, one {# class} other {# classes}}, {functions, plural, one {# function} other {# functions}}, {components, plural, one {# component} other {# components}}, {events, plural, one {# event} other {# events}}',
      { modules: Object.keys(summary.modules).length, classes, functions, components, events },
    );
    if (flags.format === 'json') this.printJson(summary);
    else this.print(t('Wrote {file}: {counts}.\nCheck skills against it: bxshef lint --code {file}', { file, counts }));
    return 0;
  }
}
