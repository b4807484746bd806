import { realpathSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../../core/errors.js';
import { runInEnglish, t } from '../../../core/messages.js';
import { formatRelativePath, isPathInside } from '../../../core/paths.js';
import { resolvePathSetting } from '../../../core/project.js';
import { readSkillSet } from '../../../skills/skill-set.js';
import { resolveTree } from '../../git/repository.js';
import { isLocked } from '../../state/locks.js';
import type { MeasurementContext } from '../../state/types.js';
import { formatPromptSections } from '../../state/page.js';
import type { ClimbToScore, Measurement, Scorer } from '../scorer.js';
import { readEdit, requireUnchanged } from './edit.js';
import { collectGuardedFindings, describeNewLintFinding } from './lint-guard.js';
import type { Objective } from './objective.js';
import {
  findCachedScore,
  writeCachedScore,
  getObjection,
  limitToInitialCases,
  requireCachedScore,
} from './score-cache.js';
import { buildSkillsReport } from './report.js';
import type { SkillsClimbContext } from './config.js';
import { formatRejection } from '../../state/labels.js';

const ANSWER_PATH_PATTERN = /(?:^|\/)(?:(?:evals|solutions|\.bxshef)\/|TASKS[^/]*\.md$)/;

function createRejectedMeasurement(failure: string, englishReason: string): Measurement {
  return { score: null, failure, englishReason, output: formatRejection(englishReason) };
}

/** Creates a scorer that scores the skills on disk by `objective`, and caches each score by tree id. */
export function createSkillsScorer(
  context: MeasurementContext,
  climb: ClimbToScore,
  setup: SkillsClimbContext,
  objective: Objective,
): Scorer {
  const { repository, stateDirectory } = setup;
  const isUnattended = context.unattended !== undefined;
  let skillDirectories: string[] | undefined;

  /** In an attended command, converts an outage into a failure message, as for a shell check. Otherwise rethrows it. */
  function captureOutage<Result>(promise: Promise<Result>): Promise<Result | string> {
    return promise.catch((error: unknown) => {
      if (isUnattended || context.signal?.aborted || !(error instanceof CannotCheckError)) throw error;
      return `${error.message} ${error.nextStep}`.replace(/\.$/, '');
    });
  }

  return {
    testsOwnNoise: true,
    isPaid: objective.isPaid,

    /** In an unattended run, applies the free guards first, then the screen, and only then the full check. */
    async score() {
      const edit = await readEdit(repository);
      const best = edit.changes.length > 0 ? requireCachedScore(stateDirectory, edit.best) : undefined;
      const lint = await runInEnglish(() => collectGuardedFindings(setup));
      const findFlaw = async (): Promise<string | undefined> =>
        best && ((await objective.findViolation(edit, best)) ?? describeNewLintFinding(best.lint, lint));
      const flaw = await findFlaw();
      const englishFlaw = flaw && (await runInEnglish(findFlaw));
      if (flaw && isUnattended) return createRejectedMeasurement(flaw, englishFlaw!);

      // Reuse the cached score: remeasuring the same edit until it passes would accept noise.
      const cachedScore = isUnattended ? findCachedScore(stateDirectory, 'training', edit.tree) : undefined;
      const training =
        cachedScore && (!best || cachedScore.against === edit.best)
          ? cachedScore
          : await captureOutage(best ? objective.compareWithBest(edit, best, isUnattended) : objective.measure());
      if (typeof training === 'string')
        return createRejectedMeasurement(
          training,
          isUnattended ? 'screened out: no gain on the cases that it affects most' : 'the check gave no score',
        );
      await requireUnchanged(repository, edit);
      writeCachedScore(stateDirectory, 'training', edit.tree, { ...training, lint, against: edit.best });

      const { score } = training;
      const englishObjection = training.englishObjection ?? 'it failed the second measurement';
      if (training.objection && isUnattended) {
        const failure = t('it scored {score}, but {objection}', { score, objection: training.objection });
        return createRejectedMeasurement(failure, `it scored ${score}, but ${englishObjection}`);
      }
      const objection = best && (flaw ?? getObjection(training));
      const englishReason =
        objection &&
        (englishFlaw ?? (training.objection ? englishObjection : runInEnglish(() => getObjection(training))));
      return { score, objection, englishReason, output: `${objective.describe(training)}\n${score}\n` };
    },

    async scoreHoldout() {
      const { tree } = await readEdit(repository);
      const holdoutScore = await captureOutage(objective.measureHoldout());
      // The outage message could quote a held-out case.
      if (typeof holdoutScore === 'string')
        return { score: null, failure: t('the holdout met an outage or the limit on calls') };
      const start = climb.repositories?.[0]?.start;
      const initialScore = start
        ? findCachedScore(stateDirectory, 'holdout', await resolveTree(repository, start))
        : undefined;
      const comparableScore = limitToInitialCases(initialScore, holdoutScore);
      writeCachedScore(stateDirectory, 'holdout', tree, comparableScore);
      return { score: comparableScore.score };
    },

    async describeFindings() {
      // Do not pay for a proposal if the budget cannot cover its screening.
      if (objective.isPaid) setup.calls.require('proposer', 2);
      return formatPromptSections([
        ['Rules', objective.rules],
        ['Skills that may change', setup.editable.map(({ name, file }) => `- ${name}: ${file}`).join('\n')],
        [
          'What goes wrong now',
          objective.describe(requireCachedScore(stateDirectory, await resolveTree(repository, 'HEAD'))),
        ],
      ]);
    },

    isVisibleToProposer(file) {
      const { root } = repository;
      const resultsDirectory = resolvePathSetting(setup.project, undefined, setup.project.config.stand?.out);
      // The library may be inside a task's start directory, which is locked as a whole but holds no answers.
      const answerLocks = climb.settings.locks.filter(
        (lock) => !setup.codeDirectories.some((directory) => isPathInside(path.resolve(root, lock), directory)),
      );
      if (ANSWER_PATH_PATTERN.test(formatRelativePath(root, file)) || isLocked(root, answerLocks, file)) return false;
      if (resultsDirectory && isPathInside(resultsDirectory, file)) return false;
      skillDirectories ??= readSkillSet(setup.skillsDirectory).skills.map((skill) => realpathSync(skill.dir));
      const isEditable = setup.editable.some((skill) => path.resolve(root, skill.file) === file);
      return objective.needsFile(
        file,
        isEditable || skillDirectories.some((directory) => isPathInside(directory, file)),
      );
    },

    report: (finalClimb) => buildSkillsReport(setup, objective, finalClimb),
  };
}
