import type { AgentName } from '../../agent/agents.js';
import type { AgentEvent, ToolCall } from '../../agent/events.js';
import { captureSkillListing } from '../../agent/listing.js';
import { prepareAgent, type PreparedAgent } from '../../agent/prepare.js';
import { AgentRunner } from '../../agent/runner.js';
import type { AgentSession } from '../../agent/session.js';
import { AGENT_TRAITS } from '../../agent/traits.js';
import type { AgentChoice, SessionOptions } from '../../agent/types.js';
import { t } from '../../core/messages.js';
import type { Project } from '../../core/project.js';
import { combineSignals } from '../../core/signals.js';
import { ModelError } from '../../models/errors.js';
import { requireTrustedUrl } from '../../models/settings.js';
import { Throttle } from '../../models/throttle.js';
import { addUsage, createEmptyUsage } from '../../models/types.js';
import { NONE } from '../../skills/types.js';
import { getAgentConditions } from '../answers/conditions.js';
import type { Candidate, RecordingConditions, Selector } from '../types.js';
import { createProbeWorkspace, type ProbeWorkspace } from './agent-workspace.js';
import { buildListingNotes, getListedDescription } from './listing-notes.js';

export interface AgentSettings {
  name: AgentName;
  project: Project;
  choice: AgentChoice;
  /** The flags that locate the skills. */
  sources: { dir?: string; with?: string[] };
  /** The agent's own default when undefined. */
  model: string | undefined;
  turns: number;
  /** The timeout of each turn. */
  timeoutSeconds: number;
  retries: number;
}

/** Creates a selector that runs a real agent with read-only access to the workspace. */
export async function createAgentSelector(
  settings: AgentSettings,
  candidates: readonly Candidate[],
  concurrency: number,
  signal: AbortSignal | undefined,
): Promise<Selector> {
  const { name, project, choice } = settings;
  const agent = await prepareAgent(name, project, choice, { sandboxed: false, mayUseLogin: true });
  // An agent with no relay sends its key or login to the URL itself.
  if (!agent.route) requireTrustedUrl(project, choice, agent.provider);
  const selector = new AgentSelector(agent, settings, candidates, concurrency);
  try {
    await selector.readListing(signal);
    return selector;
  } catch (error) {
    selector.close();
    throw error;
  }
}

class AgentSelector implements Selector {
  readonly provider: AgentName;
  readonly readsFiles = true;
  readonly usage = createEmptyUsage();
  readonly notes = new Set<string>();
  readonly fingerprint: unknown[];
  readonly conditions: RecordingConditions;
  model: string;
  private readonly options: SessionOptions;
  private readonly throttle: Throttle;
  private readonly workspace: ProbeWorkspace;
  /** Maps each name that the agent accepts to the skill name to report. `readListing` adds the built-in skills. */
  private readonly skillNameByAlias: Map<string, string>;
  /** Skills of the set that the agent did not list, so a call to one may fail. */
  private readonly unlistedSkills = new Set<string>();
  private readonly runners = new Set<AgentRunner>();
  private readonly closeController = new AbortController();
  private hasCalledTool = false;

  constructor(
    private readonly agent: PreparedAgent,
    { project, choice, turns, timeoutSeconds, retries }: AgentSettings,
    private readonly candidates: readonly Candidate[],
    concurrency: number,
  ) {
    const { name, title, connection, executable, skillsDirectory } = agent;
    this.provider = name;
    this.model = connection.model ?? `${title}'s default`;
    this.options = { permissions: { skills: true, edit: false, commands: [] }, limits: { turns } };
    this.throttle = new Throttle({ concurrency, retries, timeoutSeconds: Math.min(timeoutSeconds * turns, 86_400) });
    this.skillNameByAlias = new Map(candidates.map(({ name }) => [name, name]));
    for (const { name, skill } of candidates) this.skillNameByAlias.set(skill.directoryName, name);
    this.conditions = getAgentConditions(AGENT_TRAITS[name].getSetup(project, choice), executable.version);
    this.workspace = createProbeWorkspace(candidates, skillsDirectory);
    const { skillFiles } = this.workspace;
    this.fingerprint = [
      executable.version,
      ...connection.fingerprint(this.options),
      [...this.skillNameByAlias],
      skillFiles,
    ];
    if (choice.reasoningEffort) this.fingerprint.push(choice.reasoningEffort);
  }

  async readListing(signal?: AbortSignal): Promise<void> {
    const listing = await captureSkillListing(this.agent, this.workspace.project, signal);
    for (const note of buildListingNotes(this.agent.title, this.candidates, listing)) this.notes.add(note);
    if (!listing) return;
    for (const name of listing.keys()) this.skillNameByAlias.getOrInsert(name, name);
    for (const candidate of this.candidates) {
      if (getListedDescription(candidate, listing) === undefined) this.unlistedSkills.add(candidate.name);
    }
  }

  pick(input: string, signal?: AbortSignal): Promise<string[]> {
    const abortSignal = combineSignals(signal, this.closeController.signal);
    return this.throttle.run((attemptSignal) => this.probe(input, attemptSignal), abortSignal);
  }

  async canPick(signal?: AbortSignal): Promise<boolean> {
    const controlPrompt = `Run the control check now: open the skill ${this.candidates[0]!.skill.directoryName} with a tool.`;
    if (!this.hasCalledTool) await this.pick(controlPrompt, signal);
    return this.hasCalledTool;
  }

  close(): void {
    this.closeController.abort();
    for (const runner of this.runners) runner.close();
    this.workspace[Symbol.dispose]();
  }

  private async probe(input: string, signal: AbortSignal): Promise<string[]> {
    using runner = new AgentRunner(this.agent, { workspace: this.workspace.project, ...this.options });
    this.runners.add(runner);
    const calls: ToolCall[] = [];
    let pickedSkills: string[] = [];
    const shouldStop = (event: AgentEvent): boolean => {
      if (event.type === 'tool-call') calls.push(event);
      pickedSkills = this.getSkillsPickedByEvent(event, calls);
      // Stop at an API failure: the throttle retries it, and backs off all probes together.
      return pickedSkills.length > 0 || event.type === 'api-failure';
    };
    try {
      const session = await runner.runSession(input, { signal, shouldStop });
      addUsage(this.usage, session.usage);
      this.model = session.model ?? this.model;
      this.hasCalledTool ||= session.actions.length > 0;
      if (session.failure) throw session.failure;
      return pickedSkills.length > 0 ? pickedSkills : this.resolveEmptyPick(session);
    } finally {
      this.runners.delete(runner);
    }
  }

  /**
   * Returns the skills that `event` picks. A listed skill counts at its call; an unlisted one may fail to load, so it
   * counts at the call's result.
   */
  private getSkillsPickedByEvent(event: AgentEvent, calls: readonly ToolCall[]): string[] {
    const resolveNames = (requestedNames: readonly string[] = []): string[] =>
      requestedNames.flatMap((name) => this.skillNameByAlias.get(name) ?? []);
    if (event.type === 'skills-read') return resolveNames(event.skills);
    if (event.type === 'tool-call') return resolveNames(event.skills).filter((name) => !this.unlistedSkills.has(name));
    if (event.type !== 'tool-result' || event.status === 'no-such-skill') return [];
    return resolveNames(event.skills ?? calls.find(({ id }) => id === event.id)?.skills);
  }

  /** Returns `[NONE]`. Throws if the model called a skill that does not exist. */
  private resolveEmptyPick({ actions }: AgentSession): string[] {
    const unknownName = actions
      .flatMap(({ skillsAsked }) => skillsAsked)
      .find((name) => !this.skillNameByAlias.has(name));
    if (unknownName !== undefined)
      throw new ModelError('answer', t('The model called "{name}", which was not offered', { name: unknownName }));
    return [NONE];
  }
}
