import { claude } from './claude/index.js';
import { codex } from './codex/index.js';
import { opencode } from './opencode/index.js';
import type { Agent } from './types.js';

/** The agents by executable name, which is also the value used in flags and stored files. */
export const AGENTS = { claude, codex, opencode } satisfies Record<string, Agent>;

export type AgentName = keyof typeof AGENTS;

export const AGENT_NAMES = Object.keys(AGENTS) as AgentName[];
export const DEFAULT_AGENT: AgentName = 'claude';

export function isAgentName(name: string): name is AgentName {
  return Object.hasOwn(AGENTS, name);
}
