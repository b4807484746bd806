import { AGENT_NAMES } from '../../agent/agents.js';
import { CannotCheckError } from '../../core/errors.js';
import type { Project } from '../../core/project.js';
import { getConfiguredUrl } from '../../models/settings.js';
import { resolveAgent, type EvalOptions } from '../settings.js';
import type { Selector, Suite } from '../types.js';
import { getAgentConditions, getModelConditions } from '../answers/conditions.js';
import type { ReplayRequirements } from './recordings.js';

/** Resolves the URL, conditions and suite that `provider` would use under the current settings. Needs no API key. */
export async function resolveReplayRequirements(
  provider: Selector['provider'],
  project: Project,
  options: EvalOptions,
  suite: Suite,
): Promise<ReplayRequirements> {
  const agentName = AGENT_NAMES.find((name) => name === provider);
  if (!agentName) {
    const url = getConfiguredUrl(project, options, provider === 'anthropic' ? provider : 'openai');
    return { url, conditions: getModelConditions(url), suite };
  }
  const [{ AGENT_TRAITS }, { findAgentExecutable }, { adaptSuiteToAgent }] = await Promise.all([
    import('../../agent/traits.js'),
    import('../../agent/executable.js'),
    import('../agent-suite.js'),
  ]);
  const agent = resolveAgent(agentName, project, options);
  const setup = AGENT_TRAITS[agentName].getSetup(project, agent.choice);
  const executable = await findAgentExecutable(agentName, project).catch((error: unknown) => {
    if (!(error instanceof CannotCheckError)) throw error;
  });
  const conditions = getAgentConditions(setup, executable?.version);
  return { url: setup.url, conditions, suite: adaptSuiteToAgent(suite, agent) };
}
