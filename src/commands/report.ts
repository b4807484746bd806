import { Flags } from '@oclif/core';
import { writeReport } from '../app/report/write.js';
import { BaseCommand } from '../cli/base-command.js';
import { codeFlag, skillsDirectoryFlag } from '../cli/flags.js';
import type { ExitStatus } from '../core/errors.js';
import { formatRelativePath } from '../core/paths.js';

export default class Report extends BaseCommand {
  static override summary = 'Write one HTML page from lint and the results of eval, the stand and climbs';
  static override examples = ['bxshef report', 'bxshef report --eval eval.json --stand stand-results'];
  static override flags = {
    eval: Flags.string({ summary: 'A JSON result of eval or check (default: the latest run here)', helpValue: 'FILE' }),
    stand: Flags.string({ summary: "The stand's results (default: where stand run puts them)", helpValue: 'DIR' }),
    climb: Flags.string({ summary: 'Only this climb (default: all)', helpValue: 'NAME' }),
    dir: skillsDirectoryFlag,
    code: codeFlag,
    out: Flags.string({ summary: 'The page to write', helpValue: 'FILE', default: 'report.html' }),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Report);
    const project = await this.loadProject();
    this.print(formatRelativePath(project.cwd, await writeReport(project, flags, (text) => this.printNotice(text))));
    return 0;
  }
}
