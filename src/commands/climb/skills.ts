import { createInterface } from 'node:readline';
import { Flags } from '@oclif/core';
import { AGENT_NAMES, DEFAULT_AGENT } from '../../agent/agents.js';
import { repeatable } from '../../cli/climb-flags.js';
import { ClimbRunCommand, runFlags } from '../../cli/climb-run-command.js';
import { evalFlags, parseEvalFlags } from '../../cli/eval-flags.js';
import { codeFlag, skillsDirectoryFlag } from '../../cli/flags.js';
import { decimalFlag } from '../../cli/model-flags.js';
import { portalFlag } from '../../cli/portal-flags.js';
import { targetFlag } from '../../cli/stand-flags.js';
import { runSkillsClimb } from '../../climb/run/skills.js';
import type { SkillsOptions } from '../../climb/scorers/skills/objective.js';
import { renderPage, type Page } from '../../climb/state/page.js';
import { CannotCheckError, type ExitStatus } from '../../core/errors.js';
import { t } from '../../core/messages.js';

const scoreOptions = {
  accepts: (value: number) => value > 0 && value <= 1,
  expected: () => t('a number above 0, up to 1'),
  helpValue: 'X',
};
const helpGroup = 'STAND';

export default class ClimbSkills extends ClimbRunCommand {
  static override summary =
    'Improve the skills unattended on a branch, and verify the gain on cases that the proposer never sees';
  static override description =
    'It prints the plan and waits for "go". On the branch of an earlier climb it resumes that climb. ' +
    'Exit status: 0 the branch is better, or meets --target; 1 otherwise; 2 it could not continue.';
  static override examples = [
    'bxshef climb skills',
    'bxshef climb skills --yes --skill acme-new-agent --max-calls 500',
    'bxshef climb skills --objective stand --max-steps 5',
  ];
  static override flags = {
    objective: Flags.option({
      summary: 'selection rewrites descriptions, checked by eval; stand edits bodies, checked by stand run',
      options: ['selection', 'stand'] as const,
      default: 'selection',
    })(),
    dir: skillsDirectoryFlag,
    code: codeFlag,
    skill: Flags.string({ summary: 'Change only this skill (repeatable)', helpValue: 'NAME', ...repeatable }),
    target: decimalFlag({ summary: 'The training score to stop at (default 1)', ...scoreOptions }),
    seed: Flags.integer({ summary: 'Random seed that selects the holdout cases', default: 1, helpValue: 'N' }),
    name: Flags.string({ summary: 'Name of the climb (default: skills, or stand)', helpValue: 'NAME' }),
    yes: Flags.boolean({ char: 'y', summary: 'Start without waiting for "go"; required if stdin is not a terminal' }),
    ...runFlags,
    'max-steps': Flags.integer({ summary: 'Stop after this many steps (default 20)', min: 1, helpValue: 'N' }),
    ...evalFlags,
    only: { ...evalFlags.only, summary: 'Only the phrases with this text; with --objective stand, these task ids' },
    repeat: { ...evalFlags.repeat, summary: 'Trials of each phrase; with --objective stand, attempts at each task' },
    min: decimalFlag({ summary: 'The same as --target', exclusive: ['target'], ...scoreOptions }),
    'min-skill': decimalFlag({
      summary: "Reject a step that lowers any skill's recall below this value",
      ...scoreOptions,
    }),
    fresh: Flags.boolean({ summary: 'Start a new climb, even on the branch of an earlier one' }),
    tasks: Flags.string({ summary: 'The task file', helpValue: 'FILE', helpGroup }),
    'stand-target': { ...targetFlag, helpGroup },
    portal: { ...portalFlag, helpGroup },
    solver: Flags.option({
      summary: `The agent that solves the tasks, and proposes (default ${DEFAULT_AGENT})`,
      options: AGENT_NAMES,
      helpGroup,
    })(),
    'solver-model': Flags.string({ summary: 'The model that solves the tasks', helpValue: 'NAME', helpGroup }),
    jobs: Flags.integer({ summary: 'Number of concurrent solvers (default 1)', min: 1, helpValue: 'N', helpGroup }),
  };

  protected async execute(): Promise<ExitStatus> {
    const { flags } = await this.parse(ClimbSkills);
    const { objective, code, seed, name, tasks, portal, solver, jobs } = flags;
    const run = this.parseRunFlags(flags);
    const options: SkillsOptions = {
      ...{ objective, code, seed, name },
      eval: parseEvalFlags(flags),
      skills: flags.skill ?? [],
      target: flags.target ?? flags.min,
      stand: {
        tasks,
        target: flags['stand-target'],
        portal,
        solver,
        jobs,
        solverModel: flags['solver-model'],
        sandbox: run.sandbox,
      },
    };
    const context = this.createClimbContext(name);
    const confirmPlan = async (card: Page): Promise<void> => {
      if (flags.format === 'text') this.print(`${renderPage(card, 'text')}\n`);
      else this.printNotice(`${renderPage(card, 'text')}\n`);
      if (!flags.yes) await waitForGo(context.signal);
    };
    const report = await runSkillsClimb(context, {
      project: await this.loadProject(),
      options,
      run,
      approve: confirmPlan,
    });
    return this.printReport(report, flags.format);
  }
}

/** Prompts on the terminal, and throws unless the user confirms. */
async function waitForGo(signal: AbortSignal | undefined): Promise<void> {
  if (!process.stdin.isTTY) {
    throw new CannotCheckError(t('Nothing was started: there is no terminal to answer "go" on.'), t('Add --yes.'));
  }
  process.stderr.write(t('Type go to start: '));
  const lines = createInterface({ input: process.stdin, terminal: false, signal });
  const answer = await new Promise<string>((resolve) => lines.once('line', resolve).once('close', () => resolve('')));
  lines.close();
  if (/^(?:go|y|yes|го|да)$/i.test(answer.trim())) return;
  throw new CannotCheckError(
    t('Nothing was started: the answer was not "go".'),
    t('Change the card with flags; see --help.'),
  );
}
