import { getClimbDirectory } from '../../state/store.js';
import type { ScorerName } from '../../state/types.js';
import type { ScorerEntry } from '../scorer.js';
import { getLauncherCommand, isSkillsClimb, toLauncherSettings } from './launcher.js';

/** Creates the registry entry of the skills scorer `name`. */
export function createSkillsEntry(name: ScorerName, load: ScorerEntry['load']): ScorerEntry {
  return {
    load,
    toCommandSettings: toLauncherSettings,

    async wrapReplacement(replacement, context, climb) {
      const stateDirectory = getClimbDirectory(context.cwd, climb.name);
      if (!isSkillsClimb(stateDirectory)) return replacement;
      const { readSkillsConfig, getSkillsScorerName } = await import('./config.js');
      if (getSkillsScorerName(readSkillsConfig(stateDirectory)) !== name) return replacement;
      const original = await (await load()).createScorer(context, climb);
      return {
        ...replacement,
        isPaid: true,
        // The guard of the original check remeasures every gain.
        testsOwnNoise: climb.settings.guards.includes(getLauncherCommand(climb.name, 'guard')),
        // The climb still has held-out cases that no proposer may read.
        isVisibleToProposer: (file) => original.isVisibleToProposer(file),
      };
    },
  };
}
