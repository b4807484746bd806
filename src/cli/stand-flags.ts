import { Flags, type Interfaces } from '@oclif/core';
import { AGENT_NAMES, DEFAULT_AGENT } from '../agent/agents.js';
import { t } from '../core/messages.js';
import type { RunOptions } from '../stand/run/options.js';
import type { Shard } from '../stand/tasks/select.js';
import { codeFlag, skillsDirectoryFlag } from './flags.js';
import { decimalFlag, modelFlags } from './model-flags.js';
import { mainVersionFlag, portalFlag, portalTimeoutFlag } from './portal-flags.js';

export const outFlag = Flags.string({
  summary: 'Directory of the results',
  description: 'Default: "stand.out" in .bxshef.json, else .bxshef/stand.',
  helpValue: 'DIR',
});

export const reportFormatFlag = Flags.option({
  summary: 'Output format; score is the share of checklist items passed',
  options: ['text', 'json', 'score'] as const,
  default: 'text',
})();

export const targetFlag = Flags.option({
  summary: 'Where solutions are tested: on a Bitrix portal, or in a project with its own commands',
  description: 'Default: "stand.target" in .bxshef.json, else bitrix; project for an evals.json.',
  options: ['bitrix', 'project'] as const,
})();

export const taskFlags = {
  tasks: Flags.string({
    summary: "The task file, or skill-creator's evals.json",
    description: 'Default: "stand.tasks" in .bxshef.json, else TASKS.md, else evals/evals.json in each skill.',
    helpValue: 'FILE',
  }),
  dir: skillsDirectoryFlag,
  code: codeFlag,
  only: Flags.string({
    summary: 'Only these tasks (repeatable, or with commas)',
    helpValue: 'ID',
    multiple: true,
    multipleNonGreedy: true,
    delimiter: ',',
  }),
};

export const checkFlags = {
  ...taskFlags,
  portal: portalFlag,
  'main-version': mainVersionFlag,
  timeout: {
    ...portalTimeoutFlag,
    summary: "Timeout for one request to the portal, or for one of a project's commands",
  },
  judge: Flags.boolean({
    summary: 'Have a model answer the items that have no check; --provider and --model select it',
  }),
  ...modelFlags,
  out: outFlag,
  format: reportFormatFlag,
};

const shardFlag = Flags.custom<Shard>({
  parse(text) {
    const [, index = 0, count = 0] = /^(\d+)\/(\d+)$/.exec(text)?.map(Number) ?? [];
    if (index >= 1 && index <= count) return Promise.resolve({ index, count });
    return Promise.reject(
      new Error(t('Expected a shard such as 1/4, counting from 1, but received: {text}', { text })),
    );
  },
});

export const SOLVERS = [...AGENT_NAMES, 'reference', 'none'] as const;

const helpGroup = 'SOLVER';

export const solverFlags = {
  solver: Flags.option({
    summary: `An agent (default ${DEFAULT_AGENT}); reference applies the solutions that the author wrote; none does nothing`,
    description: 'Several, with commas, are compared with the first.',
    options: SOLVERS,
    multiple: true,
    multipleNonGreedy: true,
    delimiter: ',',
    helpGroup,
  })(),
  mode: Flags.option({
    summary: 'a runs the solver without the skills, b (default) with them, and ab does both',
    options: ['a', 'b', 'ab'] as const,
    helpGroup,
  })(),
  repeat: Flags.integer({
    summary: 'Attempts at each task in each mode (default 1)',
    min: 1,
    max: 1000,
    helpValue: 'N',
    helpGroup,
  }),
  rounds: Flags.integer({
    summary: 'Resume the solver with a description of the failed items, up to N times',
    min: 1,
    helpValue: 'N',
    helpGroup,
  }),
  'solver-model': Flags.string({
    summary: "The agent's model (default: its own). With several agents, AGENT=NAME for each",
    helpValue: 'NAME',
    multiple: true,
    multipleNonGreedy: true,
    helpGroup,
  }),
  'solver-timeout': decimalFlag({
    summary: 'Timeout for one session (default 1800)',
    accepts: (seconds) => seconds > 0 && seconds <= 86_400,
    expected: () => t('seconds, above 0 and up to 86400,'),
    helpValue: 'SECONDS',
    helpGroup,
  }),
  'max-turns': Flags.integer({
    summary: 'Maximum number of turns in one session (default 100)',
    min: 1,
    helpValue: 'N',
    helpGroup,
  }),
  'max-cost': decimalFlag({
    summary: 'Maximum cost of one attempt in US dollars (default 5)',
    accepts: (dollars) => dollars > 0,
    expected: () => t('dollars, above 0,'),
    helpValue: 'USD',
    helpGroup,
  }),
  'max-tokens': Flags.integer({
    summary: 'Maximum number of tokens for one attempt (default 5000000 if no price is known)',
    min: 1,
    helpValue: 'N',
    helpGroup,
  }),
  'no-sandbox': Flags.boolean({ summary: 'Run the solver without bubblewrap; the results say so', helpGroup }),
  fresh: Flags.boolean({ summary: 'Solve mode A again instead of reusing its stored solutions', helpGroup }),
  jobs: Flags.integer({ summary: 'Number of concurrent solvers (default 1)', min: 1, helpValue: 'N', helpGroup }),
  shard: shardFlag({ summary: 'Run part I of N; join the parts with stand merge', helpValue: 'I/N', helpGroup }),
};

export function parseSolverFlags(flags: Partial<Interfaces.InferredFlags<typeof solverFlags>>): Partial<RunOptions> {
  const { solver, mode, repeat, rounds, fresh, jobs, shard } = flags;
  return {
    ...{ solver, mode, repeat, rounds, fresh, jobs, shard },
    solverModel: flags['solver-model'],
    solverTimeout: flags['solver-timeout'],
    maxTurns: flags['max-turns'],
    maxCost: flags['max-cost'],
    maxTokens: flags['max-tokens'],
    sandbox: flags['no-sandbox'] ? false : undefined,
  };
}
