import { Args } from '@oclif/core';
import { StandCommand } from '../../cli/stand-command.js';
import { outFlag, reportFormatFlag } from '../../cli/stand-flags.js';
import type { ExitStatus } from '../../core/errors.js';
import { mergeResults } from '../../stand/run/merge.js';

export default class Merge extends StandCommand {
  static override summary = 'Join the results of shards into one run, and give its verdict';
  static override examples = ['<%= config.bin %> <%= command.id %> shard-1 shard-2 --out results'];
  static override strict = false;
  static override args = {
    directories: Args.string({ description: "Each shard's --out directory", required: true, ignoreStdin: true }),
  };
  static override flags = { out: outFlag, format: reportFormatFlag };

  protected async execute(): Promise<ExitStatus> {
    const { argv, flags } = await this.parse(Merge);
    const onNotice = (text: string): void => this.printNotice(text);
    const report = await mergeResults({
      project: await this.loadProject(),
      sources: argv.map(String),
      out: flags.out,
      onNotice,
    });
    return this.printReport(report, flags.format);
  }
}
