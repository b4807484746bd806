import { Args, Flags } from '@oclif/core';
import { harvestPhrases } from '../../app/harvest/harvest.js';
import { listHarvestNotices, formatHarvest } from '../../app/harvest/text.js';
import { BaseCommand } from '../../cli/base-command.js';
import { textOrJsonFlag } from '../../cli/eval-flags.js';
import { skillsDirectoryFlag } from '../../cli/flags.js';
import type { ExitStatus } from '../../core/errors.js';

export default class EvalHarvest extends BaseCommand {
  static override summary = "Draft phrases from real work: tickets, stand runs and agents' transcripts";
  static override description =
    "With no source specified, it reads the stand's results and, if its token is set, the receiver.";
  static override examples = [
    '<%= config.bin %> eval harvest ~/.claude/projects/-home-me-shop',
    '<%= config.bin %> eval harvest --tickets --stand --write',
  ];
  static override strict = false;
  static override args = {
    paths: Args.string({
      description: 'Files or directories of transcripts, tickets or stand runs',
      ignoreStdin: true,
    }),
  };
  static override flags = {
    dir: skillsDirectoryFlag,
    tickets: Flags.boolean({ summary: "Read the receiver's tickets (FEEDBACK_READ_TOKEN)" }),
    stand: Flags.boolean({ summary: "Read the stand's results" }),
    count: Flags.integer({
      summary: 'Maximum number of new phrases for each skill, and for <none>',
      default: 20,
      min: 1,
      helpValue: 'N',
    }),
    write: Flags.boolean({
      summary: 'Save the phrases as drafts, which git ignores, for eval confirm',
      default: false,
    }),
    format: textOrJsonFlag,
  };

  protected async execute(): Promise<ExitStatus> {
    const { argv, flags } = await this.parse(EvalHarvest);
    const result = await harvestPhrases(await this.loadProject(), { ...flags, paths: argv as string[] }, (text) =>
      this.printNotice(text),
    );
    if (flags.format === 'json') this.printJson(result);
    else if (result.phrases.length > 0) this.print(formatHarvest(result, this.paint));
    for (const notice of listHarvestNotices(result)) this.printNotice(notice);
    return 0;
  }
}
