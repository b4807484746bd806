import { Args, Flags } from '@oclif/core';
import { BaseCommand } from '../../cli/base-command.js';
import { repeatable } from '../../cli/climb-flags.js';
import { parseModelFlags, modelFlags } from '../../cli/model-flags.js';
import { judgeFiles } from '../../climb/judge/judge.js';
import type { ExitStatus } from '../../core/errors.js';

export default class ClimbJudge extends BaseCommand {
  static override summary = 'Have a model score text or images against a rubric, from 0 to 100';
  static override description = "Prints the mean score, so it can be a climb's check.";
  static override examples = ['bxshef climb judge --rubric rubric.md --example good.png screen.png'];
  static override strict = false;
  static override args = {
    file: Args.string({ description: 'The files to score; one or more', required: true, ignoreStdin: true }),
  };
  static override flags = {
    rubric: Flags.string({ summary: 'Text file with the scoring criteria', helpValue: 'FILE', required: true }),
    example: Flags.string({ summary: 'An example of a good result (repeatable)', helpValue: 'FILE', ...repeatable }),
    notes: Flags.string({ summary: "File for the judge's notes (default .belay/judge-notes.md)", helpValue: 'FILE' }),
    format: Flags.option({ summary: 'Output format', options: ['score', 'json'] as const, default: 'score' })(),
    ...modelFlags,
  };

  protected async execute(): Promise<ExitStatus> {
    const { argv, flags } = await this.parse(ClimbJudge);
    const judgement = await judgeFiles(await this.loadProject(), {
      rubric: flags.rubric,
      examples: flags.example ?? [],
      files: argv.map(String),
      notesFile: flags.notes,
      model: parseModelFlags(flags),
      signal: this.createInterruptSignal(),
    });
    if (flags.format === 'json') this.printJson(judgement);
    else this.print(String(judgement.score));
    return 0;
  }
}
