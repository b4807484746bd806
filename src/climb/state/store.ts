import { existsSync, mkdirSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { writeFileAtomic } from '../../core/atomic-write.js';
import { CannotCheckError } from '../../core/errors.js';
import { createIgnoredDirectory } from '../../core/ignored-directory.js';
import { t } from '../../core/messages.js';
import { formatDidYouMean } from '../../core/spelling.js';
import { readHead, type Repository } from '../git/repository.js';
import { runGit } from '../git/run.js';
import { formatClimbCard } from './card.js';
import { formatJournalTable } from './journal.js';
import { readChecksummedJson, writeChecksummedJson } from '../checksummed-file.js';
import type { Climb, JournalEvent } from './types.js';
import { CLIMB_VERSION, upgradeClimb } from './upgrade.js';

export const STATE_DIRECTORY = '.belay';

export const getClimbDirectory = (root: string, name: string): string => path.join(root, STATE_DIRECTORY, name);
const getStateFile = (root: string, name: string): string => path.join(getClimbDirectory(root, name), 'state.json');

/**
 * Creates the state directory with its own `.gitignore`, so that the user's ignore rules need no change. Returns its
 * path.
 */
export function ensureStateDirectory(root: string): string {
  const directory = path.join(root, STATE_DIRECTORY);
  createIgnoredDirectory(directory);
  return directory;
}

/**
 * Throws if git tracks the state directory: it holds shell commands, which must not run if they came from a checkout.
 */
export async function rejectTrackedState(repository: Repository): Promise<void> {
  if (!(await runGit(repository, ['ls-files', '--', STATE_DIRECTORY]))) return;
  throw new CannotCheckError(
    t('git tracks files in {directory}.', { directory: STATE_DIRECTORY }),
    t('Run git rm -r --cached {directory}; commit.', { directory: STATE_DIRECTORY }),
  );
}

export function listClimbNames(root: string): string[] {
  const directory = path.join(root, STATE_DIRECTORY);
  return existsSync(directory) ? readdirSync(directory).filter((name) => existsSync(getStateFile(root, name))) : [];
}

export function readClimb(root: string, name: string): Climb {
  const recoveryHint = t('Undo the edit. Or move {root} away and start again with bxshef climb init --here.', {
    root: getClimbDirectory(root, name),
  });
  const upgradeStoredClimb = (climb: Climb, version: number): Climb =>
    upgradeClimb(climb, version, getClimbDirectory(root, name));
  return {
    ...readChecksummedJson(getStateFile(root, name), recoveryHint, {
      version: CLIMB_VERSION,
      upgrade: upgradeStoredClimb,
    }),
    name,
  };
}

/** Returns the climb `name`, else the only climb, else the newest on the current branch. */
export async function findClimb(repository: Repository, name: string | undefined): Promise<Climb> {
  const { root } = repository;
  const names = listClimbNames(root);
  if (names.length === 0)
    throw new CannotCheckError(t('There is no climb in {root}.', { root }), t('Start one: bxshef climb init.'));
  const requestedName = name ?? (names.length === 1 ? names[0] : undefined);
  if (requestedName !== undefined) {
    if (names.includes(requestedName)) return readClimb(root, requestedName);
    throw new CannotCheckError(
      t('There is no climb "{name}".{hint}', { name: requestedName, hint: formatDidYouMean(requestedName, names) }),
      t('See bxshef climb list.'),
    );
  }
  const { branch } = await readHead(repository);
  const getStartTime = (climb: Climb): string => climb.log[0]?.at ?? '';
  const [newest] = names
    .map((climbName) => readClimb(root, climbName))
    .filter((climb) => climb.repositories[0]?.branch === branch)
    .sort((a, b) => getStartTime(b).localeCompare(getStartTime(a)));
  if (newest) return newest;
  throw new CannotCheckError(
    t('None of the climbs ({list}) is on the branch that is checked out.', { list: names.join(', ') }),
    t("Switch to a climb's branch, or name one. Commits made by hand there are adopted by bxshef climb relock."),
  );
}

/** Writes `state.json`, the source of truth, and renders `card.md` and `log.md` from it. */
export function writeClimb(root: string, climb: Climb): void {
  const directory = getClimbDirectory(root, climb.name);
  mkdirSync(directory, { recursive: true });
  if (!existsSync(path.join(directory, 'notes.md'))) writeFileAtomic(path.join(directory, 'notes.md'), '');
  writeChecksummedJson(getStateFile(root, climb.name), climb, CLIMB_VERSION);
  writeFileAtomic(path.join(directory, 'card.md'), `${formatClimbCard(climb, 'markdown')}\n`);
  writeFileAtomic(path.join(directory, 'log.md'), `${formatJournalTable(climb.log)}\n`);
}

export function writeOutput(root: string, name: string, file: 'last.txt' | 'best.txt', output: string): void {
  mkdirSync(getClimbDirectory(root, name), { recursive: true });
  writeFileAtomic(path.join(getClimbDirectory(root, name), file), output);
}

export function appendJournalEntry(climb: Climb, event: JournalEvent): Climb {
  return { ...climb, log: [...climb.log, { ...event, at: new Date().toISOString() }] };
}
