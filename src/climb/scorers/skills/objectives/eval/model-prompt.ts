import type { Candidate } from '../../../../../eval/types.js';
import type { ClimbView } from '../../../../state/view.js';
import { describeMiss, involvesSkill, type Miss } from './misses.js';
import { DESCRIPTION_RULES } from './scorer.js';
import { formatPromptSections } from '../../../../state/page.js';
import { formatStepHistory } from '../../../proposer-brief.js';

const MAX_BODY_LENGTH = 4000;
const MAX_LISTED_MISSES = 25;
const MAX_OTHER_SKILLS = 30;

export const SYSTEM_PROMPT =
  'You improve the descriptions of Agent Skills, so that a coding agent picks the right skill for each request.';

/** The skill to rewrite, and the one that it is most confused with. */
export interface RewriteFocus {
  skill: string;
  partner?: string;
}

/** Chooses the skill involved in the most misses, and moves down that ranking with each of the `failedSteps`. */
export function chooseFocus(misses: Miss[], editable: string[], failedSteps: number): RewriteFocus | undefined {
  const rankSkills = (names: string[], relevantMisses: Miss[]): string[] => {
    // On equal counts, the expected skill is a more likely cause than the wrongly selected one.
    const computeMissWeight = (name: string): number =>
      relevantMisses.filter((miss) => involvesSkill(miss, name)).length +
      relevantMisses.filter(({ phrase }) => phrase.expected.includes(name)).length / 1000;
    const weightedSkills = names
      .map((name) => ({ name, blame: computeMissWeight(name) }))
      .filter((weighted) => weighted.blame > 0);
    return weightedSkills.sort((a, b) => b.blame - a.blame).map(({ name }) => name);
  };
  const rankedSkills = rankSkills(editable, misses);
  const skill = rankedSkills[failedSteps % rankedSkills.length];
  if (skill === undefined) return undefined;
  const otherSkills = editable.filter((name) => name !== skill);
  return {
    skill,
    partner: rankSkills(
      otherSkills,
      misses.filter((miss) => involvesSkill(miss, skill)),
    )[0],
  };
}

export interface ProposalPromptInput {
  view: ClimbView;
  candidates: Candidate[];
  misses: Miss[];
  /** The descriptions of the focused skill that were tried and reverted. */
  revertedDescriptions: string[];
}

export function buildProposalPrompt(
  { skill, partner }: RewriteFocus,
  { view, candidates, misses, revertedDescriptions }: ProposalPromptInput,
): string {
  const pair = partner === undefined ? [skill] : [skill, partner];
  const pairMisses = misses
    .filter((miss) => pair.some((name) => involvesSkill(miss, name)))
    .slice(0, MAX_LISTED_MISSES);
  const isInvolved = ({ name }: Candidate): number => Number(pairMisses.some((miss) => involvesSkill(miss, name)));
  const otherCandidates = candidates
    .filter(({ name }) => !pair.includes(name))
    .sort((a, b) => isInvolved(b) - isInvolved(a));
  const formatSkill = (name: string | undefined): string => {
    const match = candidates.find((candidate) => candidate.name === name);
    const body = match?.skill.file?.text.slice(match.skill.frontmatter.bodyOffset).trim().slice(0, MAX_BODY_LENGTH);
    return match ? `Description: ${match.description}\n\n<body>\n${body}\n</body>` : '';
  };
  const task = [
    `Rewrite the description of ${skill}.`,
    partner && `Add a second entry for ${partner} only if its description must change too.`,
    // The format is described in prose, since a small model copies any sample that it is given.
    'Answer with one JSON object and nothing else. Its field "edits" is a list of objects, each with the fields',
    '"skill" and "description". Its field "idea" says in one line what you changed and why.',
  ];
  return formatPromptSections([
    [`The skill to rewrite: ${skill}`, formatSkill(skill)],
    [`The skill that it is confused with: ${partner}`, formatSkill(partner)],
    [
      'Other skills',
      otherCandidates
        .slice(0, MAX_OTHER_SKILLS)
        .map(({ name, description }) => `- ${name}: ${description}`)
        .join('\n'),
    ],
    ['Requests that go wrong', pairMisses.map(describeMiss).join('\n')],
    ['Ideas already tried', formatStepHistory(view.climb)],
    [
      `Descriptions of ${skill} that did not help`,
      revertedDescriptions.map((description) => `- ${description}`).join('\n'),
    ],
    ["The author's notes", view.notes],
    ['Rules', DESCRIPTION_RULES],
    ['Your task', task.filter(Boolean).join('\n')],
  ]);
}
