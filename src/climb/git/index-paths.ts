import type { Writable } from 'node:stream';
import { listHiddenFiles } from './hidden.js';
import type { Repository } from './repository.js';
import { runGit } from './run.js';
import { formatIndexInfo, parseChanges } from './snapshot.js';

/**
 * Makes the user's index list the same paths as `tree`, and leaves its other entries unchanged. A check that uses `git
 * grep` or `git ls-files` would otherwise miss a step's new files, and score a rename as a gain.
 */
export async function syncIndexPaths(repository: Repository, tree: string, watcherPipe?: Writable): Promise<void> {
  const args = ['diff-index', '--cached', '-z', '--no-renames', '--diff-filter=AD', tree, '--'];
  const changes = parseChanges(await runGit(repository, args, { encoding: 'latin1' }));
  if (changes.length === 0) return;
  // Removing and re-adding a hidden entry would clear its flag.
  const hidden = await listHiddenFiles(repository);
  const input = formatIndexInfo(
    changes.filter(({ rawPath }) => !hidden.has(rawPath)),
    'from',
  );
  await runGit(repository, ['update-index', '-z', '--index-info'], { input, encoding: 'latin1', watcherPipe });
}
