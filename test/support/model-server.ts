import { once } from 'node:events';
import { createServer, type IncomingHttpHeaders, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { onTestFinished } from 'vitest';
import {
  sendChatCompletion,
  sendMessagesApiAnswer,
  sendResponsesApiAnswer,
  type ModelAnswer,
} from './model-responses.js';

export const TEST_KEY = 'sk-test-0123456789abcdef';

/** A request to any of the model APIs, normalized to one shape. */
export interface ModelRequest {
  /** The 0-based index in order of arrival. */
  index: number;
  path: string;
  headers: IncomingHttpHeaders;
  // eslint-disable-next-line @typescript-eslint/no-explicit-any
  body: any;
  /** The unparsed body, for searching for text anywhere in it. */
  raw: string;
  system: string;
  /** The last text of the first user message: the phrase or prompt. */
  input: string;
  tools: { name: string; description: string }[];
  /** How many times the model has answered in this conversation. */
  step: number;
  /** What the tools called so far returned. */
  toolResults: { text: string; isError: boolean }[];
}

/** A string is a text answer; an object with `status` sends `body` unchanged; a function writes the response itself. */
export type ScriptedReply =
  | string
  | ModelAnswer
  | { status: number; body?: unknown; headers?: Record<string, string> }
  | ((response: ServerResponse) => void);

export type ModelScript = (request: ModelRequest) => ScriptedReply | Promise<ScriptedReply>;

/**
 * A script that selects no skill, but answers eval's control request with a tool call to show that it can call tools.
 */
export const respondWithNoSkill = ({ input, tools }: ModelRequest): ScriptedReply =>
  input.startsWith('Run the control check') ? { tool: tools[0].name } : 'No skill fits.';

/** A reply that never writes a response. */
export const withholdResponse: ScriptedReply = () => {};

/**
 * Starts scripted Chat Completions and Responses APIs on loopback, closed when the test ends. `env` points bxshef at
 * them.
 */
export async function startOpenAiServer(script: ModelScript) {
  const { origin, ...server } = await startScriptedServer(script, (response, answer, body) =>
    body.input ? sendResponsesApiAnswer(response, answer, body) : sendChatCompletion(response, answer, body),
  );
  const url = `${origin}/v1`;
  return { ...server, url, env: { BXSHEF_EVAL_URL: url, BXSHEF_EVAL_KEY: TEST_KEY, BXSHEF_EVAL_MODEL: 'scripted' } };
}

/** Starts a scripted Messages API on loopback, which streams on request. `env` points bxshef or Claude Code at it. */
export async function startMessagesServer(script: ModelScript) {
  const { origin: url, ...server } = await startScriptedServer(script, sendMessagesApiAnswer);
  return { ...server, url, env: { ANTHROPIC_BASE_URL: url, ANTHROPIC_API_KEY: TEST_KEY } };
}

async function startScriptedServer(script: ModelScript, sendAnswer: typeof sendMessagesApiAnswer) {
  const requests: ModelRequest[] = [];
  const server = createServer(async (incoming, response) => {
    const chunks = await incoming.toArray().catch(() => undefined);
    if (!chunks) return;
    if (incoming.method !== 'POST') return void response.writeHead(404).end();
    const raw = Buffer.concat(chunks).toString();
    const request = {
      index: requests.length,
      path: incoming.url!,
      headers: incoming.headers,
      raw,
      ...parseRequestBody(raw),
    };
    requests.push(request);
    const reply = await script(request);
    if (typeof reply === 'function') return reply(response);
    if (typeof reply === 'string') return sendAnswer(response, { text: reply }, request.body);
    if (!('status' in reply)) return sendAnswer(response, reply, request.body);
    const { status, headers, body = { type: 'error', error: { type: 'api_error', message: 'scripted' } } } = reply;
    response.writeHead(status, { 'content-type': 'application/json', ...headers });
    response.end(typeof body === 'string' ? body : JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const closeServer = () => {
    server.closeAllConnections();
    server.close();
  };
  onTestFinished(closeServer);
  const { port } = server.address() as AddressInfo;
  return { origin: `http://127.0.0.1:${port}`, port, requests, close: closeServer };
}

function parseRequestBody(raw: string) {
  const body = JSON.parse(raw);
  const messages = body.messages ?? toChatMessages(body.input ?? []);
  const toContentBlocks = (content) =>
    typeof content === 'string' ? [{ type: 'text', text: content }] : (content ?? []);
  const extractTexts = (content): string[] => toContentBlocks(content).flatMap((block) => block.text ?? []);
  const getContentsByRole = (role: string) =>
    messages.filter((message) => message.role === role).map(({ content }) => content);
  return {
    body,
    system: [body.system, ...getContentsByRole('system')].flatMap(extractTexts).join('\n'),
    input: extractTexts(getContentsByRole('user')[0]).at(-1) ?? '',
    tools: (body.tools ?? []).map((tool) => tool.function ?? tool),
    step: getContentsByRole('assistant').length,
    toolResults: [
      ...getContentsByRole('user')
        .flatMap(toContentBlocks)
        .filter((block) => block.type === 'tool_result'),
      ...getContentsByRole('tool').map((content) => ({ content })),
    ].map((block) => ({ text: extractTexts(block.content).join('\n'), isError: block.is_error === true })),
  };
}

/** Converts the `items` of a Responses request to chat messages, without Codex's `<environment_context>` item. */
function toChatMessages(items) {
  const getItemRole = ({ type, role }) =>
    type?.endsWith('_output') ? 'tool' : role === 'developer' ? 'system' : (role ?? 'assistant');
  return items
    .filter(({ content }) => !content?.[0]?.text?.startsWith('<environment_context>'))
    .map((item) => ({ role: getItemRole(item), content: item.content ?? item.output }))
    .filter(({ role }, index, messages) => role !== 'assistant' || messages[index - 1]?.role !== 'assistant');
}
