import { once } from 'node:events';
import path from 'node:path';
import { Flags } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { getCallContext } from '../../core/call-context.js';
import { readVariable } from '../../core/environment.js';
import type { ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { readReceiverPort, readReceiverSettings } from '../../feedback/receiver/settings.js';
import { startReceiver } from '../../feedback/receiver/start.js';

export default class FeedbackServe extends BaseCommand {
  static override summary = 'Run the receiver that agents post tickets to';
  static override description = 'Tokens and limits come from the environment; see feedback/README.md.';
  static override examples = ['FEEDBACK_READ_TOKEN=dev <%= config.bin %> feedback serve --data tickets'];
  static override flags = {
    host: Flags.string({ summary: 'Address to listen on', helpValue: 'H', default: '127.0.0.1' }),
    port: Flags.integer({
      summary: 'Port; 0 takes a free one (default: PORT, else 8787)',
      helpValue: 'P',
      min: 0,
      max: 65_535,
    }),
    data: Flags.string({ summary: 'Directory for the tickets (default: DATA_DIR, else data)', helpValue: 'DIR' }),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(FeedbackServe);
    const settings = readReceiverSettings(process.env);
    const dataDirectory = path.resolve(flags.data || (readVariable(process.env, 'DATA_DIR') ?? 'data'));
    const stopped = once(this.createInterruptSignal(), 'abort');
    const receiver = await startReceiver({
      dataDir: dataDirectory,
      listen: { host: flags.host, port: flags.port ?? readReceiverPort(process.env) },
      settings: { ...settings, encoding: flags.encoding ?? settings.encoding ?? getCallContext().encoding },
      log: (message) => this.printNotice(message),
    });
    this.print(`Listening on ${receiver.url}`);
    this.printNotice(t('Tickets are kept in {dir}.', { dir: dataDirectory }));
    if (settings.readToken === undefined) this.printNotice(t('Reading is off: set FEEDBACK_READ_TOKEN to turn it on.'));
    await stopped;
    const closed = receiver.close();
    this.printNotice(t('Stopping after the in-flight requests complete.'));
    await closed;
    return 0;
  }
}
