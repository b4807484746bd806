import { Args, Flags } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { mainVersionFlag, portalFlag, portalTimeoutFlag, withMainVersion } from '../../cli/portal-flags.js';
import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { escapeControlCharacters } from '../../output/terminal.js';

export default class Bx extends BaseCommand {
  static override summary = 'Deploy bx.php to a portal and run one of its commands';
  static override examples = [
    '<%= config.bin %> <%= command.id %> footprint acme.demo --portal docker:dev_php',
    '<%= config.bin %> <%= command.id %> sql "SELECT ID FROM b_module"',
  ];
  static override args = {
    command: Args.string({
      description:
        'status, install, upgrade, uninstall, reset, footprint, agents, run-agent, handlers, options, uf, sql, php, render, pages, snapshot, ping or clear-cache',
      required: true,
      ignoreStdin: true,
    }),
    argument: Args.string({ description: 'A module id, a field name, a query, code or a path', ignoreStdin: true }),
  };
  static override flags = {
    portal: portalFlag,
    'main-version': mainVersionFlag,
    timeout: portalTimeoutFlag,
    force: Flags.boolean({ summary: 'Let reset remove a module that is not acme.*' }),
    json: Flags.boolean({ summary: 'The same as --format json' }),
    format: Flags.option({ summary: 'Output format', options: ['text', 'json'] as const, default: 'text' })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { args, flags } = await this.parse(Bx);
    const { runBxCommand } = await import('../../stand/targets/bitrix/portal/operations.js');
    const { formatRecords } = await import('../../stand/targets/bitrix/portal/helper/reply.js');
    const commandArguments = [args.command, ...(args.argument === undefined ? [] : [args.argument])];
    const options = {
      ...flags,
      project: withMainVersion(await this.loadProject(), flags),
      signal: this.createInterruptSignal(),
    };
    const reply = await runBxCommand([...(flags.force ? ['--force'] : []), '--', ...commandArguments], options);
    const { portal, outcome, localized: message, inconclusive, records } = reply;
    const output = formatRecords(records.map((record) => ({ ...record, text: record.localized ?? record.text })));

    if (flags.json || flags.format === 'json') this.printJson({ ...reply, parts: undefined });
    else if (output !== '') this.print(escapeControlCharacters(output).replace(/\n$/, ''));
    else for (const record of records.filter(({ text }) => text === undefined)) this.print(JSON.stringify(record));
    if (inconclusive || outcome === 'refused') {
      throw new CannotCheckError(
        t('{command} on {portal}: {reason}', { command: args.command, portal, reason: inconclusive ?? message }),
        reply.nextStep ?? t('See docs/portal.md.'),
      );
    }
    this.printNotice(`RESULT ${outcome} ${t('on {portal}', { portal })}${message && `: ${message}`}`);
    return outcome === 'ok' ? 0 : 1;
  }
}
