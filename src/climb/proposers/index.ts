import { DEFAULT_AGENT, isAgentName } from '../../agent/agents.js';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { requireText } from '../state/settings.js';
import type { ClimbContext } from '../state/types.js';
import { createCommandProposer } from './command-proposer.js';
import type { Proposer, ProposerProfile } from '../scorers/proposer.js';

export interface ProposerChoice {
  /** An agent's name, `model`, or a shell command. */
  proposer?: string;
  proposerModel?: string;
  proposerTimeout: number;
  sandbox: boolean;
}

/** Creates the proposer that `choice` names, and throws if it cannot run. `profile` is set for a climb on skills. */
export async function openProposer(
  context: ClimbContext,
  choice: ProposerChoice,
  profile?: ProposerProfile,
): Promise<Proposer> {
  const proposer = requireText(choice.proposer ?? profile?.defaultProposer ?? DEFAULT_AGENT, '--proposer');
  if (isAgentName(proposer)) {
    const { createAgentProposer } = await import('./agent-proposer.js');
    const { sandbox: sandboxed, proposerModel: model, proposerTimeout: timeoutSeconds } = choice;
    return createAgentProposer({ name: proposer, sandboxed, model, timeoutSeconds }, context).catch(suggestCommand);
  }
  if (proposer !== 'model') return createCommandProposer(proposer, choice.proposerTimeout, context);
  if (!profile?.createModelProposer) {
    throw new CannotCheckError(
      t('A model with no tools can only rewrite descriptions.'),
      t('Give --proposer {agent}, or a command.', { agent: DEFAULT_AGENT }),
    );
  }
  return profile.createModelProposer(choice.proposerModel);
}

function suggestCommand(error: unknown): never {
  if (!(error instanceof CannotCheckError)) throw error;
  throw new CannotCheckError(
    error.message,
    t("{nextStep} Or propose with a command of your own: --proposer 'CMD'.", { nextStep: error.nextStep }),
  );
}
