import { t } from '../../../../../core/messages.js';
import { computeSum } from '../../../../../core/numbers.js';
import { isPathInside } from '../../../../../core/paths.js';
import { evaluatePhrases, loadCurrentCandidates } from '../eval/evaluate-phrases.js';
import { findRegression } from '../eval/regressions.js';
import { computeCorrectShares, type Picks } from '../../phrases.js';
import type { ScorerFactory } from '../../../scorer.js';
import type { WorkingTreeEdit } from '../../edit.js';
import type { Objective } from '../../objective.js';
import { NGRAM_LENGTH } from '../../leakage.js';
import { buildObjection, computeMeanScore, type TrainingScore } from '../../score-cache.js';
import { computeRepeatCount, describeInsignificantGain } from '../../remeasurement.js';
import { collectRewrites, undoRewrites } from '../../rewrites.js';
import { createSkillsScorer } from '../../scorer.js';
import { loadSkillsContext, readHoldoutCases } from '../../config.js';
import { attemptTasks, attemptWithOriginalSkills, countSessions, type StandClimbContext } from './attempts.js';
import { findEditViolation } from './edit-rules.js';
import type { TaskAttemptSummary } from '../../task-summary.js';
import { buildStandClimbReport } from './report.js';

/** The minimum attempts on each side with which a gain on one task can be significant. */
export const MIN_REMEASUREMENT_ATTEMPTS = 3;

const BODY_RULES = [
  'An agent solves tasks with these skills and their library, and its solution is then tried.',
  'Add to a skill what the agent lacked, or correct what misled it. Check each name and signature against the library.',
  "Only the skills' Markdown may change. Leave the frontmatter alone, and keep each skill's language.",
  `Teach the general case. Never copy ${NGRAM_LENGTH} words in a row from a task: the skill must help with tasks that you have not seen.`,
].join('\n');

const SOURCE_FILE_PATTERN = /\.(?:php|[cm]?[jt]sx?|vue)$/;

const computeMeanPassed = ({ passed }: TaskAttemptSummary): number => computeSum(passed) / passed.length;
const sumPoints = (tasks: TaskAttemptSummary[]): number => computeSum(tasks.map(computeMeanPassed));
const listTaskIds = (tasks: TaskAttemptSummary[]): string[] => tasks.map(({ id }) => id);
const computePassedShare = (tasks: TaskAttemptSummary[]): number =>
  computeMeanScore([sumPoints(tasks) / computeSum(tasks.map(({ items }) => items))]);
const toTrainingScore = (tasks: TaskAttemptSummary[]): TrainingScore => ({
  score: computePassedShare(tasks),
  picks: [],
  tasks,
});
const mergeTasks = (tasks: TaskAttemptSummary[], newerTasks: TaskAttemptSummary[]): TaskAttemptSummary[] =>
  tasks.map((task) => newerTasks.find(({ id }) => id === task.id) ?? task);

/**
 * Creates a scorer that computes the share of automatically checked items that an agent passes on the training tasks.
 */
export const createScorer: ScorerFactory = async (context, climb) => {
  const setup = (await loadSkillsContext(context, climb.name)) as StandClimbContext;
  return createSkillsScorer(context, climb, setup, createStandObjective(setup));
};

function createStandObjective(setup: StandClimbContext): Objective {
  return {
    rules: BODY_RULES,
    cases: {
      training: t('on {count, plural, one {# task} other {# tasks}}', { count: setup.stand.training.length }),
      heldOut: (count) => t('{count, plural, one {# held-out task} other {# held-out tasks}}', { count }),
    },
    isPaid: true,
    findViolation: (edit, { tasks = [] }) =>
      findEditViolation(
        setup,
        edit,
        tasks.map(({ phrase }) => phrase),
      ),
    measure: async () => toTrainingScore(await attemptTasks(setup, setup.stand.training)),
    async compareWithBest(edit, { tasks: bestTasks = [], score }, screen) {
      const failingTasks = screen ? bestTasks.filter((task) => computeMeanPassed(task) < task.items) : bestTasks;
      const screenedTasks = await attemptTasks(setup, listTaskIds(failingTasks));
      if (screen && sumPoints(screenedTasks) <= sumPoints(failingTasks)) {
        return t('screened out: no gain on the {count, plural, one {# task} other {# tasks}} with a failed item', {
          count: failingTasks.length,
        });
      }
      const remainingTasks = await attemptTasks(
        setup,
        listTaskIds(bestTasks.filter((task) => !failingTasks.includes(task))),
      );
      const firstResults = mergeTasks(bestTasks, [...screenedTasks, ...remainingTasks]);
      if (computePassedShare(firstResults) <= score) return toTrainingScore(firstResults);
      const rejection = buildObjection(await runEvalGuard(setup, edit));
      return rejection.objection
        ? { ...toTrainingScore(firstResults), ...rejection }
        : remeasureTasks(setup, edit, bestTasks, firstResults);
    },
    async measureHoldout() {
      const tasks = await attemptTasks(setup, readHoldoutCases(setup.stateDirectory).tasks, { holdout: true });
      return { score: computePassedShare(tasks), shares: tasks.map((task) => computeMeanPassed(task) / task.items) };
    },
    describe({ tasks = [] }) {
      const descriptions = tasks.map((task) => {
        const heading = `Task ${task.id} passes ${Number(computeMeanPassed(task).toFixed(2))} of ${task.items} items: ${task.phrase}`;
        return [heading, ...task.lines.map((line) => `- ${line}`)].join('\n');
      });
      return descriptions.join('\n\n');
    },
    needsFile: (file, isSkillFile) =>
      isSkillFile ||
      (SOURCE_FILE_PATTERN.test(file) && setup.codeDirectories.some((directory) => isPathInside(directory, file))),
    report: (changes, lastScore) => buildStandClimbReport(setup, changes, lastScore?.tasks),
  };
}

/**
 * Attempts the changed tasks again, with both the old and the new skills. The fresh attempts replace `firstResults`.
 */
async function remeasureTasks(
  setup: StandClimbContext,
  edit: WorkingTreeEdit,
  bestTasks: TaskAttemptSummary[],
  firstResults: TaskAttemptSummary[],
): Promise<TrainingScore> {
  const changedIds = listTaskIds(
    firstResults.filter((task, index) => computeMeanPassed(task) !== computeMeanPassed(bestTasks[index]!)),
  );
  const repeat = computeRepeatCount(MIN_REMEASUREMENT_ATTEMPTS, setup.stand.repeat);
  setup.calls.require('check', 2 * countSessions(setup, changedIds) * repeat);
  const after = await attemptTasks(setup, changedIds, { repeat });
  const before = await attemptWithOriginalSkills(setup, edit, changedIds, repeat);
  const objection = buildObjection(() =>
    describeInsignificantGain(after.map(({ passed }, index) => ({ before: before[index]!.passed, after: passed }))),
  );
  return { ...toTrainingScore(mergeTasks(firstResults, after)), ...objection, rematched: true };
}

/**
 * Runs eval if `edit` changes a description, which is all that a selector sees. Returns a function that describes any
 * regression.
 */
async function runEvalGuard(setup: StandClimbContext, edit: WorkingTreeEdit): Promise<() => string | undefined> {
  const { rewrites } = await collectRewrites(setup, edit);
  if (rewrites.length === 0) return () => undefined;
  const { phrases, eval: lockedEval } = setup;
  const editedCandidates = loadCurrentCandidates(setup);
  const before = await evaluatePhrases(setup, undoRewrites(editedCandidates, rewrites), phrases);
  const after = await evaluatePhrases(setup, editedCandidates, phrases);
  const scorePicks = (picks: Picks): number => computeMeanScore(computeCorrectShares(phrases, picks));
  if (scorePicks(after) < scorePicks(before))
    return () =>
      t("eval's score falls from {before} to {after}", { before: scorePicks(before), after: scorePicks(after) });
  return () => findRegression(phrases, before, after, lockedEval.options.minSkill);
}
