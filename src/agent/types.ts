import type { Environment } from '../core/environment.js';
import type { Fetch } from '../core/http.js';
import type { Project } from '../core/project.js';
import type { ModelChoice } from '../models/settings.js';
import type { Provider } from '../models/types.js';
import type { ModelApi } from './apis.js';
import type { AgentEvent } from './events.js';

export type Variables = Record<string, string>;

/** The adapter for one coding agent. `AgentRunner` runs any of them. */
export interface Agent {
  title: string;
  npmPackage: string;
  /** The environment variable that overrides the executable on `PATH`. */
  executableVariable: string;
  /** The directory in a project from which the agent loads skills. */
  skillsDirectory: string;
  /** The model API that the agent uses and the relay forwards. */
  api: ModelApi;
  /** The provider whose models implement `api`. */
  provider: Provider;
  /** True if the agent enforces its own turn and cost limits. Otherwise the relay enforces turn and token limits. */
  enforcesLimits: boolean;
  /** Resolves the files needed to run `executablePath`. Absent if that file is self-contained. */
  resolveInstallation?: (executablePath: string, env: Environment) => AgentInstallation;
  connect: (project: Project, choice: AgentChoice) => AgentConnection;
  /** Parses one line of the agent's output. An unrecognized line gives no events. */
  parseEvents: (line: string) => AgentEvent[];
  /** Extracts events about the latest calls from a model request, for an agent whose output omits some. */
  parseRequestEvents?: (request: Record<string, unknown>) => AgentEvent[];
  /** Parses the skill listing in one string of a model request. Returns an empty map if it has none. */
  parseListing: (text: string) => SkillListing;
  /** Parses the user's requests from a stored session. Returns undefined if `text` is not this agent's transcript. */
  readTranscript: (text: string) => TypedRequest[] | undefined;
}

export interface AgentInstallation {
  /** The native executable, not a launcher script. */
  path: string;
  /** The file or directory that contains the executable and its bundled dependencies. */
  root: string;
  /** Other executables that it runs, each with a directory to search after `PATH`. */
  helpers: { command: string; systemPackage: string; fallbackDirectory: string }[];
}

/**
 * Maps each skill's name, including built-in skills, to the description that the model receives. It is empty if only
 * the name is listed.
 */
export type SkillListing = ReadonlyMap<string, string>;

/** A user's request, and the first skill that the agent loaded before the next request. */
export interface TypedRequest {
  request: string;
  skill?: string;
}

/** The options from the flags. `configured` has the config's values, which the environment overrides. */
export interface AgentChoice extends ModelChoice {
  configured?: Pick<ModelChoice, 'model' | 'url'>;
}

/** An agent's model and credentials. Creating a connection needs no key; using it does. */
export interface AgentConnection {
  /** If undefined, the agent uses its default model. */
  model: string | undefined;
  /** The source of the key, for error messages. */
  keySource: string;
  /** Resolves the relay's upstream. Throws if there is no key. */
  route: () => RelayUpstream;
  /**
   * The secrets to redact. Set only if the agent can reach its model without a relay, with a stored login or a cloud
   * account.
   */
  loginSecrets?: readonly string[];
  /** Returns all the settings that affect an answer. */
  fingerprint: (options: SessionOptions) => unknown[];
  buildCommand: (plan: SessionPlan) => AgentCommand;
}

/**
 * The URL, headers and `fetch` with which the relay reaches the model. Contains the API key: never print or store it.
 */
export interface RelayUpstream {
  upstream: URL;
  headers: Variables;
  fetch: Fetch;
}

/** Reading the workspace is always allowed. */
export interface AgentPermissions {
  /** If false, no skills are listed to the model. */
  skills: boolean;
  edit: boolean;
  /** The prefixes of the commands to allow. Use `any` only in the sandbox. An agent's own rules may allow more. */
  commands: 'any' | readonly string[];
}

export interface SessionLimits {
  /** For each session. */
  turns: number;
  seconds?: number;
  /** Totals for all sessions of a runner. Both are checked between replies, so one reply can exceed them. */
  costUsd?: number;
  tokens?: number;
}

export interface SessionOptions {
  permissions: AgentPermissions;
  limits: SessionLimits;
}

/** One session, with every path as the agent will see it. */
export interface SessionPlan extends SessionOptions {
  prompt: string;
  home: string;
  workspace: string;
  executableRoot: string;
  /** Read-only paths in the workspace. The sandbox enforces this; without it, the agent's own rules must. */
  readOnly: readonly string[];
  sandboxed: boolean;
  /** Absent if the agent uses its own login. */
  relay?: { url: string; token: string };
  /** The id of the session that this one continues. */
  resume?: string;
}

export interface AgentCommand {
  args: string[];
  /** Added to the launcher's variables: the home directory, the temporary directory and `PATH`. */
  env: Variables;
  /**
   * The prompt, escaped so that it reaches the model as text. It is sent on stdin, so it cannot be parsed as a flag.
   */
  input: string;
}
