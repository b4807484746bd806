import { t } from '../core/messages.js';
import { ContextGuard } from './context-guard.js';
import { ModelError, IncompatibleEndpointError } from './errors.js';
import { redactSecrets } from './secrets.js';
import { parseToolCallsFromText, stripReasoning } from './text-tool-calls.js';
import { Throttle } from './throttle.js';
import { mapToolsByApiName } from './tool-names.js';
import { DEFAULT_CONCURRENCY, createEmptyUsage } from './types.js';
import type {
  CompletionRequest,
  Model,
  ModelSettings,
  PickRequest,
  Protocol,
  Provider,
  Reply,
  ProtocolRequest,
  Tool,
} from './types.js';

/** Leaves enough output tokens for a model that reasons before it answers. */
const PICK_MAX_TOKENS = 4096;
const COMPLETION_MAX_TOKENS = 8192;
const MAX_OUTPUT_TOKENS = 32_000;
const OUTPUT_LIMIT_GROWTH = 4;
/**
 * A shorter key is not redacted from completions: a local server's key is often a word, such as `ollama`, that an
 * answer may contain.
 */
const MIN_REAL_KEY_LENGTH = 16;

/**
 * Creates a model client. It loads no SDK and sends nothing until the first call. Calls beyond `concurrency` are
 * queued.
 */
export function openModel(settings: ModelSettings, concurrency: number = DEFAULT_CONCURRENCY): Model {
  return new RemoteModel(settings, concurrency);
}

class RemoteModel implements Model {
  readonly provider: Provider;
  readonly name: string;
  readonly url: string;
  readonly usage = createEmptyUsage();
  readonly notes = new Set<string>();
  // ECMAScript private fields, so that inspecting or serializing this object cannot expose the key.
  readonly #settings: ModelSettings;
  readonly #throttle: Throttle;
  readonly #contextGuard = new ContextGuard();
  readonly #firstCalls = new WeakMap<readonly Tool[], Promise<unknown>>();
  /** The largest raised output limit that a reply needed. Later requests start from it. */
  #raisedOutputLimit = 0;
  #protocol: Promise<Protocol> | undefined;

  constructor(settings: ModelSettings, concurrency: number) {
    ({ provider: this.provider, model: this.name, url: this.url } = settings);
    this.#settings = settings;
    this.#throttle = new Throttle({ ...settings, concurrency });
  }

  complete(request: CompletionRequest, signal?: AbortSignal): Promise<string> {
    const maxTokens = request.maxTokens ?? COMPLETION_MAX_TOKENS;
    return this.sendWithRetries({ ...request, maxTokens }, (reply) => this.extractText(reply), signal);
  }

  async pickTools(request: PickRequest, signal?: AbortSignal): Promise<string[]> {
    const { warmsCache, maxTools } = await this.loadProtocol();
    if (!warmsCache) return this.pickInRounds(request, maxTools, signal);
    const firstCall = this.#firstCalls.get(request.tools);
    if (firstCall) await firstCall.catch(rethrowPermanentFailure);
    const picks = this.pickInRounds(request, maxTools, signal);
    if (!firstCall) this.#firstCalls.set(request.tools, picks);
    return picks;
  }

  /** If there are more than `maxTools` tools, picks within groups, then among the groups' picks. */
  private async pickInRounds(request: PickRequest, maxTools: number, signal?: AbortSignal): Promise<string[]> {
    const groupCount = Math.ceil(request.tools.length / maxTools);
    if (groupCount <= 1) return this.pickOnce(request, signal);
    this.notes.add(
      t('A request holds at most {count} skills, so they competed in groups, then in a final.', { count: maxTools }),
    );
    const groupSize = Math.ceil(request.tools.length / groupCount);
    const winners: string[] = [];
    for (let start = 0; start < request.tools.length; start += groupSize) {
      winners.push(
        ...(await this.pickOnce({ ...request, tools: request.tools.slice(start, start + groupSize) }, signal)),
      );
    }
    if (winners.length <= 1 || winners.length > maxTools) return winners;
    return this.pickOnce({ ...request, tools: request.tools.filter(({ name }) => winners.includes(name)) }, signal);
  }

  private pickOnce({ system, input, tools: requestedTools }: PickRequest, signal?: AbortSignal): Promise<string[]> {
    const toolByAlias = mapToolsByApiName(requestedTools);
    const tools = [...toolByAlias].map(([name, { description }]) => ({ name, description }));
    const request = { system, prompt: input, tools, temperature: 0, maxTokens: PICK_MAX_TOKENS };
    return this.sendWithRetries(request, (reply) => this.extractPicks(reply, toolByAlias), signal);
  }

  /**
   * Sends a request, raising `maxTokens` if the reply is truncated. `parseReply` runs inside the attempt, so a reply
   * that it rejects is retried.
   */
  private async sendWithRetries<T>(
    originalRequest: ProtocolRequest,
    parseReply: (reply: Reply) => T,
    signal?: AbortSignal,
  ): Promise<T> {
    const protocol = await this.loadProtocol();
    const request = { ...originalRequest };
    for (;;) {
      const result = await this.#throttle.run(async (attemptSignal) => {
        request.maxTokens = Math.max(request.maxTokens, this.#raisedOutputLimit);
        const reply = await this.sendAndCheckContext(protocol, request, attemptSignal);
        if (reply.hitOutputLimit && request.maxTokens < MAX_OUTPUT_TOKENS) return undefined;
        // An incomplete reply's tool call is unreliable too: a truncated name can equal another tool's name.
        if (reply.unfinished) throw new ModelError('answer', this.redactKey(reply.unfinished));
        return { value: parseReply(reply) };
      }, signal);
      if (result) {
        if (request.maxTokens > originalRequest.maxTokens)
          this.#raisedOutputLimit = Math.max(this.#raisedOutputLimit, request.maxTokens);
        return result.value;
      }
      request.maxTokens = Math.min(request.maxTokens * OUTPUT_LIMIT_GROWTH, MAX_OUTPUT_TOKENS);
    }
  }

  private async sendAndCheckContext(protocol: Protocol, request: ProtocolRequest, signal: AbortSignal): Promise<Reply> {
    const reply = await protocol.send(request, signal);
    const { system = '', prompt, tools } = request;
    await this.#contextGuard.check(JSON.stringify([system, prompt, tools]), reply.promptTokens, async (prefix) => {
      return (await protocol.send({ ...request, system: prefix + system }, signal)).promptTokens;
    });
    return reply;
  }

  private extractText(reply: Reply): string {
    const text = stripReasoning(reply.text);
    if (text.trim() === '') throw new ModelError('answer', t("The model's answer is empty"));
    return (this.#settings.key?.length ?? 0) < MIN_REAL_KEY_LENGTH ? text : this.redactKey(text);
  }

  private extractPicks({ text, toolNames }: Reply, toolByAlias: ReadonlyMap<string, Tool>): string[] {
    const calledNames =
      toolNames.length > 0 ? toolNames : parseToolCallsFromText(text, (name) => toolByAlias.has(name));
    const picks = calledNames.map((name) => {
      const tool = toolByAlias.get(name) ?? toolByAlias.get(name.replace(/^functions\./, ''));
      if (tool) return tool.name;
      if (name === '') throw new ModelError('answer', t('The model wrote a malformed tool call'));
      throw new ModelError(
        'answer',
        t('The model called "{name}", which was not offered', { name: this.redactKey(name).slice(0, 80) }),
      );
    });
    if (picks.length === 0 && text.trim() === '') {
      this.notes.add(t('Some answers had no call and no text, and count as <none>.'));
    }
    if (picks.length > 0 && toolNames.length === 0) {
      this.notes.add(t("Tool calls came back as text and were read from there; check the server's tool-call parser."));
    }
    return [...new Set(picks)];
  }

  private redactKey(text: string): string {
    return redactSecrets(text, [this.#settings.key]);
  }

  private loadProtocol(): Promise<Protocol> {
    return (this.#protocol ??=
      this.provider === 'openai'
        ? import('./openai.js').then(({ createOpenAiProtocol }) => createOpenAiProtocol(this.#settings, this))
        : import('./anthropic.js').then(({ createAnthropicProtocol }) =>
            createAnthropicProtocol(this.#settings, this),
          ));
  }
}

function rethrowPermanentFailure(error: unknown): void {
  if (error instanceof IncompatibleEndpointError || (error instanceof ModelError && error.kind === 'setup'))
    throw error;
}
