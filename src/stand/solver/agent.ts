import { appendFileSync } from 'node:fs';
import path from 'node:path';
import type { PreparedAgent } from '../../agent/prepare.js';
import { AgentRunner } from '../../agent/runner.js';
import type { AgentSession } from '../../agent/session.js';
import type { SessionLimits } from '../../agent/types.js';
import { startReceiver, type Receiver } from '../../feedback/receiver/start.js';
import type { ModelError } from '../../models/errors.js';
import { TempDirectory } from '../../core/temp-directory.js';
import { readDirectoryTree } from '../files/read-directory.js';
import { rewriteFeedbackUrl } from '../workspace/feedback-url.js';
import { prefixPaths, writeFiles, type Files } from '../files/files.js';
import { buildSolverTrace } from './trace.js';
import type { Assignment, Conversation, Solver } from './types.js';

export interface AgentSolverOptions {
  agent: PreparedAgent;
  skills: Files;
  /** The author's directories, which the sandbox hides. */
  hidden: readonly string[];
  limits: SessionLimits;
  signal: AbortSignal | undefined;
}

const FEEDBACK_PORT = 8787;

export function createAgentSolver(options: AgentSolverOptions): Solver {
  const { connection, executable } = options.agent;
  /** An invalid key fails every session, so none is started after the first such failure. */
  let setupError: ModelError | undefined;
  return {
    // The default model depends on the agent's version.
    identity: connection.model ?? `the default of ${executable.version}`,
    begin(assignment) {
      if (setupError) return Promise.reject(setupError);
      return startConversation(
        assignment,
        options,
        ({ failure }) => (setupError ??= failure?.kind === 'setup' ? failure : undefined),
      );
    },
  };
}

async function startConversation(
  assignment: Assignment,
  options: AgentSolverOptions,
  onSession: (session: AgentSession) => void,
): Promise<Conversation> {
  const { agent, limits, signal } = options;
  const tempDirectory = new TempDirectory('solver');
  const root = tempDirectory.path;
  const workspace = path.join(root, 'workspace');
  let receiver: Receiver | undefined;
  let runner: AgentRunner | undefined;
  const closeConversation = async (): Promise<void> => {
    await receiver?.close();
    runner?.close();
    tempDirectory[Symbol.dispose]();
  };
  try {
    const socketPath = path.join(root, 'feedback.sock');
    receiver = await openReceiver(path.join(assignment.dir, 'tickets'), agent.sandboxed ? socketPath : undefined);
    const url = `http://127.0.0.1:${receiver.port ?? FEEDBACK_PORT}/feedback`;
    const { skills, commands } = rewriteFeedbackUrl(url, options.skills);
    writeFiles(workspace, assignment.workspace.files, assignment.workspace.directories);
    const readOnly = prepareReadOnlyMounts(path.join(root, 'given'), assignment, skills, agent.skillsDirectory);
    runner = new AgentRunner(agent, {
      workspace,
      readOnly,
      scratch: assignment.workspace.scratch,
      hidden: options.hidden,
      services: [{ port: FEEDBACK_PORT, socketPath }],
      permissions: {
        skills: true,
        edit: true,
        commands: agent.sandboxed ? 'any' : commands,
      },
      limits,
    });
    const onLine = (line: string): void => appendFileSync(path.join(assignment.dir, 'transcript.jsonl'), `${line}\n`);
    const sendPrompt: Conversation['sendPrompt'] = async (prompt) => {
      onSession(await runner!.runSession(prompt, { signal, onLine }));
      const { files, skipped } = readSolverFiles(workspace, Object.keys(readOnly));
      const sandbox = agent.sandboxed ? 'bubblewrap' : 'none';
      return { files, report: { ...buildSolverTrace(runner!), tickets: receiver!.tickets(), skipped, sandbox } };
    };
    return { sendPrompt, close: closeConversation };
  } catch (error) {
    await closeConversation();
    throw error;
  }
}

/** Starts a receiver for one attempt, so that no ticket can come from an earlier or a parallel task. */
async function openReceiver(dataDirectory: string, socketPath: string | undefined): Promise<Receiver> {
  const options = { dataDir: dataDirectory, settings: { retentionDays: 0, ratePerAddress: 0, rateTotal: 0 } };
  if (socketPath) return startReceiver({ ...options, listen: { socketPath } });
  return startReceiver({ ...options, listen: { port: FEEDBACK_PORT } }).catch(() => startReceiver(options));
}

/** Writes the skills to `directory`, and returns the read-only mounts keyed by workspace path. */
function prepareReadOnlyMounts(
  directory: string,
  { workspace, mode }: Assignment,
  skills: Files,
  skillsDirectory: string,
): Record<string, string> {
  // The whole settings directory is read-only, so that the solver cannot add settings with hooks beside the skills.
  const { dir: settingsDirectory, base } = path.posix.parse(skillsDirectory);
  writeFiles(directory, mode === 'b' ? prefixPaths(base, skills) : new Map());
  return { ...workspace.readOnly, [settingsDirectory]: directory };
}

function readSolverFiles(workspace: string, mountPoints: readonly string[]): { files: Files; skipped: string[] } {
  const { files, skipped } = readDirectoryTree(workspace, (name) => !mountPoints.includes(name));
  return { files: new Map(files.map((file) => [file.path, file.content])), skipped };
}
