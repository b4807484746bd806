import { commitTree } from '../git/repository.js';
import type { Climb } from '../state/types.js';
import type { Checkout } from './checkout.js';
import type { TargetState } from './recovery-journal.js';

/** Commits each checkout's working tree and returns the commit ids. An unchanged checkout yields its head. */
export async function commitWorkingTrees(checkouts: Checkout[], message: string): Promise<string[]> {
  const commits = [];
  for (const { repository, head, tree } of checkouts) {
    commits.push(tree === head.tree ? head.commit : await commitTree(repository, tree, [head.commit], message));
  }
  return commits;
}

export function withHeads(climb: Climb, commits: string[]): Climb {
  const repositories = climb.repositories.map((repository, index) => ({
    ...repository,
    head: commits[index] ?? repository.head,
  }));
  return { ...climb, repositories };
}

/** Returns the state that puts each repository on the climb's head, with its entry of `trees` on disk. */
export function buildTargetStates(climb: Climb, trees: string[]): TargetState[] {
  return climb.repositories.map(({ branch, head }, index) => ({
    tree: trees[index] ?? head,
    head: { branch, commit: head },
  }));
}
