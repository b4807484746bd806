import type { Mount } from '../../../sandbox/bubblewrap.js';
import { detectResourceExhaustion, type ExceededLimit } from '../../../sandbox/limits.js';

/** The project's path in the sandbox. An agent sees the same path, so installed dependencies work for both. */
export const WORKSPACE_PATH = '/workspace';
export const MAX_OUTPUT_BYTES = 16 * 1024 * 1024;

export interface ShellCommand {
  /** Run by `sh -c` in `WORKSPACE_PATH`. */
  script: string;
  /** Applied in order; a later mount may be inside an earlier one. */
  mounts: readonly Mount[];
  env: Record<string, string>;
  network: boolean;
  seconds: number;
}

interface CommandOutput {
  stdout: string;
  stderr: string;
}

/** With `abortReason` there is no exit status, and the result is no evidence about the solution. */
export type CommandResult = CommandOutput &
  ({ status: number } | { abortReason: 'time' | 'output' } | { abortReason: 'resource'; exceededLimit: ExceededLimit });

/**
 * Returns the result of a command that exited or was killed by its monitor. If it exceeded a resource limit, `status`
 * is dropped.
 */
export function classifyExit(
  output: CommandOutput,
  status: number,
  detectedLimit: ExceededLimit | undefined,
): CommandResult {
  const exceededLimit =
    detectedLimit ?? (status === 0 ? undefined : detectResourceExhaustion(`${output.stdout}\n${output.stderr}`));
  return exceededLimit ? { ...output, abortReason: 'resource', exceededLimit } : { ...output, status };
}

/** Runs a command in isolation from the host. Throws only if it could not start, or on Ctrl-C. */
export type CommandRunner = (command: ShellCommand) => Promise<CommandResult>;
