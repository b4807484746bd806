import { expect, test } from 'vitest';
import { splitTasks } from '../../../../../../src/climb/scorers/skills/objectives/stand/split.js';
import { bitrixSyntax } from '../../../../../../src/stand/targets/bitrix/checklist/task-syntax.js';
import { parseTasks } from '../../../../../../src/stand/tasks/parse.js';

test('tasks that start from each other stay together, and a skill with one task stays in training', () => {
  const formatTask = (id: number, skill: string, start = '') =>
    `## ${id}. T\n${start}Phrase: Do it.\nExpected skill: \`${skill}\`\n- [ ] done\n`;
  const taskSections = [
    formatTask(1, 'a'),
    formatTask(2, 'a', 'Start: task 1\n'),
    formatTask(3, 'a'),
    formatTask(4, 'b'),
    formatTask(5, 'b'),
    formatTask(6, 'c'),
  ];
  const { tasks } = parseTasks(
    `> Put the code in local/modules/acme.demo.\n\n${taskSections.join('\n')}`,
    bitrixSyntax,
  );
  const holdout = Array.from({ length: 30 }, (_, seed) =>
    String(splitTasks(tasks, ['a', 'b', 'c'], seed).holdout.map(({ id }) => id)),
  );
  expect(new Set(holdout)).toEqual(new Set(['1,2', '3,4', '3,5']));
});
