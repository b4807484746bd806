import path from 'node:path';
import { Flags } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath } from '../../core/paths.js';
import { loadProject } from '../../core/project.js';
import { resolveSendEndpoint } from '../../feedback/client/endpoint.js';
import { OUTBOX_DIRECTORY, readOutbox, sendReports } from '../../feedback/client/outbox.js';
import { convertReportToTicket } from '../../feedback/client/report.js';
import { sendTicket } from '../../feedback/client/send.js';
import type { Ticket } from '../../feedback/ticket.js';
import { toPrintableLine } from '../../output/terminal.js';

const REPEATABLE = { multiple: true, multipleNonGreedy: true } as const;

export default class FeedbackSend extends BaseCommand {
  static override summary = "Send a ticket about a skill to the skill's author";
  static override description = `Without --skill, sends the files in ${OUTBOX_DIRECTORY}/ and deletes each that was accepted. The address is "feedback" in .bxshef.json, else BXSHEF_FEEDBACK_URL; the token is BXSHEF_FEEDBACK_TOKEN.`;
  static override examples = [
    '<%= config.bin %> feedback send --skill acme-new-agent --outcome partial --task "Nightly recount" --issue "missing: how to set the interval"',
  ];
  static override flags = {
    skill: Flags.string({ summary: 'The skill that was used', helpValue: 'S' }),
    outcome: Flags.string({ summary: 'done, partial or failed', helpValue: 'O' }),
    task: Flags.string({ summary: 'The task, in a line', helpValue: 'TEXT' }),
    helped: Flags.string({
      summary: 'What in the skill was of use (repeatable; "done" needs one)',
      helpValue: 'TEXT',
      ...REPEATABLE,
    }),
    issue: Flags.string({
      summary: 'A problem (repeatable); KIND is wrong, unclear, noise or missing',
      helpValue: '"KIND: TEXT"',
      ...REPEATABLE,
    }),
    agent: Flags.string({ summary: "The agent's name", helpValue: 'A' }),
    version: Flags.string({ summary: 'Version of the skill or its library', helpValue: 'V' }),
    main: Flags.string({ summary: "Version of Bitrix's main module", helpValue: 'V' }),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(FeedbackSend);
    if (flags.skill !== undefined)
      return this.sendSingleTicket(convertReportToTicket({ ...flags, issues: flags.issue }));
    const unexpectedFlag = Object.keys(flags).find((name) => !(name in BaseCommand.baseFlags));
    if (unexpectedFlag)
      throw new CannotCheckError(
        t('--{flag} needs --skill.', { flag: unexpectedFlag }),
        t('Add it, or give no flags to send {outbox}/.', { outbox: OUTBOX_DIRECTORY }),
      );
    return this.sendOutbox();
  }

  private async sendSingleTicket(ticket: Ticket): Promise<ExitStatus> {
    const delivery = await sendTicket(resolveSendEndpoint(await this.loadProject()), ticket);
    if (delivery.refused !== undefined) {
      this.printNotice(t('Not sent: {reason}.', { reason: delivery.refused }));
      return 1;
    }
    this.print(
      t('Sent {category} about {skill} ({id}).', {
        category: ticket.category,
        skill: ticket.context.skill,
        id: delivery.id,
      }),
    );
    return 0;
  }

  private async sendOutbox(): Promise<ExitStatus> {
    const reports = readOutbox(process.cwd());
    if (!reports[0]) {
      this.print(t('No reports wait in {outbox}/.', { outbox: OUTBOX_DIRECTORY }));
      return 0;
    }
    // The outbox may lie above a nested project, whose config names another author's receiver.
    const destination = resolveSendEndpoint(await loadProject(path.dirname(reports[0].file), process.env));
    let sentCount = 0;
    for await (const delivery of sendReports(destination, reports)) {
      const file = toPrintableLine(formatRelativePath(process.cwd(), delivery.file));
      if (delivery.refused === undefined) {
        sentCount++;
        this.print(t('Sent {file} ({id}).', { file, id: delivery.id }));
      } else this.printNotice(t('Kept {file}: {reason}.', { file, reason: delivery.refused }));
    }
    const total = reports.filter(({ problem }) => problem === undefined).length;
    this.print(t('Sent {sent} of {total, plural, one {# report} other {# reports}}.', { sent: sentCount, total }));
    return sentCount === reports.length ? 0 : 1;
  }
}
