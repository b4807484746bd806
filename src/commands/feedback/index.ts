import { BaseCommand } from '../../cli/base-command.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import { OUTBOX_DIRECTORY, readOutbox } from '../../feedback/client/outbox.js';
import { formatTextTable } from '../../output/table.js';

export default class Feedback extends BaseCommand {
  static override summary = "Send, receive and read agents' tickets about skills";
  static override description = `With no subcommand, lists the reports that wait in ${OUTBOX_DIRECTORY}/.`;

  protected async execute(): Promise<ExitStatus> {
    await this.parse(Feedback);
    const reports = readOutbox(process.cwd());
    if (reports.length === 0) {
      this.print(t('No reports wait in {outbox}/.', { outbox: OUTBOX_DIRECTORY }));
      return 0;
    }
    const rows = reports.map((report) => [
      formatRelativePath(process.cwd(), report.file),
      ...(report.problem === undefined
        ? [report.ticket.context.outcome ?? '', report.ticket.category, report.ticket.title]
        : [t('invalid'), '', report.problem]),
    ]);
    this.print(formatTextTable(rows));
    const count = reports.filter(({ problem }) => problem === undefined).length;
    if (count < reports.length)
      this.print(t('Invalid files, which will not be sent: {count}.', { count: reports.length - count }));
    this.print(
      count > 0
        ? t('{count, plural, one {# report} other {# reports}} waiting. To send: bxshef feedback send', { count })
        : t('No reports wait in {outbox}/.', { outbox: OUTBOX_DIRECTORY }),
    );
    return 0;
  }
}
