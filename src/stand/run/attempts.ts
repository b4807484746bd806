import { isAgentName } from '../../agent/agents.js';
import { listCommonItems } from '../grading/items.js';
import { listSolverChoices, type AttemptKey } from '../results/store.js';
import type { Mode, RunSettings, SolverKind } from '../results/types.js';
import type { CommonItem } from '../target.js';
import type { Task } from '../tasks/types.js';
import type { RunInputs } from './inputs.js';

/** One repeat of one task, in one mode, by one solver. */
export interface Attempt {
  key: AttemptKey;
  task: Task;
  solver: SolverKind;
  commonItems: CommonItem[];
}

/** Lists the attempts for `tasks`. An `installed` task has no solver, so it gets a single attempt. */
export function planAttempts(inputs: RunInputs, tasks: readonly Task[], settings: RunSettings): Attempt[] {
  const modes: Mode[] = settings.mode === 'ab' ? ['a', 'b'] : [settings.mode];
  const solvers = settings.rivals ? listSolverChoices(settings).map(({ solver }) => solver) : [undefined];
  const repeats = Array.from({ length: settings.repeat }, (_, index) => index + 1);
  const keys = solvers.flatMap((solver) =>
    modes.flatMap((mode) => repeats.map((repeat) => ({ mode, repeat, solver }))),
  );
  return tasks.flatMap((task) =>
    (task.kind === 'installed' ? [{ mode: modes.at(-1)!, repeat: 1 }] : keys).map((key) =>
      createAttempt(inputs, task, key, settings),
    ),
  );
}

export function createAttempt(
  { target, solverInputs }: RunInputs,
  task: Task,
  partialKey: Omit<AttemptKey, 'task'>,
  settings: RunSettings,
): Attempt {
  const { mode, repeat, solver = settings.solver } = partialKey;
  const expectsTicket = mode === 'b' && isAgentName(solver) && target.expectsTicket(solverInputs.skills);
  const key = { task: task.id, mode, repeat, solver: partialKey.solver };
  return { key, task, solver, commonItems: listCommonItems(target, task, expectsTicket) };
}
