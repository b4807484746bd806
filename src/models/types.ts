import type { Fetch } from '../core/http.js';

export const DEFAULT_CONCURRENCY = 8;

export type Provider = 'openai' | 'anthropic';

/** Contains the API key: never print or store it. */
export interface ModelSettings {
  provider: Provider;
  model: string;
  url: string;
  key: string | undefined;
  fetch: Fetch;
  /** A proxy seldom reaches a local server, and the proxy's error looks like the server's. */
  isLocalBehindProxy?: boolean;
  timeoutSeconds: number;
  retries: number;
  reasoningEffort: string | undefined;
  /** For Anthropic only. */
  workspaceId?: string;
}

export interface Tool {
  /** Any text; a name that the API would refuse is sent under an alias. */
  name: string;
  description: string;
}

export interface PickRequest {
  system: string;
  input: string;
  tools: readonly Tool[];
}

export interface Image {
  mediaType: 'image/png' | 'image/jpeg' | 'image/gif' | 'image/webp';
  data: Buffer;
}

export interface CompletionRequest {
  system?: string;
  prompt: string;
  images?: readonly Image[];
  /** If omitted, the provider's default applies. Never sent to Anthropic. */
  temperature?: number;
  /** The initial output limit. A truncated reply is requested again with a larger one. */
  maxTokens?: number;
}

export interface Usage {
  /** Requests sent, retries included. */
  requests: number;
  /** All input, `cachedInputTokens` included. */
  inputTokens: number;
  cachedInputTokens: number;
  outputTokens: number;
}

/**
 * A model client. Each call retries transient failures, then throws a `ModelError`; it never returns a failure as an
 * answer.
 */
export interface Model {
  readonly provider: Provider;
  readonly name: string;
  readonly url: string;
  /** Running totals. */
  readonly usage: Readonly<Usage>;
  /** Messages for the user on how requests were adapted to this endpoint. */
  readonly notes: ReadonlySet<string>;
  /** Returns the distinct names of the tools that the model calls in one reply, in order. */
  pickTools(request: PickRequest, signal?: AbortSignal): Promise<string[]>;
  complete(request: CompletionRequest, signal?: AbortSignal): Promise<string>;
}

export type ProtocolRequest = CompletionRequest & { tools?: readonly Tool[]; maxTokens: number };

export interface Reply {
  text: string;
  toolNames: string[];
  /** The count that the endpoint reported, if any. */
  promptTokens: number | undefined;
  /** The reply was truncated at `maxTokens`. */
  hitOutputLimit: boolean;
  /** Why the reply is incomplete, or undefined if it is complete. */
  unfinished: string | undefined;
}

/** One provider's wire format. `send` makes a single attempt and expects valid tool names. */
export interface Protocol {
  maxTools: number;
  /** Whether a request should end before others with the same tools start, so that they read its prompt cache. */
  warmsCache: boolean;
  send(request: ProtocolRequest, signal: AbortSignal): Promise<Reply>;
}

/** Accumulates the usage and notes that a protocol reports. */
export interface UsageRecorder {
  usage: Usage;
  notes: Set<string>;
}

export function createEmptyUsage(): Usage {
  return { requests: 0, inputTokens: 0, cachedInputTokens: 0, outputTokens: 0 };
}

export function addUsage(total: Usage, increment: Readonly<Usage>): void {
  for (const field of Object.keys(total) as (keyof Usage)[]) total[field] += increment[field];
}
