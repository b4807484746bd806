import { mkdirSync } from 'node:fs';
import { decodeText, type DecodedText } from '../../../core/decode.js';
import { CannotCheckError } from '../../../core/errors.js';
import { t } from '../../../core/messages.js';
import { listHiddenFiles } from '../../git/hidden.js';
import { readHead, type Repository } from '../../git/repository.js';
import { runGit } from '../../git/run.js';
import { diffTrees, isAbsent, captureWorkingTree, type FileChange } from '../../git/snapshot.js';

/** How the files on disk differ from the best commit. */
export interface WorkingTreeEdit {
  /** Git tree ids. `best` equals `tree` if nothing was edited. */
  best: string;
  tree: string;
  changes: FileChange[];
}

export async function readEdit(repository: Repository): Promise<WorkingTreeEdit> {
  mkdirSync(repository.privateDirectory, { recursive: true });
  const [head, hidden] = await Promise.all([readHead(repository), listHiddenFiles(repository)]);
  const tree = await captureWorkingTree(repository, head.commit, hidden);
  return { best: head.tree, tree, changes: await diffTrees(repository, head.tree, tree) };
}

/**
 * Throws if the working tree no longer equals `tree`. A measurement can take hours, and reads the skills more than
 * once.
 */
export async function requireUnchanged(repository: Repository, { tree }: WorkingTreeEdit): Promise<void> {
  if ((await readEdit(repository)).tree === tree) return;
  throw new CannotCheckError(
    t('Files were edited while they were being measured, so there is no score.'),
    t(
      'Run the command again, and do not modify this checkout while it runs. git worktree add creates another one to work in.',
    ),
  );
}

/** Returns the file's text before and after `change`; empty on a side where it does not exist. */
export async function readChangeSides(repository: Repository, change: FileChange): Promise<[DecodedText, DecodedText]> {
  const readSide = (side: FileChange['from']): Promise<DecodedText> =>
    isAbsent(side) ? Promise.resolve(decodeText(Buffer.alloc(0))) : readBlob(repository, side.object);
  return Promise.all([readSide(change.from), readSide(change.to)]);
}

/** Reads a blob. `object` is any name that git resolves to one, such as `COMMIT:PATH`. */
export async function readBlob(repository: Repository, object: string): Promise<DecodedText> {
  // `--batch` appends a newline, so the file's own final newline survives the trimming in `runGit`.
  const output = await runGit(repository, ['cat-file', '--batch'], {
    input: Buffer.from(`${object}\n`).toString('latin1'),
    encoding: 'latin1',
  });
  const headerEnd = output.indexOf('\n');
  return decodeText(Buffer.from(headerEnd < 0 ? '' : output.slice(headerEnd + 1), 'latin1'));
}
