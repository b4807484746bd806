import path from 'node:path';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import type { AgentName } from '../../agent/agents.js';
import { prepareAgent } from '../../agent/prepare.js';
import { AgentRunner } from '../../agent/runner.js';
import { formatRelativePath } from '../../core/paths.js';
import { loadProject } from '../../core/project.js';
import { openRepository } from '../git/repository.js';
import type { ClimbContext } from '../state/types.js';
import { buildProposerBrief, extractLastLine, type ProposerTask } from '../scorers/proposer-brief.js';
import { ProposerError, type Proposer, type ProposerTurn } from '../scorers/proposer.js';
import { WorkingCopy } from './working-copy.js';

export interface AgentProposerChoice {
  name: AgentName;
  sandboxed: boolean;
  model?: string;
  timeoutSeconds: number;
}

const MAX_TURNS = 40;
const MAX_COST_USD = 5;

/**
 * Creates a proposer that runs an agent in a new session, on a new copy of the files, for each turn. Throws if the
 * agent cannot run.
 */
export async function createAgentProposer(
  { name, sandboxed, model, timeoutSeconds }: AgentProposerChoice,
  { env, cwd, signal, onNotice }: ClimbContext,
): Promise<Proposer> {
  const agent = await prepareAgent(name, await loadProject(cwd, env), { model }, { sandboxed });
  const { title } = agent;
  // The agent would load this directory as its own settings and may refuse to edit it, so the copy renames it.
  const originalName = path.posix.dirname(agent.skillsDirectory);
  const renamedDirectory = { original: originalName, alias: originalName.replace('.', 'dot-') };

  async function runAgentTurn(turn: ProposerTurn, task: ProposerTask): Promise<string | undefined> {
    const { scorer } = turn;
    const { climb, root, calls } = turn.view;
    const repositories = await Promise.all(
      climb.repositories.map((repository) => openRepository(path.resolve(root, repository.path), env)),
    );
    using copy = new WorkingCopy(repositories, (file) => scorer.isVisibleToProposer(file), renamedDirectory);
    using runner = new AgentRunner(agent, {
      workspace: copy.directory,
      hidden: [root, ...repositories.map((repository) => repository.root)],
      permissions: { skills: false, edit: task === 'propose', commands: sandboxed ? 'any' : [] },
      limits: { turns: MAX_TURNS, costUsd: MAX_COST_USD, seconds: timeoutSeconds },
    });
    await copy.copyFiles();
    const prompt = `${describeWorkingCopy(formatRelativePath(copy.baseDirectory, root), renamedDirectory)}\n\n${buildProposerBrief(turn, task)}`;
    const session = await calls.spend('proposer', 1, () => runner.runSession(prompt, { signal }));
    if (session.failure?.kind === 'setup') throw session.failure;
    if (session.failure) throw new ProposerError(session.failure.message);
    if (session.ending === 'timeout')
      throw new ProposerError(t('{title} timed out after {timeoutSeconds} s', { title, timeoutSeconds }));
    const skippedFiles = task === 'propose' ? await copy.applyChanges() : [];
    if (skippedFiles.length > 0)
      onNotice?.(
        t('The proposer may not write these, so they are left out: {list}.', {
          list: formatTruncatedList(skippedFiles),
        }),
      );
    return session.ending === 'completed' ? extractLastLine(session.answer) : undefined;
  }

  return {
    callsPerTurn: 1,
    label: sandboxed
      ? t('{title} in a sandbox, on a copy without the holdout', { title })
      : t('{title} on a copy without the holdout, not isolated (--no-sandbox)', { title }),
    propose: async (turn) => ({
      idea: (await runAgentTurn(turn, 'propose')) ?? `An edit that ${title} did not describe`,
    }),
    review: async (turn) => (await runAgentTurn(turn, 'review')) ?? '',
  };
}

function describeWorkingCopy(root: string, renamedDirectory: { original: string; alias: string }): string {
  return [
    'You are improving a project in small measured steps. Nobody is there to answer questions.',
    `The working directory is a copy of some of its tracked files, with no git history${root === '.' ? '' : `; paths below start at ${root}`}.`,
    `A folder named ${renamedDirectory.original} appears as ${renamedDirectory.alias}.`,
  ].join(' ');
}
