import Anthropic from '@anthropic-ai/sdk';
import { t } from '../core/messages.js';
import { toRecordOrEmpty, toOptionalString } from '../core/records.js';
import { ModelError } from './errors.js';
import { addMessagesUsage, countPromptTokens, describeIncompleteStopReason } from './messages-format.js';
import { readResponseBody, buildClientOptions } from './transport.js';
import type { UsageRecorder, ModelSettings, Protocol, Reply, ProtocolRequest } from './types.js';

export function createAnthropicProtocol(settings: ModelSettings, { usage, notes }: UsageRecorder): Protocol {
  const client = new Anthropic(buildClientOptions(settings));
  let acceptsEffort = true;
  const sendRequest: Protocol['send'] = async (request, signal) => {
    const effort = acceptsEffort ? settings.reasoningEffort : undefined;
    try {
      usage.requests++;
      const call = client.messages.create(buildRequestBody(settings.model, request, effort), { signal });
      const body = toRecordOrEmpty(await readResponseBody(call, Anthropic.APIError, settings));
      addMessagesUsage(usage, body.usage);
      return parseReply(body);
    } catch (error) {
      if (!effort || !(error instanceof ModelError) || error.status !== 400) throw error;
      if (!/effort|output_config/.test(error.detail ?? '')) throw error;
      acceptsEffort = false;
      notes.add(t('The model rejects the effort "{effort}", so none was sent.', { effort }));
      return sendRequest(request, signal);
    }
  };
  return { maxTools: Infinity, warmsCache: true, send: sendRequest };
}

/**
 * Builds a Messages request. Sets no temperature and only the `auto` tool choice: newer models reject other values, and
 * only `auto` allows no call.
 */
function buildRequestBody(
  model: string,
  request: ProtocolRequest,
  effort: string | undefined,
): Anthropic.MessageCreateParamsNonStreaming {
  const { system, prompt, images = [], tools, maxTokens } = request;
  const imageBlocks = images.map(({ mediaType, data }) => ({
    type: 'image' as const,
    source: { type: 'base64' as const, media_type: mediaType, data: data.toString('base64') },
  }));
  return {
    model,
    max_tokens: maxTokens,
    output_config: effort ? { effort: effort as Anthropic.OutputConfig['effort'] } : undefined,
    tools: tools?.map(({ name, description }) => ({
      name,
      description,
      input_schema: { type: 'object', properties: {} },
    })),
    tool_choice: tools && { type: 'auto' },
    // The cached prefix is the tools, then the system prompt, so this breakpoint covers everything but the user prompt.
    system: system ? [{ type: 'text', text: system, cache_control: { type: 'ephemeral' } }] : undefined,
    messages: [
      { role: 'user', content: imageBlocks.length > 0 ? [...imageBlocks, { type: 'text', text: prompt }] : prompt },
    ],
  };
}

function parseReply(body: Record<string, unknown>): Reply {
  if (!Array.isArray(body.content)) throw new ModelError('busy', t('The endpoint sent HTTP 200 with no answer'));
  const blocks = body.content.map(toRecordOrEmpty);
  const toolNames = blocks.flatMap((block) => (block.type === 'tool_use' ? (toOptionalString(block.name) ?? []) : []));
  const text = blocks.map((block) => (block.type === 'text' ? (toOptionalString(block.text) ?? '') : '')).join('');
  const stopReason = toOptionalString(body.stop_reason);
  const unfinished =
    describeIncompleteStopReason(stopReason) ??
    (toolNames.length === 0 ? getIncompleteReason(text, stopReason) : undefined);
  return {
    text,
    toolNames,
    promptTokens: countPromptTokens(body.usage),
    hitOutputLimit: stopReason === 'max_tokens',
    unfinished,
  };
}

/** Returns why a reply without a tool call may be incomplete. Only a complete reply counts as picking no tool. */
function getIncompleteReason(text: string, stopReason: string | undefined): string | undefined {
  if (stopReason === 'tool_use') return t("The model's answer has a tool call with no name");
  if (!stopReason)
    return text.trim() === '' ? t("The model's answer is empty, with no {field}", { field: 'stop_reason' }) : undefined;
  return stopReason === 'end_turn' || stopReason === 'stop_sequence'
    ? undefined
    : t('The model\'s answer ended with {field} "{value}"', { field: 'stop_reason', value: stopReason });
}
