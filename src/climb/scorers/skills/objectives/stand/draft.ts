import { AGENTS, DEFAULT_AGENT } from '../../../../../agent/agents.js';
import { CannotCheckError } from '../../../../../core/errors.js';
import { t } from '../../../../../core/messages.js';
import { isPathInside } from '../../../../../core/paths.js';
import type { Project } from '../../../../../core/project.js';
import { describeSelector, isEnforced, resolveEvalSettings } from '../../../../../eval/settings.js';
import { loadSuite } from '../../../../../eval/suite.js';
import type { SkillSet } from '../../../../../skills/types.js';
import { loadInputs } from '../../../../../stand/run/inputs.js';
import { resolveRunSettings } from '../../../../../stand/run/options.js';
import { listAuthoredPaths } from '../../../../../stand/tasks/load.js';
import type { Task } from '../../../../../stand/tasks/types.js';
import { lockEval } from '../../locked-eval.js';
import { mergeDuplicates } from '../../phrases.js';
import type { SkillsConfigDraft, SkillsOptions } from '../../objective.js';
import { computeRepeatCount } from '../../remeasurement.js';
import { MIN_REMEASUREMENT_ATTEMPTS } from './scorer.js';
import { hasCommonSkill, splitTasks } from './split.js';

const MIN_HOLDOUT_SIZE = 6;

/** Drafts the configuration of a climb on the stand. Makes no model call. */
export function draftSetup(project: Project, skillSet: SkillSet, options: SkillsOptions): SkillsConfigDraft {
  const { dir: skillsDirectory, repeat = 1 } = options.eval;
  const only = options.eval.only?.split(',').map((id) => id.trim());
  const runOptions = { ...options.stand, project, dir: skillsDirectory, code: options.code, only };
  const { file, target, tasks, codeDirectories } = loadInputs(runOptions);
  const { target: targetName, portal, sandbox, solverModel } = resolveRunSettings(runOptions);
  const { solver = DEFAULT_AGENT, jobs } = options.stand;
  const isChecked = ({ checks }: Task['items'][number]): boolean => checks.length > 0;
  const solvableTasks = tasks.filter(
    (task) => task.kind === 'solve' && (task.items.some(isChecked) || target.getCommonItems(task).length > 0),
  );
  if (solvableTasks.length === 0) {
    throw new CannotCheckError(
      t(
        "{name} has no task that an agent solves and a check answers. A climb does not use a judge's answers as a score.",
        {
          name: file.name,
        },
      ),
      t('Add a task with a check; see docs/tasks.md.'),
    );
  }
  const skills = skillSet.skills.map(({ directoryName }) => directoryName);
  const { training, holdout } = splitTasks(solvableTasks, skills, options.seed);
  const leftOut = tasks.flatMap((task) =>
    solvableTasks.includes(task)
      ? task.items.filter((item) => !isChecked(item)).map((item) => `${task.id}.${item.id}`)
      : t('task {id}', { id: task.id }),
  );
  // A start directory such as "." contains the skills, so it cannot be locked. `findEditViolation` protects its other
  // files.
  const containsSkills = (directory: string): boolean =>
    skillSet.skills.some((skill) => isPathInside(directory, skill.dir));
  const guard = draftEvalGuard(project, skillSet, options);
  const cautions = [
    holdout.length < MIN_HOLDOUT_SIZE &&
      t('Too few tasks for the holdout to mean much: it has {count}, and needs at least {minimum}.', {
        count: holdout.length,
        minimum: MIN_HOLDOUT_SIZE,
      }),
    holdout.length > 0 &&
      !hasCommonSkill(holdout, training, skills) &&
      t(
        'No held-out task expects a skill that a training task does, so the holdout may not move. Write two tasks for a skill.',
      ),
    guard.phrases.length === 0 && t('Descriptions may not change: eval has no model or no phrases to guard them with.'),
    codeDirectories.length === 0 && t('There is no library (--code), so guesses are not counted.'),
    !sandbox && t('No sandbox: the solver can read this machine, the checklist included.'),
  ];
  const evalGuard =
    guard.phrases.length > 0
      ? t('eval by {selector} does not fall', { selector: describeSelector(guard.eval.options) })
      : t('descriptions stay');
  return {
    goal: t('an agent with the skills passes the checklists of the tasks'),
    ...guard,
    stand: {
      taskFile: file.path,
      training: training.map(({ id }) => id),
      leftOut,
      target: targetName,
      solver,
      portal,
      repeat,
      sandbox,
      solverModel,
      jobs,
    },
    heldOut: { phrases: [], tasks: holdout.map(({ id }) => id) },
    cautions: cautions.filter((caution) => caution !== false),
    locks: listAuthoredPaths(file).filter((authoredPath) => !containsSkills(authoredPath)),
    rows: [
      [
        t('Check'),
        t(
          'stand run on {count, plural, one {# training task} other {# training tasks}}, {repeat, plural, one {# attempt} other {# attempts}} each, by {title}',
          { count: training.length, repeat, title: AGENTS[solver].title },
        ) + (portal && t(', on the portal {portal}', { portal })),
      ],
      [t('Left out'), leftOut.length > 0 ? t('no check answers {list}', { list: leftOut.join(', ') }) : t('nothing')],
      [
        t('Holdout'),
        holdout.length > 0
          ? t('{count} of {total, plural, one {# task} other {# tasks}}, by seed {seed}', {
              count: holdout.length,
              total: solvableTasks.length,
              seed: options.seed,
            })
          : t('none'),
      ],
      [
        t('Guards'),
        t("only the skills' Markdown changes; lint; {evalGuard}; no pasting; a win beats the noise", { evalGuard }),
      ],
      [t('Locked'), t('the tasks, their solutions, the phrases and the settings')],
    ],
    calls: {
      training: training.length * repeat,
      holdout: holdout.length * repeat,
      screen: repeat,
      rematch: 2 * computeRepeatCount(MIN_REMEASUREMENT_ATTEMPTS, repeat),
      formatCount: (count) => t('{count, plural, one {# agent session} other {# agent sessions}}', { count }),
    },
  };
}

/** Drafts the eval guard. Its `phrases` are empty if the author chose no selector or the skills have no phrases. */
function draftEvalGuard(
  project: Project,
  skillSet: SkillSet,
  options: SkillsOptions,
): Pick<SkillsConfigDraft, 'eval' | 'phrases'> {
  const evalOptions = { ...options.eval, only: undefined, repeat: undefined };
  const settings = resolveEvalSettings(project, evalOptions);
  const lockedEval = lockEval(project, evalOptions, settings);
  const hasSelector = isEnforced(settings.selector);
  const hasPhrases = skillSet.skills.some(({ phraseFiles }) => phraseFiles.some(({ phrases }) => phrases.length > 0));
  const cases = hasSelector && hasPhrases ? loadSuite(project, evalOptions, skillSet).cases : [];
  return { eval: lockedEval, phrases: mergeDuplicates(cases).phrases };
}
