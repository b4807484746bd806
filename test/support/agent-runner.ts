import { readdirSync, readFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { onTestFinished } from 'vitest';
import { AGENTS, type AgentName } from '../../src/agent/agents.js';
import { prepareAgent } from '../../src/agent/prepare.js';
import { AgentRunner, type AgentRunnerOptions } from '../../src/agent/runner.js';
import { ROOT, createTestDirectory, type FileTree } from './files.js';

export const READ_ONLY_PERMISSIONS = { skills: true, edit: false, commands: [] };
export const FULL_PERMISSIONS = { skills: true, edit: true, commands: 'any' } as const;

export const formatSkillFile = (name: string, description = `Handles ${name} tasks.`) =>
  `---\nname: ${name}\ndescription: ${description}\n---\n\nBODY-OF-${name}\n`;

/** Creates a workspace with the skills `alpha` and `beta` in the agent's skills directory. */
export function createAgentWorkspace(name: AgentName, tree: FileTree = {}) {
  const skills = ['alpha', 'beta'].map((skill) => [
    `${AGENTS[name].skillsDirectory}/${skill}/SKILL.md`,
    formatSkillFile(skill),
  ]);
  return createTestDirectory({ ...Object.fromEntries(skills), ...tree });
}

export function prepareTestAgent(name: AgentName, env, sandboxed = false) {
  return prepareAgent(name, { cwd: ROOT, configDir: ROOT, config: {}, env }, {}, { sandboxed });
}

/** Returns the transcript that the agent stored in the home directory of `runner`. */
export async function readStoredSession(name: AgentName, runner: AgentRunner, env) {
  const HOME = path.join(runner['directory'].path, 'home');
  if (name === 'opencode') {
    const options = {
      cwd: createTestDirectory(),
      env: { HOME, OPENCODE_DISABLE_MODELS_FETCH: '1', npm_config_offline: 'true' },
      extendEnv: false,
      stdin: 'ignore',
    } as const;
    return (await execa(env.BXSHEF_OPENCODE, ['export', '--pure', runner.sessions[0].id!], options)).stdout;
  }
  const file = readdirSync(HOME, { recursive: true, encoding: 'utf8' }).find((entry) =>
    entry.endsWith(`${runner.sessions[0].id}.jsonl`),
  );
  return readFileSync(path.join(HOME, file!), 'utf8');
}

export async function createAgentRunner(
  name: AgentName,
  env,
  options: Partial<AgentRunnerOptions> & { sandboxed?: boolean } = {},
) {
  const { sandboxed = false, workspace = createAgentWorkspace(name) } = options;
  const agent = await prepareTestAgent(name, env, sandboxed);
  const runner = new AgentRunner(agent, {
    permissions: READ_ONLY_PERMISSIONS,
    limits: { turns: 20 },
    ...options,
    workspace,
  });
  onTestFinished(() => runner.close());
  return runner;
}
