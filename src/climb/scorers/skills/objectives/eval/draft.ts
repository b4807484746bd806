import { CannotCheckError } from '../../../../../core/errors.js';
import { formatTruncatedList } from '../../../../../core/lists.js';
import { t } from '../../../../../core/messages.js';
import type { Project } from '../../../../../core/project.js';
import {
  countPlannedCalls,
  describeSelector,
  isDeterministicSelector,
  isEnforced,
  resolveEvalSettings,
} from '../../../../../eval/settings.js';
import { loadSuite } from '../../../../../eval/suite.js';
import { getModelSetupAdvice } from '../../../../../models/settings.js';
import { getSkillDocuments } from '../../../../../skills/documents.js';
import { NONE, type SkillSet } from '../../../../../skills/types.js';
import type { SkillsConfigDraft, SkillsOptions } from '../../objective.js';
import { computePhraseRepeats } from './compare.js';
import { lockEval } from '../../locked-eval.js';
import { mergeDuplicates } from '../../phrases.js';
import { splitPhrases } from './split.js';

/** With fewer phrases, one phrase moves the holdout's score by more than 0.05. */
const MIN_HOLDOUT_SIZE = 20;
const TYPICAL_MISSES_PER_SKILL = 3;

/** Drafts the configuration of a climb on skill selection. Makes no model call. */
export function draftSetup(project: Project, skillSet: SkillSet, options: SkillsOptions): SkillsConfigDraft {
  const settings = resolveEvalSettings(project, options.eval);
  const { selector, repeat } = settings;
  if (!isEnforced(selector)) {
    throw new CannotCheckError(
      t('A climb on skills needs a model, and none is set up.'),
      t('{howTo} To climb on word matching instead, add --provider offline and --proposer.', {
        howTo: getModelSetupAdvice(),
      }),
    );
  }
  const suite = loadSuite(project, options.eval, skillSet);
  const { phrases, contradictory } = mergeDuplicates(suite.cases);
  if (phrases.length === 0) {
    throw new CannotCheckError(
      t('Every phrase has a copy with another answer.'),
      t('Run bxshef lint, and correct them.'),
    );
  }
  const visibleTexts = [
    ...skillSet.skills.flatMap((skill) => getSkillDocuments(skill)).map(({ file }) => file.text),
    ...suite.candidates.map((candidate) => candidate.description),
  ];
  const { training, holdout } = splitPhrases(phrases, options.seed, visibleTexts);
  const offeredNames = new Set([NONE, ...suite.candidates.map(({ name }) => name)]);
  const unreachablePhrases = phrases.filter(
    ({ expected }) => expected.length > 0 && !expected.some((name) => offeredNames.has(name)),
  );
  const lockedEval = lockEval(project, options.eval, settings);
  const cautions = [
    isDeterministicSelector(lockedEval.options) &&
      t('Warning: the check is word matching, not a model. A gain on it may be no gain for an agent.'),
    holdout.length < MIN_HOLDOUT_SIZE &&
      t(
        'Too few phrases for the holdout to mean much: it has {count}, and needs about {minimum}. Draft more with bxshef eval suggest.',
        { count: holdout.length, minimum: MIN_HOLDOUT_SIZE },
      ),
    contradictory.length > 0 &&
      t('Left out, since their copies expect different skills: {list}.', {
        list: formatTruncatedList(contradictory.map(({ file, line }) => `${file}:${line}`)),
      }),
    unreachablePhrases.length > 0 &&
      t(
        '{count, plural, one {# phrase} other {# phrases}} can only miss, expecting a skill that is not offered: {list}.',
        {
          count: unreachablePhrases.length,
          list: formatTruncatedList([...new Set(unreachablePhrases.flatMap(({ expected }) => expected))]),
        },
      ),
  ];
  const callsPerPhrase = countPlannedCalls(selector, repeat);
  const affectedCount = Math.min(TYPICAL_MISSES_PER_SKILL, training.length);
  return {
    goal: t('each task phrase picks the right skill'),
    eval: lockedEval,
    phrases: training,
    heldOut: { phrases: holdout, tasks: [] },
    cautions: cautions.filter((caution) => caution !== false),
    locks: suite.candidates.filter(({ competitor }) => competitor).map(({ skill }) => skill.path),
    rows: [
      [
        t('Check'),
        t(
          'eval on {count, plural, one {# training phrase} other {# training phrases}}, {repeat, plural, one {# trial} other {# trials}} each, by {selector}',
          { count: training.length, repeat, selector: describeSelector(lockedEval.options) },
        ),
      ],
      [
        t('Holdout'),
        holdout.length > 0
          ? t(
              '{count} of {total, plural, one {# phrase} other {# phrases}}, by seed {seed}; it can confirm a gain only if some of them miss now',
              { count: holdout.length, total: phrases.length, seed: options.seed },
            )
          : t('none'),
      ],
      [
        t('Guards'),
        t('only descriptions change; lint; no real phrase lost; no recall collapses; no pasting') +
          (callsPerPhrase > 0 ? t('; a win beats the noise') : ''),
      ],
      [t('Locked'), t('the phrases and the settings')],
    ],
    calls: {
      training: training.length * callsPerPhrase,
      holdout: holdout.length * callsPerPhrase,
      screen: affectedCount * callsPerPhrase,
      rematch: callsPerPhrase && 2 * affectedCount * computePhraseRepeats(affectedCount, repeat),
      formatCount: (count) => t('{count, plural, one {# call} other {# calls}}', { count }),
    },
  };
}
