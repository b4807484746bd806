import { Flags } from '@oclif/core';
import { BaseCommand } from '../cli/base-command.js';
import { skillsDirectoryFlag } from '../cli/flags.js';
import { lintFlags } from '../cli/lint-flags.js';
import type { ExitStatus } from '../core/errors.js';
import { formatLintAnnotations } from '../lint/formats/github.js';
import { toLintJson } from '../lint/formats/json.js';
import { toLintSarif } from '../lint/formats/sarif.js';
import { formatLintNotices, formatLintSummary } from '../lint/formats/summary.js';
import { formatLintDetails } from '../lint/formats/text.js';
import { lintProject } from '../lint/lint.js';
import { getLintExitStatus } from '../lint/result.js';

export default class Lint extends BaseCommand {
  static override summary = 'Check that skills are well formed, and that the names in them exist in the code';
  static override examples = [
    'bxshef lint --dir skills --code lib',
    'bxshef lint --fix',
    'bxshef lint --baseline lint-baseline.json --update-baseline',
  ];
  static override flags = {
    dir: skillsDirectoryFlag,
    ...lintFlags,
    fix: Flags.boolean({ summary: 'Repair quoting, byte order marks and encodings' }),
    'update-baseline': Flags.boolean({ summary: 'Write the current findings to the baseline' }),
    format: Flags.option({
      summary: 'Output format; score is the number of findings',
      options: ['text', 'json', 'github', 'sarif', 'score'] as const,
      default: 'text' as const,
    })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Lint);
    const project = await this.loadProject();
    const result = await lintProject(project, {
      ...flags,
      maxWarnings: flags['max-warnings'],
      updateBaseline: flags['update-baseline'],
    });

    for (const notice of formatLintNotices(result)) this.printNotice(notice);
    switch (flags.format) {
      case 'score':
        this.print(String(result.errors + result.warnings));
        return 0;
      case 'json':
        this.printJson(toLintJson(result, flags.verbose));
        break;
      case 'sarif':
        this.print(JSON.stringify(toLintSarif(result, this.config.version), null, 2));
        break;
      case 'github':
        this.printVerbatim([...formatLintAnnotations(result, project), formatLintSummary(result)].join('\n'));
        break;
      case 'text':
        this.print([...formatLintDetails(result, this.paint, flags.verbose), formatLintSummary(result)].join('\n'));
    }
    return getLintExitStatus(result);
  }
}
