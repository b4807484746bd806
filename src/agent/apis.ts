import { t } from '../core/messages.js';
import {
  toArrayOrEmpty,
  toOptionalNumber,
  toRecordOrEmpty,
  toStringOrEmpty,
  type JsonObject,
} from '../core/records.js';
import { ModelError } from '../models/errors.js';
import { addMessagesUsage } from '../models/messages-format.js';
import type { Usage } from '../models/types.js';

/** The parts of a model API that the relay depends on. */
export interface ModelApi {
  /** The paths that are forwarded, relative to the API's base URL. */
  paths: RegExp;
  /** The client's headers that are forwarded, besides those common to all APIs. */
  headers: RegExp;
  /** Whether `request` would make the API access the network on the client's behalf. */
  usesNetwork(request: JsonObject): boolean;
  /** Matches a line that only a complete response has. The relay counts turns by it. */
  lastLine?: RegExp;
  addUsage(total: Usage, reportedUsage: JsonObject): void;
  /** For an API that local servers implement: how to resend a request with a text prefix, to compare token counts. */
  recount?: { path: string; prependText: (request: JsonObject, prefix: string) => JsonObject };
}

const CLIENT_TOOL_TYPES = ['function', 'custom', 'namespace', 'tool_search'];

export const MESSAGES_API: ModelApi = {
  paths: /^\/v1\/messages(\/count_tokens)?(\?beta=true)?$/,
  headers: /^(anthropic-[\w-]+|x-app|x-stainless-[\w-]+|x-claude-[\w-]+)$/,
  usesNetwork: ({ tools, mcp_servers: servers }) =>
    toArrayOrEmpty(servers).length > 0 ||
    toArrayOrEmpty(tools).some((tool) => /^(web_|mcp_|code_execution)/.test(String(toRecordOrEmpty(tool).type))),
  addUsage: addMessagesUsage,
};

export const RESPONSES_API: ModelApi = {
  paths: /^\/responses$/,
  headers: /^(openai-beta|originator|session-id|thread-id|x-client-request-id|x-codex-[\w-]+|x-openai-[\w-]+)$/,
  // Input items can declare tools too.
  usesNetwork: ({ tools, input }) =>
    [tools, ...toArrayOrEmpty(input).map((item) => toRecordOrEmpty(item).tools)].some(hasHostedTool),
  lastLine: /"type":\s*"response\.(completed|incomplete)"/,
  addUsage: (total, usage) => addTokens(total, usage.input_tokens, usage.input_tokens_details, usage.output_tokens),
  recount: {
    path: '/responses',
    prependText: (request, prefix) => ({ ...request, instructions: prefix + toStringOrEmpty(request.instructions) }),
  },
};

export const CHAT_COMPLETIONS_API: ModelApi = {
  paths: /^\/chat\/completions$/,
  headers: /^x-session-(id|affinity)$/,
  usesNetwork: ({ tools, web_search_options: search, plugins }) => hasHostedTool(tools) || Boolean(search ?? plugins),
  lastLine: /"finish_reason":\s*"(?!error)\w/,
  addUsage: (total, usage) =>
    addTokens(total, usage.prompt_tokens, usage.prompt_tokens_details, usage.completion_tokens),
  recount: {
    path: '/chat/completions',
    // Some chat templates allow only one system message.
    prependText(request, prefix) {
      const [first, ...otherMessages] = toArrayOrEmpty(request.messages).map(toRecordOrEmpty);
      return {
        ...request,
        messages: [{ ...first, content: prefix + toStringOrEmpty(first?.content) }, ...otherMessages],
      };
    },
  },
};

export function createIncompleteStreamError(): ModelError {
  return new ModelError('busy', t("The answer is not a whole stream of the model's API"));
}

/** Whether `tools` includes a tool that runs on the server instead of the client. */
function hasHostedTool(tools: unknown): boolean {
  return toArrayOrEmpty(tools)
    .map(toRecordOrEmpty)
    .some(({ type, tools: nestedTools }) => !CLIENT_TOOL_TYPES.includes(String(type)) || hasHostedTool(nestedTools));
}

/** Adds token counts to `total`. In both OpenAI APIs, `input` includes the cached tokens. */
function addTokens(total: Usage, input: unknown, inputDetails: unknown, output: unknown): void {
  total.inputTokens += toOptionalNumber(input) ?? 0;
  total.cachedInputTokens += toOptionalNumber(toRecordOrEmpty(inputDetails).cached_tokens) ?? 0;
  total.outputTokens += toOptionalNumber(output) ?? 0;
}
