import path from 'node:path';
import { readVariable, type Environment } from '../../core/environment.js';
import type { Project } from '../../core/project.js';
import { PROVIDER_DEFAULTS } from '../../models/settings.js';
import { CHAT_COMPLETIONS_API } from '../apis.js';
import { resolveEvalEndpoint, type AgentSetup } from '../endpoint.js';
import type { Agent, AgentChoice, AgentConnection, AgentInstallation } from '../types.js';
import { createAdaptingFetch } from './adapter.js';
import { buildOpenCodeCommand, getModelAlias, OUTPUT_LIMIT_VARIABLE } from './command.js';
import { parseEvents, parseListing } from './events.js';
import { readTranscript } from './transcript.js';

export const opencode: Agent = {
  title: 'OpenCode',
  npmPackage: 'opencode-ai',
  executableVariable: 'BXSHEF_OPENCODE',
  skillsDirectory: '.agents/skills',
  api: CHAT_COMPLETIONS_API,
  provider: 'openai',
  enforcesLimits: false,
  resolveInstallation,
  connect: createConnection,
  parseEvents,
  parseListing,
  readTranscript,
};

/**
 * Declares ripgrep as a helper, which OpenCode needs to load a skill. If it is not on `PATH`, OpenCode downloads it to
 * its cache, so search there too.
 */
function resolveInstallation(executablePath: string, env: Environment): AgentInstallation {
  const cacheDirectory = readVariable(env, 'XDG_CACHE_HOME') ?? path.join(readVariable(env, 'HOME') ?? '/', '.cache');
  const ripgrep = {
    command: 'rg',
    systemPackage: 'ripgrep',
    fallbackDirectory: path.join(cacheDirectory, 'opencode/bin'),
  };
  return { path: executablePath, root: executablePath, helpers: [ripgrep] };
}

export function getOpenCodeSetup(project: Project, choice: AgentChoice): AgentSetup {
  return {
    url: resolveEvalEndpoint(project, choice).url,
    variables: { [OUTPUT_LIMIT_VARIABLE]: readVariable(project.env, OUTPUT_LIMIT_VARIABLE) },
  };
}

function createConnection(project: Project, choice: AgentChoice): AgentConnection {
  const endpoint = resolveEvalEndpoint(project, choice);
  const { model = PROVIDER_DEFAULTS.openai.model, reasoningEffort } = endpoint;
  const tuning = { model, reasoningEffort, outputLimit: readVariable(project.env, OUTPUT_LIMIT_VARIABLE) };
  return {
    ...endpoint,
    model,
    route() {
      const route = endpoint.route();
      return { ...route, fetch: createAdaptingFetch(route.fetch, tuning) };
    },
    fingerprint: (options) => [
      'opencode',
      endpoint.route().upstream.href,
      { ...tuning, model: getModelAlias(model) },
      options,
    ],
    buildCommand: (plan) => buildOpenCodeCommand(plan, tuning),
  };
}
