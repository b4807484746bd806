import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import type { Writable } from 'node:stream';
import { formatTruncatedList } from '../../core/lists.js';
import { t } from '../../core/messages.js';
import { syncIndexPaths } from '../git/index-paths.js';
import type { FileModes } from '../git/modes.js';
import { moveTree } from '../git/move-tree.js';
import { findBranchTip, readHead, saveTree, type Head, type Repository } from '../git/repository.js';
import { runGit } from '../git/run.js';
import { diffTrees, type FileChange } from '../git/snapshot.js';
import { readChecksummedJson, writeChecksummedJson } from '../checksummed-file.js';
import { getClimbDirectory, writeClimb, writeOutput } from '../state/store.js';
import type { Climb } from '../state/types.js';
import { CLIMB_VERSION, upgradeClimb } from '../state/upgrade.js';

/** The state that a repository must have when a transaction ends. */
export interface TargetState {
  tree: string;
  modes?: FileModes;
  /** Absent if the branch and the index stay unchanged. */
  head?: { branch: string; commit: string };
}

/** One repository's part of a `RecoveryJournal`. */
export interface RepositoryUpdate {
  /** Relative to the first repository's root. */
  path: string;
  from: Head;
  /** The working tree at the start of the command. */
  found: string;
  /** The index at the start of the command, if the command may have changed its set of paths. */
  staged?: string;
  to: TargetState;
}

/**
 * The write-ahead record of a transaction, applied if the process is killed. Until a decision is made it restores the
 * initial files; one atomic write then replaces it with the decision. Applying it is idempotent.
 */
export interface RecoveryJournal {
  /** A description of the command, for notices. */
  doing: string;
  legs: RepositoryUpdate[];
  decided: boolean;
  /** Whether the engine may have begun to move files. */
  moving: boolean;
  climb?: Climb;
  bestOutput?: string;
}

interface MoveOptions {
  notify: (text: string) => void;
  watcherPipe?: Writable;
  /** The trees that the engine itself has written to disk. */
  writtenTrees?: string[];
  /** The file lists that a notice has already reported. */
  reportedFileLists?: Set<string>;
}

const getJournalFile = (main: Repository): string => path.join(main.privateDirectory, 'journal.json');
export const getExitStampFile = (main: Repository): string => path.join(main.privateDirectory, 'died');
export const hasRecoveryJournal = (main: Repository): boolean => existsSync(getJournalFile(main));

export function readRecoveryJournal(main: Repository): RecoveryJournal {
  const upgradeJournal = ({ climb, ...journal }: RecoveryJournal, version: number): RecoveryJournal => ({
    ...journal,
    climb: climb && upgradeClimb(climb, version, getClimbDirectory(main.root, climb.name)),
  });
  const recoveryHint = t('Delete it, look at git status, and run bxshef climb relock.');
  return readChecksummedJson(getJournalFile(main), recoveryHint, { version: CLIMB_VERSION, upgrade: upgradeJournal });
}

export function writeRecoveryJournal(main: Repository, journal: RecoveryJournal): void {
  writeChecksummedJson(getJournalFile(main), journal, CLIMB_VERSION);
}

export async function applyJournal(
  main: Repository,
  updates: [Repository, RepositoryUpdate][],
  journal: RecoveryJournal,
  options: MoveOptions,
): Promise<void> {
  for (const [repository, update] of updates) await applyRepositoryUpdate(repository, update, options);
  const { climb, bestOutput } = journal;
  if (climb && bestOutput !== undefined) writeOutput(main.root, climb.name, 'best.txt', bestOutput);
  if (climb) writeClimb(main.root, climb);
  rmSync(getJournalFile(main));
}

export const isHeadAt = (head: Head, { branch, commit }: Pick<Head, 'branch' | 'commit'>): boolean =>
  head.branch === branch && head.commit === commit;

async function applyRepositoryUpdate(
  repository: Repository,
  update: RepositoryUpdate,
  options: MoveOptions,
): Promise<void> {
  const { from, to } = update;
  const head = await readHead(repository);
  if (to.head && !isHeadAt(head, to.head)) {
    const tip = head.branch === to.head.branch ? head.commit : await findBranchTip(repository, to.head.branch);
    if (tip === undefined || tip === from.commit) {
      await runGit(repository, [
        'update-ref',
        '-m',
        'bxshef climb',
        `refs/heads/${to.head.branch}`,
        to.head.commit,
        tip ?? '',
      ]);
    }
  }
  if (!isHeadAt(head, from) && !(to.head && isHeadAt(head, to.head))) {
    options.notify(
      t('HEAD has moved in {root}, so its files were left as they are. Saved edits: refs/belay/.', {
        root: repository.root,
      }),
    );
    return;
  }
  if (to.head && head.branch !== to.head.branch) {
    await runGit(repository, ['symbolic-ref', '-m', 'bxshef climb', 'HEAD', `refs/heads/${to.head.branch}`]);
  }
  const unignoredPaths = await moveFiles(repository, update, options);
  if (unignoredPaths.length > 0) {
    options.notify(
      t(
        'These files were kept, though git no longer ignores them: {list}. Move them or list them in .git/info/exclude, or they become part of the next step.',
        { list: formatTruncatedList(unignoredPaths) },
      ),
    );
  }
  if (to.head) await runGit(repository, ['reset', '--quiet']);
  else if (update.staged) await syncIndexPaths(repository, update.staged, options.watcherPipe);
}

/**
 * Moves the files to the target tree of `update`. Content that belongs to neither the commit nor the edit is saved
 * first.
 */
export function moveFiles(repository: Repository, update: RepositoryUpdate, options: MoveOptions): Promise<string[]> {
  const { tree: target, modes } = update.to;
  const knownTrees = [update.found, update.from.tree, ...(options.writtenTrees ?? [])];
  const saveUnknownTree = async (tree: string): Promise<void> => {
    if (knownTrees.includes(tree)) return;
    const message = 'Files written while a climb command ran';
    const commit = await saveTree(repository, tree, [update.from.commit], { label: 'aside', message });
    const files = (await listUnexpectedChanges(repository, update, tree, target)).map((change) => change.path);
    if (files.length === 0 || options.reportedFileLists?.has(files.join())) return;
    options.reportedFileLists?.add(files.join());
    options.notify(
      t(
        'Set aside what was written while the command ran: {list}. To get a file back: git restore --source={commit} -- FILE',
        { list: formatTruncatedList(files), commit: commit.slice(0, 12) },
      ),
    );
  };
  return moveTree(repository, {
    head: update.from.commit,
    target,
    modes,
    save: saveUnknownTree,
    watcherPipe: options.watcherPipe,
  });
}

/** Returns the differences of `tree` from `target` that no move between the commit and the edit explains. */
export async function listUnexpectedChanges(
  repository: Repository,
  update: RepositoryUpdate,
  tree: string,
  target: string,
): Promise<FileChange[]> {
  let unexpectedChanges = await diffTrees(repository, target, tree);
  for (const knownTree of new Set([update.found, update.from.tree])) {
    if (knownTree === target) continue;
    const differingPaths = new Set((await diffTrees(repository, knownTree, tree)).map((change) => change.rawPath));
    unexpectedChanges = unexpectedChanges.filter((change) => differingPaths.has(change.rawPath));
  }
  return unexpectedChanges;
}
