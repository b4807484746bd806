import { t } from '../../../../../core/messages.js';
import { isPaidSelector } from '../../../../../eval/settings.js';
import type { ScorerFactory } from '../../../scorer.js';
import type { Objective } from '../../objective.js';
import { NGRAM_LENGTH } from '../../leakage.js';
import { buildObjection, computeMeanScore, type TrainingScore } from '../../score-cache.js';
import { collectRewrites } from '../../rewrites.js';
import { createSkillsScorer } from '../../scorer.js';
import { loadSkillsContext, readHoldoutCases, type SkillsClimbContext } from '../../config.js';
import { evaluatePhrases, loadCurrentCandidates } from './evaluate-phrases.js';
import { evaluateInStages, remeasurePhrases } from './compare.js';
import { findRegression } from './regressions.js';
import { describeMiss, findMisses } from './misses.js';
import { computeCorrectShares, type Picks } from '../../phrases.js';

export const DESCRIPTION_RULES = [
  'An agent picks a skill by its name and description alone. Rewrite one description, or the two of a confused pair.',
  'Nothing but "description" may change. Keep its language, and keep it true to the body, in 80 to 1024 characters.',
  'Say what the skill does, on what kinds of request to take it, and what it is not for.',
  "Describe the task, and do not tie it to the author's own modules.",
  `Never copy ${NGRAM_LENGTH} words in a row from a request: the description must work for requests that you have not seen.`,
  'The requests that go to the right skill now must stay there.',
].join('\n');

const MAX_LISTED_MISSES = 60;

/** Creates a scorer that evaluates descriptions on the training phrases. */
export const createScorer: ScorerFactory = async (context, climb) => {
  const setup = await loadSkillsContext(context, climb.name);
  return createSkillsScorer(context, climb, setup, createSelectionObjective(setup));
};

function createSelectionObjective(setup: SkillsClimbContext): Objective {
  const { phrases } = setup;
  const toTrainingScore = (picks: Picks): TrainingScore => ({
    score: computeMeanScore(computeCorrectShares(phrases, picks)),
    picks,
  });
  return {
    cases: {
      training: t('on {count, plural, one {# phrase} other {# phrases}}', { count: phrases.length }),
      heldOut: (count) => t('{count, plural, one {# held-out phrase} other {# held-out phrases}}', { count }),
    },
    isPaid: isPaidSelector(setup.eval.options),
    rules: `${DESCRIPTION_RULES}\nIt must stay valid YAML: put one with a colon or a # in double quotes.`,
    findViolation: async (edit) => (await collectRewrites(setup, edit)).objection,
    measure: async () =>
      toTrainingScore(await evaluatePhrases(setup, loadCurrentCandidates(setup), phrases, { controlCall: true })),
    async compareWithBest(edit, best, screen) {
      const { rewrites } = await collectRewrites(setup, edit);
      const picks = await evaluateInStages(setup, best.picks, rewrites, screen);
      if (typeof picks === 'string') return picks;
      if (toTrainingScore(picks).score <= best.score) return toTrainingScore(picks);
      const remeasured = await remeasurePhrases(setup, best.picks, picks, rewrites);
      const objection = buildObjection(
        () =>
          findRegression(phrases, remeasured.before, remeasured.after, setup.eval.options.minSkill) ??
          remeasured.describeInsignificance?.(),
      );
      return { ...toTrainingScore(remeasured.after), ...objection, rematched: true };
    },
    async measureHoldout() {
      const holdoutPhrases = readHoldoutCases(setup.stateDirectory).phrases;
      const shares = computeCorrectShares(
        holdoutPhrases,
        await evaluatePhrases(setup, loadCurrentCandidates(setup), holdoutPhrases, { purpose: 'holdout' }),
      );
      return { score: computeMeanScore(shares), shares };
    },
    describe({ picks }) {
      const misses = findMisses(phrases, picks);
      const heading = `${misses.length} of ${phrases.length} training phrases go to the wrong skill.`;
      return [heading, ...misses.slice(0, MAX_LISTED_MISSES).map(describeMiss)].join('\n');
    },
    // The split keeps in training any phrase that the skills' Markdown quotes. It does not scan their other files.
    needsFile: (file, isSkillFile) => isSkillFile && /\.md$/i.test(file),
    async report(changes) {
      const { rewrites } = await collectRewrites(setup, { changes });
      return {
        rows: [],
        sections: rewrites.map(({ skill, before, after }) => [
          t('Description of {skill}', { skill }),
          [t('Before: {before}', { before }), t('After: {after}', { after })],
        ]),
      };
    },
  };
}
