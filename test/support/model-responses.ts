import { randomUUID } from 'node:crypto';
import type { ServerResponse } from 'node:http';

/** An answer of a scripted model: text, a tool call, or text followed by a call. */
export interface ModelAnswer {
  text?: string;
  tool?: string;
  /** The tool's input. A string is for a Responses API tool that takes no JSON. */
  input?: object | string;
  /** Overrides `TOKENS.input`. */
  inputTokens?: number;
  /**
   * Overrides `finish_reason` or `stop_reason`. `cut` is translated to the API's value for reaching the token limit.
   */
  stop?: string;
}

/** Every scripted answer reports this usage. */
const TOKENS = { input: 100, output: 10 };

export function sendChatCompletion(response: ServerResponse, answer: ModelAnswer, request) {
  const { text, tool, input = {}, stop, inputTokens = TOKENS.input } = answer;
  const call = { id: randomUUID(), type: 'function', function: { name: tool, arguments: JSON.stringify(input) } };
  const message = { role: 'assistant', content: text ?? null, tool_calls: tool ? [{ index: 0, ...call }] : undefined };
  const stopFields = { index: 0, finish_reason: stop?.replace(/^cut$/, 'length') ?? (tool ? 'tool_calls' : 'stop') };
  const commonFields = { id: randomUUID(), model: request.model };
  const usage = { prompt_tokens: inputTokens, completion_tokens: TOKENS.output };
  if (!request.stream) {
    return sendJson(response, {
      ...commonFields,
      object: 'chat.completion',
      choices: [{ ...stopFields, message }],
      usage,
    });
  }
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  const emitEvent = (chunk: object) => response.write(`data: ${JSON.stringify({ ...commonFields, ...chunk })}\n\n`);
  emitEvent({ choices: [{ index: 0, delta: message }], usage: null });
  emitEvent({ choices: [{ ...stopFields, delta: {} }], usage: null });
  emitEvent({ choices: [], usage });
  response.end('data: [DONE]\n\n');
}

export function sendResponsesApiAnswer(response: ServerResponse, answer: ModelAnswer, request = { stream: true }) {
  const { text, tool, input = {}, stop, inputTokens = TOKENS.input } = answer;
  const id = `resp_${randomUUID()}`;
  const call =
    typeof input === 'string'
      ? { type: 'custom_tool_call', input }
      : { type: 'function_call', arguments: JSON.stringify(input) };
  const items = [
    ...(text === undefined ? [] : [{ type: 'message', role: 'assistant', content: [{ type: 'output_text', text }] }]),
    ...(tool === undefined ? [] : [{ ...call, name: tool, call_id: randomUUID() }]),
  ];
  const usage = { input_tokens: inputTokens, output_tokens: TOKENS.output, total_tokens: inputTokens + TOKENS.output };
  const details = stop && { reason: stop.replace(/^cut$/, 'max_output_tokens') };
  if (!request.stream) {
    const status = stop ? 'incomplete' : 'completed';
    return sendJson(response, {
      id,
      object: 'response',
      status,
      error: null,
      output: items,
      usage,
      incomplete_details: details,
    });
  }
  const emitEvent = startEventStream(response);
  emitEvent('response.created', { response: { id, usage: null } });
  for (const item of items) emitEvent('response.output_item.done', { item });
  emitEvent(stop ? 'response.incomplete' : 'response.completed', {
    response: { id, usage, incomplete_details: details },
  });
  response.end();
}

export function sendMessagesApiAnswer(
  response: ServerResponse,
  { text, tool, input = {}, stop }: ModelAnswer,
  request,
) {
  const id = randomUUID().replaceAll('-', '');
  const content = [
    ...(text === undefined ? [] : [{ type: 'text', text }]),
    ...(tool === undefined ? [] : [{ type: 'tool_use', id: `toolu_${id}`, name: tool, input }]),
  ];
  const stopFields = {
    stop_reason: stop?.replace(/^cut$/, 'max_tokens') ?? (tool ? 'tool_use' : 'end_turn'),
    stop_sequence: null,
  };
  const usage = { input_tokens: TOKENS.input, output_tokens: TOKENS.output };
  const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: request.model, usage };
  if (!request.stream) return sendJson(response, { ...message, content, ...stopFields });

  const emitEvent = startEventStream(response);
  emitEvent('message_start', { message: { ...message, content: [], stop_reason: null } });
  content.forEach((block, index) => {
    const [emptyBlock, delta] =
      block.type === 'text'
        ? [{ text: '' }, { type: 'text_delta', text }]
        : [{ input: {} }, { type: 'input_json_delta', partial_json: JSON.stringify(input) }];
    emitEvent('content_block_start', { index, content_block: { ...block, ...emptyBlock } });
    emitEvent('content_block_delta', { index, delta });
    emitEvent('content_block_stop', { index });
  });
  emitEvent('message_delta', { delta: stopFields, usage: { output_tokens: TOKENS.output } });
  emitEvent('message_stop');
  response.end();
}

function startEventStream(response: ServerResponse) {
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  return (type: string, data = {}) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`);
}

function sendJson(response: ServerResponse, body: object) {
  response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(body));
}
