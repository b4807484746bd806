import { isExpectedSkill } from '../../../../../stand/tasks/load.js';
import { selectShardTasks } from '../../../../../stand/tasks/select.js';
import type { Task } from '../../../../../stand/tasks/types.js';
import { shuffleBySeed } from '../eval/split.js';

const HOLDOUT_SHARE = 1 / 3;

/**
 * Holds out about a third of `tasks`. Tasks that start from each other stay together, since they cannot run apart.
 * Tasks that share a skill with a training task are preferred, since no edit can be expected to help the others.
 */
export function splitTasks(tasks: Task[], skills: string[], seed: number): { training: Task[]; holdout: Task[] } {
  const chains = tasks
    .map((_, index) => selectShardTasks(tasks, { index: index + 1, count: tasks.length }))
    .filter(({ length }) => length);
  const holdoutSize = Math.round(tasks.length * HOLDOUT_SHARE);
  let training = tasks;
  for (const mustShareSkill of [true, false]) {
    for (const chain of shuffleBySeed(chains, seed, ([first]) => first!.id)) {
      const remainingTasks = training.filter((task) => !chain.includes(task));
      if (
        tasks.length - remainingTasks.length <= holdoutSize &&
        (!mustShareSkill || hasCommonSkill(chain, remainingTasks, skills))
      )
        training = remainingTasks;
    }
  }
  return { training, holdout: tasks.filter((task) => !training.includes(task)) };
}

export function hasCommonSkill(firstTasks: Task[], secondTasks: Task[], skills: string[]): boolean {
  const isExpectedByAny = (tasks: Task[], skill: string): boolean =>
    tasks.some(({ expectedSkills }) => isExpectedSkill(expectedSkills?.names ?? [], skill));
  return skills.some((skill) => isExpectedByAny(firstTasks, skill) && isExpectedByAny(secondTasks, skill));
}
