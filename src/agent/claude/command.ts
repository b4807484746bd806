import path from 'node:path';
import type { AgentCommand, AgentPermissions, SessionPlan } from '../types.js';
import { selectLoginVariables, buildRelayVariables } from './environment.js';
import type { Gateway } from './gateway.js';

const SETTINGS = { disableAllHooks: true, disableSkillShellExecution: true };
const DISALLOWED_TOOLS = ['Bash(docker:*)', 'Bash(wget:*)', 'Bash(ssh:*)'];
/** Enough for one more reply, after which Claude Code stops by itself. */
const MIN_BUDGET_USD = 0.0001;

export function buildClaudeCommand(
  plan: SessionPlan,
  model: string | undefined,
  { env, apiKeyHelper }: Gateway,
): AgentCommand {
  const { limits, relay } = plan;
  const { tools, permissionMode } = selectClaudeTools(plan.permissions);
  const settings = { ...SETTINGS, apiKeyHelper: relay ? undefined : apiKeyHelper };
  const args = [
    ...['-p', '--output-format', 'stream-json', '--verbose'],
    ...['--setting-sources', 'project', '--strict-mcp-config', '--settings', JSON.stringify(settings)],
    ...['--permission-mode', permissionMode, '--tools', tools.join(',')],
    ...buildPermissionArguments(plan),
    ...formatOption('--model', model),
    ...formatOption('--max-turns', limits.turns),
    ...formatOption(
      '--max-budget-usd',
      limits.costUsd === undefined ? undefined : Math.max(limits.costUsd, MIN_BUDGET_USD),
    ),
    ...formatOption('--resume', plan.resume),
    // With a login, the home directory is the user's, so do not store the session there.
    ...(relay ? [] : ['--no-session-persistence']),
  ];
  const variables = {
    CLAUDE_CODE_TMPDIR: path.join(plan.home, 'tmp'),
    // The default of 10 takes three minutes to fail on a wrong key. At least one is needed, since only a retry event
    // reports `Retry-After`.
    CLAUDE_CODE_MAX_RETRIES: relay ? '3' : '1',
    CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
    CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
    CLAUDE_CODE_DISABLE_AUTO_MEMORY: '1',
    ...(relay ? buildRelayVariables(env, relay) : selectLoginVariables(env)),
  };
  return { args, env: variables, input: escapePrompt(plan.prompt) };
}

/**
 * Returns the tools and permission mode for the permissions. `dontAsk` allows only reading the working directory;
 * `acceptEdits` also allows writing there. If any command is allowed, the sandbox is the only restriction, as for the
 * other agents.
 */
export function selectClaudeTools({ skills, edit, commands }: AgentPermissions): {
  tools: string[];
  permissionMode: string;
} {
  const mutatingTools = [...(edit ? ['Write', 'Edit'] : []), ...(commands.length > 0 ? ['Bash'] : [])];
  return {
    tools: [...(skills ? ['Skill'] : []), 'Read', 'Glob', 'Grep', ...mutatingTools],
    permissionMode: commands === 'any' ? 'bypassPermissions' : edit ? 'acceptEdits' : 'dontAsk',
  };
}

/**
 * Builds the allow and deny rules. Omits a bare `Read` or `Write`, which would allow paths outside the working
 * directory.
 */
function buildPermissionArguments({ permissions: { skills, commands }, readOnly }: SessionPlan): string[] {
  if (commands === 'any' || commands.length === 0) return [];
  const shellRules = commands.map((command) => `Bash(${command}:*)`);
  return [
    // A command may read its JSON input from /tmp. Without the sandbox that is the host's /tmp, so allow only JSON
    // files.
    ...['--allowedTools', ...shellRules, ...(skills ? ['Skill'] : []), 'Edit(//tmp/*.json)'],
    ...['--disallowedTools', ...DISALLOWED_TOOLS, ...readOnly.map((readOnlyPath) => `Edit(./${readOnlyPath}/**)`)],
  ];
}

/**
 * Inserts an invisible word joiner before a leading `/name` and any `@file`. Otherwise Claude Code would run the
 * command and attach the file, even from outside the working directory.
 */
function escapePrompt(prompt: string): string {
  return prompt.replace(/^\s*(?=\/)|(?<![\p{L}\p{N}])(?=@)/gu, '\u2060');
}

function formatOption(flag: string, value: string | number | undefined): string[] {
  return value === undefined ? [] : [`${flag}=${value}`];
}
