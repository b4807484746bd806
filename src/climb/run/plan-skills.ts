import { existsSync, realpathSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath, isPathInside } from '../../core/paths.js';
import { CONFIG_FILE, resolveCodeDirectories, type Project } from '../../core/project.js';
import { formatDidYouMean } from '../../core/spelling.js';
import { getNotOfferedReason } from '../../eval/suite.js';
import { EVALS_DIRECTORY } from '../../skills/phrases.js';
import { loadOfferedSet } from '../../skills/layout.js';
import { loadSkillSet } from '../../skills/skill-set.js';
import type { Skill, SkillSet } from '../../skills/types.js';
import { requireCleanTree } from '../engine/checkout.js';
import { planClimb } from '../engine/init.js';
import type { ClimbInitOptions } from '../engine/plan.js';
import { withSession } from '../engine/session.js';
import { listHiddenPaths } from '../git/hidden.js';
import { findBranchTip, openRepository, type Repository } from '../git/repository.js';
import { tryGit, runGit } from '../git/run.js';
import type { SkillsConfigDraft, SkillsOptions } from '../scorers/skills/objective.js';
import type { SkillsClimbConfig } from '../scorers/skills/config.js';
import { buildSkillsCheckSettings, type BudgetLimits } from '../state/settings.js';
import { listClimbNames } from '../state/store.js';
import type { ClimbContext } from '../state/types.js';

const DEFAULT_STEPS = 20;

/** For each `--objective`: the scorer, the default climb name, and the module that drafts its configuration. */
export const OBJECTIVES = {
  selection: { scorer: 'eval', name: 'skills', load: () => import('../scorers/skills/objectives/eval/draft.js') },
  stand: { scorer: 'stand', name: 'stand', load: () => import('../scorers/skills/objectives/stand/draft.js') },
} as const;

/** A climb on skills that is ready to start. No model has been called for it. */
export interface SkillsPlan {
  setup: SkillsClimbConfig;
  draft: SkillsConfigDraft;
  /** Excludes the locks on the configuration files, which are not written yet. */
  init: ClimbInitOptions;
}

export async function planSkillsClimb(
  context: ClimbContext,
  project: Project,
  options: SkillsOptions,
  limits: BudgetLimits,
): Promise<SkillsPlan> {
  const skillSet = loadSkillSet(project, options.eval.dir);
  requireSingleSet(project, skillSet, options);
  const objective = OBJECTIVES[options.objective];
  const draft = (await objective.load()).draftSetup(project, skillSet, options);
  const repository = await openRepository(context.cwd, context.env);
  const { root } = repository;
  await withSession(context, async (session) =>
    requireCleanTree(await session.inspect([{ path: '.' }]), t('Commit or stash them.')),
  );
  const toRootRelativePath = (file: string): string =>
    formatRelativePath(root, existsSync(file) ? realpathSync(file) : file);
  const { editable, cautions } = await chooseSkills(repository, skillSet.skills, options.skills);
  const setup: SkillsClimbConfig = {
    cwd: toRootRelativePath(project.cwd),
    dir: toRootRelativePath(skillSet.dir),
    code: resolveCodeDirectories(project, options.code).map(toRootRelativePath),
    editable: editable.map((skill) => ({ name: skill.name, file: toRootRelativePath(skill.path) })),
    eval: draft.eval,
    phrases: draft.phrases,
    stand: draft.stand && { ...draft.stand, taskFile: toRootRelativePath(draft.stand.taskFile) },
    openEnded: options.target === undefined,
    cautions: [...draft.cautions, ...cautions],
  };
  await requireIgnoredCache(repository, draft.eval.options.cacheDir);
  const name = options.name ?? (await findUnusedName(repository, objective.name));
  const locks = [
    ...skillSet.skills.map((skill) => path.join(skill.dir, EVALS_DIRECTORY)),
    path.join(project.configDir, CONFIG_FILE),
    ...draft.locks,
  ];
  const { phrases, tasks } = draft.heldOut;
  const init: ClimbInitOptions = {
    name,
    goal: draft.goal,
    direction: 'max',
    ...buildSkillsCheckSettings(objective.scorer, phrases.length + tasks.length > 0),
    perfectHoldout: 1,
    locks: locks.filter((file) => existsSync(file)).map(toRootRelativePath),
    target: String(options.target ?? 1),
    maxSteps: limits.steps ?? DEFAULT_STEPS,
    maxHours: limits.hours,
  };
  await planClimb(context, init);
  return { setup, draft, init };
}

async function chooseSkills(
  repository: Repository,
  skills: Skill[],
  requestedNames: string[],
): Promise<{ editable: Skill[]; cautions: string[] }> {
  const names = skills.map(({ name }) => name);
  const unknownName = requestedNames.find(
    (requestedName) =>
      !skills.some(({ name, directoryName }) => requestedName === name || requestedName === directoryName),
  );
  if (unknownName !== undefined) {
    throw new CannotCheckError(
      t('There is no skill "{unknown}".{hint}', { unknown: unknownName, hint: formatDidYouMean(unknownName, names) }),
      t('Check --skill.'),
    );
  }
  const tracked = new Set((await runGit(repository, ['ls-files', '-z'])).split('\0'));
  const hidden = await listHiddenPaths(repository);
  const getUneditableReason = (skill: Skill): string | undefined => {
    if (skill.file?.encoding !== 'utf-8') return t('its SKILL.md is not readable UTF-8');
    if (!tracked.has(formatRelativePath(repository.root, realpathSync(skill.path))))
      return t('git does not track it in {root}', { root: repository.root });
    if (hidden.has(realpathSync(skill.path))) return t('git was told to leave its SKILL.md alone');
    return getNotOfferedReason(skill);
  };
  const selectedSkills = skills.filter(
    ({ name, directoryName }) =>
      requestedNames.length === 0 || requestedNames.includes(name) || requestedNames.includes(directoryName),
  );
  const editable = selectedSkills.filter((skill) => !getUneditableReason(skill));
  const cautions = selectedSkills
    .filter(getUneditableReason)
    .map((skill) => t('{name} cannot be changed: {skill}.', { name: skill.name, skill: getUneditableReason(skill)! }));
  if (editable.length > 0 && (requestedNames.length === 0 || cautions.length === 0)) return { editable, cautions };
  throw new CannotCheckError(cautions.join('\n'), t('Run bxshef lint --fix, and commit the skills.'));
}

async function requireIgnoredCache(repository: Repository, directory: string | undefined): Promise<void> {
  if (directory === undefined || !isPathInside(repository.root, directory)) return;
  if (await tryGit(repository, ['check-ignore', '--', path.join(directory, 'answers.jsonl')])) return;
  throw new CannotCheckError(
    t('The cache {dir} is in the repository, so its files would be part of every step.', { dir: directory }),
    t('Have git ignore it, or give another --cache-dir.'),
  );
}

async function findUnusedName(repository: Repository, baseName: string): Promise<string> {
  for (let count = 1; ; count++) {
    const name = count === 1 ? baseName : `${baseName}-${count}`;
    if (!listClimbNames(repository.root).includes(name) && !(await findBranchTip(repository, `climb/${name}`)))
      return name;
  }
}

/** A climb scores one directory. If eval offered more skills, the two would give different scores. */
function requireSingleSet(project: Project, skillSet: SkillSet, { eval: options }: SkillsOptions): void {
  const names = new Set(skillSet.skills.map(({ name }) => name));
  const externalSkill = loadOfferedSet(project, options.dir, options.with).skills.find(({ name }) => !names.has(name));
  if (!externalSkill) return;
  throw new CannotCheckError(
    t('A climb scores one directory of skills, and {file} is not directly in {directory}.', {
      file: formatRelativePath(project.cwd, externalSkill.path),
      directory: formatRelativePath(project.cwd, skillSet.dir),
    }),
    t('Select the directory with --dir, and give the others with --with so that they compete.'),
  );
}
