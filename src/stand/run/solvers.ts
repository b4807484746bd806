import { AGENTS, DEFAULT_AGENT, isAgentName } from '../../agent/agents.js';
import type { SessionLimits } from '../../agent/types.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import type { Project } from '../../core/project.js';
import type { SolverChoice, SolverKind } from '../results/types.js';

export interface SolverOptions {
  project: Project;
  solver?: SolverKind | readonly SolverKind[];
  /** A model's name, or AGENT=NAME. */
  solverModel?: string | readonly string[];
  solverTimeout?: number;
  maxTurns?: number;
  maxCost?: number;
  maxTokens?: number;
}

/**
 * Returns the selected solvers with their models. A model belongs to one provider, so with several agents `solverModel`
 * must name its agent.
 */
export function chooseSolvers({ project, solver = DEFAULT_AGENT, solverModel = [] }: SolverOptions): SolverChoice[] {
  const solvers = [...new Set([solver].flat())];
  const agents = solvers.filter(isAgentName);
  const models = new Map<string | undefined, string>();
  for (const modelArgument of [solverModel].flat()) {
    const [, agent, name = modelArgument] = /^(\w+)=(.+)$/s.exec(modelArgument) ?? [];
    if (agent ? !agents.some((candidate) => candidate === agent) : agents.length > 1) {
      throw new CannotCheckError(
        t('--solver-model {written} does not say which of the solvers {solvers} it is for.', {
          written: modelArgument,
          solvers: solvers.join(', '),
        }),
        t('Write it as in --solver-model {agent}={name}.', { agent: agents[0] ?? DEFAULT_AGENT, name }),
      );
    }
    models.set(agent ?? agents[0], name);
  }
  return solvers.map((name) => {
    if (!isAgentName(name)) return { solver: name };
    const configured = agents.length === 1 || name === DEFAULT_AGENT ? project.config.stand?.solverModel : undefined;
    const { model } = AGENTS[name].connect(project, { model: models.get(name), configured: { model: configured } });
    return { solver: name, solverModel: model };
  });
}

/** Returns the options for which `chooseSolvers` returns `choices`. */
export function toSolverOptions(choices: readonly SolverChoice[]): Pick<SolverOptions, 'solver' | 'solverModel'> {
  return {
    solver: choices.map(({ solver }) => solver),
    solverModel: choices.flatMap(({ solver, solverModel }) => (solverModel ? [`${solver}=${solverModel}`] : [])),
  };
}

export function resolveSolverLimits({
  project,
  solverTimeout,
  maxTurns,
  maxCost,
  maxTokens,
}: SolverOptions): SessionLimits {
  const config = project.config.stand ?? {};
  return {
    seconds: solverTimeout ?? config.solverTimeout ?? 1800,
    turns: maxTurns ?? config.maxTurns ?? 100,
    costUsd: maxCost ?? config.maxCost ?? 5,
    tokens: maxTokens ?? config.maxTokens,
  };
}
