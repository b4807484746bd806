import {
  toArrayOrEmpty,
  toRecordOrEmpty,
  toOptionalString,
  toStringOrEmpty,
  type JsonObject,
} from '../core/records.js';

/** Converts a Chat Completions request to a non-streaming Responses request. */
export function toResponsesRequest(request: JsonObject): JsonObject {
  const { model, messages, tools, tool_choice: toolChoice, temperature, reasoning_effort: effort } = request;
  return {
    model,
    input: toArrayOrEmpty(messages).map(toRecordOrEmpty).flatMap(toInputItems),
    // Unlike Chat Completions, this API defaults to strict schemas and to storing the conversation.
    tools:
      tools &&
      toArrayOrEmpty(tools).map((tool) => ({
        type: 'function',
        ...toRecordOrEmpty(toRecordOrEmpty(tool).function),
        strict: false,
      })),
    store: false,
    tool_choice: toOptionalString(toolChoice),
    temperature,
    reasoning: effort && { effort },
    max_output_tokens: request.max_completion_tokens ?? request.max_tokens,
  };
}

function toInputItems({ role, content, tool_calls: toolCalls, tool_call_id: callId }: JsonObject): JsonObject[] {
  const converted = Array.isArray(content)
    ? content.map((part) => toContentPart(toRecordOrEmpty(part), role))
    : content;
  if (role === 'tool') return [{ type: 'function_call_output', call_id: callId, output: converted }];
  const calls = toArrayOrEmpty(toolCalls)
    .map(toRecordOrEmpty)
    .map((call) => ({ type: 'function_call', call_id: call.id, ...toRecordOrEmpty(call.function) }));
  return converted ? [{ role, content: converted }, ...calls] : calls;
}

function toContentPart(part: JsonObject, role: unknown): JsonObject {
  if (part.type === 'image_url') return { type: 'input_image', image_url: toRecordOrEmpty(part.image_url).url };
  if (part.type === 'file') return { type: 'input_file', ...toRecordOrEmpty(part.file) };
  return { type: role === 'assistant' ? 'output_text' : 'input_text', text: part.text };
}

/** Converts a Responses result to a chat completion. A body with no `output` gives no choices. */
export function toChatCompletion(response: JsonObject): JsonObject & { choices: JsonObject[] } {
  const items = toArrayOrEmpty(response.output).map(toRecordOrEmpty);
  const parts = items
    .filter(({ type }) => type === 'message')
    .flatMap(({ content }) => toArrayOrEmpty(content).map(toRecordOrEmpty));
  const toolCalls = items
    .filter(({ type }) => type === 'function_call')
    .map((call, index) => ({
      index,
      id: call.call_id,
      type: 'function',
      function: { name: call.name, arguments: call.arguments },
    }));
  const message = {
    role: 'assistant',
    content: parts.map(({ text }) => toStringOrEmpty(text)).join(''),
    refusal: parts.find(({ type }) => type === 'refusal')?.refusal,
    tool_calls: toolCalls,
  };
  const usage = toRecordOrEmpty(response.usage);
  const choice = { index: 0, message, finish_reason: getFinishReason(response, toolCalls.length > 0) };
  return {
    id: response.id,
    model: response.model,
    choices: Array.isArray(response.output) ? [choice] : [],
    usage: {
      prompt_tokens: usage.input_tokens,
      prompt_tokens_details: usage.input_tokens_details,
      completion_tokens: usage.output_tokens,
    },
  };
}

function getFinishReason(
  { status = 'completed', incomplete_details: details }: JsonObject,
  hasToolCalls: boolean,
): string {
  if (status === 'completed') return hasToolCalls ? 'tool_calls' : 'stop';
  const { reason } = toRecordOrEmpty(details);
  if (reason === 'max_output_tokens') return 'length';
  return reason === 'content_filter' ? reason : 'error';
}
