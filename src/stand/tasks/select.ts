import { CannotCheckError } from '../../core/errors.js';
import { t } from '../../core/messages.js';
import type { Task } from './types.js';

export interface Shard {
  /** 1-based. */
  index: number;
  count: number;
}

/**
 * Returns the tasks whose ids are in `only` and the tasks that they start from, in file order. An empty `only` selects
 * all.
 */
export function selectTasks(tasks: readonly Task[], only: readonly string[] = []): Task[] {
  if (only.length === 0) return [...tasks];
  const knownIds = new Set(tasks.map(({ id }) => id));
  const unknown = only.find((id) => !knownIds.has(id));
  if (unknown !== undefined) {
    throw new CannotCheckError(
      t('There is no task "{unknown}".', { unknown }),
      t('Choose from: {tasks}.', { tasks: tasks.map(({ id }) => id).join(', ') }),
    );
  }
  const includedIds = new Set(only);
  for (const task of tasks.toReversed()) {
    if (includedIds.has(task.id)) listParentTaskIds(task).forEach((id) => includedIds.add(id));
  }
  return tasks.filter(({ id }) => includedIds.has(id));
}

/**
 * Returns the tasks of one shard. Each chain of dependent tasks goes to the smallest shard, in descending order of
 * length, so every machine computes the same partition.
 */
export function selectShardTasks(tasks: readonly Task[], { index, count }: Shard): Task[] {
  // In the order of each chain's last task.
  const chains = new Set<string[]>();
  const chainByTaskId = new Map<string, string[]>();
  for (const task of tasks) {
    const parentChains = [...new Set(listParentTaskIds(task).map((id) => chainByTaskId.get(id) ?? []))];
    const [chain = [], ...shorter] = parentChains.sort((a, b) => b.length - a.length);
    for (const id of [...shorter.flat(), task.id]) {
      chain.push(id);
      chainByTaskId.set(id, chain);
    }
    parentChains.forEach((parentChain) => chains.delete(parentChain));
    chains.add(chain);
  }
  const shards = Array.from({ length: Math.min(count, chains.size) }, (): string[] => []);
  for (const chain of [...chains].sort((a, b) => b.length - a.length)) {
    shards.reduce((smallest, shard) => (shard.length < smallest.length ? shard : smallest)).push(...chain);
  }
  const shardTaskIds = new Set(shards[index - 1]);
  return tasks.filter(({ id }) => shardTaskIds.has(id));
}

/**
 * Memoizes `compute`, whose value for a task depends on the values of the tasks that it starts from. Plain recursion is
 * exponential if tasks share ancestors.
 */
export function memoizeByTask<Value>(
  compute: (task: Task, getParentValue: (id: string) => Value) => Value,
  tasks: readonly Task[],
): (task: Task) => Value {
  const tasksById = new Map(tasks.map((task) => [task.id, task]));
  const values = new Map<string, Value>();
  const getValue = (task: Task): Value =>
    values.getOrInsertComputed(task.id, () => compute(task, (id) => getValue(tasksById.get(id)!)));
  return getValue;
}

/** Returns the ids of the tasks whose solutions `task` starts from. */
export function listParentTaskIds(task: Task): string[] {
  return task.start.flatMap((layer) => ('task' in layer ? [layer.task] : []));
}
