import { existsSync } from 'node:fs';
import path from 'node:path';
import { MODEL_CALL_MARKER_VARIABLE } from '../../core/model-call-marker.js';
import { TempDirectory } from '../../core/temp-directory.js';
import { canListConnections, hasRemoteConnection } from './connections.js';
import { runShell, type ShellOptions, type ShellResult } from './run.js';

const CONNECTION_POLL_MS = 100;

/** Runs shell commands, and detects from what they do whether they can cost money. */
export class PaidCallDetector {
  constructor(
    public isPaid: boolean,
    /** Polling takes CPU time from a timed check, so it is off once the check has been classified. */
    private readonly pollsConnections: boolean,
  ) {}

  /**
   * Runs `command` and updates `isPaid`. A nested bxshef reports model calls through the marker file; other executables
   * are detected by their connections.
   */
  async run(command: string, options: ShellOptions): Promise<ShellResult> {
    if (this.isPaid) return runShell(command, options);
    using directory = new TempDirectory('marker');
    const marker = path.join(directory.path, 'model-call');
    const env = { ...options.env, [MODEL_CALL_MARKER_VARIABLE]: marker };
    let nextPollTime = 0;
    const onPoll = (pid: number): void => {
      if (this.isPaid || performance.now() < nextPollTime) return;
      this.isPaid = canListConnections() ? hasRemoteConnection(pid, env) : Object.keys(env).some(isApiKeyVariable);
      nextPollTime = performance.now() + CONNECTION_POLL_MS;
    };
    const result = await runShell(command, { ...options, env, onPoll: this.pollsConnections ? onPoll : undefined });
    this.isPaid ||= existsSync(marker);
    return result;
  }
}

const isApiKeyVariable = (name: string): boolean => name.endsWith('_API_KEY');
