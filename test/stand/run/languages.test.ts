import { expect, onTestFinished, test } from 'vitest';
import { updateProcessContext } from '../../../src/core/call-context.js';
import { canRunSuite } from '../../support/system.js';
import { createBareProject } from '../../support/stand.js';

const TASKS = `## 1. A task
Start: app
Changes: src
Phrase: Do it.
- [ ] silent <!-- check: run \`exit 3\` -->
- [ ] empty <!-- check: run \`true\` prints "7" -->
- [ ] many <!-- check: no-file *.txt -->
`;
const DISALLOWED_FILES = Object.fromEntries([...'abcdefghij'].map((name) => [`solutions/1/${name}.txt`, name]));

test.runIf(canRunSuite('sandbox'))('the locale changes the evidence, but no key, answer or symptom', async () => {
  const { run } = createBareProject(TASKS, { 'app/keep': '', ...DISALLOWED_FILES });
  const english = await run();
  onTestFinished(() => updateProcessContext({ locale: 'en' }));
  updateProcessContext({ locale: 'ru' });
  const russian = await run();

  const getLocaleIndependentFields = ({ attempts: [{ items }] }) =>
    items.map(({ key, answer, symptom }) => ({ key, answer, symptom }));
  expect(getLocaleIndependentFields(russian)).toEqual(getLocaleIndependentFields(english));
  expect(russian.attempts[0].items.map(({ evidence }) => evidence)).toEqual([
    'изменено в других местах: a.txt, b.txt, c.txt, d.txt, e.txt, f.txt, g.txt, h.txt и ещё 2',
    '`exit 3`: код завершения 3: вывод пуст',
    '`true`: в выводе нет "7"; вывод: пусто',
    'найдено: a.txt, b.txt, c.txt, d.txt, e.txt, f.txt, g.txt, h.txt и ещё 2',
  ]);
  expect(russian.comparisons).toMatchObject([{ against: 'previous-b', regressions: [] }]);
  expect((await run({ resume: true })).run).toBe(russian.run);
});
