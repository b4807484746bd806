import { readVariable } from '../../core/environment.js';
import { t } from '../../core/messages.js';
import type { Project } from '../../core/project.js';
import { MESSAGES_API } from '../apis.js';
import type { Agent, AgentChoice, AgentConnection } from '../types.js';
import { buildClaudeCommand, selectClaudeTools } from './command.js';
import { selectLoginVariables, resolveClaudeUpstream, collectSecrets } from './environment.js';
import { parseEvents, parseListing } from './events.js';
import { resolveGateway } from './gateway.js';
import { readTranscript } from './transcript.js';

export const claude: Agent = {
  title: 'Claude Code',
  npmPackage: '@anthropic-ai/claude-code',
  executableVariable: 'BXSHEF_CLAUDE',
  skillsDirectory: '.claude/skills',
  api: MESSAGES_API,
  provider: 'anthropic',
  enforcesLimits: true,
  connect: createConnection,
  parseEvents,
  parseListing,
  readTranscript,
};

function createConnection(project: Project, choice: AgentChoice): AgentConnection {
  const gateway = resolveGateway(project.env, choice);
  const { env, apiKeyHelper } = gateway;
  const model = choice.model || readVariable(env, 'ANTHROPIC_MODEL') || choice.configured?.model;
  return {
    model,
    keySource: t('ANTHROPIC_API_KEY or the login of claude'),
    route: () => resolveClaudeUpstream(env, apiKeyHelper),
    loginSecrets: collectSecrets(env),
    fingerprint: ({ permissions, limits }) => [
      Object.entries(selectLoginVariables(env))
        .filter(([name]) => /_URL$|_MODEL$|_USE_|_BUDGET$/.test(name))
        .sort(),
      { ...selectClaudeTools(permissions), maxTurns: limits.turns, model },
    ],
    buildCommand: (plan) => buildClaudeCommand(plan, model, gateway),
  };
}
