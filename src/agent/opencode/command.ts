import type { AgentCommand, SessionPlan } from '../types.js';

export interface OpenCodeTuning {
  model: string;
  reasoningEffort: string | undefined;
  outputLimit: string | undefined;
}

type PermissionDecision = 'allow' | 'deny';
type PermissionRule = PermissionDecision | Record<string, PermissionDecision>;

/** OpenCode asks for up to 32,000 tokens of output, which a server with a short context refuses. */
export const OUTPUT_LIMIT_VARIABLE = 'OPENCODE_EXPERIMENTAL_OUTPUT_TOKEN_MAX';

/** Disables all network calls except to the model, and loads only the workspace's skills. */
const ISOLATION_VARIABLES = {
  OPENCODE_DISABLE_AUTOUPDATE: '1',
  OPENCODE_DISABLE_CLAUDE_CODE: '1',
  OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
  OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
  OPENCODE_DISABLE_MODELS_FETCH: '1',
  OPENCODE_DISABLE_PROJECT_CONFIG: '1',
  // It tries an npm install at each start.
  npm_config_offline: 'true',
};

export function buildOpenCodeCommand(
  plan: SessionPlan,
  { model, reasoningEffort, outputLimit }: OpenCodeTuning,
): AgentCommand {
  const { url, token } = plan.relay!;
  const alias = getModelAlias(model);
  const relay = {
    npm: '@ai-sdk/openai-compatible',
    models: { [alias]: { options: { reasoningEffort } } },
    options: { baseURL: url, apiKey: token },
  };
  const config = {
    ...{ share: 'disabled', snapshot: false, formatter: false, lsp: false },
    enabled_providers: ['relay'],
    provider: { relay },
    permission: buildPermissionRules(plan),
  };
  return {
    args: [
      ...['run', '--format', 'json', '--pure', `--model=relay/${alias}`],
      // Without a title it asks the model for one.
      plan.resume ? `--session=${plan.resume}` : '--title=bxshef',
    ],
    env: {
      ...ISOLATION_VARIABLES,
      ...(outputLimit && { [OUTPUT_LIMIT_VARIABLE]: outputLimit }),
      OPENCODE_CONFIG_CONTENT: JSON.stringify(config),
    },
    input: plan.prompt,
  };
}

/**
 * OpenCode chooses a prompt, tools and a reasoning effort for OpenAI's models by the lowercase substring "gpt", which
 * `bitrixgpt-5.6` contains too. Such a name is given to it in another case, and the adapter restores it.
 */
export function getModelAlias(model: string): string {
  return model.replace(/(?<=[a-z])(?<!chat)gpt/g, 'GPT');
}

/**
 * Builds the `permission` config. The last matching rule applies, and a fully denied tool is not offered to the model.
 */
function buildPermissionRules({
  permissions: { skills, edit, commands },
  sandboxed,
  readOnly,
}: SessionPlan): Record<string, PermissionRule> {
  // `invalid` reports a malformed call to the model. Denying `doom_loop` would end a session at the third identical
  // call.
  const tools = ['read', 'glob', 'grep', 'invalid', 'doom_loop'];
  if (skills) tools.push('skill');
  if (sandboxed) tools.push('external_directory');
  const rules: Record<string, PermissionRule> = buildRuleWithExceptions('deny', tools);
  const readOnlyPatterns = readOnly.map((readOnlyPath) => `${readOnlyPath}/*`);
  if (edit) rules.edit = buildRuleWithExceptions('allow', readOnlyPatterns);
  if (commands.length === 0) return rules;
  // OpenCode has no built-in list of safe commands: an allowlist denies even `ls`. So allow the whole shell in the
  // sandbox.
  if (sandboxed || commands === 'any') return { ...rules, bash: 'allow' };
  const commandPatterns = commands.map((command) => `${command}*`);
  return { ...rules, bash: buildRuleWithExceptions('deny', commandPatterns) };
}

function buildRuleWithExceptions(
  decision: PermissionDecision,
  exceptions: string[],
): Record<string, PermissionDecision> {
  const opposite = decision === 'allow' ? 'deny' : 'allow';
  return { '*': decision, ...Object.fromEntries(exceptions.map((pattern) => [pattern, opposite])) };
}
