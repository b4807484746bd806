import type { Environment } from '../core/environment.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { resolveCodeDirectories, type Project } from '../core/project.js';
import { ContextGuard } from '../models/context-guard.js';
import { diagnoseBubblewrap } from '../sandbox/bubblewrap.js';
import { AGENTS, type AgentName } from './agents.js';
import { findAgentExecutable, type Executable } from './executable.js';
import type { Agent, AgentChoice, AgentConnection, RelayUpstream } from './types.js';

/** An agent with its executable and credentials resolved. Contains the API key: never print or store it. */
export interface PreparedAgent extends Agent {
  name: AgentName;
  executable: Executable;
  connection: AgentConnection;
  /** Undefined if the agent uses its own login instead of a relay. */
  route: RelayUpstream | undefined;
  /** Shared by all runners, since one probe usually shows whether the server's context is large enough. */
  contextGuard: ContextGuard;
  /** If false, only the agent's own permissions confine it. */
  sandboxed: boolean;
  /** The user's project and libraries, which every sandbox of this agent masks. */
  projectDirectories: readonly string[];
  /** bxshef's environment. The agent's process inherits only `PATH` from it. */
  env: Environment;
}

export interface IsolationOptions {
  sandboxed: boolean;
  /** For read-only sessions: lets the agent hold the credential itself, if that lets it use a stored login. */
  mayUseLogin?: boolean;
}

/**
 * Resolves an agent's executable and credentials. Throws if either is missing, or if `sandboxed` is set and the sandbox
 * is unavailable.
 */
export async function prepareAgent(
  name: AgentName,
  project: Project,
  choice: AgentChoice,
  { sandboxed, mayUseLogin }: IsolationOptions,
): Promise<PreparedAgent> {
  const { env } = project;
  const problem = sandboxed ? await diagnoseBubblewrap(env) : undefined;
  if (problem) {
    const noSandboxAdvice = t('Or accept an agent that can read this machine, with --no-sandbox.');
    throw new CannotCheckError(
      t('The agent has no sandbox: {cause}', { cause: problem.cause }),
      `${problem.nextStep} ${noSandboxAdvice}`,
    );
  }
  const executable = await findAgentExecutable(name, project);
  // Outside the sandbox an agent can download a missing helper.
  const missingHelper = sandboxed ? executable.helpers.find(({ path }) => !path) : undefined;
  if (missingHelper) {
    const { command, systemPackage } = missingHelper;
    const cause = t('{title} needs the executable {command}, and cannot download it in the sandbox.', {
      title: AGENTS[name].title,
      command,
    });
    throw new CannotCheckError(cause, t('Install it: apt-get install {systemPackage}.', { systemPackage }));
  }
  const connection = AGENTS[name].connect(project, choice);
  const route = mayUseLogin && connection.loginSecrets ? undefined : connection.route();
  const projectDirectories = [project.cwd, project.configDir, ...resolveCodeDirectories(project)];
  const contextGuard = new ContextGuard();
  return { ...AGENTS[name], name, executable, connection, route, contextGuard, sandboxed, projectDirectories, env };
}
