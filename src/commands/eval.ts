import { Flags } from '@oclif/core';
import { saveLastEval } from '../app/report/last-eval.js';
import { BaseCommand } from '../cli/base-command.js';
import { describeFailure } from '../cli/failure.js';
import { skillsDirectoryFlag } from '../cli/flags.js';
import { createProgressBar } from '../cli/progress.js';
import { multiSelectorFlags, parseMultiSelectorFlags } from '../cli/selectors-flags.js';
import type { ExitStatus } from '../core/errors.js';
import { formatEvalJunit } from '../eval/formats/junit.js';
import { formatEvalMarkdown } from '../eval/formats/markdown.js';
import { formatEvalText } from '../eval/formats/text.js';
import { getEvalExitStatus, createInconclusiveError } from '../eval/gate.js';
import { runEval } from '../eval/run.js';
import { listSelectorResults } from '../eval/combine-results.js';

export default class Eval extends BaseCommand {
  static override summary = 'Check that each task phrase picks the right skill';
  static override examples = [
    '<%= config.bin %> eval --repeat 3 --min 0.9',
    '<%= config.bin %> eval --agent claude --only реальная',
    '<%= config.bin %> eval --agent claude,codex',
    '<%= config.bin %> eval --baseline before.json',
  ];
  static override flags = {
    dir: skillsDirectoryFlag,
    ...multiSelectorFlags,
    baseline: Flags.string({ summary: 'Compare with an earlier --format json result', helpValue: 'FILE' }),
    format: Flags.option({
      options: ['text', 'json', 'junit', 'markdown', 'score'] as const,
      default: 'text',
      summary: 'How to print the result',
    })(),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(Eval);
    const { format, baseline } = flags;
    const options = { ...parseMultiSelectorFlags(flags), baseline, forScore: format === 'score', mayBeEmpty: true };
    const project = await this.loadProject();
    const bar = await createProgressBar('eval');
    const control = { signal: this.createInterruptSignal(), onProgress: bar.update };
    const result = await runEval(project, options, control).finally(bar.stop);

    if (format !== 'score') saveLastEval(project, result);
    if (result.gate === 'not-enforced' && result.nextStep) this.printNotice(result.nextStep);
    if (format === 'text') this.print(formatEvalText(result, this.paint));
    if (format === 'json') this.printJson(result);
    if (format === 'junit') this.print(formatEvalJunit(result));
    if (format === 'markdown') this.print(formatEvalMarkdown(result));
    const inconclusiveError = createInconclusiveError(result);
    // If one selector failed the gate, that is the verdict, even if another could not answer.
    if (inconclusiveError && (format === 'score' || result.gate !== 'failed')) throw inconclusiveError;
    if (inconclusiveError) this.printNotice(describeFailure(inconclusiveError, false));
    if (format !== 'score') return getEvalExitStatus(result);
    const minScore = Math.min(...listSelectorResults(result).map(({ score }) => score!));
    this.print(String(Number(minScore.toFixed(6))));
    return 0;
  }
}
