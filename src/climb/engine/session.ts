import { existsSync, rmSync } from 'node:fs';
import path from 'node:path';
import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import { acquireProcessLock } from '../../core/lock.js';
import { openRepository, type Repository } from '../git/repository.js';
import { getPrivateIndexFile } from '../git/snapshot.js';
import { findClimb, ensureStateDirectory, STATE_DIRECTORY } from '../state/store.js';
import type { Climb, ClimbContext } from '../state/types.js';
import { inspectCheckout, requireMeasuredHeads, type Checkout } from './checkout.js';
import { recoverTransaction } from './recover.js';
import { hasRecoveryJournal } from './recovery-journal.js';

class RepositoryLockedError extends CannotCheckError {}

/** The repository locks that one command holds. */
export interface ClimbSession {
  context: ClimbContext;
  main: Repository;
  notify: (text: string) => void;
  /** Locks `repositories` too, and reads their state. */
  inspect: (repositories: { path: string }[]) => Promise<Checkout[]>;
  /** Calls `inspect` on the repositories of `climb`, and throws unless they are at the measured commits. */
  inspectBest: (climb: Climb) => Promise<Checkout[]>;
}

/** Locks the repository, recovers any interrupted transaction, then calls `callback`. */
export async function withSession<Result>(
  context: ClimbContext,
  callback: (session: ClimbSession) => Result | Promise<Result>,
): Promise<Result> {
  if (process.platform === 'win32') throw new CannotCheckError(t('A climb needs a POSIX shell.'), t('Run it in WSL.'));
  const main = await openRepository(context.cwd, context.env);
  const notify = context.onNotice ?? (() => {});
  using locks = new DisposableStack();
  const lockedRoots = new Set<string>();
  const lockRepository = async (repository: Repository): Promise<void> => {
    if (lockedRoots.has(repository.root)) return;
    locks.use(await acquireCheckoutLock(repository));
    lockedRoots.add(repository.root);
    // A killed process may have left git's lock on the private index.
    rmSync(`${getPrivateIndexFile(repository)}.lock`, { force: true });
    if (existsSync(path.join(repository.root, STATE_DIRECTORY))) ensureStateDirectory(repository.root);
  };
  const inspectRepository = async (relativePath: string): Promise<Checkout> => {
    if (relativePath === '.') return inspectCheckout(main);
    const root = path.resolve(main.root, relativePath);
    const repository = await openRepository(root, context.env);
    if (repository.root !== root)
      throw new CannotCheckError(t('{root} is no longer a repository.', { root }), t('Put it back.'));
    await lockRepository(repository);
    await recoverTransaction(repository, lockRepository, notify);
    return inspectCheckout(repository);
  };
  const inspectRepositories: ClimbSession['inspect'] = async (repositories) => {
    const checkouts: Checkout[] = [];
    for (const repository of repositories) checkouts.push(await inspectRepository(repository.path));
    return checkouts;
  };
  const inspectBest: ClimbSession['inspectBest'] = async (climb) => {
    const checkouts = await inspectRepositories(climb.repositories);
    requireMeasuredHeads(climb, checkouts);
    return checkouts;
  };
  await lockRepository(main);
  await recoverTransaction(main, lockRepository, notify);
  return await callback({ context, main, notify, inspect: inspectRepositories, inspectBest });
}

export function withClimb<Result>(
  context: ClimbContext,
  callback: (session: ClimbSession, climb: Climb) => Result | Promise<Result>,
): Promise<Result> {
  return withSession(context, async (session) => callback(session, await findClimb(session.main, context.name)));
}

/**
 * Opens the repository for a read-only command. Recovers an interrupted transaction, and does not wait for a running
 * one.
 */
export async function openForReading(context: ClimbContext): Promise<Repository> {
  const main = await openRepository(context.cwd, context.env);
  try {
    if (hasRecoveryJournal(main)) await withSession(context, () => {});
  } catch (error) {
    if (!(error instanceof RepositoryLockedError)) throw error;
    context.onNotice?.(error.message);
  }
  return main;
}

function acquireCheckoutLock(repository: Repository): Promise<Disposable> {
  const createLockedError = (pid: number): RepositoryLockedError =>
    new RepositoryLockedError(
      t('Another climb command is still running in {root} (process {holder}).', { root: repository.root, holder: pid }),
      t('Wait for it to end, and do not modify the working tree until then.'),
    );
  return acquireProcessLock(path.join(repository.privateDirectory, 'claims'), createLockedError);
}
