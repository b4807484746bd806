import { cpSync, lstatSync, mkdtempSync, existsSync, mkdirSync, writeFileSync } from 'node:fs';
import path from 'node:path';
import { execa } from 'execa';
import { readVariable } from '../core/environment.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { wrapWithPortBridge, type Service } from '../sandbox/bridge.js';
import { startSandboxed } from '../sandbox/bubblewrap.js';
import { TOOLCHAIN } from '../sandbox/toolchain.js';
import type { PreparedAgent } from './prepare.js';
import { PROCESS_OPTIONS, type AgentProcess } from './process.js';
import type { AgentCommand, SessionOptions, SessionPlan, Variables } from './types.js';
import { buildWindowsVariables } from './windows.js';

export interface WorkspaceAccess {
  /** The only host directory that the agent sees. */
  workspace: string;
  /**
   * Read-only mounts: maps a path in the workspace to its source on the host. A source is outside the workspace, so the
   * agent cannot replace it with a symlink. Without the sandbox it is copied in.
   */
  readOnly?: Readonly<Record<string, string>>;
  /** Writable directories inside the read-only mounts, for tool caches. Their contents are discarded. */
  scratch?: readonly string[];
  /** Host directories to mask, even under /usr. Sandbox only. */
  hidden?: readonly string[];
  /** The services that the agent can reach besides the model. Sandbox only. */
  services?: readonly Service[];
}

/** Starts an agent's process, in the sandbox or on the host. */
export interface AgentLauncher {
  /** The paths as the agent's process sees them. */
  paths: Pick<SessionPlan, 'home' | 'workspace' | 'executableRoot'>;
  /**
   * The relay's Unix socket, and the port at which the agent reaches it. If they are undefined, the relay listens on a
   * free port.
   */
  relaySocket?: string;
  relayPort?: number;
  start(command: AgentCommand): AgentProcess;
}

const SANDBOX_WORKSPACE = '/workspace';
const SANDBOX_HOME = '/home/agent';
const SANDBOX_HELPER_DIRECTORY = '/run/agent/bin';
const RELAY_PORT = 8786;

/**
 * Creates a launcher that runs the agent in bubblewrap. `runnerDirectory` is the runner's temporary directory, which
 * contains `home`.
 */
export function createSandboxLauncher(
  agent: PreparedAgent,
  options: WorkspaceAccess & SessionOptions,
  runnerDirectory: string,
): AgentLauncher {
  const { workspace, readOnly = {}, scratch = [], hidden = [], services = [], permissions } = options;
  const cacheMounts = scratch.map((relativePath) => ({
    source: mkdtempSync(path.join(runnerDirectory, 'cache-')),
    target: `${SANDBOX_WORKSPACE}/${relativePath}`,
    writable: true,
  }));
  const relaySocket = path.join(runnerDirectory, 'relay.sock');
  const { root, path: file, helpers } = agent.executable;
  const executableRoot = `/run/agent/${agent.name}`;
  const executablePath = path.join(executableRoot, path.relative(root, file));
  return {
    paths: { home: SANDBOX_HOME, workspace: SANDBOX_WORKSPACE, executableRoot },
    relaySocket,
    relayPort: RELAY_PORT,
    start({ args, env, input }) {
      for (const relativePath of Object.keys(readOnly)) assertNoSymlink(workspace, relativePath);
      const bridge = wrapWithPortBridge(
        [{ port: RELAY_PORT, socketPath: relaySocket }, ...services],
        [executablePath, ...args],
      );
      const mounts = [
        ...TOOLCHAIN.mounts,
        { source: root, target: executableRoot },
        ...helpers.map((helper) => ({ source: helper.path!, target: `${SANDBOX_HELPER_DIRECTORY}/${helper.command}` })),
        { source: path.join(runnerDirectory, 'home'), target: SANDBOX_HOME, writable: true },
        { source: workspace, target: SANDBOX_WORKSPACE, writable: permissions.edit },
        ...Object.entries(readOnly).map(([relativePath, source]) => ({
          source,
          target: `${SANDBOX_WORKSPACE}/${relativePath}`,
        })),
        ...cacheMounts,
        ...bridge.mounts,
      ];
      const sandbox = {
        mounts,
        hidden: [...agent.projectDirectories, ...hidden],
        env: { PATH: `${TOOLCHAIN.PATH}:${SANDBOX_HELPER_DIRECTORY}`, ...buildHomeVariables(SANDBOX_HOME), ...env },
        cwd: SANDBOX_WORKSPACE,
      };
      return startSandboxed(sandbox, bridge.command, agent.env, { ...PROCESS_OPTIONS, input });
    },
  };
}

export function createHostLauncher(
  agent: PreparedAgent,
  { workspace, readOnly = {} }: WorkspaceAccess,
  runnerDirectory: string,
): AgentLauncher {
  const home = path.join(runnerDirectory, 'home');
  markAsProjectRoot(workspace);
  for (const [relativePath, source] of Object.entries(readOnly)) {
    cpSync(source, path.join(workspace, relativePath), { recursive: true });
  }
  const helperDirectories = agent.executable.helpers.flatMap((helper) =>
    helper.path ? [path.dirname(helper.path)] : [],
  );
  const PATH = [readVariable(agent.env, 'PATH') ?? [], helperDirectories].flat().join(path.delimiter);
  return {
    paths: { home, workspace, executableRoot: agent.executable.root },
    start: ({ args, env, input }) =>
      execa(agent.executable.path, args, {
        ...PROCESS_OPTIONS,
        input,
        cwd: workspace,
        env: { PATH, ...buildHomeVariables(home), ...buildWindowsVariables(agent.env, home), ...env },
        extendEnv: false,
      }),
  };
}

function buildHomeVariables(home: string): Variables {
  return { HOME: home, USERPROFILE: home, TMPDIR: path.join(home, 'tmp'), LANG: 'C.UTF-8' };
}

/**
 * Throws if `relativePath` or an ancestor is a symlink. bubblewrap creates mount points before it isolates the host, so
 * it would follow a link left by an earlier session.
 */
function assertNoSymlink(workspace: string, relativePath: string): void {
  for (let currentPath = relativePath; currentPath !== '.'; currentPath = path.dirname(currentPath)) {
    if (!lstatSync(path.join(workspace, currentPath), { throwIfNoEntry: false })?.isSymbolicLink()) continue;
    throw new CannotCheckError(
      t('The agent replaced {path} in its workspace with a link.', { path: currentPath }),
      t('Read its transcript.'),
    );
  }
}

/**
 * Makes `directory` an empty git repository. Agents load skills from every ancestor directory up to a repository's
 * root.
 */
function markAsProjectRoot(directory: string): void {
  if (existsSync(path.join(directory, '.git'))) return;
  for (const name of ['objects', 'refs']) mkdirSync(path.join(directory, '.git', name), { recursive: true });
  writeFileSync(path.join(directory, '.git/HEAD'), 'ref: refs/heads/main\n');
}
