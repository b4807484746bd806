import { Flags } from '@oclif/core';
import { buildCheckJson, listCheckNotices, formatCheckText } from '../app/check-formats.js';
import { formatGithubLog, writeJobSummary } from '../app/check-github.js';
import { runCheck } from '../app/check.js';
import { saveLastEval } from '../app/report/last-eval.js';
import { BaseCommand } from '../cli/base-command.js';
import { describeFailure } from '../cli/failure.js';
import { skillsDirectoryFlag } from '../cli/flags.js';
import { lintFlags } from '../cli/lint-flags.js';
import { createProgressBar } from '../cli/progress.js';
import { multiSelectorFlags, parseMultiSelectorFlags } from '../cli/selectors-flags.js';
import type { ExitStatus } from '../core/errors.js';

export default class Check extends BaseCommand {
  static override summary = 'Run lint and eval, and give one verdict';
  static override examples = ['bxshef check --dir skills --code lib', 'bxshef check --repeat 3 --require-model'];
  static override flags = {
    dir: skillsDirectoryFlag,
    ...lintFlags,
    ...multiSelectorFlags,
    'allow-no-key': Flags.boolean({
      summary: "If there is no key, as in a fork's pull request, call no model, even one that the settings name",
      exclusive: ['require-model'],
    }),
    format: Flags.option({
      summary: "Output format; github also writes the job's summary",
      options: ['text', 'json', 'github'] as const,
      default: 'text' as const,
    })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Check);
    const options = {
      lint: { ...flags, maxWarnings: flags['max-warnings'] },
      eval: { ...parseMultiSelectorFlags(flags), allowNoKey: flags['allow-no-key'] },
    };
    const project = await this.loadProject();
    const bar = await createProgressBar('eval');
    const result = await runCheck(project, options, {
      signal: this.createInterruptSignal(),
      onProgress: bar.update,
    }).finally(bar.stop);

    if (result.eval) saveLastEval(project, result.eval);
    for (const notice of listCheckNotices(result)) this.printNotice(notice);
    if (result.evalProblem) this.printNotice(describeFailure(result.evalProblem, false));
    if (flags.format === 'json') this.printJson(buildCheckJson(result, flags.verbose));
    if (flags.format === 'text') this.print(formatCheckText(result, this.paint, flags.verbose));
    if (flags.format === 'github') {
      this.printVerbatim(formatGithubLog(result, project, flags.verbose));
      writeJobSummary(result, project);
    }
    return result.status;
  }
}
