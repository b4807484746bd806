import { existsSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { readTextFile } from '../../core/text-file.js';
import { findBranchTip, openRepository, readHead, type Repository } from '../git/repository.js';
import { tryGit } from '../git/run.js';
import { CallBudget, computeStateWithCallBudget } from '../state/call-budget.js';
import { describeChangedLocks } from '../state/locks.js';
import { summarizeClimb, type ClimbSummary } from '../state/summary.js';
import { getClimbDirectory, listClimbNames, findClimb, readClimb } from '../state/store.js';
import type { Climb, ClimbContext } from '../state/types.js';
import type { ClimbView } from '../state/view.js';
import { openForReading } from './session.js';

export async function readClimbView(context: ClimbContext): Promise<ClimbView> {
  const main = await openForReading(context);
  const climb = await findClimb(main, context.name);
  const stateDirectory = getClimbDirectory(main.root, climb.name);
  const notesFile = path.join(stateDirectory, 'notes.md');
  const notes = existsSync(notesFile) ? readTextFile(notesFile).text.trim() : '';
  const state = computeStateWithCallBudget(climb, stateDirectory);
  return {
    climb,
    state,
    root: main.root,
    stateDirectory,
    notes,
    calls: new CallBudget(stateDirectory),
    ...(await compareWithRepositories(main, climb)),
  };
}

async function compareWithRepositories(
  main: Repository,
  climb: Climb,
): Promise<Pick<ClimbView, 'commits' | 'warnings'>> {
  const commits: number[] = [];
  const warnings: string[] = [];
  let isCheckedOut = true;
  for (const { path: relativePath, branch, start, head } of climb.repositories) {
    const repository =
      relativePath === '.' ? main : await openRepository(path.resolve(main.root, relativePath), main.env);
    const branchLabel = relativePath === '.' ? branch : t('{branch} in {where}', { branch, where: relativePath });
    commits.push(Number((await tryGit(repository, ['rev-list', '--count', `${start}..${head}`, '--'])) ?? 0));
    const tip = await findBranchTip(repository, branch);
    isCheckedOut &&= (await readHead(repository)).branch === branch;
    if (tip === undefined)
      warnings.push(
        t('The branch {branch} is gone; its best commit was {head}.', { branch: branchLabel, head: head.slice(0, 12) }),
      );
    else if (tip !== head)
      warnings.push(t('{branch} has moved since it was measured: run bxshef climb relock.', { branch: branchLabel }));
  }
  const lockDifference = isCheckedOut && describeChangedLocks(main.root, climb);
  if (lockDifference) warnings.push(t('Locked files differ: {changed}.', { changed: lockDifference }));
  return { commits, warnings };
}

/** Returns every climb in the checkout. An unreadable climb is reported through `onNotice` and skipped. */
export async function listClimbs(context: ClimbContext): Promise<{ climb: Climb; summary: ClimbSummary }[]> {
  const { root } = await openForReading(context);
  return listClimbNames(root).flatMap((name) => {
    try {
      const climb = readClimb(root, name);
      return [
        {
          climb,
          summary: {
            ...summarizeClimb(climb),
            state: computeStateWithCallBudget(climb, getClimbDirectory(root, name)),
          },
        },
      ];
    } catch (error) {
      if (!(error instanceof CannotCheckError)) throw error;
      context.onNotice?.(`${error.message} ${error.nextStep}`);
      return [];
    }
  });
}
