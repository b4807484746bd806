import { t } from '../../core/messages.js';
import { computeSum } from '../../core/numbers.js';
import { CLAUDE_CODE, findClientsForDirectory, CODEX } from '../../skills/clients.js';
import { SKILL_FILE, getFrontmatterText } from '../../skills/skill.js';
import type { Skill } from '../../skills/types.js';
import { getFieldLocation, type RuleViolation, type Rule } from '../rule.js';

export const listingBudget: Rule = {
  id: 'listing-budget',
  severity: 'warning',
  summary: () => t('Every description fits in the list of skills that a client shows the model.'),
  standard: [2],
  spec: true,
  *check({ set, skills, listingBudget = CLAUDE_CODE.listing.budget }) {
    // `.agents/skills` is often symlinked into Claude Code's directory, so its budget applies to every set.
    yield* checkClaudeCodeBudget(
      skills.filter(({ depth }) => depth <= CLAUDE_CODE.depth),
      listingBudget,
    );
    if (findClientsForDirectory(set.dir).includes(CODEX))
      yield* checkCodexBudget(skills.filter(({ depth }) => depth <= CODEX.depth));
  },
};

/**
 * Reports each skill whose description Claude Code would truncate. If the listing exceeds `budget`, it truncates the
 * longest descriptions to one common length.
 */
function* checkClaudeCodeBudget(skills: Skill[], budget: number): Generator<RuleViolation> {
  const { takenByBuiltIns, maxEntryLength } = CLAUDE_CODE.listing;
  const entries = skills
    .filter((skill) => skill.modelInvocable && !skill.frontmatter.fields.has('paths'))
    .map((skill) => {
      const parts = [skill.description, getFrontmatterText(skill.frontmatter, 'when_to_use')];
      return { skill, length: parts.filter(Boolean).join(' - ').length };
    });
  const overhead = takenByBuiltIns + computeSum(entries.map(({ skill }) => `- ${skill.directoryName}: \n`.length));
  const lengths = entries.map(({ length }) => Math.min(length, maxEntryLength));
  const commonLength = computeCommonLength(lengths, budget - overhead);
  for (const { skill, length } of entries) {
    if (Math.min(length, maxEntryLength) > commonLength) {
      const message = t(
        'Claude Code would cut this description at {commonLength} characters: its list of skills holds {budget}. Shorten the descriptions, or split the set.',
        { commonLength, budget },
      );
      yield { ...getFieldLocation(skill, 'description'), message };
    } else if (length > maxEntryLength && skill.frontmatter.fields.has('when_to_use')) {
      const message = t(
        'Claude Code cuts description and when_to_use at {maxLength} characters; these have {length}. Shorten them.',
        { maxLength: maxEntryLength, length },
      );
      yield { ...getFieldLocation(skill, 'when_to_use'), message };
    }
  }
}

/** Returns the largest limit on each of `lengths` with which their sum fits in `capacity`, or Infinity if it already fits. */
function computeCommonLength(lengths: readonly number[], capacity: number): number {
  let remaining = Math.max(0, capacity);
  for (const [index, length] of lengths.toSorted((a, b) => a - b).entries()) {
    const equalShare = Math.floor(remaining / (lengths.length - index));
    if (length > equalShare) return equalShare;
    remaining -= length;
  }
  return Infinity;
}

/**
 * Reports the longest entry if the listing exceeds Codex's budget. Codex truncates all descriptions to one length, so
 * the longest loses the most.
 */
function* checkCodexBudget(skills: Skill[]): Generator<RuleViolation> {
  const budget = CODEX.listing.budget - CODEX.listing.takenByBuiltIns;
  const sizes = skills.map(({ name, description = '', directoryName }) =>
    Buffer.byteLength(`- ${name}: ${description} (file: r1/${directoryName}/${SKILL_FILE})\n`),
  );
  if (computeSum(sizes) <= budget) return;
  const skillWithMaxSize = skills[sizes.indexOf(sizes.reduce((a, b) => Math.max(a, b)))]!;
  const message = t(
    'Codex, when set to show descriptions, would cut them: the list takes {sizes} bytes of the {budget} that it leaves. Shorten the descriptions, or split the set.',
    { sizes: computeSum(sizes), budget },
  );
  yield { ...getFieldLocation(skillWithMaxSize, 'description'), message };
}
