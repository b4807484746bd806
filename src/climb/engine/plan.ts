import { existsSync, statSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { formatRelativePath, isPathInside, resolveFromRoot } from '../../core/paths.js';
import { findBranchTip, openRepository, readHead, type Repository } from '../git/repository.js';
import { tryGit, runGit } from '../git/run.js';
import { isLocked, validateLocks } from '../state/locks.js';
import { parseBar } from '../state/score.js';
import {
  createBudget,
  mergeSettings,
  DEFAULT_SETTINGS,
  requireCount,
  requireText,
  type SettingsChange,
} from '../state/settings.js';
import { getClimbDirectory, listClimbNames, rejectTrackedState } from '../state/store.js';
import type { ClimbPlan, ClimbSettings } from '../state/types.js';

export interface ClimbInitOptions extends SettingsChange {
  name: string;
  goal: string;
  direction: ClimbSettings['direction'];
  /** A number, or a factor such as `2x`. */
  target?: string;
  repos?: string[];
  maxHours?: number;
  maxSteps?: number;
  here?: boolean;
  /** How many times to measure the baseline. Default: several, if that is cheap. */
  repeat?: number;
}

export async function buildPlan(main: Repository, options: ClimbInitOptions): Promise<ClimbPlan> {
  const { name, target, repos = [], maxHours, maxSteps, here, repeat, ...settingsChange } = options;
  validateName(name);
  requireText(settingsChange.goal, '--goal');
  const settings = mergeSettings(main.root, DEFAULT_SETTINGS, settingsChange);
  const bar = target === undefined ? undefined : parseBar(target);
  // A failure count is often not printed once it reaches 0.
  if (settings.scorePattern !== undefined && bar && 'value' in bar && bar.value === 0) settings.noMatch ??= 'zero';
  if (repeat !== undefined) requireCount(repeat, '--repeat');
  const budget = createBudget({ hours: maxHours, steps: maxSteps }, 0);
  validateLocks(main.root, settings.locks, getClimbDirectory(main.root, name));
  if (listClimbNames(main.root).includes(name)) {
    throw new CannotCheckError(
      t('The climb "{name}" already exists.', { name }),
      t('Go on with it (bxshef climb status {name}), or choose another name.', { name }),
    );
  }
  await rejectTrackedState(main);
  const repositories = [];
  for (const repository of await openRepositories(main, repos)) {
    const branch = await chooseBranch(repository, options);
    repositories.push({ path: formatRelativePath(main.root, repository.root), branch });
  }
  return { name, settings, repositories, bar, budget, warnings: listSettingsWarnings(main.root, name, settings) };
}

/** Throws unless `name` is valid both as a directory name and as part of a branch name. */
function validateName(name: string): void {
  if (/^[\p{L}\p{N}][\p{L}\p{N}_.-]{0,63}$/u.test(name) && !/\.\.|\.$|\.(lock|md)$/.test(name)) return;
  throw new CannotCheckError(
    t('"{name}" cannot name a climb.', { name }),
    t('Use up to 64 letters, digits, hyphens and underscores, such as build-speed.'),
  );
}

async function openRepositories(main: Repository, paths: string[]): Promise<Repository[]> {
  const repositories = [main];
  for (const repositoryPath of paths) {
    const repository = await openRepository(path.resolve(main.root, requireText(repositoryPath, '--repo')), main.env);
    const duplicate = repositories.find(({ root }) => root === repository.root);
    if (duplicate)
      throw new CannotCheckError(
        t('--repo {path} is in {root}, which is in the climb already.', { path: repositoryPath, root: duplicate.root }),
        t('Drop it.'),
      );
    repositories.push(repository);
  }
  for (const outer of repositories) {
    for (const inner of repositories.filter(
      (candidate) => candidate !== outer && isPathInside(outer.root, candidate.root),
    )) {
      if (await tryGit(outer, ['check-ignore', '--', inner.root])) continue;
      throw new CannotCheckError(
        t('{root} lies inside {root2}, whose git does not ignore it.', { root: inner.root, root2: outer.root }),
        t('Ignore it there, or use a checkout outside.'),
      );
    }
  }
  return repositories;
}

async function chooseBranch(repository: Repository, { name, here }: ClimbInitOptions): Promise<string> {
  const head = await readHead(repository);
  if (here) {
    if (head.branch) return head.branch;
    throw new CannotCheckError(
      t('--here needs a branch, but {root} has a detached HEAD.', { root: repository.root }),
      t('Switch to a branch.'),
    );
  }
  const branch = `climb/${name}`;
  const conflictingRefs = await runGit(repository, [
    'for-each-ref',
    '--format=%(refname:lstrip=2)',
    `refs/heads/${branch}`,
  ]);
  const conflictingBranch = conflictingRefs.split('\n')[0] || ((await findBranchTip(repository, 'climb')) && 'climb');
  if (!conflictingBranch) return branch;
  throw new CannotCheckError(
    t('Cannot make the branch {branch}: {root} already has the branch {taken}.', {
      branch,
      root: repository.root,
      taken: conflictingBranch,
    }),
    t('Rename that branch or the climb, or switch to it and pass --here.'),
  );
}

function listSettingsWarnings(root: string, name: string, { checks, guards, locks, holdout }: ClimbSettings): string[] {
  const warnings = [];
  if (guards.length === 0) warnings.push(t('No --guard: a step may break whatever the score does not measure.'));
  if (locks.length === 0) return [...warnings, t('No --lock: a step could win by editing the check.')];
  for (const command of [...checks, holdout ?? '']) {
    const script = /^(?:(?:sh|bash|node|php|python3?) +)?([^\s'"]+)/.exec(command)?.[1] ?? '.';
    const file = resolveFromRoot(root, script);
    if (!isPathInside(root, file) || !existsSync(file) || !statSync(file).isFile()) continue;
    if (!isLocked(root, locks, file)) warnings.push(t('{script} gives a score but is not under a --lock.', { script }));
  }
  const holdoutDirectory = path.join(getClimbDirectory(root, name), 'holdout');
  if (existsSync(holdoutDirectory) && !isLocked(root, locks, holdoutDirectory)) {
    warnings.push(t('{root} is not under a --lock.', { root: formatRelativePath(root, holdoutDirectory) }));
  }
  return warnings;
}
