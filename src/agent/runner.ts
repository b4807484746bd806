import { mkdirSync } from 'node:fs';
import path from 'node:path';
import { markModelCall } from '../core/model-call-marker.js';
import { computeSum } from '../core/numbers.js';
import { combineSignals } from '../core/signals.js';
import { TempDirectory } from '../core/temp-directory.js';
import { redactSecrets } from '../models/secrets.js';
import { startRelay } from '../sandbox/relay.js';
import { detectPromptTruncation } from './prompt-truncation.js';
import type { AgentEvent } from './events.js';
import { UsageLimiter, countTotalTokens } from './usage-limiter.js';
import { createSandboxLauncher, createHostLauncher, type AgentLauncher, type WorkspaceAccess } from './launchers.js';
import type { PreparedAgent } from './prepare.js';
import { streamOutput } from './process.js';
import { summarizeSession, type SessionObservations, type AgentSession } from './session.js';
import type { SessionLimits, SessionOptions } from './types.js';

export interface AgentRunnerOptions extends WorkspaceAccess, SessionOptions {}

export interface SessionHooks {
  /** On abort, the processes are killed and the signal's reason is thrown. */
  signal?: AbortSignal;
  /** Receives each line of the agent's output, with secrets redacted, for a transcript. */
  onLine?: (line: string) => void;
  /** Stops the session immediately at the first event for which it returns true. */
  shouldStop?: (event: AgentEvent) => boolean;
}

/** Replaces the cost limit for an agent that reports no cost: about 100 turns of an average conversation. */
const DEFAULT_TOKEN_LIMIT = 5_000_000;

/** Runs an agent's sessions in one workspace, with a temporary home directory that lasts until `close`. */
export class AgentRunner implements Disposable {
  readonly sessions: AgentSession[] = [];
  readonly limits: SessionLimits;
  private readonly directory = new TempDirectory('runner');
  private readonly launcher: AgentLauncher;
  private readonly secrets: readonly string[];

  constructor(
    private readonly agent: PreparedAgent,
    private readonly options: AgentRunnerOptions,
  ) {
    const { route, connection, sandboxed, enforcesLimits } = agent;
    const { limits } = options;
    this.limits = { ...limits, tokens: limits.tokens ?? (enforcesLimits ? undefined : DEFAULT_TOKEN_LIMIT) };
    const headers = Object.values(route?.headers ?? {}).map((value) => value.replace(/^Bearer /, ''));
    this.secrets = [...headers, ...(connection.loginSecrets ?? [])];
    mkdirSync(path.join(this.directory.path, 'home/tmp'), { recursive: true });
    this.launcher = (sandboxed ? createSandboxLauncher : createHostLauncher)(agent, options, this.directory.path);
  }

  /** The input and output tokens of all sessions so far. */
  get tokens(): number {
    return computeSum(this.sessions.map(({ usage }) => countTotalTokens(usage)));
  }

  /** Runs one session, which resumes the conversation of the previous one. */
  async runSession(prompt: string, { signal, onLine, shouldStop }: SessionHooks = {}): Promise<AgentSession> {
    const { agent, launcher, options } = this;
    const limits = this.getRemainingLimits();
    const redactText = (text: string): string => redactSecrets(text, this.secrets);
    const events: AgentEvent[] = [];
    const killController = new AbortController();
    const onEvent = (event: AgentEvent): void => {
      if (killController.signal.aborted) return;
      events.push(event);
      if (event.type === 'fault' || shouldStop?.(event)) killController.abort('stopped');
      if (event.type === 'request') agent.parseRequestEvents?.(event.body).forEach(onEvent);
    };
    const handleLine = (rawLine: string): void => {
      const line = redactText(rawLine);
      onLine?.(line);
      agent.parseEvents(line).forEach(onEvent);
    };

    signal?.throwIfAborted();
    markModelCall(agent.env);
    const { route, api } = agent;
    const limiter = route && new UsageLimiter(agent, limits, onEvent);
    using relay =
      limiter &&
      (await startRelay({ ...route, api, interceptor: limiter, redact: redactText, socketPath: launcher.relaySocket }));
    const timer = limits.seconds && setTimeout(() => killController.abort('timeout'), limits.seconds * 1000);
    try {
      const command = agent.connection.buildCommand({
        ...launcher.paths,
        prompt,
        permissions: options.permissions,
        limits,
        readOnly: Object.keys(options.readOnly ?? {}),
        sandboxed: agent.sandboxed,
        relay: relay && { url: `http://127.0.0.1:${relay.port ?? launcher.relayPort}`, token: relay.token },
        resume: this.sessions.at(-1)?.id,
      });
      const exit = await streamOutput(
        launcher.start(command),
        handleLine,
        combineSignals(killController.signal, signal),
        agent.env,
      );
      signal?.throwIfAborted();
      const killReason = killController.signal.reason as SessionObservations['killReason'];
      const truncationFailure =
        limiter && this.sessions.length === 0 ? await detectPromptTruncation(agent, limiter, signal) : undefined;
      const session = summarizeSession(agent, {
        ...exit,
        events,
        limiter,
        truncationFailure,
        killReason,
        errorOutput: redactText(exit.errorOutput),
      });
      this.sessions.push(session);
      return session;
    } finally {
      clearTimeout(timer);
    }
  }

  close(): void {
    this.directory[Symbol.dispose]();
  }

  [Symbol.dispose](): void {
    this.close();
  }

  private getRemainingLimits(): SessionLimits {
    const { limits } = this;
    return {
      ...limits,
      costUsd: limits.costUsd && limits.costUsd - (this.sessions.at(-1)?.costUsd ?? 0),
      tokens: limits.tokens && limits.tokens - this.tokens,
    };
  }
}
