import { readdirSync } from 'node:fs';
import path from 'node:path';
import { ensurePinnedAgents } from '../../scripts/pinned-agents.js';
import type { AgentName } from '../../src/agent/agents.js';
import { createClaudeEnv } from './claude.js';
import { createTestDirectory } from './files.js';
import { startMessagesServer, startOpenAiServer, type ModelRequest, type ScriptedReply } from './model-server.js';

/** An agent-independent action of the scripted model. Each driver translates it to that agent's tool call. */
export type AgentAction = { skill: string } | { read: string } | { write: string; text: string } | { run: string };

type ScriptStep = AgentAction | ScriptedReply;

const PLATFORM = `${process.platform}-${process.arch}`;

/**
 * Returns the tool call that runs `cmd`. Codex offers its own models a JavaScript tool, and other models a shell tool.
 */
const createCodexShellCall = (cmd: string, { tools }: ModelRequest) =>
  tools.some(({ name }) => name === 'exec_command')
    ? { tool: 'exec_command', input: { cmd } }
    : { tool: 'exec', input: `text(await tools.exec_command(${JSON.stringify({ cmd })}))` };

function formatAddFilePatch(file: string, text: string) {
  const lines = text.replace(/\n$/, '').replace(/^/gm, '+');
  return `apply_patch <<'PATCH'\n*** Begin Patch\n*** Add File: ${file}\n${lines}\n*** End Patch\nPATCH`;
}

/** OpenCode needs ripgrep, and the pinned Codex package includes it. */
function findRipgrepDirectory() {
  const vendor = path.join(ensurePinnedAgents(), `@openai/codex-${PLATFORM}/vendor`);
  return path.join(vendor, readdirSync(vendor)[0], 'codex-path');
}

const DRIVERS = {
  claude: {
    serve: startMessagesServer,
    buildEnv: createClaudeEnv,
    skill: (skill: string) => ({ tool: 'Skill', input: { skill } }),
    read: (file_path: string) => ({ tool: 'Read', input: { file_path } }),
    write: (file_path: string, content: string) => ({ tool: 'Write', input: { file_path, content } }),
    run: (command: string) => ({ tool: 'Bash', input: { command } }),
  },
  codex: {
    serve: startOpenAiServer,
    buildEnv: ({ env }) => ({ ...env, BXSHEF_CODEX: path.join(ensurePinnedAgents(), '.bin/codex') }),
    skill: (skill: string, request: ModelRequest) =>
      createCodexShellCall(`cat .agents/skills/${skill}/SKILL.md`, request),
    read: (file: string, request: ModelRequest) => createCodexShellCall(`cat ${file}`, request),
    write: (file: string, text: string, request: ModelRequest) =>
      createCodexShellCall(formatAddFilePatch(file, text), request),
    run: createCodexShellCall,
  },
  opencode: {
    serve: startOpenAiServer,
    buildEnv: ({ env }) => ({
      ...env,
      BXSHEF_OPENCODE: path.join(ensurePinnedAgents(), `opencode-${PLATFORM}/bin/opencode`),
      PATH: `${process.env.PATH}:${findRipgrepDirectory()}`,
    }),
    skill: (name: string) => ({ tool: 'skill', input: { name } }),
    read: (filePath: string) => ({ tool: 'read', input: { filePath } }),
    write: (filePath: string, content: string) => ({ tool: 'write', input: { filePath, content } }),
    run: (command: string) => ({ tool: 'bash', input: { command, description: 'Runs a command' } }),
  },
} satisfies Record<AgentName, unknown>;

/**
 * Starts a scripted model for the real agent `name`. The model performs the steps of `script` in order, then answers
 * "Done.". The returned `env` is the complete environment that bxshef needs to run the agent against it.
 */
export async function startScriptedAgent(
  name: AgentName,
  script: ScriptStep[] | ((request: ModelRequest) => ScriptStep[]),
) {
  const driver = DRIVERS[name];
  const server = await driver.serve((request) => {
    const step = (Array.isArray(script) ? script : script(request))[request.step] ?? 'Done.';
    if (typeof step !== 'object') return step;
    if ('skill' in step) return driver.skill(step.skill, request);
    if ('read' in step) return driver.read(step.read, request);
    if ('write' in step) return driver.write(step.write, step.text, request);
    return 'run' in step ? driver.run(step.run, request) : step;
  });
  const env: Record<string, string> = {
    PATH: process.env.PATH,
    HOME: createTestDirectory(),
    ...driver.buildEnv(server),
  };
  return { ...server, env };
}
