import { AGENT_TRAITS } from '../agent/traits.js';
import { CannotCheckError } from '../core/errors.js';
import { t } from '../core/messages.js';
import { loadOfferedSet, resolveCompetitorDirectories } from '../skills/layout.js';
import { readSkillSet } from '../skills/skill-set.js';
import type { Skill } from '../skills/types.js';
import type { AgentSettings } from './selectors/agent.js';
import type { Candidate, Suite } from './types.js';

/** Returns `suite` with the skills that this agent lists as its candidates. Agents differ on which they hide. */
export function adaptSuiteToAgent(suite: Suite, agent: AgentSettings): Suite {
  const { getUnlistedReason } = AGENT_TRAITS[agent.name];
  const candidates: Candidate[] = [];
  const omitted = loadOmittedCandidates(suite, agent);
  const omittedNames = new Set(omitted.map(({ name }) => name));
  const notOffered = suite.notOffered.filter(({ name }) => !omittedNames.has(name));
  for (const candidate of [...suite.candidates, ...omitted]) {
    const reason = getUnlistedReason(candidate.skill);
    if (reason === undefined) candidates.push(candidate);
    else if (!candidate.competitor) notOffered.push({ name: candidate.name, reason });
  }
  const ownNames = new Set(candidates.filter(({ competitor }) => !competitor).map(({ name }) => name));
  if (ownNames.size === 0) {
    const reasons = [...new Set(notOffered.map(({ reason }) => reason))].join('; ');
    throw new CannotCheckError(
      t('{agent} lists none of the skills: {reasons}.', { agent: agent.name, reasons }),
      t('Change that, or use another agent.'),
    );
  }
  return {
    ...suite,
    candidates: candidates.sort((a, b) => (a.name < b.name ? -1 : 1)),
    notOffered,
    withoutPhrases: suite.withoutPhrases.filter((name) => ownNames.has(name)),
  };
}

/** Loads the readable skills, own and competing, that are not among the suite's candidates. */
function loadOmittedCandidates(suite: Suite, { project, sources }: AgentSettings): Candidate[] {
  const takenNames = new Set(suite.candidates.flatMap(({ name, skill }) => [name, skill.directoryName]));
  const omitted: Candidate[] = [];
  const addSkills = (skills: Skill[], competitor: boolean): void => {
    for (const skill of skills) {
      if (takenNames.has(skill.name) || takenNames.has(skill.directoryName)) continue;
      takenNames.add(skill.name).add(skill.directoryName);
      if (!skill.unreadable)
        omitted.push({ name: skill.name, description: skill.description ?? '', competitor, skill });
    }
  };
  addSkills(
    loadOfferedSet(project, sources.dir, sources.with).skills.filter(
      (skill) => !skill.modelInvocable || !skill.description,
    ),
    false,
  );
  const competitorDirectories = resolveCompetitorDirectories(project, sources.with);
  for (const directory of competitorDirectories) addSkills(readSkillSet(directory).skills, true);
  return omitted;
}
