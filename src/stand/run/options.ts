import { DEFAULT_AGENT, isAgentName } from '../../agent/agents.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import type { ModelChoice } from '../../models/settings.js';
import type { AttemptResult, RunSettings } from '../results/types.js';
import { DEFAULT_TARGET, TARGETS } from '../targets/index.js';
import type { Shard } from '../tasks/select.js';
import { chooseSolvers, type SolverOptions } from './solvers.js';
import { resolveTargetName, type TaskSetOptions } from './task-set.js';

/** The locations of the tasks, the skills and the library. Omitted options come from the config. */
export interface InputOptions extends TaskSetOptions {
  code?: readonly string[];
  out?: string;
  only?: string[];
  signal?: AbortSignal;
  onNotice?: (text: string) => void;
}

export interface CheckOptions extends InputOptions {
  portal?: string;
  /** The timeout for one step of a trial, in seconds. */
  timeout?: number;
  judge?: boolean;
  judgeModel?: ModelChoice;
  /** Called after each attempt is saved. */
  onResult?: (result: AttemptResult) => void;
}

export interface RunOptions
  extends CheckOptions, SolverOptions, Partial<Pick<RunSettings, 'mode' | 'repeat' | 'sandbox' | 'rounds'>> {
  shard?: Shard;
  jobs?: number;
  resume?: boolean;
  /** Solves mode A again instead of reusing stored solutions. */
  fresh?: boolean;
}

export function resolveRunSettings(options: RunOptions): RunSettings {
  const { mode = 'b', repeat = 1, only = [], sandbox = true, judge = false, rounds } = options;
  const choices = chooseSolvers(options);
  const nonAgentChoice = choices.find(({ solver }) => !isAgentName(solver));
  if (rounds !== undefined && nonAgentChoice) {
    throw new CannotCheckError(
      t('The {solver} solver takes no corrections.', { solver: nonAgentChoice.solver }),
      t('Leave out --rounds, or use --solver {defaultAgent}.', { defaultAgent: DEFAULT_AGENT }),
    );
  }
  const { solver, solverModel } = choices[0]!;
  const additionalSolvers = choices.length > 1 ? choices.slice(1) : undefined;
  const name = resolveTargetName(options);
  const target = name === DEFAULT_TARGET ? undefined : name;
  const portal = TARGETS[name].resolvePortal(options.project, options.portal);
  return {
    target,
    solver,
    mode,
    repeat,
    only: [...new Set(only)].sort(),
    portal,
    sandbox,
    solverModel,
    rivals: additionalSolvers,
    rounds,
    judge,
  };
}
