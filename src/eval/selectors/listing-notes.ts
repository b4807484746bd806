import type { SkillListing } from '../../agent/types.js';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import type { Candidate } from '../types.js';

const LISTING_PROBLEMS = ['absent', 'name-only', 'cut', 'altered'] as const;
type ListingProblem = (typeof LISTING_PROBLEMS)[number];

const MAX_LISTED_NAMES = 10;

function formatListingNote(problem: ListingProblem, agent: string, skills: string): string {
  return {
    absent: t('{agent} does not list {skills} as written; bxshef lint may say why.', { agent, skills }),
    'name-only': t('{agent} showed the model no description of {skills}; see docs/agents.md.', { agent, skills }),
    cut: t('{agent} cut the description of {skills}.', { agent, skills }),
    altered: t('{agent} showed the model other text than the description of {skills}; bxshef lint may say why.', {
      agent,
      skills,
    }),
  }[problem];
}

/** Returns the candidate's description in `listing`. An agent lists a skill by its name or by its directory name. */
export function getListedDescription({ name, skill }: Candidate, listing: SkillListing): string | undefined {
  return listing.get(name) ?? listing.get(skill.directoryName);
}

/**
 * Returns notes on descriptions that the agent omitted, truncated or altered. Otherwise the resulting misses would look
 * like weak descriptions.
 */
export function buildListingNotes(
  agent: string,
  candidates: readonly Candidate[],
  listing: SkillListing | undefined,
): string[] {
  if (!listing) return [t('What {agent} shows the model of each skill could not be read.', { agent })];
  const problems = candidates.map((candidate) =>
    detectListingProblem(candidate, getListedDescription(candidate, listing)),
  );
  return LISTING_PROBLEMS.flatMap((kind) => {
    const labels = problems.flatMap((entry) => (entry?.problem === kind ? [entry.label] : []));
    return labels.length > 0 ? [formatListingNote(kind, agent, formatTruncatedList(labels, MAX_LISTED_NAMES))] : [];
  });
}

function detectListingProblem(
  { name, description }: Candidate,
  listedDescription: string | undefined,
): { problem: ListingProblem; label: string } | undefined {
  if (listedDescription === undefined) return { problem: 'absent', label: name };
  const [fullText, listedText] = [collapseWhitespace(description), collapseWhitespace(listedDescription)];
  // An agent may add `when_to_use` after the description.
  if (listedText.startsWith(fullText)) return undefined;
  const listedPrefix = listedText.replace(/ ?(…|\.\.\.)$/, '');
  if (listedPrefix === '') return { problem: 'name-only', label: name };
  if (!fullText.startsWith(listedPrefix)) return { problem: 'altered', label: name };
  return {
    problem: 'cut',
    label: t('{name} (to {kept} of {whole} characters)', {
      name,
      kept: [...listedPrefix].length,
      whole: [...fullText].length,
    }),
  };
}

function collapseWhitespace(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}
