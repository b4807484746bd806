import type { Project } from '../core/project.js';
import { t } from '../core/messages.js';
import type { Skill } from '../skills/types.js';
import type { AgentName } from './agents.js';
import { getClaudeSetup } from './claude/gateway.js';
import { getCodexSetup } from './codex/index.js';
import { isImplicitInvocationAllowed } from './codex/skill-policy.js';
import type { AgentSetup } from './endpoint.js';
import { getOpenCodeSetup } from './opencode/index.js';
import type { AgentChoice } from './types.js';

/** What can be known of an agent without running it. */
interface AgentTraits {
  getSetup: (project: Project, choice: AgentChoice) => AgentSetup;
  /** Returns why the agent leaves a readable skill out of the model's list, or undefined if it lists the skill. */
  getUnlistedReason: (skill: Skill) => string | undefined;
}

export const AGENT_TRAITS: Record<AgentName, AgentTraits> = {
  claude: {
    getSetup: getClaudeSetup,
    getUnlistedReason: (skill) => (skill.modelInvocable ? undefined : 'disable-model-invocation'),
  },
  codex: {
    getSetup: getCodexSetup,
    getUnlistedReason: (skill) =>
      isImplicitInvocationAllowed(skill.dir)
        ? getMissingDescriptionReason(skill)
        : 'agents/openai.yaml: allow_implicit_invocation: false',
  },
  opencode: { getSetup: getOpenCodeSetup, getUnlistedReason: getMissingDescriptionReason },
};

function getMissingDescriptionReason({ description }: Skill): string | undefined {
  return description === undefined ? t('no description could be read') : undefined;
}
