import OpenAI, { APIError } from 'openai';
import { t } from '../core/messages.js';
import {
  toArrayOrEmpty,
  toOptionalNumber,
  toRecordOrEmpty,
  toOptionalString,
  type JsonObject,
} from '../core/records.js';
import { ModelError } from './errors.js';
import {
  adaptDialect,
  applyDialect,
  describeDialect,
  createInitialDialect,
  type Dialect,
} from './openai-parameters.js';
import { toChatCompletion, toResponsesRequest } from './responses-format.js';
import { stripReasoning } from './text-tool-calls.js';
import { readResponseBody, buildClientOptions } from './transport.js';
import type { UsageRecorder, ModelSettings, Protocol, Reply, ProtocolRequest, Usage } from './types.js';

/** The `finish_reason` values with which compatible servers report a normal stop. Some send none. */
const NORMAL_FINISH_REASON = /^(stop(_sequence)?|eos(_token)?|end(_turn)?|completed?|)$/i;

/** Keeps the whole body of a failure. The SDK keeps only its `error` field, which many compatible servers lack. */
class CompatibleClient extends OpenAI {
  protected override makeStatusError(
    status: number,
    body: object,
    text: string | undefined,
    headers: Headers,
  ): APIError {
    return super.makeStatusError(status, { error: body ?? text }, text, headers);
  }
}

export function createOpenAiProtocol(settings: ModelSettings, { usage, notes }: UsageRecorder): Protocol {
  const client = new CompatibleClient(buildClientOptions(settings));
  let acceptedDialect = createInitialDialect(settings.reasoningEffort);
  const createCompletion = async (
    request: ProtocolRequest,
    dialect: Dialect,
    signal: AbortSignal,
  ): Promise<JsonObject> => {
    const body = applyDialect({ ...buildRequestBody(settings.model, request, dialect) }, dialect);
    const postJson = async (path: string, json: JsonObject): Promise<JsonObject> =>
      toRecordOrEmpty(await readResponseBody(client.post(path, { body: json, signal }), APIError, settings));
    if (dialect.workaround !== 'responses-api') return postJson('/chat/completions', body);
    return toChatCompletion(await postJson('/responses', toResponsesRequest(body)));
  };
  return {
    maxTools: 128,
    warmsCache: false,
    async send(request, signal) {
      for (let dialect = acceptedDialect; ;) {
        try {
          usage.requests++;
          const body = await createCompletion(request, dialect, signal);
          acceptedDialect = dialect;
          for (const note of describeDialect(dialect)) notes.add(note);
          addChatUsage(usage, body.usage);
          return parseReply(body);
        } catch (error) {
          const adapted = error instanceof ModelError && adaptDialect(dialect, error);
          if (!adapted) throw error;
          dialect = adapted;
        }
      }
    },
  };
}

function buildRequestBody(
  model: string,
  request: ProtocolRequest,
  dialect: Dialect,
): OpenAI.ChatCompletionCreateParamsNonStreaming {
  const { system, prompt, images = [], tools, temperature, maxTokens } = request;
  const imageParts = images.map(({ mediaType, data }) => ({
    type: 'image_url' as const,
    image_url: { url: `data:${mediaType};base64,${data.toString('base64')}` },
  }));
  return {
    model,
    messages: [
      ...(system ? [{ role: 'system' as const, content: system }] : []),
      { role: 'user', content: imageParts.length > 0 ? [...imageParts, { type: 'text', text: prompt }] : prompt },
    ],
    tools: tools?.map(({ name, description }) => ({
      type: 'function',
      function: {
        name,
        description,
        parameters: dialect.acceptsEmptySchema ? { type: 'object', properties: {} } : undefined,
      },
    })),
    tool_choice: tools && 'auto',
    temperature,
    max_tokens: maxTokens,
  };
}

function parseReply(body: Record<string, unknown>): Reply {
  const choice = toRecordOrEmpty(toArrayOrEmpty(body.choices)[0]);
  const finishReason = toOptionalString(choice.finish_reason) ?? '';
  if (!choice.message || finishReason === 'error')
    throw new ModelError('busy', t('The endpoint sent HTTP 200 with no answer'));
  const message = toRecordOrEmpty(choice.message);
  const calls = [
    ...toArrayOrEmpty(message.tool_calls).map((call) => toRecordOrEmpty(call).function),
    message.function_call,
  ];
  const toolNames = calls.flatMap((call) => toOptionalString(toRecordOrEmpty(call).name) ?? []);
  const text = toOptionalString(message.content) ?? toArrayOrEmpty(message.content).map(getPartText).join('');
  const interruption = getInterruptionReason(message, finishReason);
  return {
    text,
    toolNames,
    promptTokens: toOptionalNumber(toRecordOrEmpty(body.usage).prompt_tokens),
    hitOutputLimit: finishReason === 'length',
    unfinished: interruption ?? (toolNames.length === 0 ? getIncompleteReason(message, text, finishReason) : undefined),
  };
}

function getInterruptionReason(message: Record<string, unknown>, finishReason: string): string | undefined {
  if (message.refusal) return t("The model's answer was a refusal");
  if (finishReason === 'length') return t("The model's answer was cut at the token limit");
  return finishReason === 'content_filter' ? t("The model's answer was stopped by a content filter") : undefined;
}

/** Returns why a reply without a tool call may be incomplete. Only a complete reply counts as picking no tool. */
function getIncompleteReason(message: Record<string, unknown>, text: string, finishReason: string): string | undefined {
  if (toArrayOrEmpty(message.tool_calls).length > 0 || finishReason === 'tool_calls')
    return t("The model's answer has a tool call with no name");
  if (!NORMAL_FINISH_REASON.test(finishReason))
    return t('The model\'s answer ended with {field} "{value}"', { field: 'finish_reason', value: finishReason });
  if (stripReasoning(text).trim() !== '') return undefined;
  // A server with the wrong parser returns the whole answer, including the tool call, as reasoning.
  if (text.trim() || message.reasoning_content || message.reasoning)
    return t("The model's answer holds nothing but reasoning");
  return finishReason === ''
    ? t("The model's answer is empty, with no {field}", { field: 'finish_reason' })
    : undefined;
}

function getPartText(part: unknown): string {
  return toOptionalString(toRecordOrEmpty(part).text) ?? '';
}

function addChatUsage(total: Usage, reportedUsage: unknown): void {
  const usage = toRecordOrEmpty(reportedUsage);
  total.inputTokens += toOptionalNumber(usage.prompt_tokens) ?? 0;
  total.cachedInputTokens += toOptionalNumber(toRecordOrEmpty(usage.prompt_tokens_details).cached_tokens) ?? 0;
  total.outputTokens += toOptionalNumber(usage.completion_tokens) ?? 0;
}
