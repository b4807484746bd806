import { DEFAULT_AGENT } from '../../../../agent/agents.js';
import type { ProposerProfile } from '../../proposer.js';
import { getSkillsScorerName, type SkillsClimbContext } from '../config.js';

const PROFILES: Record<ReturnType<typeof getSkillsScorerName>, (setup: SkillsClimbContext) => ProposerProfile> = {
  eval: (setup) => ({
    englishGoal: 'each task phrase picks the right skill',
    defaultProposer: setup.eval.options.agent ?? 'model',
    createModelProposer: async (modelName) =>
      (await import('./eval/model-proposer.js')).createModelProposer(setup, modelName),
  }),
  stand: (setup) => ({
    englishGoal: 'an agent with the skills passes the checklists of the tasks',
    defaultProposer: setup.stand?.solver ?? DEFAULT_AGENT,
  }),
};

/** Returns the proposer profile of the climb's objective, which still applies after `relock --check`. */
export const getProposerProfile = (setup: SkillsClimbContext): ProposerProfile =>
  PROFILES[getSkillsScorerName(setup)](setup);
